/* A tables problem as it was stated. All of its text lives in the problem's pool. */
#ifndef CORE_TABLES_MODEL_H
#define CORE_TABLES_MODEL_H

#include "core/formats/csv.h"
#include "core/problem/problem.h"
#include "core/tables/cell.h"

/* A name, and where the problem states it. */
typedef struct stated_name {
    text name;
    position at;
} stated_name;

typedef struct stated_list {
    stated_name *items;
    size_t count;
    size_t capacity;
} stated_list;

typedef enum rollup_word {
    ROLLUP_SUM,
    ROLLUP_COUNT,
    ROLLUP_MIN,
    ROLLUP_MAX,
    ROLLUP_MEAN,
    ROLLUP_NONE
} rollup_word;

/* Indexed by rollup_word, and ended by NULL. */
extern const char *const ROLLUP_NAMES[];

typedef enum table_format {
    TABLE_CSV,
    TABLE_JSON_LINES,
    TABLE_JSON,
    TABLE_PARQUET,
    TABLE_ARROW,
    TABLE_XLSX,
    TABLE_SQLITE,
    TABLE_POSTGRESQL,
    TABLE_BY_EXTENSION
} table_format;

/* Indexed by table_format, and ended by NULL. */
extern const char *const TABLE_FORMAT_NAMES[];

typedef struct column_options {
    stated_name column;
    column_rule rule; /* it owns the tolerance */
    bool has_type;
    bool has_blank;
    bool has_tolerance;
} column_options;

typedef struct definition {
    text name;
    stated_name formula;
} definition;

typedef struct rollup_entry {
    stated_name column;
    rollup_word word;
} rollup_entry;

typedef struct table_view {
    text name;
    position at;

    /* Its rows are in files, else in the problem file, else in the caller's memory or stream. */
    input_list files;
    size_t folder_length; /* if they are those of a folder, where their paths within it start */
    const json_node *rows;
    text memory;
    struct lent_stream *stream; /* owned */

    waiver_set waived; /* besides the problem's */
    bool has_partial;
    bool partial;
    bool sheet_is_number;
    table_format format;
    text pointer;
    text sheet; /* the bytes of these three are NULL unless they are stated */
    text table;
    text query;
    const char *encoding;
    csv_syntax syntax; /* a delimiter of 0 is found from the header */
    bool quoted_empty_is_text;
    bool has_no_header;
    uint64_t header_line; /* 0 if it is to be found */
    text *column_names;
    size_t column_name_count;
    dialect style;
    bool has_decimal;

    const variables *settings; /* the problem's */
    definition *definitions;
    size_t definition_count;
    stated_name where; /* its bytes are NULL if there is none */
    bool rolls_up;
    rollup_word rollup; /* ROLLUP_NONE if the entries give a word for each column */
    rollup_entry *rollup_entries;
    size_t rollup_entry_count;
} table_view;

typedef struct table_problem {
    stated_list key;
    stated_list compare;
    stated_list ignore;
    bool has_compare;
    bool key_may_split;      /* at commas, unless a column has the whole name */
    bool names_are_optional; /* the key and `columns` are meant for several problems */
    bool partial;
    bool blank_is_unknown;
    column_options *columns;
    size_t column_count;
    size_t column_capacity;
    table_view *views;
    size_t view_count;
    size_t view_capacity;
    name_table view_names;
} table_problem;

/* "value", "unknown" and NULL. */
extern const char *const BLANK_MEANINGS[];

bool tables_create(shf_problem *problem, shf_error *error);
void tables_destroy(void *body);
bool tables_load(shf_problem *problem, const json_node *root, shf_error *error);

/* Appends to the problem's `key`, `compare` or `ignore`. */
bool tables_add_name(shf_problem *problem, stated_list *list, stated_name name, shf_error *error);
/* Each gives an item with the defaults, valid until the next is added. NULL on failure. */
column_options *tables_add_column(shf_problem *problem, stated_name column, shf_error *error);
table_view *tables_add_view(shf_problem *problem, stated_name name, shf_error *error);

/* The one that it states, or else the one that a file's name tells, or else CSV. */
table_format view_format_of(const table_view *view, const char *path);
/* Gives a view the files of a path, a glob or a folder, or the database of a URI. */
bool tables_add_files(shf_problem *problem, table_view *view, text path, position at,
                      shf_error *error);

/* These read an object of a problem file, or the same as a builder's options. */
bool tables_read_column(const json_document *document, const json_node *node,
                        column_options *column, shf_error *error);
bool tables_read_view(shf_problem *problem, const json_document *document, const json_node *node,
                      table_view *view, shf_error *error);
/* The fields that tables_read_view reads, ended by NULL. */
extern const char *const *const VIEW_OPTION_NAMES;

#endif
