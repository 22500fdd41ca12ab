/* What a plan alone shows: shapes that do not fit, missing arrays, holes, and what is left out. */
#ifndef CORE_ARRAYS_STRUCTURE_H
#define CORE_ARRAYS_STRUCTURE_H

#include "core/arrays/plan.h"
#include "core/result/result.h"

bool structure_report(const problem *question, result *found, shf_error *error);

#endif
