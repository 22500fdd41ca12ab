/* What a plan alone shows: shapes that do not fit, missing arrays, holes, and what is left out. */
#ifndef CORE_ARRAYS_CHECK_SHAPE_FINDINGS_H
#define CORE_ARRAYS_CHECK_SHAPE_FINDINGS_H

#include "core/arrays/plan/plan.h"
#include "core/result/result.h"

bool report_shape_findings(const array_plan *plan, result *found, shf_error *error);

#endif
