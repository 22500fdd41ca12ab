/* Arithmetic: in 128 bits where both numbers are inline, and otherwise in GMP. */
#include "core/value/number.h"

#include "core/value/rational.h"

/* Two inline numbers at one scale. Each is below 2^123, so their sum cannot overflow. */
typedef struct aligned_pair {
    int128 a;
    int128 b;
    int32_t scale;
} aligned_pair;

static bool both_inline(const number *a, const number *b) {
    return !a->is_big && !b->is_big;
}

static aligned_pair align(const number *a, const number *b) {
    int32_t scale = a->scale > b->scale ? a->scale : b->scale;
    return (aligned_pair){(int128)a->digits * POWERS_OF_TEN[scale - a->scale],
                          (int128)b->digits * POWERS_OF_TEN[scale - b->scale], scale};
}

static void apply_in_gmp(number *out, void (*operation)(mpq_ptr, mpq_srcptr, mpq_srcptr),
                         const number *a, const number *b) {
    rational_view a_storage;
    rational_view b_storage;
    mpq_t result;
    mpq_init(result);
    operation(result, rational_of(a, &a_storage), rational_of(b, &b_storage));
    number_take_mpq(out, result);
}

int number_compare_unlike(const number *a, const number *b) {
    if (both_inline(a, b)) {
        aligned_pair pair = align(a, b);
        return (pair.a > pair.b) - (pair.a < pair.b);
    }
    if (number_sign(a) != number_sign(b)) {
        return number_sign(a) > number_sign(b) ? 1 : -1;
    }
    /* GMP would multiply them out, and views mostly agree. */
    if (a->is_big && b->is_big && mpq_equal(a->big, b->big)) {
        return 0;
    }
    rational_view a_storage;
    rational_view b_storage;
    int order = mpq_cmp(rational_of(a, &a_storage), rational_of(b, &b_storage));
    return (order > 0) - (order < 0);
}

void number_negate(number *out, const number *value) {
    const number zero = {0};
    number_subtract(out, &zero, value);
}

void number_abs(number *out, const number *value) {
    if (number_sign(value) < 0) {
        number_negate(out, value);
    } else {
        number_set(out, value);
    }
}

void number_add_unlike(number *out, const number *a, const number *b) {
    if (both_inline(a, b)) {
        aligned_pair pair = align(a, b);
        number_set_wide(out, pair.a + pair.b, pair.scale);
    } else {
        apply_in_gmp(out, mpq_add, a, b);
    }
}

void number_subtract(number *out, const number *a, const number *b) {
    if (both_inline(a, b)) {
        aligned_pair pair = align(a, b);
        number_set_wide(out, pair.a - pair.b, pair.scale);
    } else {
        apply_in_gmp(out, mpq_sub, a, b);
    }
}

void number_multiply(number *out, const number *a, const number *b) {
    if (both_inline(a, b)) {
        number_set_wide(out, (int128)a->digits * b->digits, a->scale + b->scale);
    } else {
        apply_in_gmp(out, mpq_mul, a, b);
    }
}

/* False if the quotient of two inline numbers is not a short decimal. */
static bool divide_inline(number *out, const number *a, const number *b) {
    /* The part of the divisor that is prime to 10 has to cancel. */
    uint64_t divisor = magnitude_of(b->digits);
    uint64_t other_primes = divisor >> __builtin_ctzll(divisor);
    while (other_primes % 5 == 0) {
        other_primes /= 5;
    }
    divisor /= other_primes;
    int32_t places = decimal_scale_of(divisor);
    if (places < 0 || a->digits % (int64_t)other_primes != 0) {
        return false;
    }
    int128 digits =
        (int128)(a->digits / (int64_t)other_primes) * (POWERS_OF_TEN[places] / (int64_t)divisor);
    int32_t scale = a->scale + places - b->scale;
    if (scale < 0) {
        if (!fits_int64(digits)) {
            return false;
        }
        digits *= POWERS_OF_TEN[-scale];
        scale = 0;
    }
    number_set_wide(out, b->digits < 0 ? -digits : digits, scale);
    number_normalise(out);
    return true;
}

void number_divide(number *out, const number *a, const number *b) {
    if (!both_inline(a, b) || !divide_inline(out, a, b)) {
        apply_in_gmp(out, mpq_div, a, b);
    }
}

static void floored_remainder(mpq_ptr out, mpq_srcptr a, mpq_srcptr b) {
    /* Over a common denominator, it is the remainder of the numerators. */
    mpz_mul(mpq_numref(out), mpq_numref(a), mpq_denref(b));
    mpz_mul(mpq_denref(out), mpq_numref(b), mpq_denref(a));
    mpz_fdiv_r(mpq_numref(out), mpq_numref(out), mpq_denref(out));
    mpz_mul(mpq_denref(out), mpq_denref(a), mpq_denref(b));
    mpq_canonicalize(out);
}

void number_modulo(number *out, const number *a, const number *b) {
    if (!both_inline(a, b)) {
        apply_in_gmp(out, floored_remainder, a, b);
        return;
    }
    aligned_pair pair = align(a, b);
    int128 rest = pair.a % pair.b;
    if (rest != 0 && (rest < 0) != (pair.b < 0)) {
        rest += pair.b;
    }
    number_set_wide(out, rest, pair.scale);
}

void number_floor(number *out, const number *value) {
    if (!value->is_big) {
        int64_t unit = POWERS_OF_TEN[value->scale];
        number_set_int64(out, value->digits / unit - (value->digits % unit < 0));
        return;
    }
    mpq_t whole;
    mpq_init(whole);
    mpz_fdiv_q(mpq_numref(whole), mpq_numref(value->big), mpq_denref(value->big));
    number_take_mpq(out, whole);
}
