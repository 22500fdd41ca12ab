/* Globs over column names, which match as names do: whatever their letter case and spaces. */
#ifndef CORE_TABLES_PLAN_COLUMN_GLOBS_H
#define CORE_TABLES_PLAN_COLUMN_GLOBS_H

#include "core/base/glob_set.h"
#include "core/tables/read/column_set.h"

/* Zero it, and set `columns`. Both sets number the globs as they come. */
typedef struct column_globs {
    const column_set *columns;
    glob_set written;
    glob_set loose;
    buffer scratch;
} column_globs;

bool column_globs_add(column_globs *globs, text glob, shf_error *error);
/* The glob that is the column's name, else the first that matches it, else NO_GLOB. */
uint32_t column_globs_find(const column_globs *globs, uint32_t column);
/* Adds to uses[N] for every glob N that matches the column. */
void column_globs_count_uses(const column_globs *globs, uint32_t column, uint64_t *uses);
void column_globs_clear(column_globs *globs);

#endif
