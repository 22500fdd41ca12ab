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
    TOPIC_NAN       /* overlaps at which every claim is NaN */
} array_topic;

/* Notes in found->facts what summary_finish will need to know of the plan. */
bool summary_note_facts(const array_plan *plan, result *found, shf_error *error);
bool summary_finish(result *found, shf_error *error);

void datum_add_indices(arena *pool, datum *parent, const char *name, const int64_t *indices,
                       size_t count);
/* Adds "at". A NULL index leaves the index out. */
void datum_add_place(arena *pool, datum *parent, const global_array *array, const int64_t *index);

#endif
