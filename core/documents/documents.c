#include "core/documents/documents.h"

#include "core/base/memory.h"
#include "core/formats/json_fields.h"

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
    if (!reserve(&documents->ignored, &documents->ignored_capacity, documents->ignored_count + 1,
                 sizeof glob, error)) {
        return false;
    }
    documents->ignored[documents->ignored_count++] = arena_copy(&problem->pool, glob);
    return arena_check(&problem->pool, error);
}

void documents_clear(document_set *documents) {
    free(documents->views);
    name_table_clear(&documents->names);
    free(documents->ignored);
    *documents = (document_set){0};
}

/* A name that is given to a pattern of several files goes in front of each path. */
static bool add_matches(shf_problem *problem, const input_list *matches, const text *name,
                        document_view view, shf_error *error) {
    buffer full_name = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < matches->count; i++) {
        view.input = matches->items[i];
        full_name.length = 0;
        if (name != NULL) {
            buffer_add(&full_name, *name);
        }
        if (name == NULL || matches->count > 1) {
            buffer_add_string(&full_name, name == NULL ? "" : ":");
            buffer_add_string(&full_name, problem->inputs[view.input].shown);
        }
        ok = buffer_check(&full_name, error) &&
             documents_add_view(problem, buffer_text(&full_name), view, error);
    }
    buffer_clear(&full_name);
    return ok;
}

static bool load_files(shf_problem *problem, const json_node *file, const text *name,
                       document_view view, shf_error *error) {
    const json_document *source = &problem->source;
    if (!json_expect(source, file, JSON_STRING, "file", error)) {
        return false;
    }
    input_list matches = {0};
    bool ok = problem_add_inputs(problem, json_text(file), NOWHERE, &matches, error) &&
              add_matches(problem, &matches, name, view, error);
    free(matches.items);
    return ok || json_locate_error(source, file, error);
}

static bool load_view(shf_problem *problem, const json_node *node, shf_error *error) {
    static const char *const FIELDS[] = {"name", "file", "data", "pointer", NULL};
    const json_document *source = &problem->source;
    document_view view = {.data = json_get(node, "data")};
    const json_node *file = json_get(node, "file");
    const json_node *named = json_get(node, "name");
    text name = {0};
    if (!json_expect_fields(source, node, FIELDS, "a view", error) ||
        !json_read_text(source, named, "name", &name, error) ||
        !json_read_text(source, json_get(node, "pointer"), "pointer", &view.pointer, error)) {
        return false;
    }
    if ((file == NULL) == (view.data == NULL)) {
        return fail_input(error, json_position(source, node),
                          "a view has either a \"file\" or \"data\"");
    }
    if (file != NULL) {
        return load_files(problem, file, named == NULL ? NULL : &name, view, error);
    }
    if (named == NULL) {
        return fail_input(error, json_position(source, node),
                          "a view with \"data\" needs a \"name\"");
    }
    view.source = DOCUMENT_IN_PROBLEM;
    return documents_add_view(problem, name, view, error) || json_locate_error(source, node, error);
}

static bool load_glob(shf_problem *problem, const json_node *node, shf_error *error) {
    return json_expect(&problem->source, node, JSON_STRING, "a pattern of \"ignore\"", error) &&
           documents_ignore(problem, json_text(node), error);
}

bool documents_load(shf_problem *problem, const json_node *root, shf_error *error) {
    const json_document *source = &problem->source;
    const json_node *views = NULL;
    const json_node *ignore = json_get(root, "ignore");
    bool ok = problem_require_views(problem, &views, error);
    for (const json_node *field = json_first(root); ok && field != NULL; field = json_next(field)) {
        if (field != views && field != ignore) {
            continue;
        }
        ok = json_expect(source, field, JSON_LIST, field == views ? "views" : "ignore", error);
        for (const json_node *item = json_first(field); ok && item != NULL;
             item = json_next(item)) {
            ok = field == views ? load_view(problem, item, error) : load_glob(problem, item, error);
        }
    }
    return ok;
}
