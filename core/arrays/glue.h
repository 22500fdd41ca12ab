/* Writes the global arrays of views that agree. */
#ifndef CORE_ARRAYS_GLUE_H
#define CORE_ARRAYS_GLUE_H

#include "core/arrays/survey.h"

/* Refuses a request that cannot be met, before any element is read, and ranks the views. */
bool glue_prepare(const problem *question, const shf_glue_options *request, preference *preferred,
                  shf_error *error);
void glue_forget_preference(preference *preferred);
bool glue_report_overridden(preference *preferred, result *found, shf_error *error);

/* Writes through options->output. There is no obstruction but the mismatches that `preferred`
 * settles. */
bool glue_write(problem *question, const run *options, const char *path,
                const preference *preferred, shf_error *error);

#endif
