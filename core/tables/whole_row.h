/*
 * A row as one value, for tables with no key and for keys that name several rows. Its spelling is
 * one run of bytes, equal exactly when all its cells are, with no tolerance.
 */
#ifndef CORE_TABLES_WHOLE_ROW_H
#define CORE_TABLES_WHOLE_ROW_H

#include "core/tables/plan/plan.h"

/* What a row's cells are read by. An input error has no position; the caller checks the pool. */
typedef struct row_reading {
    const table_plan *plan;
    const dialect *style;
    workspace *room;
} row_reading;

bool row_add_cell(buffer *row, const row_reading *reading, size_t column, cell item,
                  shf_error *error);
/* Takes the next cell's value off the front. A blank's bytes are NULL. */
text row_next_value(text *rest);
/* Appends bytes that sort as rows do: cell by cell, as the parts of a key. */
void row_add_order(buffer *order, text row);

/* Hashes one column of some rows. Cells that row_add_cell spells alike get the same hash. */
bool row_hash_cells(const row_reading *reading, size_t column, const cell *cells, size_t count,
                    uint64_t *hashes, shf_error *error);

#endif
