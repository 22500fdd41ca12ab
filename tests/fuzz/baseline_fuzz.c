#include "tests/fuzz/fuzz.h"

/* seeds.py records the baseline of this problem. */
static const char PROBLEM[] =
    "{\"sheafcheck\": 1, \"kind\": \"documents\", \"name\": \"fuzz\", \"views\": ["
    "{\"name\": \"a\", \"data\": {\"x\": 1}}, {\"name\": \"b\", \"data\": {\"x\": 2}},"
    "{\"name\": \"alone\", \"data\": {\"y\": 2}}]}";

void fuzz_one(text input) {
    shf_context *context = small_context();
    shf_problem *problem = NULL;
    shf_result *result = NULL;
    shf_error error = {0};
    shf_problem_load_buffer(PROBLEM, strlen(PROBLEM), "fuzz", &problem, NULL);
    shf_status status = shf_context_load_baseline(context, file_with(input, ".json"), &error);
    if (status == SHF_OK) {
        status = shf_check(context, problem, &result, &error);
    }
    require(!shf_result_passes(result), "no baseline accepts nothing_compared");
    exercise_result(status, result, &error);
    shf_problem_destroy(problem);
    shf_context_destroy(context);
}
