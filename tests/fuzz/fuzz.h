/* What the libFuzzer targets share. Each NAME_fuzz.c is a program that defines fuzz_one. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "core/base/buffer.h"

void fuzz_one(text input);

/* Stops the fuzzer on a broken promise. */
void require(bool condition, const char *promise);
/* The path of a private file that holds these bytes, until the next call. */
const char *file_with(text contents, const char *extension);
/* The same with the SHA-256 of the contents appended, so that changes get past a checksum. */
const char *sealed_file_with(text contents, const char *extension);

shf_context *small_context(void);
/* Renders the result in every format and destroys it. `status` may be bad input, but no failure. */
void exercise_result(shf_status status, shf_result *result, const shf_error *error);
/* Checks and destroys the problem, and gives its number of mismatches. */
uint64_t exercise_problem(shf_problem *problem);
/* A file has no mismatch with itself. */
void exercise_array_file(const char *path);

#endif
