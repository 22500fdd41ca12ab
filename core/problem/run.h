/* How one problem is to be checked: the options and services that a kind is given. */
#ifndef CORE_PROBLEM_RUN_H
#define CORE_PROBLEM_RUN_H

#include "core/base/output_file.h"
#include "core/base/timings.h"
#include "core/compare/backend.h"
#include "core/compare/judge.h"

typedef struct progress {
    shf_progress_function report;
    void *user;
    _Atomic uint64_t done;
    _Atomic uint64_t total;
    atomic_bool reporting;
} progress;

typedef struct run {
    tolerance allowed; /* the problem's, or what replaces it */
    size_t threads;    /* at least 1 */
    instruction_set isa;
    uint64_t memory;       /* the bytes that the whole process should stay within */
    bool wants_filtration; /* of a site */

    /*
     * Only share `part` (from 0) of `part_count` is checked. Each place, and each obstruction that
     * has no place, belongs to exactly one share, by a rule that depends on the problem alone.
     */
    size_t part;
    size_t part_count;
    /* If set, the other shares are being checked at the same time; see team_exchange. */
    struct team *team;

    const shf_file_reader *file_reader; /* NULL if the module reads Parquet and Arrow files */

    backend cpu;
    const backend *device; /* NULL if no device may be used */
    bool device_forced;    /* send it all that it takes, not only where it should win */
    /* A kind sets this when it keeps its work on the CPU, to say why. It is a string literal. */
    const char *fallback_reason;

    const struct fingerprint *prints; /* one for each of the problem's inputs */
    struct fingerprint_set *inputs;   /* which holds them */
    /* For glue: the kind opens and writes it, and neither commits nor closes it. */
    output_file *output;
    timings *clock;
    progress *progress; /* may be NULL */
} run;

/* Filters on the device if it takes the batch, else on the CPU. Any thread may call it. */
bool run_filter(const run *options, const batch *work, filter_answer *answer, shf_error *error);

bool fail_without_device(shf_error *error);

/* Work to come and work done, in any one unit, for the progress line. Any thread may call them. */
void run_expect(const run *options, uint64_t amount);
void run_advance(const run *options, uint64_t amount);

#endif
