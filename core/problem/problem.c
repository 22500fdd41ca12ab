#include "core/problem/problem.h"

#include "core/base/memory.h"
#include "core/formats/json_fields.h"
#include "core/problem/kind.h"

#include <stdlib.h>

bool problem_create(const problem_kind *kind, problem **question, shf_error *error) {
    problem *made = allocate(1, sizeof *made, error);
    *question = NULL;
    if (made == NULL) {
        return false;
    }
    made->kind = kind;
    made->folder = "";
    if (!kind->create(made, error)) {
        problem_destroy(made);
        return false;
    }
    *question = made;
    return true;
}

void problem_destroy(problem *question) {
    if (question == NULL) {
        return;
    }
    if (question->body != NULL) {
        question->kind->destroy(question->body);
    }
    for (size_t i = 0; i < question->input_count; i++) {
        input_file_close(&question->inputs[i].stream);
    }
    free(question->inputs);
    name_table_clear(&question->input_paths);
    tolerance_clear(&question->allowed);
    json_document_clear(&question->source);
    input_file_close(&question->source_file);
    arena_clear(&question->pool);
    free(question);
}

bool problem_read_tolerance(const json_document *document, const json_node *node, tolerance *out,
                            shf_error *error) {
    static const char *const FIELDS[] = {"abs", "rel", NULL};
    if (node == NULL) {
        return true;
    }
    tolerance_clear(out);
    if (!json_expect_fields(document, node, FIELDS, "tolerance", error) ||
        !json_read_number(document, json_get(node, "abs"), "abs", &out->absolute, error) ||
        !json_read_number(document, json_get(node, "rel"), "rel", &out->relative, error)) {
        return false;
    }
    if (!tolerance_validate(out, error)) {
        error_locate(error, json_position(document, node));
        return false;
    }
    return true;
}
