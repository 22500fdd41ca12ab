/* What a plan leaves out or may have misread, though it is no obstruction. */
#ifndef CORE_ARRAYS_CHECK_PLAN_WARNINGS_H
#define CORE_ARRAYS_CHECK_PLAN_WARNINGS_H

#include "core/arrays/plan/plan.h"
#include "core/result/result.h"

bool warn_of_plan(const array_plan *plan, const run *options, result *found, shf_error *error);

#endif
