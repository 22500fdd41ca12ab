/* The digests of what a problem reads, and a watch that it does not change meanwhile. */
#ifndef CORE_PROBLEM_FINGERPRINT_H
#define CORE_PROBLEM_FINGERPRINT_H

#include "core/problem/problem.h"

#include <time.h>

typedef struct fingerprint {
    digest sum; /* empty if it was not hashed */
    uint64_t size;
    bool is_regular;
    struct timespec modified;
} fingerprint;

/* One for each of the problem's inputs; the caller frees them. NULL on failure. */
fingerprint *fingerprints_take(problem *question, bool hashed, size_t threads, shf_error *error);
/* Fails if an input's size or time is no longer what it was. */
bool fingerprints_hold(problem *question, fingerprint *prints, size_t threads, shf_error *error);

#endif
