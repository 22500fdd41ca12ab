/* Reports in every format. */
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
