/* A finished result, with all that a writer needs. It depends on no problem. */
#ifndef CORE_RESULT_REPORT_H
#define CORE_RESULT_REPORT_H

#include "core/result/result.h"
#include "core/result/traits.h"

#include <pthread.h>

#define REPORT_FORMAT_VERSION 1

typedef struct shf_result {
    result found; /* finished: its findings are sorted */
    const command_traits *command;
    const char *kind;
    kind_traits traits; /* the kind's; a part stores only its name */
    const char *name;
    const char *description;  /* NULL if there is none */
    const char *problem_file; /* NULL if there is none */
    const char *folder;       /* what its files are relative to; may be NULL */
    const char **input_paths; /* so that no output is written over an input */
    size_t input_count;
    bool allow_disjoint;
    size_t max_findings; /* how many to show; `found` may hold more, for a baseline */
    size_t max_witnesses;
    bool lists_in_full; /* the user chose max_findings, so writers do not pick a few of them */
    bool is_brief;      /* unless so, they pick the worst even of a short list */

    bool has_baseline;
    uint64_t accepted; /* so many of found.findings stand last, and none is among found.samples */
    uint64_t accepted_by_kind[OBSTRUCTION_KIND_COUNT];
    uint64_t stale;

    const char *budget; /* `--max-mismatches`, or NULL */
    bool within_budget;
    const char *failure; /* why it got no verdict, or NULL; `fields` then holds only that */

    /* The JSON report, as docs/reference/reports.md describes it; but see deferred.h. */
    datum *fields;
    datum *samples;               /* the first few new findings of each kind */
    summariser *summarise;        /* the kind's; may be NULL */
    unsigned filled;              /* a set of deferred fields */
    pthread_mutex_t filling_lock; /* several threads may read one result */
    /* These live in found.pool and are attached to `fields`. */
    datum *tolerance;
    datum *inputs;
    datum *backend;
    datum *theorems;
    datum *timings; /* NULL unless they were asked for */
} report;

/* NULL on failure. Its listings keep what the report is to show. */
report *report_create(const command_traits *command, size_t max_findings, size_t max_witnesses,
                      shf_error *error);
/* Stands for a problem that got no verdict. NULL on failure. */
report *report_create_unchecked(const char *name, const shf_error *cause, shf_error *error);
/* Gives a kind that has no summary of its own one with "worst", if it has mismatches. */
void report_start_summary(report *done);
/* Builds `fields` from the rest, once. */
bool report_assemble(report *done, shf_error *error);
/* Whether it is compatible, or a baseline and a budget excuse every obstruction. */
bool report_passes(const report *done);
/* The obstructions of a kind that no baseline accepts. */
uint64_t report_new_count(const report *done, obstruction_kind kind);
void report_destroy(report *done);

/* A summary's list of columns or arrays; NULL if it has neither. */
datum *summary_subjects(const datum *summary);
/* The mismatches of one of those that no baseline accepts. */
uint64_t summary_new_mismatches(const datum *row);
/* The name of the column or array in such a row, or in a finding's "at"; NULL if it has neither. */
const datum *place_subject(const datum *record);

#endif
