/* The report that holds every finding: its way between ranks, and into files. */
#ifndef API_CSV_REPORT_H
#define API_CSV_REPORT_H

#include "api/outputs.h"
#include "core/problem/ranks.h"
#include "core/result/report.h"

/* Every rank calls it. Rank 0's sink gets the findings of the others. */
bool csv_gather(team *ranks, csv_writer *own, shf_error *error);

/* For shf_render, which has room for one result's only. */
bool csv_render(buffer *out, report *const *results, size_t count, shf_error *error);
/* One result goes to `path`, and each of several to a file with its name before the extension. */
bool csv_write_files(shf_outputs *outputs, report *const *results, size_t count, const char *path,
                     shf_error *error);

#endif
