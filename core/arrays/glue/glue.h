/*
 * Writes the global arrays of views that agree.
 *
 *   glue_prepare      checks the request and ranks the preferred views; the check then runs
 *   glue_write        chooses for each array the narrowest dtype that holds its values, writes
 *                     the header, and calls
 *   assembler_fill    which builds and writes the array one slice at a time
 */
#ifndef CORE_ARRAYS_GLUE_GLUE_H
#define CORE_ARRAYS_GLUE_GLUE_H

#include "core/arrays/check/schedule.h"

/* Refuses a request that cannot be met, before any element is read, and ranks the preferred
 * views, if any. The caller frees `*standing`. */
bool glue_prepare(const shf_problem *problem, const shf_glue_options *request, size_t **standing,
                  shf_error *error);

/* Writes through options->output. There is no obstruction but the mismatches that `standing`
 * settles. */
bool glue_write(const array_plan *plan, const run *options, const char *path,
                const size_t *standing, shf_error *error);
/* Neither format can hold these, so glue_write leaves them out. */
size_t glue_count_attributes(const array_plan *plan);

#endif
