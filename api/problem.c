#include "api/handles.h"
#include "api/kinds.h"
#include "core/problem/load.h"

#include <stdlib.h>

static bool load_file(const char *path, problem **question, shf_error *error) {
    input_file file;
    if (!input_file_open(&file, path, path, error)) {
        return false;
    }
    /* A pipe such as /dev/fd/63 has no folder of its own. */
    const char *slash =
        file.mapped && !text_starts_with(text_of(path), "/dev/") ? strrchr(path, '/') : NULL;
    text folder = {path, slash == NULL ? 0 : (size_t)(slash - path) + 1};
    return problem_load(KINDS, &file, path, folder, question, error);
}

static bool load_copy(text json, const char *label, problem **question, shf_error *error) {
    buffer copy = {0};
    buffer_add(&copy, json);
    if (!buffer_check(&copy, error)) {
        return false;
    }
    input_file file = {.contents = buffer_text(&copy)};
    return problem_load(KINDS, &file, label, text_of(""), question, error);
}

static bool clear_output(problem **question, shf_error *error) {
    if (question != NULL) {
        *question = NULL;
    }
    return api_expect(question, "problem", error);
}

shf_status shf_problem_load_file(const char *path, shf_problem **question, shf_error *error) {
    shf_error seen;
    bool ok = clear_output(question, &seen) && api_expect(path, "path", &seen) &&
              load_file(path, question, &seen);
    return api_status(ok, &seen, error);
}

shf_status shf_problem_load_buffer(const char *json, size_t length, const char *label,
                                   shf_problem **question, shf_error *error) {
    shf_error seen;
    bool ok = clear_output(question, &seen) && api_expect(json, "json", &seen) &&
              load_copy((text){json, length}, label == NULL ? "problem" : label, question, &seen);
    return api_status(ok, &seen, error);
}

shf_status shf_problem_create(const char *kind, shf_problem **question, shf_error *error) {
    shf_error seen;
    const problem_kind *chosen = NULL;
    bool ok = clear_output(question, &seen) && api_expect(kind, "kind", &seen) &&
              problem_choose_kind(KINDS, text_of(kind), NOWHERE, &chosen, &seen) &&
              problem_create(chosen, question, &seen);
    return api_status(ok, &seen, error);
}

void shf_problem_destroy(shf_problem *question) {
    problem_destroy(question);
}

shf_status shf_problem_set_name(shf_problem *question, const char *name, shf_error *error) {
    shf_error seen;
    bool ok = api_expect(question, "problem", &seen) && api_expect(name, "name", &seen);
    if (ok) {
        question->name = arena_copy(&question->pool, text_of(name)).bytes;
        ok = arena_check(&question->pool, &seen);
    }
    return api_built(question, ok, &seen, error);
}

shf_status shf_problem_set_tolerance(shf_problem *question, const char *absolute,
                                     const char *relative, shf_error *error) {
    shf_error seen;
    bool ok = api_expect(question, "problem", &seen) &&
              api_read_tolerance(absolute, relative, &question->allowed, &seen);
    return api_built(question, ok, &seen, error);
}

void shf_problem_set_allow_disjoint(shf_problem *question, bool allowed) {
    if (question != NULL) {
        question->allow_disjoint = allowed;
    }
}
