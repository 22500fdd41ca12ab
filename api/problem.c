#include "api/handles.h"
#include "api/kinds.h"
#include "core/problem/load.h"

#include <stdlib.h>

static bool read_options(const shf_load_options *given, load_request *request, shf_error *error) {
    shf_load_options options = {0};
    if (given != NULL && !api_read_sized(&options, sizeof options, given,
                                         offsetof(shf_load_options, setting_count) + sizeof(size_t),
                                         "shf_load_options", error)) {
        return false;
    }
    *request = (load_request){.folder = text_of(""),
                              .settings = options.settings,
                              .setting_count = options.setting_count};
    for (size_t i = 0; i < options.setting_count; i++) {
        if (!api_expect(options.settings == NULL ? NULL : options.settings[i], "options.settings",
                        error)) {
            return false;
        }
    }
    return true;
}

static bool load_file(const char *path, load_request request, shf_problem **problem,
                      shf_error *error) {
    input_file file;
    if (!input_file_read(&file, path, path, error)) {
        return false;
    }
    request.shown = path;
    request.folder = problem_folder_of(path);
    return problem_load(KINDS, &file, &request, problem, error);
}

static bool load_copy(text json, load_request request, shf_problem **problem, shf_error *error) {
    buffer copy = {0};
    buffer_add(&copy, json);
    if (!buffer_check(&copy, error)) {
        return false;
    }
    input_file file = {.contents = buffer_text(&copy)};
    return problem_load(KINDS, &file, &request, problem, error);
}

static bool clear_output(shf_problem **problem, shf_error *error) {
    if (problem != NULL) {
        *problem = NULL;
    }
    return api_expect(problem, "problem", error);
}

shf_status shf_problem_load_file(const char *path, shf_problem **problem, shf_error *error) {
    return shf_problem_load_file_with(path, NULL, problem, error);
}

shf_status shf_problem_load_file_with(const char *path, const shf_load_options *options,
                                      shf_problem **problem, shf_error *error) {
    shf_error seen;
    load_request request;
    bool ok = clear_output(problem, &seen) && api_expect(path, "path", &seen) &&
              read_options(options, &request, &seen) && load_file(path, request, problem, &seen);
    return api_status(ok, &seen, error);
}

shf_status shf_problem_load_buffer(const char *json, size_t length, const char *label,
                                   shf_problem **problem, shf_error *error) {
    shf_error seen;
    load_request request = {.shown = label == NULL ? "problem" : label, .folder = text_of("")};
    bool ok = clear_output(problem, &seen) && api_expect(json, "json", &seen) &&
              load_copy((text){json, length}, request, problem, &seen);
    return api_status(ok, &seen, error);
}

shf_status shf_problem_create_with(const char *fields, const shf_load_options *options,
                                   shf_problem **problem, shf_error *error) {
    shf_error seen;
    load_request request;
    bool ok = clear_output(problem, &seen) && api_expect(fields, "fields", &seen) &&
              read_options(options, &request, &seen) &&
              load_copy(text_of(fields), request, problem, &seen);
    return api_status(ok, &seen, error);
}

shf_status shf_problem_create(const char *kind, shf_problem **problem, shf_error *error) {
    shf_error seen;
    const problem_kind *chosen = NULL;
    bool ok = clear_output(problem, &seen) && api_expect(kind, "kind", &seen) &&
              problem_choose_kind(KINDS, text_of(kind), NOWHERE, &chosen, &seen) &&
              problem_create(chosen, problem, &seen);
    return api_status(ok, &seen, error);
}

void shf_problem_destroy(shf_problem *problem) {
    problem_destroy(problem);
}

shf_status shf_problem_set_name(shf_problem *problem, const char *name, shf_error *error) {
    shf_error seen;
    bool ok = api_expect(problem, "problem", &seen) && api_expect(name, "name", &seen);
    if (ok) {
        problem->name = arena_copy(&problem->pool, text_of(name)).bytes;
        ok = arena_check(&problem->pool, &seen);
    }
    ok = ok && api_record(problem, (builder_call){__func__, .strings = {name}}, &seen);
    return api_built(problem, ok, &seen, error);
}

shf_status shf_problem_set_tolerance(shf_problem *problem, const char *absolute,
                                     const char *relative, shf_error *error) {
    shf_error seen;
    bool ok = api_expect(problem, "problem", &seen) &&
              api_read_tolerance(absolute, relative, &problem->allowed, &seen);
    return api_built(problem, ok, &seen, error);
}

shf_status shf_problem_allow(shf_problem *problem, const char *rule, shf_error *error) {
    shf_error seen;
    bool ok = api_expect(problem, "problem", &seen) && api_expect(rule, "rule", &seen) &&
              waivers_add(&problem->waived, text_of(rule), &seen);
    return api_built(problem, ok, &seen, error);
}

void shf_problem_set_allow_disjoint(shf_problem *problem, bool allowed) {
    if (problem != NULL) {
        problem->allow_disjoint = allowed;
    }
}
