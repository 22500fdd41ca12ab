#include "core/documents/documents.h"

#include "core/base/memory.h"

#include <stdlib.h>

bool documents_add_view(shf_problem *problem, text name, document_view view, shf_error *error) {
    document_set *documents = problem->body;
    size_t count = documents->names.count;
    uint32_t id = 0;
    if (view.pointer.length > 0 && view.pointer.bytes[0] != '/') {
        return fail_input(error, NOWHERE, "a pointer starts with a slash, like \"/%.*s\"",
                          TEXT_ARG(view.pointer));
    }
    view.json = arena_copy(&problem->pool, view.json);
    view.pointer = arena_copy(&problem->pool, view.pointer);
    view.encoding = arena_copy(&problem->pool, view.encoding);
    if (!arena_check(&problem->pool, error) ||
        !reserve(&documents->views, &documents->view_capacity, count + 1, sizeof view, error) ||
        !name_table_add(&documents->names, name, &id, error)) {
        return false;
    }
    if (id < count) {
        return fail_input(error, NOWHERE,
                          "two views are called \"%.*s\"; list it once, or give each its own "
                          "\"name\"",
                          TEXT_ARG(name));
    }
    documents->views[id] = view;
    return true;
}

bool documents_ignore(shf_problem *problem, text glob, shf_error *error) {
    document_set *documents = problem->body;
    return glob_set_add(&documents->ignored, glob, error);
}

void documents_clear(document_set *documents) {
    free(documents->views);
    name_table_clear(&documents->names);
    glob_set_clear(&documents->ignored);
    glob_set_clear(&documents->list_globs);
    *documents = (document_set){0};
}
