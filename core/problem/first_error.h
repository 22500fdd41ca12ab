/* Choosing among errors that were not found in the order of the file. */
#ifndef CORE_PROBLEM_FIRST_ERROR_H
#define CORE_PROBLEM_FIRST_ERROR_H

#include "core/base/error.h"

/*
 * Copies `found` to `kept` if it comes first, and says whether it did. A failure of the run comes
 * before all else, then input errors by their place in `file`, then those with no place in it, and
 * last a zeroed error. `file` may be NULL.
 */
bool keep_first_error(shf_error *kept, const shf_error *found, const char *file);

/* Whether the message starts with this position. */
bool error_is_at(const shf_error *error, position at);

#endif
