/* Writes the global arrays of views that agree. */
#ifndef CORE_ARRAYS_GLUE_GLUE_H
#define CORE_ARRAYS_GLUE_GLUE_H

#include "core/arrays/check/schedule.h"

/* Refuses a request that cannot be met, before any element is read, and ranks the views. */
bool glue_prepare(const shf_problem *problem, const shf_glue_options *request,
                  array_preference *preferred, shf_error *error);
void glue_forget_preference(array_preference *preferred);
bool glue_report_overridden(array_preference *preferred, result *found, shf_error *error);

/* Writes through options->output. There is no obstruction but the mismatches that `preferred`
 * settles. */
bool glue_write(shf_problem *problem, const run *options, const char *path,
                const array_preference *preferred, shf_error *error);

#endif
