#include "core/problem/problem.h"

#include "core/base/memory.h"
#include "core/formats/json_fields.h"
#include "core/problem/kind.h"

#include <stdlib.h>

void problem_take_defaults(shf_problem *problem, int64_t version) {
    problem->waived = version == 1 ? VERSION_1_WAIVERS : 0;
    problem->lists_by_order = version > 1;
    problem->digest = version == 1 ? DIGEST_SHA256 : DIGEST_XXH128;
    problem->expands_paths = version > 1;
}

bool problem_create(const problem_kind *kind, shf_problem **problem, shf_error *error) {
    shf_problem *made = allocate(1, sizeof *made, error);
    *problem = NULL;
    if (made == NULL) {
        return false;
    }
    made->kind = kind;
    made->folder = "";
    problem_take_defaults(made, 1);
    if (!kind->create(made, error)) {
        problem_destroy(made);
        return false;
    }
    *problem = made;
    return true;
}

void problem_destroy(shf_problem *problem) {
    if (problem == NULL) {
        return;
    }
    if (problem->body != NULL) {
        problem->kind->destroy(problem->body);
    }
    for (size_t i = 0; i < problem->input_count; i++) {
        input_file_close(&problem->inputs[i].stream);
    }
    free(problem->inputs);
    name_table_clear(&problem->input_paths);
    name_table_clear(&problem->warnings);
    history_clear(&problem->history);
    variables_clear(&problem->settings);
    tolerance_clear(&problem->allowed);
    json_document_clear(&problem->source);
    input_file_close(&problem->source_file);
    arena_clear(&problem->pool);
    free(problem);
}

bool problem_require_views(const shf_problem *problem, const json_node **views, shf_error *error) {
    const json_document *source = &problem->source;
    *views = json_get(source->nodes, "views");
    return source->file == NULL || json_require(source, source->nodes, "views", views, error);
}

static bool read_tolerance(const json_document *document, const json_node *node,
                           const char *const *fields, tolerance *out, shf_error *error) {
    int64_t ulp = -1;
    if (node == NULL) {
        return true;
    }
    tolerance_clear(out);
    if (!json_expect_fields(document, node, fields, "tolerance", error) ||
        !json_read_integer(document, json_get(node, "ulp"), "ulp", 0, INT64_MAX, &ulp, error) ||
        !json_read_number(document, json_get(node, "abs"), "abs", &out->absolute, error) ||
        !json_read_number(document, json_get(node, "rel"), "rel", &out->relative, error)) {
        return false;
    }
    out->has_ulp = ulp >= 0;
    out->ulp = out->has_ulp ? (uint64_t)ulp : 0;
    if (!tolerance_validate(out, error)) {
        error_locate(error, json_position(document, node));
        return false;
    }
    return true;
}

bool problem_read_tolerance(const json_document *document, const json_node *node, tolerance *out,
                            shf_error *error) {
    static const char *const FIELDS[] = {"abs", "rel", NULL};
    return read_tolerance(document, node, FIELDS, out, error);
}

bool problem_read_float_tolerance(const json_document *document, const json_node *node,
                                  tolerance *out, shf_error *error) {
    static const char *const FIELDS[] = {"abs", "rel", "ulp", NULL};
    return read_tolerance(document, node, FIELDS, out, error);
}
