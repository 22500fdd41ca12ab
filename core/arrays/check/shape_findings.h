/* What a plan alone shows: shapes and dtypes that differ, missing arrays, and holes. */
#ifndef CORE_ARRAYS_CHECK_SHAPE_FINDINGS_H
#define CORE_ARRAYS_CHECK_SHAPE_FINDINGS_H

#include "core/arrays/plan/plan.h"
#include "core/result/result.h"

bool report_shape_findings(array_plan *plan, result *found, shf_error *error);
/* After the last merge, since "nodata" can leave an array with no overlap. */
bool report_uncompared_arrays(result *found, shf_error *error);

#endif
