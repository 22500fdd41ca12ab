/* The screen's way with integers that a double cannot hold. */
#ifndef CORE_COMPARE_SCREEN_INTEGERS_H
#define CORE_COMPARE_SCREEN_INTEGERS_H

#include "core/compare/screen.h"

/*
 * Replaces the answer at the `large` places of a group, where sieve->present tells which columns
 * count and sieve->values has the others' values. It marks the odd one out in each column's `odd`.
 */
void measure_large_integers(screen *sieve, size_t group, uint64_t large, group_answer *answer);

#endif
