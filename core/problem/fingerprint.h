/* The digests of what a problem reads, and a watch that it does not change meanwhile. */
#ifndef CORE_PROBLEM_FINGERPRINT_H
#define CORE_PROBLEM_FINGERPRINT_H

#include "core/problem/problem.h"
#include "core/problem/run.h"

#include <time.h>

typedef struct fingerprint {
    digest sum; /* empty if it was not hashed */
    uint64_t size;
    bool is_regular;
    struct timespec modified;
    uint64_t identity[2]; /* its device and inode */
} fingerprint;

/* One for each input, after reading any pipe to its end. The caller frees them; NULL on failure. */
fingerprint *fingerprints_take(shf_problem *problem, bool hashed, const run *options,
                               shf_error *error);
/* Fails if an input's size or time is no longer what it was. */
bool fingerprints_hold(shf_problem *problem, fingerprint *prints, size_t threads, shf_error *error);

#endif
