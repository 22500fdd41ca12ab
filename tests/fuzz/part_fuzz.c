#include "tests/fuzz/fuzz.h"

void fuzz_one(text input) {
    const char *path = sealed_file_with(input, ".part");
    shf_context *context = small_context();
    shf_error error = {0};
    shf_result *result = NULL;
    shf_status status = shf_merge_parts(context, &path, 1, &result, &error);
    exercise_result(status, result, &error);
    shf_context_destroy(context);
}
