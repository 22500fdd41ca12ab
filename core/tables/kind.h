/* Problems whose views are tables. */
#ifndef CORE_TABLES_KIND_H
#define CORE_TABLES_KIND_H

#include "core/problem/kind.h"

extern const problem_kind TABLES_KIND;

#endif
