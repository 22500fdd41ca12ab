/* What the stages of one check share, and how they write findings. */
#ifndef CORE_SITE_CHECK_JOB_H
#define CORE_SITE_CHECK_JOB_H

#include "core/result/finding.h"
#include "core/site/check/check.h"
#include "core/site/check/figure.h"
#include "core/site/check/walk.h"

typedef struct site_job {
    const finite_site *site;
    json_document *source;
    run options; /* a copy, so that the device can be taken out of it */
    result *found;
    const site_settler *settler;
    site_walk walk; /* for any stage to use */
    buffer order;
    uint64_t kept_numbers;             /* a measure of the claims at the mismatches so far */
    bool obstructed[FIGURE_MAX_OPENS]; /* for the picture */
} site_job;

/* Where a finding or witness stands among those of its kind: by cover, then by the other two. */
typedef struct finding_rank {
    uint64_t cover;
    uint64_t first;
    uint64_t second;
} finding_rank;

/* Counts an obstruction at an open. */
void site_job_count(site_job *job, obstruction_kind kind, uint32_t open);
/*
 * If the finding will be listed, starts `item` with its "at" (unless `open` is NO_OPEN) and "cover"
 * and gives true. The caller must then pass it to finding_keep.
 */
bool site_job_begin(site_job *job, obstruction_kind kind, finding_rank rank, uint32_t open,
                    entry *item);
/* The same for a mismatch, which may also be among the worst. `rank` comes with its gap. */
bool site_job_begin_mismatch(site_job *job, uint32_t cover, uint32_t open, mismatch_rank *rank,
                             entry *item);
/* The same for a witness, which the caller passes to listing_take. */
bool site_job_begin_witness(site_job *job, finding_rank rank, uint32_t view, uint32_t open,
                            entry *item);

/* The name lives as long as the entry. */
text entry_open_name(const site_job *job, entry *item, uint32_t open);
void entry_add_place(const site_job *job, entry *item, uint32_t open);
/* Adds the list "views", with the names of these opens. */
void entry_add_views(const site_job *job, entry *item, const uint32_t *opens, size_t count);
/* Adds "provenance" for something that the problem file says about an open. */
void entry_add_origin(const site_job *job, entry *item, uint32_t open, size_t origin);
/* Adds a "value" at an open to a record. */
void entry_add_value(const site_job *job, entry *item, datum *record, uint32_t open,
                     const number *value);
/* Adds a "path" to a record. */
void entry_add_path(const site_job *job, entry *item, datum *record, const uint32_t *opens,
                    size_t count);

#endif
