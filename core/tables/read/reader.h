/*
 * The formats of tables, behind one table of functions. Nothing after it asks which format it was.
 *
 * The plan calls `open` for each source, which gives its `written_names` and cuts it into chunks.
 * In the scan, each thread has a cursor, and takes one chunk at a time:
 *
 *   1. It finds the chunk's rows. Text is cut at fixed offsets, so `guess_row_start` and `split`
 *      find them, and the scan checks the guess. Any other format has `seek`.
 *   2. `next_rows` gives a batch, until it gives none. So a stream of unknown length is one chunk.
 *   3. `column` gives one field's cells in some ascending rows of that batch, as often as it is
 * asked.
 */
#ifndef CORE_TABLES_READ_READER_H
#define CORE_TABLES_READ_READER_H

#include "core/tables/read/source.h"

enum {
    BATCH_ROWS = 256
};

/* One thread's place in a chunk, and the batch that it read last. Zero it first. */
typedef struct row_cursor {
    table_source *source;
    size_t segment;   /* for origin_at */
    size_t most_rows; /* in a batch: from 1 to BATCH_ROWS */

    csv_index index; /* what `split` found */
    uint64_t first_line;
    size_t next_row;
    uint64_t rows_before; /* in the view, if that numbers its rows */
    bool has_long_rows;   /* long enough for a numeral past the limit */

    size_t count;
    uint64_t lines[BATCH_ROWS];
    uint32_t indexed[BATCH_ROWS]; /* each row's place in `index`, if the source keeps its rows */
    uint64_t failed_line;

    void *state; /* the reader's own */
} row_cursor;

typedef struct table_reader {
    bool (*open)(table_source *source, const source_request *request, shf_error *error);

    /* May be NULL. Once the plan knows: no other field will be asked for. The flags last. */
    bool (*choose_fields)(table_source *source, const bool *is_needed, shf_error *error);

    /* These two as csv_guess_row_start and csv_split, or else `seek`, for a chunk from 0. */
    size_t (*guess_row_start)(const table_source *source, size_t offset);
    bool (*split)(row_cursor *cursor, text rest, size_t wanted, shf_error *error);
    bool (*seek)(row_cursor *cursor, size_t chunk, shf_error *error);

    /* How many rows the chunk will give. A stream that is a view by itself may say 0. */
    size_t (*count_rows)(const row_cursor *cursor);

    /* At an input error it sets `failed_line`, and the batch holds the rows before that. */
    bool (*next_rows)(row_cursor *cursor, shf_error *error);
    /*
     * The cells last until the next batch, or until `pool` is reset; the caller checks it. True if
     * it is known that none is empty or starts with a space.
     */
    bool (*column)(const row_cursor *cursor, uint32_t field, const uint32_t *rows, size_t count,
                   cell *out, arena *pool);

    /* These may be NULL. The first gives a cell's place more closely than by its line. */
    position (*locate)(const row_cursor *cursor, size_t row, uint32_t field);
    /* False if no row of the batch has the field. */
    bool (*has_field)(const row_cursor *cursor, uint32_t field);
    void (*clear_cursor)(row_cursor *cursor);
    void (*close)(table_source *source);

    bool reads_text;       /* so `file` is open and decoded before `open` */
    bool has_fixed_fields; /* so a column that it lacks is worth a warning */
} table_reader;

extern const table_reader CSV_READER;
extern const table_reader JSON_LINES_READER;
extern const table_reader JSON_READER;
extern const table_reader PARQUET_READER;
extern const table_reader ARROW_READER;
extern const table_reader SHEET_READER;
extern const table_reader SQLITE_READER;
extern const table_reader POSTGRESQL_READER;
extern const table_reader LENT_STREAM_READER;

/* The state is kept while the sources have one reader. */
void cursor_turn_to(row_cursor *cursor, table_source *source);
void cursor_clear(row_cursor *cursor);

/* Cuts the text from `body` on into chunks. */
void source_cut_text(table_source *source);

/* fields.c */
text numbered_field(size_t field, arena *pool);
bool name_fields(const source_request *request, const text *written, size_t count,
                 const text **names, arena *pool, shf_error *error);
bool add_fields_of_place(table_source *source, const source_request *request, shf_error *error);

/* csv_header.c */
bool csv_find_header(table_source *source, const source_request *request, shf_error *error);

#endif
