#ifndef API_CONTEXT_H
#define API_CONTEXT_H

#include "core/base/digest.h"
#include "core/result/budget.h"
#include "core/result/csv_sink.h"
#include "hip/backend.h"
#include "reports/baseline.h"

enum {
    DEFAULT_LISTED = 100
};

struct shf_context {
    size_t threads;  /* 0: ask the machine */
    uint64_t memory; /* 0: ask the machine */
    group_limits group;
    instruction_set isa;
    shf_backend backend;
    shf_oracle oracle;
    device_pool *devices;

    size_t max_findings;
    size_t max_witnesses;
    /* Merged parts list as much as they hold, unless a limit was chosen. */
    bool max_findings_chosen;
    bool max_witnesses_chosen;
    bool digests;
    digest_kind digest; /* DIGEST_NONE: each problem's own */
    bool timings;
    bool generators;
    bool filtration;

    tolerance allowed;
    bool replaces_absolute;
    bool replaces_relative;

    baseline *known; /* may be NULL */
    bool record_baseline;
    bool record_csv;
    csv_style csv_style; /* its limit is only for arrays, whose views can be read again */
    mismatch_budget budget;
    char *reference;  /* may be NULL */
    char *checkpoint; /* may be NULL */
    name_table warnings;

    shf_cancel_function wants_cancel;
    void *cancel_user;

    shf_progress_function report_progress;
    void *progress_user;
    shf_file_reader file_reader; /* zeroed if there is none */
};

/* A baseline is about every obstruction, not only the listed ones. */
static inline bool context_keeps_all(const shf_context *context) {
    return context->known != NULL || context->record_baseline;
}

#endif
