/*
 * Compares the elements of a plan's boxes.
 *
 *   schedule_boxes      shares the boxes' slices among parts and threads
 *   worker_check_slice  reads a slab in blocks that fit the first-level cache; for each block:
 *     cpu_filter_block  says where it agrees and where it differs (expr_filter_block for views
 *                       with an expression; a device clears a whole slab at once)
 *     claims_agree      judges the places of which the filter was unsure
 *     worker_record_mismatches  counts pairs of views, gaps and the worst places
 *     worker_list_...   notes the few places that the report will list
 *   worker_flush        moves a thread's figures into its result, which is then merged
 */
#ifndef CORE_ARRAYS_CHECK_SCHEDULE_H
#define CORE_ARRAYS_CHECK_SCHEDULE_H

#include "core/arrays/plan/slices.h"
#include "core/problem/prefer.h"
#include "core/result/result.h"

/*
 * Checks this part's share of the boxes that have no local buffer. For `glue --prefer`, `standing`
 * gives each view's place in that list, or NOT_PREFERRED; otherwise it is NULL.
 */
bool schedule_boxes(array_plan *plan, const run *options, const size_t *standing, result *found,
                    shf_error *error);
/* The same for just these slices. */
bool schedule_slices(const array_plan *plan, const run *options, const box_slice *slices,
                     size_t count, result *found, shf_error *error);

#endif
