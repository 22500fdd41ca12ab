/*
 * The one reader of typed tables. A format opens its table through a table_module, and is from
 * then on Arrow streams, each of which is a chunk.
 *
 *   typed_source.c  opens the table, and gives its fields their names and types
 *   typed_rows.c    pulls record batches, and makes cells of the needed fields of a few rows
 *   arrow_*.c       know Arrow's types and layouts
 *   lent_stream.c   makes a caller's stream such a table
 *   parquet.c       opens Parquet and Arrow files, through their module or the caller's reader
 *   database.c      opens SQLite and PostgreSQL
 *   sheet.c         opens a workbook's sheet, and finds its header
 */
#ifndef CORE_TABLES_READ_TYPED_H
#define CORE_TABLES_READ_TYPED_H

#include "core/formats/table_module.h"
#include "core/tables/read/arrow_type.h"
#include "core/tables/read/reader.h"

#define MOST_TYPED_ROWS (UINT64_C(1) << 40)

/* A column of the table, or a member within one. */
typedef struct typed_field {
    size_t column;
    const size_t *members; /* the children to take, from struct to struct */
    size_t member_count;
    text inner_path; /* what is left of its name within a map or JSON; NULL bytes if nothing */
    const arrow_type *type;
} typed_field;

/* A source's state. */
typedef struct typed_source {
    const table_module *module;
    opened_table table;
    arrow_type row;
    typed_field *fields;
    uint64_t *rows_before; /* for each piece, and then for the end, which may be UNKNOWN_ROWS */
    const bool *is_needed; /* for each field */
    size_t needed_count;
    bool *wanted; /* for each column */
} typed_source;

/* For a format's `open`. It sets `shown`, and from the view's file `path` and `contents`. */
bool typed_open(table_source *source, const source_request *request, const table_module *module,
                table_request *asked, shf_error *error);
/* The same for a table that is open already. It takes that over, even if it fails. */
bool typed_start(table_source *source, const source_request *request, const table_module *module,
                 opened_table *table, shf_error *error);
void table_release(const table_module *module, opened_table *table);

bool typed_choose_fields(table_source *source, const bool *is_needed, shf_error *error);
void typed_close(table_source *source);

bool typed_seek(row_cursor *cursor, size_t chunk, shf_error *error);
size_t typed_count_rows(const row_cursor *cursor);
bool typed_next_rows(row_cursor *cursor, shf_error *error);
bool typed_column(const row_cursor *cursor, uint32_t field, const uint32_t *rows, size_t count,
                  cell *out, arena *pool);
void typed_clear_cursor(row_cursor *cursor);

/* All of a table_reader but its `open`. */
#define TYPED_READER_FUNCTIONS                                                                     \
    .choose_fields = typed_choose_fields, .seek = typed_seek, .count_rows = typed_count_rows,      \
    .next_rows = typed_next_rows, .column = typed_column, .clear_cursor = typed_clear_cursor,      \
    .close = typed_close, .has_fixed_fields = true

/* Makes the error for a call of the stream that gave the errno `code`. It gives false. */
bool fail_stream(struct ArrowArrayStream *stream, int code, const char *shown, shf_error *error);

#endif
