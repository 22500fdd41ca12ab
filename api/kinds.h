#ifndef API_KINDS_H
#define API_KINDS_H

#include "core/problem/kind.h"

/* Every kind of problem, ended by NULL. */
extern const problem_kind *const KINDS[];

#endif
