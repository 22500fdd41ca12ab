/* Compiles a view's `define` and `where` against some set of columns. */
#ifndef CORE_TABLES_PLAN_FORMULAS_H
#define CORE_TABLES_PLAN_FORMULAS_H

#include "core/expr/compile.h"
#include "core/tables/model.h"
#include "core/tables/read/column_set.h"

/*
 * Inputs are the file's own columns and then the definitions. A definition sees the earlier ones,
 * under names that the file lacks.
 */
typedef struct formula_scope {
    const table_view *view;
    bool empty_is_text;
    column_set *own;
    column_set *defined; /* numbered as the definitions are */
    size_t visible;      /* how many definitions are earlier */
    /* What each input stands for; NULL if for itself. */
    const uint32_t *term_of;
    /* These may be NULL. They are set for each input that is named, and if a name is unknown. */
    bool *is_read;
    bool *lacks_name;
} formula_scope;

/* Merges the names of a view's definitions into a set. */
bool merge_defined_names(column_set *set, const table_view *view, uint32_t **numbers, arena *pool,
                         shf_error *error);

/* Input errors have no position. The first sets either `code` or `input`: an exact name wins. */
bool compile_definition(const formula_scope *scope, text formula, program **code, uint32_t *input,
                        shf_error *error);
bool compile_filter(const formula_scope *scope, program **code, shf_error *error);

/* Adds the names that a formula may read, whatever the columns turn out to be. */
bool list_names_in(const table_view *view, text formula, name_table *names, shf_error *error);

#endif
