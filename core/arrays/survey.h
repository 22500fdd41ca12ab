/* Compares the elements of a plan's boxes. */
#ifndef CORE_ARRAYS_SURVEY_H
#define CORE_ARRAYS_SURVEY_H

#include "core/arrays/plan.h"
#include "core/problem/prefer.h"
#include "core/result/result.h"

/* How `glue --prefer` settles mismatches, and what it settled. */
typedef struct preference {
    size_t *standing; /* for each view, its place in the list, or NOT_PREFERRED */
    listing overridden;
    uint64_t overridden_count;
} preference;

/* Checks this part's share of the boxes. `preferred` may be NULL. */
bool survey_boxes(problem *question, const run *options, preference *preferred, result *found,
                  shf_error *error);

#endif
