/* Arrays: tiles, halos, replicas and shards. */
#ifndef CORE_ARRAYS_KIND_H
#define CORE_ARRAYS_KIND_H

#include "core/problem/kind.h"

extern const problem_kind ARRAYS_KIND;

#endif
