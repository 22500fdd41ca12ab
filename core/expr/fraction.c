#include "core/expr/fraction.h"

#include "core/value/rational.h"

#include <float.h>
#include <math.h>

enum {
    WORD_BITS = 64,
    /* One short of what int128 holds, so that a sum cannot overflow before it is checked. */
    NUMERATOR_BITS = 126,
    PIECE_BITS = NUMERATOR_BITS / 3,
    MOST_TWOS = 768,
    MOST_EXPONENT = 64,
    DOUBLE_BIAS = DBL_MAX_EXP - 1,
    DOUBLE_FRACTION_BITS = DBL_MANT_DIG - 1
};

#define PIECE_MASK ((UINT64_C(1) << PIECE_BITS) - 1)

static inline uint128 magnitude(int128 value) {
    const uint128 sign = (uint128)(value >> (2 * WORD_BITS - 1));
    return ((uint128)value ^ sign) - sign;
}

/* 0 counts as 1. */
static inline int bit_length(int128 value) {
    const uint128 bits = magnitude(value);
    const uint64_t high = (uint64_t)(bits >> WORD_BITS);
    return high != 0 ? 2 * WORD_BITS - __builtin_clzll(high)
                     : WORD_BITS - __builtin_clzll((uint64_t)bits | 1);
}

static inline bool make(fraction *out, int128 numerator, uint64_t denominator, int32_t twos) {
    out->numerator = numerator;
    out->denominator = numerator == 0 ? 1 : denominator;
    out->twos = numerator == 0 ? 0 : twos;
    return out->twos >= -MOST_TWOS && out->twos <= MOST_TWOS;
}

static inline bool multiply_by(int128 *value, int128 factor) {
    if (bit_length(*value) + bit_length(factor) > NUMERATOR_BITS) {
        return false;
    }
    *value *= factor;
    return true;
}

static inline bool shift_up(int128 *value, int32_t count) {
    if (bit_length(*value) + count > NUMERATOR_BITS) {
        return false;
    }
    *value = (int128)((uint128)*value << count);
    return true;
}

/* A float's trailing zeros go into `twos`, which leaves room for products. */
static bool of_float(fraction *out, shf_dtype dtype, uint64_t bits) {
    const dtype_layout *layout = &DTYPE_LAYOUTS[dtype];
    const uint64_t unsigned_bits = bits & (dtype_sign_bit(dtype) - 1);
    const uint64_t unit = UINT64_C(1) << layout->fraction_bits;
    const int exponent = (int)(unsigned_bits >> layout->fraction_bits);
    const uint64_t significand = (exponent == 0 ? 0 : unit) + (unsigned_bits & (unit - 1));
    const int zeros = __builtin_ctzll(significand | unit);
    const int64_t sign = unsigned_bits == bits ? 1 : -1;
    const int64_t odd = (int64_t)(significand >> zeros) * sign;
    const int twos = (exponent == 0 ? 1 : exponent) - layout->bias - layout->fraction_bits + zeros;
    return unsigned_bits <= layout->max_finite && make(out, odd, 1, twos);
}

bool fraction_of_element(fraction *out, shf_dtype dtype, uint64_t bits) {
    if (dtype_is_float(dtype)) {
        return of_float(out, dtype, bits);
    }
    if (DTYPE_LAYOUTS[dtype].is_signed) {
        return make(out, element_to_int64(dtype, bits), 1, 0);
    }
    return make(out, dtype == SHF_BOOL ? bits != 0 : bits, 1, 0);
}

/* The magnitude of an integer that is not 0, as odd * 2^twos. False if `odd` passes 64 bits. */
static bool split_twos(mpz_srcptr value, uint64_t *odd, int32_t *twos) {
    const size_t zeros = mpz_scan1(value, 0);
    mpz_t rest;
    mpz_init(rest);
    mpz_tdiv_q_2exp(rest, value, zeros);
    const bool fits = mpz_sizeinbase(rest, 2) <= WORD_BITS && zeros <= MOST_TWOS;
    *odd = mpz_get_ui(rest);
    *twos = (int32_t)zeros;
    mpz_clear(rest);
    return fits;
}

bool fraction_of_number(fraction *out, const number *value) {
    if (number_sign(value) == 0) {
        return make(out, 0, 1, 0);
    }
    rational_view storage;
    mpq_srcptr exact = rational_of(value, &storage);
    uint64_t numerator = 0;
    uint64_t denominator = 0;
    int32_t above = 0;
    int32_t below = 0;
    return split_twos(mpq_numref(exact), &numerator, &above) &&
           split_twos(mpq_denref(exact), &denominator, &below) &&
           make(out, (int128)numerator * number_sign(value), denominator, above - below);
}

void fraction_to_number(number *out, const fraction *value) {
    number part = {0};
    number_set_wide(out, value->numerator, 0);
    number_set_double(&part, ldexp(1, value->twos));
    number_multiply(out, out, &part);
    number_set_uint64(&part, value->denominator);
    number_divide(out, out, &part);
    number_clear(&part);
}

static double power_of_two(int32_t exponent) {
    const uint64_t bits = (uint64_t)(exponent + DOUBLE_BIAS) << DOUBLE_FRACTION_BITS;
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
}

