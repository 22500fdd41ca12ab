/*
 * An exact rational. A decimal that fits in 64 bits is held inline; anything else is in GMP.
 * A zeroed number is 0. A number owns its GMP part: copy it with number_set, end it with
 * number_clear. An output may be one of the inputs.
 */
#ifndef CORE_VALUE_NUMBER_H
#define CORE_VALUE_NUMBER_H

#include "core/base/buffer.h"
#include "core/value/wide.h"

#include <gmp.h>

/* The most bits in a numerator, denominator or modulus. */
#define NUMBER_MAX_BITS (1UL << 20)
#define NUMBER_MAX_SCALE 18

typedef struct number {
    union {
        int64_t digits; /* the value is digits / 10^scale; 1.5 and 1.50 may differ here */
        mpq_ptr big;
    };
    int32_t scale; /* 0 to NUMBER_MAX_SCALE */
    bool is_big;   /* only for a value that has no inline form */
} number;

extern const int64_t POWERS_OF_TEN[NUMBER_MAX_SCALE + 1];

/* An inline number, which needs no number_clear. */
static inline number number_decimal(int64_t digits, int32_t scale) {
    return (number){.digits = digits, .scale = scale};
}

/* The general cases of the inline functions below, which are the ones to call. */
void number_free_big(number *value);
int number_compare_unlike(const number *a, const number *b);
void number_add_unlike(number *out, const number *a, const number *b);

/* Frees the GMP part and leaves 0. */
static inline void number_clear(number *value) {
    if (value->is_big) {
        number_free_big(value);
    }
    *value = number_decimal(0, 0);
}

static inline void number_set_decimal(number *out, int64_t digits, int32_t scale) {
    number_clear(out);
    *out = number_decimal(digits, scale);
}

static inline void number_set_int64(number *out, int64_t value) {
    number_set_decimal(out, value, 0);
}

/* digits / 10^scale, for a scale from 0 to twice NUMBER_MAX_SCALE. */
void number_set_wide(number *out, int128 digits, int32_t scale);
void number_set_power_of_ten(number *out, int64_t exponent);
void number_set_uint64(number *out, uint64_t value);
/* The rational that a finite double encodes. */
void number_set_double(number *out, double value);
void number_set_mpz(number *out, mpz_srcptr value);
void number_set_mpq(number *out, mpq_srcptr value);

static inline void number_set(number *out, const number *value) {
    if (value->is_big) {
        number_set_mpq(out, value->big);
    } else {
        number_set_decimal(out, value->digits, value->scale);
    }
}

/* `out` is already initialised. */
void number_get_mpq(mpq_ptr out, const number *value);
/* False unless it is an integer that fits. */
bool number_get_int64(const number *value, int64_t *out);
/* The greatest double that is not above it, for filters that must err on the safe side. */
double number_round_down(const number *value);

/* The same value with the least scale, so that equal inline numbers have equal fields. */
void number_normalise(number *value);

/* Whether both are inline with one scale, so that their digits stand for them. */
static inline bool number_alike(const number *a, const number *b) {
    return !a->is_big && !b->is_big && a->scale == b->scale;
}

/* These two give -1, 0 or 1. */
static inline int number_sign(const number *value) {
    return value->is_big ? mpq_sgn(value->big) : (value->digits > 0) - (value->digits < 0);
}

static inline int number_compare(const number *a, const number *b) {
    if (number_alike(a, b)) {
        return (a->digits > b->digits) - (a->digits < b->digits);
    }
    return number_compare_unlike(a, b);
}

static inline bool number_equal(const number *a, const number *b) {
    if (a->is_big || b->is_big) {
        return a->is_big && b->is_big && mpq_equal(a->big, b->big);
    }
    return number_compare(a, b) == 0;
}

static inline void number_keep_greater(number *greatest, const number *value) {
    if (number_compare(value, greatest) > 0) {
        number_set(greatest, value);
    }
}

bool number_is_integer(const number *value);
/* Whether it is within NUMBER_MAX_BITS. Check each result before it feeds the next operation. */
bool number_within_limit(const number *value);
/* Makes the input error, with no position, for a value that is not; gives false. */
bool fail_number_limit(shf_error *error);

static inline void number_add(number *out, const number *a, const number *b) {
    int64_t sum = 0;
    if (number_alike(a, b) && !__builtin_add_overflow(a->digits, b->digits, &sum)) {
        number_set_decimal(out, sum, a->scale);
    } else {
        number_add_unlike(out, a, b);
    }
}

void number_negate(number *out, const number *value);
void number_abs(number *out, const number *value);
void number_subtract(number *out, const number *a, const number *b);
void number_multiply(number *out, const number *a, const number *b);
/* `b` is not 0. */
void number_divide(number *out, const number *a, const number *b);
/* a - b * floor(a / b), which has the sign of `b`; `b` is not 0. */
void number_modulo(number *out, const number *a, const number *b);
void number_floor(number *out, const number *value);

/* An integer, else a finite decimal without exponent, else p/q. Equal values print alike. */
void number_write(buffer *out, const number *value);

typedef struct number_spelling {
    char bytes[24];
} number_spelling;

/* The same for a number that is not big, with no allocation. */
text number_spell_inline(number_spelling *room, number value);

/*
 * Reads "-12", "0.5", "15e-1" or "3/2". Anything else, a zero denominator, an exponent of more than
 * three digits or a value past the limit is an input error with no position: the caller locates it.
 */
bool number_parse(number *out, text spelling, shf_error *error);

/*
 * The value of WHOLE.FRACTION * 10^exponent, where the caller has checked the spelling. Bytes of
 * the two parts that are not digits are skipped. False if the value is past the limit.
 */
bool number_set_digits(number *out, text whole, text fraction, int exponent);

#endif
