/* A table of phrases, which each format lays out in its own way. It lives in an arena. */
#ifndef REPORTS_PROSE_TABLE_H
#define REPORTS_PROSE_TABLE_H

#include "reports/prose/phrase.h"

typedef enum cell_style {
    CELL_CODE, /* users' names and values */
    CELL_NUMBER,
    CELL_PROSE
} cell_style;

typedef struct prose_table {
    text title;
    size_t columns;
    size_t rows;
    text *headers; /* NULL for a plain list */
    cell_style *styles;
    text *cells; /* row by row */
    text note;   /* what was left out; may be empty */
    struct prose_table *next;
} prose_table;

/* Each of these gives NULL if there are no rows or the pool fails. */

/* Cells and headers start empty. */
prose_table *prose_table_new(arena *pool, text title, size_t columns, size_t rows);
/* A column for each field of the first `most` records. */
prose_table *prose_table_of_records(arena *pool, text title, const datum *records, size_t most);
/* A row for each field that is not null. */
prose_table *prose_table_of_fields(arena *pool, text title, const datum *record);
/* A plain list of texts, or of records' messages. */
prose_table *prose_table_of_sentences(arena *pool, text title, const datum *sentences);

static inline text *prose_table_row(const prose_table *table, size_t row) {
    return table->cells + row * table->columns;
}

#endif
