/* The views that `glue --prefer` names. */
#ifndef CORE_PROBLEM_PREFER_H
#define CORE_PROBLEM_PREFER_H

#include "core/base/names.h"

#define NOT_PREFERRED SIZE_MAX

/*
 * For each view, its first place in request->prefer, or NOT_PREFERRED. The caller frees the list.
 * NULL on failure; a name that is no view's is reported as an unknown `what`.
 */
size_t *rank_preferred_views(const name_table *views, const shf_glue_options *request,
                             const char *what, shf_error *error);

#endif
