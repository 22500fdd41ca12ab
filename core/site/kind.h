/* Problems of the kind "site". Their body is a `finite_site`. */
#ifndef CORE_SITE_KIND_H
#define CORE_SITE_KIND_H

#include "core/problem/kind.h"

extern const problem_kind SITE_KIND;

#endif
