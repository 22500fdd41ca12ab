#include "tests/fuzz/fuzz.h"

#include "core/base/digest.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char scratch_path[64];

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_one((text){(const char *)data, size});
    unlink(scratch_path);
    return 0;
}

void require(bool condition, const char *promise) {
    if (!condition) {
        fprintf(stderr, "broken: %s\n", promise);
        abort();
    }
}

const char *file_with(text contents, const char *extension) {
    snprintf(scratch_path, sizeof scratch_path, "/tmp/sheafcheck-fuzz-XXXXXX%s", extension);
    int file = mkstemps(scratch_path, (int)strlen(extension));
    bool written = write(file, contents.bytes, contents.length) == (ssize_t)contents.length;
    require(written && close(file) == 0, "a scratch file can be written");
    return scratch_path;
}

const char *sealed_file_with(text contents, const char *extension) {
    shf_error error;
    digest seal;
    require(digest_of(contents, &seal, &error), "hashing works");
    buffer sealed = {0};
    buffer_add(&sealed, contents);
    buffer_add_string(&sealed, seal.hex);
    const char *path = file_with(buffer_text(&sealed), extension);
    buffer_clear(&sealed);
    return path;
}

shf_context *small_context(void) {
    shf_context *context = shf_context_create();
    shf_context_set_threads(context, 1);
    shf_context_set_backend(context, SHF_BACKEND_CPU);
    shf_context_set_memory(context, UINT64_C(1) << 30);
    shf_context_set_max_findings(context, 4);
    shf_context_set_max_witnesses(context, 2);
    return context;
}

void exercise_result(shf_status status, shf_result *result, const shf_error *error) {
    require(status != SHF_FAILED, error->message);
    require((status == SHF_OK) == (result != NULL), "a result comes with success alone");
    for (shf_format format = 0; result != NULL && format <= SHF_FORMAT_JUNIT; format++) {
        char *rendered = NULL;
        require(shf_render(&result, 1, format, &rendered, NULL) == SHF_OK, "a result renders");
        text report = text_of(rendered);
        require(text_utf8_prefix(report) == report.length, "a report is UTF-8");
        require(format == SHF_FORMAT_COLOUR_TEXT || strchr(rendered, '\x1b') == NULL,
                "a report holds no terminal escape");
        shf_free(rendered);
    }
    shf_result_destroy(result);
}

uint64_t exercise_problem(shf_problem *problem) {
    shf_context *context = small_context();
    shf_error error = {0};
    shf_result *result = NULL;
    shf_status status = shf_check(context, problem, &result, &error);
    uint64_t mismatches = result == NULL ? 0 : shf_result_count_kind(result, "mismatch");
    exercise_result(status, result, &error);
    shf_problem_destroy(problem);
    shf_context_destroy(context);
    return mismatches;
}

void exercise_array_file(const char *path) {
    shf_problem *problem = NULL;
    shf_problem_create("arrays", &problem, NULL);
    shf_arrays_add_file(problem, "one", path, NULL, 0, NULL);
    shf_arrays_add_file(problem, "other", path, NULL, 0, NULL);
    require(exercise_problem(problem) == 0, "an array agrees with itself");
}
