/*
 * The parts of a report that are tables. Each function gives a chain of grids in `pool`, or NULL if
 * there is nothing to show. A table that can be long is cut to `most` rows.
 */
#ifndef REPORTS_PROSE_SECTIONS_H
#define REPORTS_PROSE_SECTIONS_H

#include "core/result/report.h"
#include "reports/prose/grid.h"

/* What a command computed: cohomology, a global section, or the mismatches that glue settled. */
grid *sections_answers(arena *pool, const report *done, size_t most);
/* Figures for each column, view or array. */
grid *sections_summaries(arena *pool, const report *done, size_t most);
/* A baseline's entries that no longer occur. */
grid *sections_stale(arena *pool, const report *done);
grid *sections_warnings(arena *pool, const report *done);
grid *sections_timings(arena *pool, const report *done);
/* Coverage, witnesses, inputs, back end, theorems, evidence, non-claims and timings. */
grid *sections_evidence(arena *pool, const report *done, size_t most);

#endif
