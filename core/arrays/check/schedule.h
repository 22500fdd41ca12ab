/* Compares the elements of a plan's boxes. */
#ifndef CORE_ARRAYS_CHECK_SCHEDULE_H
#define CORE_ARRAYS_CHECK_SCHEDULE_H

#include "core/arrays/plan/plan.h"
#include "core/problem/prefer.h"
#include "core/result/result.h"

/*
 * Checks this part's share of the boxes. For `glue --prefer`, `standing` gives each view's place in
 * that list, or NOT_PREFERRED; otherwise it is NULL.
 */
bool schedule_boxes(shf_problem *problem, const run *options, const size_t *standing, result *found,
                    shf_error *error);

#endif
