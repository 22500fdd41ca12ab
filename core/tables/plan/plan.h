/*
 * What a check will read and compare, worked out from the problem and the files' headers.
 *
 * A view's terms are what it can give for a row: first the columns of its own files, then the
 * results of its expressions. Its slots say which term it gives for which compared column.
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

typedef struct view_plan {
    const table_view *stated;
    bool partial;
    bool reads_unnamed; /* whether a field without a name is a column */
    table_source *sources;
    size_t source_count;

    column_set names;  /* its own columns, then those that `define` adds */
    uint32_t *term_of; /* for each name */
    size_t own_count;
    size_t term_count;
    program **formulas; /* for each term after the own ones; NULL where it only renames */
    program *filter;
    bool *renamed; /* for each own column, whether `define` gives it another name */

    uint32_t *key_terms; /* NULL for JSON without rows, which has no columns */
    view_slot *slots;    /* by ascending column */
    size_t slot_count;
    size_t claim_count;    /* the slots that are no key columns */
    uint32_t column_class; /* views of one class have slots for the same columns */
    bool has_unknowns;     /* whether a blank in some slot claims nothing */
} view_plan;

static inline bool is_column_name(const view_plan *view, text name) {
    return view->reads_unnamed || text_trim(name).length > 0;
}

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
    arena pool;
} table_plan;

/* The plan is zeroed before, but for `gluing`, and needs plan_clear even after a failure. */
bool plan_make(table_plan *plan, shf_problem *problem, const run *options, result *found,
               shf_error *error);
void plan_clear(table_plan *plan);

/* The steps of plan_make. */
bool plan_open_view(table_plan *plan, size_t view, shf_problem *problem, const run *options,
                    shf_error *error);
bool plan_choose_columns(table_plan *plan, const shf_problem *problem, const run *options,
                         result *found, shf_error *error);
bool plan_warn_of_shared_files(table_plan *plan, const run *options, result *found,
                               shf_error *error);

/* Says which view an error made NOWHERE is about, and places it. It gives false. */
bool fail_in_view(const view_plan *view, position at, shf_error *error);

#endif
