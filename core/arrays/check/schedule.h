/* Compares the elements of a plan's boxes. */
#ifndef CORE_ARRAYS_CHECK_SCHEDULE_H
#define CORE_ARRAYS_CHECK_SCHEDULE_H

#include "core/arrays/plan/plan.h"
#include "core/problem/prefer.h"
#include "core/result/result.h"

/* How `glue --prefer` settles mismatches, and what it settled. */
typedef struct array_preference {
    size_t *standing; /* for each view, its place in the list, or NOT_PREFERRED */
    listing overridden;
    uint64_t overridden_count;
} array_preference;

/* Checks this part's share of the boxes. `preferred` may be NULL. */
bool schedule_boxes(shf_problem *problem, const run *options, array_preference *preferred,
                    result *found, shf_error *error);

#endif
