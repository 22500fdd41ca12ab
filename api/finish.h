/* The last step of every command: from a merged result to the one that the caller gets. */
#ifndef API_FINISH_H
#define API_FINISH_H

#include "api/context.h"

/* Refuses a NULL `out`, and sets *out to NULL. */
bool finish_prepare(shf_result **out, shf_error *error);

/* If `ok`, concludes the report and moves it to *out. Otherwise, or if that fails, destroys it. */
bool finish_result(bool ok, const shf_context *context, timings *clock, report *done,
                   shf_result **out, shf_error *error);

/* Refuses an output that is one of the files that the report's run has read. */
bool refuse_overwriting_input(const report *done, const char *path, shf_error *error);
bool refuse_overwriting_inputs(report *const *results, size_t count, const char *path,
                               shf_error *error);

#endif
