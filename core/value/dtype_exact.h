/* Array elements as exact numbers, and back. */
#ifndef CORE_VALUE_DTYPE_EXACT_H
#define CORE_VALUE_DTYPE_EXACT_H

#include "core/value/dtype.h"
#include "core/value/number.h"

/* The element is finite. */
void element_to_number(number *out, shf_dtype dtype, uint64_t bits);

/*
 * The element nearest to `value`, with ties to even. False if it lies beyond the type's range, or
 * is a fraction and the type is no float.
 */
bool element_round(shf_dtype dtype, const number *value, uint64_t *bits);
/* False unless the type holds exactly this value. */
bool element_of_number(shf_dtype dtype, const number *value, uint64_t *bits);

/*
 * How many steps of a float type lie between two values, once both are rounded to it. False if one
 * rounds past its range; that one then counts as one step beyond the greatest.
 */
bool element_steps(shf_dtype dtype, const number *a, const number *b, uint64_t *steps);

#endif
