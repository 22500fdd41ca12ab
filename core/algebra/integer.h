/*
 * Arithmetic on numbers that are integers of scale 0, in machine words where they fit. A modulus
 * of 0 stands for Z. An output may be one of the inputs.
 */
#ifndef CORE_ALGEBRA_INTEGER_H
#define CORE_ALGEBRA_INTEGER_H

#include "core/value/number.h"

/* What GMP and the allocator take for a big number besides its limbs. */
#define BIG_NUMBER_OVERHEAD 112

extern const number INTEGER_ZERO;
extern const number INTEGER_ONE;

static inline bool integer_is_zero(const number *value) {
    return !value->is_big && value->digits == 0;
}

static inline bool integer_is_one(const number *value) {
    return !value->is_big && value->digits == 1;
}

/* Whether it is 1 or -1. */
static inline bool integer_is_sign(const number *value) {
    return !value->is_big && (value->digits == 1 || value->digits == -1);
}

/* The heap bytes of any number, fractions too. */
static inline uint64_t heap_bytes_of(const number *value) {
    if (!value->is_big) {
        return 0;
    }
    size_t limbs = mpz_size(mpq_numref(value->big)) + mpz_size(mpq_denref(value->big));
    return BIG_NUMBER_OVERHEAD + limbs * sizeof(mp_limb_t);
}

void integer_add_wide_product(number *sum, const number *a, const number *b, const number *modulus);

/* Adds a * b, and leaves a remainder of either sign, so that small negative values stay small. */
static inline void integer_add_product(number *sum, const number *a, const number *b,
                                       const number *modulus) {
    int64_t exact = 0;
    if (sum->is_big || a->is_big || b->is_big ||
        __builtin_mul_overflow(a->digits, b->digits, &exact) ||
        __builtin_add_overflow(exact, sum->digits, &exact) ||
        (modulus->is_big && exact == INT64_MIN)) {
        integer_add_wide_product(sum, a, b, modulus);
    } else if (modulus->is_big || modulus->digits == 0) {
        sum->digits = exact;
    } else {
        sum->digits = exact % modulus->digits;
    }
}

/* Brings a value into the range above -n/2 and up to n/2. */
void integer_centre(number *value, const number *modulus);
void integer_multiply(number *value, const number *factor);
/* `divisor` divides `value`. */
void integer_divide(number *out, const number *value, const number *divisor);
bool integer_divides(const number *divisor, const number *value);
int integer_compare_sizes(const number *a, const number *b);
/* Neither is ever negative. */
void integer_gcd(number *out, const number *a, const number *b);
void integer_lcm(number *out, const number *a, const number *b);
/* Raises `multiple` until it is also a multiple of the denominator of `fraction`, any number. */
void integer_include_denominator(number *multiple, const number *fraction);

/* An x with x * value = gcd(value, modulus). */
void integer_cofactor(number *out, const number *value, const number *modulus);
/* The inverse, from 1 to p - 1, of a residue that is not 0. */
uint32_t integer_word_inverse(uint32_t value, uint32_t prime);
/* The greatest divisor of a positive value that is prime to `other`. */
void integer_coprime_part(number *out, const number *value, const number *other);
/* A t with gcd(a + t * b, modulus) = gcd(a, b, modulus). The modulus is not 0. */
void integer_stabiliser(number *out, const number *a, const number *b, const number *modulus);
/* Whether it has at most 2^15 bits. A test of that many takes seconds, and of 2^20 bits hours. */
bool integer_can_test_prime(const number *value);
/* By the Baillie-PSW test, which is exact below 2^64 and has no known exception above. */
bool integer_is_prime(const number *value);

/* Frees a heap list of numbers. NULL is accepted. */
void numbers_free(number *values, size_t count);

#endif
