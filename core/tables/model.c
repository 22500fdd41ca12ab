#include "core/tables/model.h"

#include "core/base/memory.h"
#include "core/base/uri.h"
#include "core/tables/read/lent_stream.h"

#include <stdlib.h>

const char *const ROLLUP_NAMES[] = {"sum", "count", "min", "max", "mean", NULL};
const char *const TABLE_FORMAT_NAMES[] = {"csv",  "jsonl",  "json",       "parquet", "arrow",
                                          "xlsx", "sqlite", "postgresql", NULL};
const char *const BLANK_MEANINGS[] = {"value", "unknown", NULL};

bool tables_create(shf_problem *problem, shf_error *error) {
    problem->body = allocate(1, sizeof(table_problem), error);
    return problem->body != NULL;
}

void tables_destroy(void *body) {
    table_problem *tables = body;
    for (size_t i = 0; i < tables->column_count; i++) {
        tolerance_clear(&tables->columns[i].rule.allowed);
    }
    for (size_t i = 0; i < tables->view_count; i++) {
        free(tables->views[i].files.items);
        lent_stream_destroy(tables->views[i].stream);
    }
    free(tables->key.items);
    free(tables->compare.items);
    free(tables->ignore.items);
    free(tables->columns);
    free(tables->views);
    name_table_clear(&tables->view_names);
    free(tables);
}

bool tables_add_name(shf_problem *problem, stated_list *list, stated_name name, shf_error *error) {
    name.name = arena_copy(&problem->pool, name.name);
    if (!arena_check(&problem->pool, error) ||
        !reserve(&list->items, &list->capacity, list->count + 1, sizeof name, error)) {
        return false;
    }
    list->items[list->count++] = name;
    return true;
}

column_options *tables_add_column(shf_problem *problem, stated_name column, shf_error *error) {
    table_problem *tables = problem->body;
    column.name = arena_copy(&problem->pool, column.name);
    if (!arena_check(&problem->pool, error) ||
        !reserve(&tables->columns, &tables->column_capacity, tables->column_count + 1,
                 sizeof *tables->columns, error)) {
        return NULL;
    }
    tables->columns[tables->column_count] = (column_options){.column = column};
    return &tables->columns[tables->column_count++];
}

table_view *tables_add_view(shf_problem *problem, stated_name name, shf_error *error) {
    table_problem *tables = problem->body;
    uint32_t id = 0;
    name.name = is_uri(name.name) ? uri_for_showing(&problem->pool, name.name) : name.name;
    if (!arena_check(&problem->pool, error) ||
        !reserve(&tables->views, &tables->view_capacity, tables->view_count + 1,
                 sizeof *tables->views, error) ||
        !name_table_add(&tables->view_names, name.name, &id, error)) {
        return NULL;
    }
    if (id < tables->view_count) {
        error_set_input(error, name.at, "two views are called \"%.*s\"; give each its own \"name\"",
                        TEXT_ARG(name.name));
        return NULL;
    }
    tables->views[id] = (table_view){.name = tables->view_names.names[id],
                                     .at = name.at,
                                     .settings = &problem->settings,
                                     .format = TABLE_BY_EXTENSION,
                                     .rollup = ROLLUP_NONE};
    return &tables->views[tables->view_count++];
}
