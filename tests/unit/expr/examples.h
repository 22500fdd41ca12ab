/* Programs and numbers for tests: written out, or seeded and random. */
#ifndef TESTS_UNIT_EXPR_EXAMPLES_H
#define TESTS_UNIT_EXPR_EXAMPLES_H

#include "core/expr/evaluate.h"
#include "tests/unit/support/support.h"

#define RANDOM_INPUTS 4

number number_of(const char *spelling);
ring ring_of(const char *name);
void assert_number(const number *value, const char *expected);

/* Mostly small; with `wild`, often near a power of two at which some fast path ends. */
int64_t random_integer(uint64_t *seed, bool wild);
/* An inline number that belongs to the ring. */
number random_number(uint64_t *seed, const ring *numbers, bool wild);

/* Appends an expression in x0 to x3 that compiles in the ring. Its constants are integers. */
void random_arithmetic(buffer *out, uint64_t *seed, const ring *numbers, int depth);
/* The same over the columns a to d, with text, blanks and decimals. */
void random_cell_value(buffer *out, uint64_t *seed, int depth);
void random_cell_condition(buffer *out, uint64_t *seed, int depth);

/* These must compile. The second reads the columns a to d. */
program *map_of(const ring *numbers, const text *sources, size_t count);
program *cell_program_of(program_use use, text source);

#endif
