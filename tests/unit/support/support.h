/* What unit tests share. Each NAME_test.c is a program of its own and defines add_tests. */
#ifndef TESTS_UNIT_SUPPORT_SUPPORT_H
#define TESTS_UNIT_SUPPORT_SUPPORT_H

#include "core/base/error.h"

#include <check.h>

#define COUNT(list) ((int)(sizeof(list) / sizeof *(list)))

/* Calls tcase_add_test or tcase_add_loop_test for each test of the file. */
void add_tests(TCase *tests);

/* A seeded generator: the state is the seed. */
uint64_t random_next(uint64_t *state);
/* From 0 to bound - 1. */
uint64_t random_below(uint64_t *state, uint64_t bound);

void assert_text(text actual, const char *expected);
/* The message holds `words`. */
void assert_error(const shf_error *error, shf_status status, const char *words);

/* Their JSON reports are the same up to the "backend" record. */
void assert_same_findings(shf_result *a, shf_result *b);

/* A path in a folder that is removed after the program's tests. The string lives as long. */
const char *scratch_path(const char *name);
/* The same, with these contents written to it. */
const char *scratch_write(const char *name, text contents);

#endif
