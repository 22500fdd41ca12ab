#include "tests/fuzz/fuzz.h"

static bool holds(text input, const char *word) {
    return memmem(input.bytes, input.length, word, strlen(word)) != NULL;
}

void fuzz_one(text input) {
    /* The fuzzer must not wander over the machine's files, however the field is spelt. */
    if (holds(input, "file") || holds(input, "\\u00")) {
        return;
    }
    shf_problem *problem = NULL;
    if (shf_problem_load_buffer(input.bytes, input.length, "fuzz", &problem, NULL) == SHF_OK) {
        exercise_problem(problem);
    }
}
