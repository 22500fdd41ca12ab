/*
 * Exact rationals that fit a few registers, for the elements of arrays: a binary float has no
 * inline form as a number. An operation gives false if its result does not fit or is undefined,
 * and then leaves anything in `out`. An output may be one of the inputs.
 */
#ifndef CORE_EXPR_FRACTION_H
#define CORE_EXPR_FRACTION_H

#include "core/value/dtype.h"
#include "core/value/number.h"

/* Many times the relative error of fraction_estimate, and of an operation on two estimates. */
#define ESTIMATE_ERROR 0x1p-47

/* numerator * 2^twos / denominator, in any terms. */
typedef struct fraction {
    int128 numerator;
    uint64_t denominator;
    int32_t twos;
} fraction;

/*
 * These write field by field. Assigning the whole struct would load in wide pieces what was just
 * stored in narrow ones, and the processor would stall.
 */

static inline void fraction_set_integer(fraction *out, int64_t value) {
    out->numerator = value;
    out->denominator = 1;
    out->twos = 0;
}

static inline void fraction_set_signed(fraction *out, const fraction *value, bool negated) {
    const int128 flip = -(int128)negated;
    out->numerator = (value->numerator ^ flip) - flip;
    out->denominator = value->denominator;
    out->twos = value->twos;
}

static inline void fraction_set(fraction *out, const fraction *value) {
    fraction_set_signed(out, value, false);
}

static inline void fraction_abs(fraction *out, const fraction *value) {
    fraction_set_signed(out, value, value->numerator < 0);
}

/* False also for NaN and the infinities. */
bool fraction_of_element(fraction *out, shf_dtype dtype, uint64_t bits);
bool fraction_of_number(fraction *out, const number *value);
void fraction_to_number(number *out, const fraction *value);
/* It is 0 only for 0, and far from where doubles overflow or lose precision. */
double fraction_estimate(const fraction *value);

/* `order` gets the sign of a - b. */
bool fraction_compare(const fraction *a, const fraction *b, int *order);

bool fraction_add(fraction *out, const fraction *a, const fraction *b);
bool fraction_subtract(fraction *out, const fraction *a, const fraction *b);
bool fraction_multiply(fraction *out, const fraction *a, const fraction *b);
bool fraction_divide(fraction *out, const fraction *a, const fraction *b);
bool fraction_floor(fraction *out, const fraction *value);
/* These three mean what %, ^ and round do in an expression. */
bool fraction_modulo(fraction *out, const fraction *a, const fraction *b);
bool fraction_power(fraction *out, const fraction *base, const fraction *exponent);
bool fraction_round(fraction *out, const fraction *value, const fraction *places);

#endif
