/* Choosing among errors that were not found in the order of the file. */
#ifndef CORE_PROBLEM_FIRST_ERROR_H
#define CORE_PROBLEM_FIRST_ERROR_H

#include "core/base/error.h"

/*
 * Copies `found` to `kept` if it comes first, and says whether it did. A failure of the run comes
 * before all else, then input errors by their place in `file`, then those with no place in it, and
 * last a zeroed error. `file` is the very string that positions in it point to, or NULL.
 */
bool keep_first_error(shf_error *kept, const shf_error *found, const char *file);

bool error_is_at(const shf_error *error, position at);

/* Fields are not read in the order of the file, so all are tried and the first error is kept. */
typedef struct load_errors {
    const char *file;
    shf_error latest; /* for each step to fill */
    shf_error first;
} load_errors;

void load_step(load_errors *errors, bool succeeded);
/* Whether every step did. If not, `error` gets the first error. */
bool load_succeeded(const load_errors *errors, shf_error *error);

#endif
