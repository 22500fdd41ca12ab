/*
 * Errors. A function that can fail returns bool and takes `shf_error *error` last, which is never
 * NULL. The functions here fill it and return false, so that a caller can `return fail_...(...)`.
 */
#ifndef CORE_BASE_ERROR_H
#define CORE_BASE_ERROR_H

#include "core/base/text.h"
#include "sheafcheck.h"

#define PRINTF_LIKE(format_index)                                                                  \
    __attribute__((format(printf, (format_index), (format_index) + 1)))

/* Where in an input something is. A NULL file, or a line or column of 0, is left out. */
typedef struct position {
    const char *file;
    uint64_t line;
    uint64_t column;
} position;

#define NOWHERE ((position){NULL, 0, 0})

/* Both escape control characters and invalid UTF-8, so users' text can go in as it is. */
void error_set_input(shf_error *error, position at, const char *format, ...) PRINTF_LIKE(3);
void error_set_failure(shf_error *error, const char *format, ...) PRINTF_LIKE(2);

/* These are macros so that the compiler and the analyser can see that they give false. */
#define fail_input(...) (error_set_input(__VA_ARGS__), false)
#define fail_run(...) (error_set_failure(__VA_ARGS__), false)
#define fail_memory(error) fail_run(error, "out of memory")

/* Puts a position in front of an input error that has none. */
void error_locate(shf_error *error, position at);

/* Where an input error was made. Its `file` may be gone by now: only compare the pointer. */
position error_position(const shf_error *error);

/* The line and column, in characters, of a byte of a text. It reads all the bytes before it. */
position position_of(const char *file, text whole, size_t offset);

#endif
