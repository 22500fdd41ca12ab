/* Arrays: tiles, halos, replicas and shards. */
#ifndef CORE_ARRAYS_KIND_H
#define CORE_ARRAYS_KIND_H

#include "core/problem/kind.h"

extern const problem_kind ARRAYS_KIND;

/* That of the last check, or NULL. */
const struct array_plan *arrays_plan(const shf_problem *problem);

#endif