double fraction_estimate(const fraction *value) {
    /* Converting three pieces that each fit a double is faster than the compiler's routine. */
    const uint128 bits = magnitude(value->numerator);
    const double high = (double)(int64_t)(bits >> 2 * PIECE_BITS);
    const double middle = (double)(int64_t)(bits >> PIECE_BITS & PIECE_MASK);
    const double low = (double)(int64_t)(bits & PIECE_MASK);
    const double piece = power_of_two(PIECE_BITS);
    const double sign = (double)(int64_t)(value->numerator >> (2 * WORD_BITS - 1) | 1);
    const double size = (high * piece + middle) * piece + low;
    return size * (sign * power_of_two(value->twos) / (double)value->denominator);
}

/* Adds `second`, which stands in for the numerator of `b`. */
static inline bool sum(fraction *out, const fraction *a, const fraction *b, int128 second) {
    int128 first = a->numerator;
    uint64_t denominator = a->denominator;
    if (first == 0 || second == 0) {
        const fraction *other = first == 0 ? b : a;
        return make(out, first + second, other->denominator, other->twos);
    }
    if (a->denominator != b->denominator &&
        (__builtin_mul_overflow(a->denominator, b->denominator, &denominator) ||
         !multiply_by(&first, b->denominator) || !multiply_by(&second, a->denominator))) {
        return false;
    }
    const int32_t twos = a->twos < b->twos ? a->twos : b->twos;
    return shift_up(&first, a->twos - twos) && shift_up(&second, b->twos - twos) &&
           magnitude(first + second) >> NUMERATOR_BITS == 0 &&
           make(out, first + second, denominator, twos);
}

bool fraction_add(fraction *out, const fraction *a, const fraction *b) {
    return sum(out, a, b, b->numerator);
}

bool fraction_subtract(fraction *out, const fraction *a, const fraction *b) {
    return sum(out, a, b, -b->numerator);
}

bool fraction_compare(const fraction *a, const fraction *b, int *order) {
    const double first = fraction_estimate(a);
    const double second = fraction_estimate(b);
    if (fabs(first - second) > fabs(first) * ESTIMATE_ERROR) {
        *order = (first > second) - (first < second);
        return true;
    }
    fraction difference;
    if (!fraction_subtract(&difference, a, b)) {
        return false;
    }
    *order = (difference.numerator > 0) - (difference.numerator < 0);
    return true;
}

bool fraction_multiply(fraction *out, const fraction *a, const fraction *b) {
    int128 numerator = a->numerator;
    uint64_t denominator = 0;
    return multiply_by(&numerator, b->numerator) &&
           !__builtin_mul_overflow(a->denominator, b->denominator, &denominator) &&
           make(out, numerator, denominator, a->twos + b->twos);
}

bool fraction_divide(fraction *out, const fraction *a, const fraction *b) {
    const uint128 divisor = magnitude(b->numerator);
    const int128 sign = b->numerator < 0 ? -1 : 1;
    const fraction inverse = {sign * b->denominator, (uint64_t)divisor, -b->twos};
    return divisor != 0 && divisor <= UINT64_MAX && fraction_multiply(out, a, &inverse);
}

bool fraction_floor(fraction *out, const fraction *value) {
    int128 whole = value->numerator;
    if (value->twos < 0) {
        whole >>= -value->twos < NUMERATOR_BITS ? -value->twos : NUMERATOR_BITS;
    } else if (!shift_up(&whole, value->twos)) {
        return false;
    }
    if (value->denominator > 1) {
        const int128 quotient = whole / value->denominator;
        whole = quotient - (quotient * value->denominator > whole);
    }
    return magnitude(whole) >> NUMERATOR_BITS == 0 && make(out, whole, 1, 0);
}

bool fraction_modulo(fraction *out, const fraction *a, const fraction *b) {
    fraction multiple;
    return fraction_divide(&multiple, a, b) && fraction_floor(&multiple, &multiple) &&
           fraction_multiply(&multiple, &multiple, b) && fraction_subtract(out, a, &multiple);
}

/* False unless it is an integer from -most to most that is written without a denominator. */
static bool read_small_integer(const fraction *value, unsigned most, int *out) {
    int128 whole = value->numerator;
    if (value->denominator != 1 || value->twos < 0 || !shift_up(&whole, value->twos) ||
        magnitude(whole) > most) {
        return false;
    }
    *out = (int)whole;
    return true;
}

bool fraction_power(fraction *out, const fraction *base, const fraction *exponent) {
    const fraction one = {1, 1, 0};
    fraction factor;
    fraction_set(&factor, base);
    int times = 0;
    if (!read_small_integer(exponent, MOST_EXPONENT, &times) ||
        (times < 0 && !fraction_divide(&factor, &one, base))) {
        return false;
    }
    fraction_set(out, &one);
    for (int left = times < 0 ? -times : times; left > 0; left--) {
        if (!fraction_multiply(out, out, &factor)) {
            return false;
        }
    }
    return true;
}

bool fraction_round(fraction *out, const fraction *value, const fraction *places) {
    int count = 0;
    if (!read_small_integer(places, NUMBER_MAX_SCALE, &count)) {
        return false;
    }
    /* 10^n is 5^n * 2^n. */
    const int digits = count < 0 ? -count : count;
    const int64_t fives = POWERS_OF_TEN[digits] >> digits;
    const fraction large = {fives, 1, digits};
    const fraction small = {1, (uint64_t)fives, -digits};
    const int sign = value->numerator < 0 ? -1 : 1;
    fraction halves = {value->numerator * sign, value->denominator, value->twos + 1};
    if (!fraction_multiply(&halves, &halves, count < 0 ? &small : &large) ||
        !fraction_floor(&halves, &halves)) {
        return false;
    }
    const fraction units = {(halves.numerator + 1) / 2 * sign, 1, 0};
    return fraction_multiply(out, &units, count < 0 ? &large : &small);
}
