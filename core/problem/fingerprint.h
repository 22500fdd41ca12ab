/*
 * What a run reads: a stamp of each input, and its digest. The bytes that are hashed must be the
 * bytes that are compared, yet thousands of files cannot all stay open. So every opening, for
 * either purpose, is held to one stamp, and at the end each path must still have it. A run calls:
 *
 *     fingerprints_take     stamps the files, and reads pipes to their end
 *     fingerprints_hash     starts hashing them beside the check, if digests are wanted
 *     fingerprint_follow    for bytes that the kind has just read, if it `hashes_as_it_reads`
 *     fingerprints_wait     before it needs a digest
 *     fingerprints_hold     after the last read, and before anything is kept or shown
 *     fingerprints_clear
 */
#ifndef CORE_PROBLEM_FINGERPRINT_H
#define CORE_PROBLEM_FINGERPRINT_H

#include "core/base/cancel.h"
#include "core/problem/problem.h"
#include "core/problem/run.h"

#include <pthread.h>

typedef struct fingerprint {
    const problem_input *input;
    digest sum; /* empty if it was not hashed */
    uint64_t size;
    bool is_regular; /* it is read from its path, and has a stamp */

    atomic_bool busy; /* a thread is following the reader, and has these two to itself */
    hasher so_far;
    uint64_t hashed;
} fingerprint;

/* It must stay where it began. A zeroed set can be cleared. */
typedef struct fingerprint_set {
    shf_problem *problem;
    const run *options;
    fingerprint *prints; /* one for each input */
    size_t count;
    digest_kind kind;
    bool follows_reader; /* what is left over is hashed by fingerprints_wait */

    pthread_t thread;
    cancel_scope *scope; /* for that thread */
    bool is_hashing;     /* the thread has not been joined */
    atomic_bool cancelled;
    shf_error failure; /* of the hashing */
} fingerprint_set;

bool fingerprints_take(fingerprint_set *set, shf_problem *problem, const run *options,
                       shf_error *error);
void fingerprints_hash(fingerprint_set *set, digest_kind kind);
/*
 * Hashes an input up to the offset `end` while those bytes are in the processor's cache, so that
 * memory is read once. `file` is all of it, mapped. Any thread may call it, with any offsets. It
 * gives the offset from which it read, or `end`.
 */
size_t fingerprint_follow(const run *options, size_t input, const input_file *file, size_t end);
bool fingerprints_wait(fingerprint_set *set, shf_error *error);
bool fingerprints_hold(fingerprint_set *set, shf_error *error);
void fingerprints_clear(fingerprint_set *set);

#endif
