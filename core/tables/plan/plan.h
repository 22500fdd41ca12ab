/*
 * What a check will read and compare, worked out from the problem and the files' headers.
 *
 * A view's terms are what it can give for a row: first the columns of its own files, then the
 * results of its expressions. Its slots say which term it gives for which compared column.
 *
 *   1. open.c opens each view's sources, and says what a header must offer.
 *   2. fields.c merges their fields into the view's own columns.
 *   3. view.c binds `define`, `where` and the key to those.
 *   4. match.c and columns.c pair the views' columns, and give them rules and slots.
 *   5. plan.c numbers the chunks, and finds the sources whose rows can be compared as bytes.
 */
#ifndef CORE_TABLES_PLAN_PLAN_H
#define CORE_TABLES_PLAN_PLAN_H

#include "core/expr/compile.h"
#include "core/result/result.h"
#include "core/tables/read/source.h"

typedef struct view_slot {
    uint32_t column;
    uint32_t term;
    rollup_word word;
    column_rule reading; /* how its cells are read: a roll-up reads numbers */
} view_slot;

/* A column of a view's files. */
typedef struct own_column {
    text repeats;       /* if it is a #N for a repeated name, that name; else its bytes are NULL */
    uint32_t parent;    /* of a nested member, the column that holds it; else NO_COLUMN */
    bool is_offered;    /* for comparing; #row and nested members are only where they are listed */
    bool may_be_absent; /* from a file, with no warning */
    bool is_nested;
    bool is_redefined;
} own_column;

typedef struct view_plan {
    const table_view *stated;
    bool partial;
    bool numbers_rows;     /* it reads #row */
    bool takes_any_header; /* it needs no column by name */
    bool allows_blank_terms;
    table_source *sources;
    size_t source_count;

    column_set names;  /* its own columns, then those that `define` adds */
    uint32_t *term_of; /* for each name */
    bool *is_read;     /* for each name, whether `define` or `where` reads it */
    own_column *own;
    size_t own_count;
    size_t term_count;
    program **formulas; /* for each term after the own ones; NULL where it only renames */
    program *filter;
    bool *feeds_filter; /* for each term, whether `where` needs it */
    bool *renamed;      /* for each own column, whether `define` gives it another name */

    uint32_t *key_terms; /* NULL for JSON without rows, which has no columns */
    view_slot *slots;    /* by ascending column */
    size_t slot_count;
    size_t claim_count;    /* the slots that are no key columns */
    uint32_t column_class; /* views of one class have slots for the same columns */
    bool has_unknowns;     /* whether a blank in some slot claims nothing */
} view_plan;

typedef struct table_plan {
    view_plan *views;
    size_t view_count;
    size_t whole_view_count; /* those that are not partial */
    table_source *sources;   /* in the order of their views */
    size_t source_count;
    size_t chunk_count;

    column_rule *columns; /* the key's, then the compared ones */
    size_t column_count;
    size_t key_count; /* 0 if the views are multisets of rows */
    waiver_set waived;
    bool keys_only;
    bool keys_tell_empty; /* from a blank, since every view does */
    /* For glue, nothing is tolerated, and columns that one view alone has are carried along. */
    bool gluing;
    const char
        *keyless_source; /* after a failure, the one that lacks a key column, if that is why */
    arena pool;
} table_plan;

/* The plan is zeroed before, but for `gluing`, and needs plan_clear even after a failure. */
bool plan_make(table_plan *plan, shf_problem *problem, const run *options, result *found,
               shf_error *error);
void plan_clear(table_plan *plan);

/* The steps of plan_make. */
bool plan_open_view(table_plan *plan, size_t view, shf_problem *problem, const run *options,
                    shf_error *error);
bool plan_list_unnamed(const table_plan *plan, name_table *unnamed, shf_error *error);
bool view_bind_fields(view_plan *view, const name_table *unnamed, bool drops_unnamed, arena *pool,
                      shf_error *error);
bool plan_bind_views(table_plan *plan, shf_problem *problem, const run *options, shf_error *error);
bool plan_check_lines_above_headers(const table_plan *plan, const shf_problem *problem,
                                    shf_error *error);
bool plan_warn_of_numbers_as_header(const table_plan *plan, result *found, shf_error *error);
bool view_warn_of_sources(const view_plan *view, const run *options, result *found,
                          shf_error *error);
bool plan_choose_columns(table_plan *plan, const shf_problem *problem, const run *options,
                         result *found, shf_error *error);
bool plan_warn_of_shared_files(table_plan *plan, const run *options, result *found,
                               shf_error *error);

/* Takes a name and its comma off the front. After the last, `rest` has NULL bytes. */
text take_key_part(text *rest);

/* Says which view an error with no position is about, and places it. It gives false. */
bool fail_in_view(const view_plan *view, position at, shf_error *error);

#endif
