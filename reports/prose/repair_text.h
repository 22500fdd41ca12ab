/* A repair, a value on every open, and a filtration, in words and tables. */
#ifndef REPORTS_PROSE_REPAIR_TEXT_H
#define REPORTS_PROSE_REPAIR_TEXT_H

#include "core/result/report.h"
#include "reports/prose/table.h"

/* Whether a repair was found. The two sentences need one. */
bool repair_text_is_wanted(const report *done);
text repair_text_extent(arena *pool, const report *done);
text repair_text_cost(arena *pool, const report *done);

/* Each gives NULL if the report has nothing of the kind. */
prose_table *repair_text_changes(arena *pool, const report *done, size_t most);
prose_table *repair_text_assignment(arena *pool, const report *done, size_t most);
prose_table *repair_text_filtration(arena *pool, const report *done, size_t most);

#endif
