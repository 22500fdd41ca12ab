#include "tests/fuzz/fuzz.h"

void fuzz_one(text input) {
    exercise_array_file(file_with(input, ".nc"));
}
