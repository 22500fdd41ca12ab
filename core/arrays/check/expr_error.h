/*
 * Boxes are read in an order of their own, and each part reads only some. So once an expression has
 * failed, the views are searched for the failure to report.
 */
#ifndef CORE_ARRAYS_CHECK_EXPR_ERROR_H
#define CORE_ARRAYS_CHECK_EXPR_ERROR_H

#include "core/arrays/plan/plan.h"

/*
 * Replaces `error` by that of the first view whose expression fails, at the first such element in
 * its file. It stays as it is if no expression fails.
 */
void find_first_expr_error(const array_plan *plan, const run *options, shf_error *error);

#endif
