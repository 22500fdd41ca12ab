/* The summary for people: for each array, how much differs, by how much, where, and who is odd. */
#ifndef CORE_ARRAYS_SUMMARY_H
#define CORE_ARRAYS_SUMMARY_H

#include "core/arrays/plan/plan.h"
#include "core/result/result.h"

/* The subject of each tally is an array. */
typedef enum array_topic {
    TOPIC_OVERLAPS, /* their count, and the largest gap */
    TOPIC_CELL,     /* the count and box of the mismatches in one cell of a coarse grid */
    TOPIC_ODD_VIEW, /* how often one view was the odd one out */
    TOPIC_NAN,      /* overlaps at which every claim is NaN */
    /* Parts of version 1 lack the rest. */
    TOPIC_HOLDER,     /* a view of an array that may turn out to have no overlap */
    TOPIC_NON_FINITE, /* mismatches with a NaN or an infinity, and no nodata */
    TOPIC_NODATA,     /* mismatches of nodata and a value */
    TOPIC_DECADE,     /* the other mismatches, by DECADE_OFFSET plus the decade of their gap */
    TOPIC_RELATIVE_GAP,
    TOPIC_ULP_GAP,
    TOPIC_RAGGED /* the plan has ragged boxes, so version 1 divided it otherwise */
} array_topic;

#define DECADE_OFFSET (INT64_C(1) << 21)

/* One array's tallies of one topic. */
typedef struct tally_run {
    const tally *first;
    size_t count;
} tally_run;

/* The set is sorted. */
tally_run find_tally_run(const tally_set *set, array_topic topic, uint64_t array);
/* As waiver_count, with the array's name for an example. */
bool count_waived_array(result *found, waiver rule, uint64_t uses, text name, shf_error *error);

/* Notes in found->facts what the next two will need to know of the plan. */
bool summary_note_facts(array_plan *plan, result *found, shf_error *error);
bool summary_finish(result *found, shf_error *error);
summariser summary_fill;

void datum_add_indices(arena *pool, datum *parent, const char *name, const int64_t *indices,
                       size_t count);
/* Adds "at". A NULL index leaves the index out. */
void datum_add_place(arena *pool, datum *parent, const global_array *array, const int64_t *index);

#endif
