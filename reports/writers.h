/* One writer for each format. Each appends a report on `count` results; `out` records failure. */
#ifndef REPORTS_WRITERS_H
#define REPORTS_WRITERS_H

#include "core/result/report.h"

void write_json_report(buffer *out, report *const *reports, size_t count);

/* A value on one line, with a space after each comma and colon. */
void write_json_line(buffer *out, const datum *value);

#endif
