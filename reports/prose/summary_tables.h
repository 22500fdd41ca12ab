/*
 * The parts of a report that are tables. Each function gives a chain of tables in `pool`, or NULL
 * if there is nothing to show. A table that can be long is cut to `most` rows.
 */
#ifndef REPORTS_PROSE_SUMMARY_TABLES_H
#define REPORTS_PROSE_SUMMARY_TABLES_H

#include "core/result/report.h"
#include "reports/prose/selection.h"
#include "reports/prose/table.h"
#include "reports/report_set.h"

/* What a command computed: cohomology, a global section, or the mismatches that glue settled. */
prose_table *summary_tables_answers(arena *pool, const report *done, size_t most);
/* Figures for the columns, arrays and views that have findings, the worst first. */
prose_table *summary_tables_summaries(arena *pool, const report *done, size_t most);
/* A table for each kind among the groups, with a row for each finding and its first hint below. */
prose_table *summary_tables_selection(arena *pool, const report *done, const finding_group *groups);
/* A baseline's entries that no longer occur. */
prose_table *summary_tables_stale(arena *pool, const report *done);
prose_table *summary_tables_some_stale(arena *pool, const report *done, size_t most);
prose_table *summary_tables_warnings(arena *pool, const report *done);
/* The same, cut to about `most`, with the first of every kind of warning. */
prose_table *summary_tables_some_warnings(arena *pool, const report *done, size_t most);
/* The problems of a run that did not pass, with their findings or errors. */
prose_table *summary_tables_failures(arena *pool, const report_set *run);
prose_table *summary_tables_timings(arena *pool, const report *done);
/* Coverage, witnesses, inputs, back end, theorems, evidence, non-claims and timings. */
prose_table *summary_tables_evidence(arena *pool, const report *done, size_t most);

#endif
