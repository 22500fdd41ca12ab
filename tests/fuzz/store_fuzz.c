#include "tests/fuzz/fuzz.h"

void fuzz_one(text input) {
    char *answer = NULL;
    shf_error error = {0};
    const char *entry = sealed_file_with(input, ".kernels");
    shf_format format = input.length % 2 == 0 ? SHF_FORMAT_TEXT : SHF_FORMAT_JSON;
    require(shf_kernels_inspect(entry, format, &answer, &error) != SHF_FAILED, error.message);
    require(answer == NULL || strchr(answer, '\x1b') == NULL, "an answer holds no terminal escape");
    shf_free(answer);
}
