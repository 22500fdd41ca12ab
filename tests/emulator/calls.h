/* Declares the functions that the emulator defines: the library's own list, by ROCm's names. */
#ifndef TESTS_EMULATOR_CALLS_H
#define TESTS_EMULATOR_CALLS_H

#include "hip/platforms.h"
#include "tests/emulator/emulator.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DRIVER_CALL(field, rocm, cuda, result, parameters) EXPORTED result rocm parameters;
#define ROCM_CALL(field, name, result, parameters) EXPORTED result name parameters;
#define CUDA_CALL(field, name, result, parameters) EXPORTED result name parameters;
#include "hip/driver_calls.h"

/* Gives a function CUDA's name as well. */
#define ALSO_CALLED(cuda, rocm) EXPORTED __typeof__(rocm) cuda __attribute__((alias(#rocm)))
// NOLINTEND(bugprone-macro-parentheses)

#endif
