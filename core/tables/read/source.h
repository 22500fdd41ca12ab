/* One file of a view, or its inline rows: opened, with its columns known and cut into chunks. */
#ifndef CORE_TABLES_READ_SOURCE_H
#define CORE_TABLES_READ_SOURCE_H

#include "core/problem/run.h"
#include "core/tables/model.h"
#include "core/tables/read/column_set.h"

enum {
    CHUNK_BYTES = 128 << 10,
    LONG_CHUNK = 300000 /* a numeral needs more digits than this to pass the limit */
};

/* What reading a source counts. Any thread may add to it. */
typedef struct source_counts {
    _Atomic uint64_t rows;
    _Atomic uint64_t dropped_rows;
    _Atomic uint64_t comment_lines;
    _Atomic uint64_t delimiter_lines; /* that hold nothing else */
    _Atomic uint64_t empty_as_blank;  /* cells of empty text that a waiver made blank */
    _Atomic uint64_t empty_keys;      /* key parts of empty text that had to be taken for blanks */
    _Atomic uint64_t blank_term_rows;
    _Atomic uint64_t codes_as_numbers; /* in rows with no key */
    _Atomic uint64_t short_rows;
    _Atomic uint64_t first_short_row; /* see note_first */
} source_counts;

/* What the decimal marks in a column show. */
enum {
    MARK_POINT,
    MARK_COMMA,
    MARK_CLEAR, /* it cannot be one that groups thousands */
    MARK_DOUBTFUL,
    MARK_DOUBTFUL_MONEY,
    MARK_KINDS
};

#define ROW_NUMBER_NAME "#row"

/* A field that the source does not hold: that of a name=value folder, or the row's number. */
typedef struct added_field {
    text name;
    cell value;
    bool is_row_number;
} added_field;

typedef struct table_source {
    size_t view;
    const char *shown;
    const struct table_reader *reader;
    void *state; /* the reader's own */
    dialect style;
    size_t chunk_count;
    uint64_t size; /* about that of its rows as text, for sizing memory */

    /* Its fields. */
    const text *written_names;
    const text *names; /* the same, but #N for one that is empty or repeated */
    size_t name_count;
    size_t path_count;           /* the last ones are nested members, such as a.b */
    const column_type *declared; /* for each, or NULL; COLUMN_AUTO declares nothing */
    const item_type *items;      /* for each, if it is typed */
    added_field *added;          /* they are numbered on from `name_count` */
    size_t added_count;

    /* Text. */
    input_file file;
    text first_lines; /* in which the header was sought: the file's, or a sheet's rows as CSV */
    const csv_kernels *kernels;
    csv_syntax syntax;
    size_t least_width;   /* a row with fewer cells is short */
    uint64_t header_line; /* 0 if there is no header */
    size_t body;          /* the offset after the header */
    uint64_t body_line;
    uint64_t lines_above_header;
    uint64_t comments_above_header;
    bool quotes_empty_text;
    bool is_empty;     /* it holds no text at all */
    bool lacks_header; /* it failed to open, since no line passed the test */

    bool keeps_rows;       /* they are RFC 4180 text in `file`, which the join can split again */
    bool is_typed;         /* its cells may be native, and `declared` decides types */
    bool marks_empty_text; /* its format tells that from a blank */

    /* The plan sets these. */
    bool rolls_up;
    bool hides_empty_text; /* it reads that as blank, though it and another view could tell */
    bool packs;            /* its rows are stored as cells, not as they stand in the file */
    size_t first_chunk;
    uint32_t *field_of;     /* for each of the view's own columns; NO_COLUMN if it lacks it */
    size_t key_width;       /* the fields up to the last that its key needs */
    uint32_t dialect_class; /* within one, equal bytes are equal values */
    uint32_t shape_class;   /* within one, equal rows make equal claims */

    source_counts counts;
    /* If it allows either decimal mark, MARK_KINDS for each term: the first row; see note_first. */
    _Atomic uint64_t *first_marks;
    size_t mark_count;
} table_source;

/* Keeps the least `origin` that it is given, plus 1, so that 0 means none. */
static inline void note_first(_Atomic uint64_t *first, uint64_t origin) {
    uint64_t seen = atomic_load_explicit(first, memory_order_relaxed);
    while (origin < seen - 1 && !atomic_compare_exchange_weak(first, &seen, origin + 1)) {
    }
}

/* Whether a line can be the header. If not, it gives an input error with no position. */
typedef bool header_test(void *state, column_set *names, shf_error *error);

typedef struct source_request {
    shf_problem *problem;
    const run *options;
    const table_view *view;
    size_t file; /* among the view's files, if it has any */
    header_test *is_header;
    void *state;
    bool key_needs_no_column; /* so a header must also be as wide as the rows below it */
    bool keeps_empty_name;
    bool numbers_rows;
    bool may_be_empty;       /* an empty file then has no fields and no rows */
    const name_table *paths; /* the names that may be those of nested members */
    uint64_t memory;         /* for text that has to be unpacked */
    arena *pool;
} source_request;

/* The source is zeroed before, and needs source_close even after a failure. */
bool source_open(table_source *source, const source_request *request, shf_error *error);
void source_close(table_source *source);

#endif
