/*
 * Reports in every format. No writer knows a kind: all work on a report's fields.
 *
 * 1. render_reports sets the checked problems apart from those that got no verdict.
 * 2. The format's writer (writers.h) runs. JSON prints the fields as they are.
 * 3. The other writers take their words from prose/: the headline, the summary's tables, and each
 *    finding's text. Those texts are one line each and safe for a terminal, so a writer adds only
 *    its layout and its own escapes.
 */
#ifndef REPORTS_RENDER_H
#define REPORTS_RENDER_H

#include "core/result/report.h"

/*
 * Appends one report on `count` assembled results. NULL stands for a problem that could not be
 * checked; at least one is not NULL.
 */
bool render_reports(buffer *out, report *const *reports, size_t count, shf_format format,
                    shf_error *error);

#endif
