/*
 * Which findings a person is shown. A short run lists them all; a long one shows a few of each kind
 * and of each column or array, so that noise cannot hide a fault. Everything lives in `pool`.
 */
#ifndef REPORTS_PROSE_SELECTION_H
#define REPORTS_PROSE_SELECTION_H

#include "core/result/report.h"

/* A column or array with mismatches that no baseline accepts. */
typedef struct ranked_subject {
    const datum *row; /* of the summary */
    uint64_t mismatches;
    const datum *worst; /* a list; NULL after a merge of version 1 parts */
    bool non_finite;
    bool has_gap;
    number gap; /* only while they are being ranked */
    size_t position;
} ranked_subject;

/* Those with a NaN or an infinity first, then by largest gap, then by count. Gives how many. */
size_t selection_rank_subjects(arena *pool, const report *done, ranked_subject **ranked);

typedef struct finding_group {
    obstruction_kind kind;
    const datum *subject; /* the name of a mismatch's column or array, or NULL */
    text title;           /* "1200 mismatches in column amount" */
    uint64_t total;
    datum *findings; /* a list */
    bool is_ranked;  /* whether they are the worst, and not the first by place */
    struct finding_group *next;
} finding_group;

/* Findings that no baseline accepts, by kind and then by ranked subject. NULL if there are none. */
finding_group *selection_of(arena *pool, const report *done, size_t most_each);
/* Keeps about `most` findings. Every kind keeps one; a subject may be left none. */
void selection_trim(arena *pool, finding_group *groups, size_t most);

/* The worst mismatch of the first subject; NULL if the result has none. */
const datum *selection_worst(arena *pool, const report *done);

/* The list of findings to show in full, or NULL if the run is long and calls for selection_of. */
const datum *selection_listing(arena *pool, const report *done);

/* Puts a finding at the end of the list, or adds its views to the last if they lack the same. */
void selection_append(arena *pool, datum *list, const datum *finding);
/* How many obstructions a list stands for: a place that several views lack is one of its items. */
uint64_t selection_count(const datum *findings);

#endif
