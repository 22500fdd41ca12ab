/* Reading the fields of a problem of documents. */
#include "core/documents/documents.h"

#include "core/formats/json_fields.h"

#include <stdlib.h>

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

static bool load_reading(const json_document *source, const json_node *node, document_view *view,
                         shf_error *error) {
    static const char *const FORMATS[] = {"json", "yaml", NULL};
    const json_node *format = json_get(node, "format");
    const json_node *encoding = json_get(node, "encoding");
    size_t chosen = 0;
    if (!json_read_choice(source, format, "format", FORMATS, &chosen, error) ||
        !json_read_text(source, encoding, "encoding", &view->encoding, error)) {
        return false;
    }
    if (format != NULL) {
        view->format = chosen == 0 ? DOCUMENT_JSON : DOCUMENT_YAML;
    }
    return view->data == NULL || (format == NULL && encoding == NULL) ||
           fail_input(error, json_position(source, format != NULL ? format : encoding),
                      "only a view with a \"file\" has a \"format\" or an \"encoding\"");
}

static bool load_view(shf_problem *problem, const json_node *node, shf_error *error) {
    static const char *const FIELDS[] = {"name",   "file",     "data",  "pointer",
                                         "format", "encoding", "allow", NULL};
    const json_document *source = &problem->source;
    document_view view = {.data = json_get(node, "data")};
    const json_node *file = json_get(node, "file");
    const json_node *named = json_get(node, "name");
    text name = {0};
    if (!json_expect_fields(source, node, FIELDS, "a view", error) ||
        !json_read_text(source, named, "name", &name, error) ||
        !json_read_text(source, json_get(node, "pointer"), "pointer", &view.pointer, error) ||
        !load_reading(source, node, &view, error) ||
        !waivers_read_for_view(source, json_get(node, "allow"), &view.waived, error)) {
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

static bool load_list_key(shf_problem *problem, const json_node *node, list_rule *rule,
                          shf_error *error) {
    static const char *const FIELDS[] = {"key", NULL};
    const json_document *source = &problem->source;
    const json_node *key = NULL;
    if (!json_expect_fields(source, node, FIELDS, "a rule for lists", error) ||
        !json_require(source, node, "key", &key, error)) {
        return false;
    }
    bool is_list = json_type_of(key) == JSON_LIST;
    size_t count = is_list ? json_count(key) : 1;
    if (count == 0) {
        return fail_input(error, json_position(source, key),
                          "a list's \"key\" names at least one member, such as \"name\"");
    }
    text *names = arena_allocate(&problem->pool, count, sizeof *names);
    *rule = (list_rule){LIST_BY_KEY, names, count};
    bool ok = arena_check(&problem->pool, error);
    const json_node *name = is_list ? json_first(key) : key;
    for (size_t i = 0; ok && i < count; i++, name = json_next(name)) {
        ok = json_read_text(source, name, "a list's key", &names[i], error);
    }
    return ok;
}

static bool load_lists(shf_problem *problem, const json_node *lists, shf_error *error) {
    static const char *const WORDS[] = {
        [LIST_WHOLE] = "whole", [LIST_AS_SET] = "set", [LIST_BY_INDEX] = "order", NULL};
    const json_document *source = &problem->source;
    document_set *documents = problem->body;
    if (!json_expect(source, lists, JSON_OBJECT, "lists", error)) {
        return false;
    }
    list_rule *rule = arena_allocate(&problem->pool, json_count(lists) + 1, sizeof *rule);
    documents->list_rules = rule;
    bool ok = arena_check(&problem->pool, error);
    for (const json_node *node = json_first(lists); ok && node != NULL;
         node = json_next(node), rule++) {
        if (json_type_of(node) == JSON_OBJECT) {
            ok = load_list_key(problem, node, rule, error);
        } else {
            size_t word = 0;
            ok = json_read_choice(source, node, "rule for lists", WORDS, &word, error);
            rule->matching = (list_matching)word;
        }
        ok = ok && glob_set_add(&documents->list_globs, json_text(json_name(node)), error);
    }
    return ok;
}

bool documents_load(shf_problem *problem, const json_node *root, shf_error *error) {
    const json_document *source = &problem->source;
    const json_node *views = NULL;
    const json_node *ignore = json_get(root, "ignore");
    bool ok = problem_require_views(problem, &views, error);
    for (const json_node *field = json_first(root); ok && field != NULL; field = json_next(field)) {
        if (text_is(json_text(json_name(field)), "lists")) {
            ok = load_lists(problem, field, error);
        }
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
