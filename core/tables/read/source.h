/* One file of a view, or its inline rows: opened, with its columns known and cut into chunks. */
#ifndef CORE_TABLES_READ_SOURCE_H
#define CORE_TABLES_READ_SOURCE_H

#include "core/problem/run.h"
#include "core/tables/model.h"
#include "core/tables/read/column_set.h"

enum {
    CHUNK_BYTES = 128 << 10,
    CHUNK_JSON_ROWS = 1024
};

/* What reading a source counts. Any thread may add to it. */
typedef struct source_counts {
    _Atomic uint64_t rows;
    _Atomic uint64_t dropped_rows;
    _Atomic uint64_t comment_lines;
    _Atomic uint64_t short_rows;
    _Atomic uint64_t first_short_row; /* see note_first */
} source_counts;

typedef struct table_source {
    size_t view;
    const char *shown;
    table_format format;
    input_file file;
    dialect style;
    const text *names; /* its fields; an empty name is no column */
    size_t name_count;
    size_t chunk_count;

    /* CSV and JSON Lines. */
    csv_syntax syntax;
    uint64_t header_line; /* 0 if there is no header */
    size_t body;          /* the offset after the header */
    uint64_t body_line;
    uint64_t lines_above_header;
    uint64_t comments_above_header;

    /* JSON and JSON Lines. */
    name_table members;
    json_document parsed;
    const json_document *document; /* `parsed`, or the problem file */
    const json_node **rows;
    _Atomic size_t row_count;

    /* The plan sets these. */
    size_t first_chunk;
    uint32_t *field_of; /* for each of the view's own columns; NO_COLUMN if it lacks it */
    size_t key_width;   /* the fields up to the last that its key needs */
    bool rolls_up;
    bool packs;             /* its rows are stored as cells, not as they stand in the file */
    uint32_t dialect_class; /* within one, equal bytes are equal values */
    uint32_t shape_class;   /* within one, equal rows make equal claims */

    source_counts counts;
    /* For each term, the first row with a decimal point, then with a comma; see note_first. */
    _Atomic uint64_t *first_marks;
} table_source;

/* Keeps the least `origin` that it is given, plus 1, so that 0 means none. */
static inline void note_first(_Atomic uint64_t *first, uint64_t origin) {
    uint64_t seen = atomic_load_explicit(first, memory_order_relaxed);
    while (origin < seen - 1 && !atomic_compare_exchange_weak(first, &seen, origin + 1)) {
    }
}

/* Whether a line can be the header. If not, it gives an input error made NOWHERE. */
typedef bool header_test(void *state, column_set *names, shf_error *error);

typedef struct source_request {
    shf_problem *problem;
    const run *options;
    const table_view *view;
    size_t file; /* among the view's files, if it has any */
    header_test *is_header;
    void *state;
    uint64_t memory; /* for text that has to be unpacked */
    arena *pool;
} source_request;

/* The source is zeroed before, and needs source_close even after a failure. */
bool source_open(table_source *source, const source_request *request, shf_error *error);
void source_close(table_source *source);

/* The parts of source_open that depend on the format. */
bool source_find_header(table_source *source, const source_request *request, shf_error *error);
bool source_list_members(table_source *source, const source_request *request, shf_error *error);

/* Like csv_split, for JSON Lines: each line is a row, without fields. */
bool split_lines(csv_index *index, text rest, size_t wanted, shf_error *error);
/* The offset of the first line of JSON Lines that starts at or after `offset`, which is not 0. */
size_t line_start_from(text whole, size_t offset);
/* Sets `row` to the object on a line of JSON Lines, or to NULL if the line is empty. */
bool parse_line(json_document *document, position at, text line, const json_node **row,
                shf_error *error);

/* The number of a member's name, or NO_NAME. Most rows list them in one order, so try `likely`. */
static inline uint32_t find_member(const name_table *members, text name, uint32_t likely) {
    if (likely < members->count && text_equal(members->names[likely], name)) {
        return likely;
    }
    return name_table_find(members, name);
}

#endif
