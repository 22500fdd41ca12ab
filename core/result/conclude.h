/* What can be derived only when every share of a run has been merged. */
#ifndef CORE_RESULT_CONCLUDE_H
#define CORE_RESULT_CONCLUDE_H

#include "core/result/result.h"

/* Finds the views that met no other and the groups that are not linked. Call it once. */
bool result_conclude_coverage(result *found, bool allow_disjoint, shf_error *error);

#endif
