/* From where a view says that its rows are to the problem's inputs: files, or databases. */
#include "core/tables/model.h"

#include "core/base/memory.h"
#include "core/base/uri.h"
#include "core/formats/file_format.h"
#include "core/problem/folder.h"

#include <unistd.h>

table_format view_format_of(const table_view *view, const char *path) {
    const char *name = file_format_of(text_of(path))->name;
    for (size_t i = 0; view->format == TABLE_BY_EXTENSION && name != NULL && i < TABLE_BY_EXTENSION;
         i++) {
        if (strcmp(name, TABLE_FORMAT_NAMES[i]) == 0) {
            return (table_format)i;
        }
    }
    return view->format == TABLE_BY_EXTENSION ? TABLE_CSV : view->format;
}

/* `named` is the path as the problem has it. */
static bool register_database(shf_problem *problem, const table_view *view, const char *path,
                              const char *named, size_t *input, shf_error *error) {
    const text shown = arena_format(
        &problem->pool, "%s%s%s", uri_for_showing(&problem->pool, text_of(named)).bytes,
        view->table.bytes == NULL ? "" : "#", view->table.bytes == NULL ? "" : view->table.bytes);
    return problem_add_database(problem, path, shown, input, error);
}

static bool add_database(shf_problem *problem, table_view *view, const char *path,
                         const char *named, shf_error *error) {
    input_list *files = &view->files;
    return reserve(&files->items, &files->capacity, files->count + 1, sizeof(size_t), error) &&
           register_database(problem, view, path, named, &files->items[files->count++], error);
}

static bool add_server(shf_problem *problem, table_view *view, const char *uri, position at,
                       shf_error *error) {
    if (file_format_of(text_of(uri))->prefix == NULL) {
        return fail_input(error, at,
                          "of URIs, only postgresql://... is read, and this is %.*s//...; fetch or "
                          "export the table first",
                          (int)strcspn(uri, "/"), uri);
    }
    if (uri_is_ambiguous(text_of(uri))) {
        return fail_input(error, at,
                          "in a URI's user and password, write @ as %%40 and / as %%2F; or leave "
                          "the password out, and set PGPASSWORD");
    }
    view->format = TABLE_POSTGRESQL;
    return add_database(problem, view, uri, uri, error);
}

/* An SQLite file's own digest would miss the rows that are still in its log. */
static bool add_matches(shf_problem *problem, table_view *view, text written, text expanded,
                        position at, shf_error *error) {
    const bool is_folder = problem_names_folder(problem, expanded);
    view->folder_length = is_folder ? expanded.length : 0;
    bool ok = is_folder ? problem_add_folder(problem, expanded, FILE_TABLE, at, &view->files, error)
                        : problem_add_inputs(problem, written, at, &view->files, error);
    for (size_t i = 0; ok && i < view->files.count; i++) {
        const problem_input file = problem->inputs[view->files.items[i]];
        ok = view_format_of(view, file.path) != TABLE_SQLITE ||
             register_database(problem, view, file.path, file.shown, &view->files.items[i], error);
    }
    return ok;
}

static bool add_inputs(shf_problem *problem, table_view *view, text written, text expanded,
                       position at, shf_error *error) {
    const char *named = expanded.bytes;
    const char *path =
        arena_format(&problem->pool, "%s%s", named[0] == '/' ? "" : problem->folder, named).bytes;
    const bool exists = strlen(named) == expanded.length && access(path, F_OK) == 0;
    if (!arena_check(&problem->pool, error)) {
        return false;
    }
    if (!exists && is_uri(expanded)) {
        return add_server(problem, view, named, at, error);
    }
    /* libpq's other spelling of a connection must not be quoted as a file's name. */
    if (view->format == TABLE_POSTGRESQL || (!exists && strstr(named, "password=") != NULL)) {
        return fail_input(error, at,
                          "name a PostgreSQL database by its URI: postgresql://HOST/NAME");
    }
    if (exists && view_format_of(view, path) == TABLE_SQLITE &&
        !problem_names_folder(problem, expanded)) {
        return add_database(problem, view, path, named, error);
    }
    return add_matches(problem, view, written, expanded, at, error);
}

bool tables_add_files(shf_problem *problem, table_view *view, text path, position at,
                      shf_error *error) {
    buffer expanded = {0};
    bool ok = problem_expand_path(problem, path, false, at, &expanded, error) &&
              add_inputs(problem, view, path, (text){buffer_string(&expanded), expanded.length}, at,
                         error);
    buffer_clear(&expanded);
    return ok;
}
