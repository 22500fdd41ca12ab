#include "core/algebra/integer.h"

#include "core/value/rational.h"

#include <stdlib.h>

/* With this many rounds, GMP runs the Baillie-PSW test and nothing slower. */
#define PRIME_TEST_ROUNDS 24
#define PRIME_MAX_BITS (1 << 15)

const number INTEGER_ZERO = {.digits = 0};
const number INTEGER_ONE = {.digits = 1};

static mpz_srcptr integer_of(const number *value, rational_view *storage) {
    return mpq_numref(value->is_big ? value->big : rational_of(value, storage));
}

/* Keeps the rule that a value which fits is inline, after its limbs were changed in place. */
static void shrink(number *value) {
    if (mpz_fits_slong_p(mpq_numref(value->big))) {
        number_set_int64(value, mpz_get_si(mpq_numref(value->big)));
    }
}

static void apply(number *out, void (*line_operation)(mpz_ptr, mpz_srcptr, mpz_srcptr),
                  const number *a, const number *b) {
    rational_view a_storage;
    rational_view b_storage;
    mpz_srcptr left = integer_of(a, &a_storage);
    mpz_srcptr right = integer_of(b, &b_storage);
    if (out->is_big) {
        line_operation(mpq_numref(out->big), left, right);
        shrink(out);
        return;
    }
    mpz_t answer;
    mpz_init_set_si(answer, out->digits);
    line_operation(answer, left, right);
    number_set_mpz(out, answer);
    mpz_clear(answer);
}

void integer_add_wide_product(number *sum, const number *a, const number *b,
                              const number *modulus) {
    if (!sum->is_big && !a->is_big && !b->is_big && !modulus->is_big && modulus->digits != 0) {
        sum->digits = (int64_t)(((int128)a->digits * b->digits + sum->digits) % modulus->digits);
        return;
    }
    apply(sum, mpz_addmul, a, b);
    if (!integer_is_zero(modulus)) {
        apply(sum, mpz_tdiv_r, sum, modulus);
    }
}

void integer_centre(number *value, const number *modulus) {
    if (integer_is_zero(modulus)) {
        return;
    }
    if (!value->is_big && !modulus->is_big) {
        int64_t size = modulus->digits;
        int64_t rest =
            value->digits > -size && value->digits < size ? value->digits : value->digits % size;
        rest += rest < 0 ? size : 0;
        value->digits = rest > size / 2 ? rest - size : rest;
        return;
    }
    if (!value->is_big && magnitude_of(value->digits) < UINT64_C(1) << 62) {
        return;
    }
    number negative = {0};
    apply(value, mpz_mod, value, modulus);
    apply(&negative, mpz_sub, value, modulus);
    if (integer_compare_sizes(&negative, value) < 0) {
        number_set(value, &negative);
    }
    number_clear(&negative);
}

void integer_multiply(number *value, const number *factor) {
    if (value->is_big || factor->is_big) {
        apply(value, mpz_mul, value, factor);
    } else {
        number_multiply(value, value, factor);
    }
}

void integer_divide(number *out, const number *value, const number *divisor) {
    if (value->is_big || divisor->is_big || value->digits == INT64_MIN) {
        apply(out, mpz_divexact, value, divisor);
    } else {
        number_set_int64(out, value->digits / divisor->digits);
    }
}

bool integer_divides(const number *divisor, const number *value) {
    if (integer_is_sign(divisor) || integer_is_zero(value)) {
        return true;
    }
    if (!divisor->is_big && !value->is_big) {
        return divisor->digits != 0 && value->digits % divisor->digits == 0;
    }
    rational_view storage;
    rational_view divisor_storage;
    return mpz_divisible_p(integer_of(value, &storage), integer_of(divisor, &divisor_storage)) != 0;
}

int integer_compare_sizes(const number *a, const number *b) {
    if (!a->is_big && !b->is_big) {
        uint64_t left = magnitude_of(a->digits);
        uint64_t right = magnitude_of(b->digits);
        return (left > right) - (left < right);
    }
    rational_view a_storage;
    rational_view b_storage;
    return mpz_cmpabs(integer_of(a, &a_storage), integer_of(b, &b_storage));
}

void integer_gcd(number *out, const number *a, const number *b) {
    if (integer_is_sign(a) || integer_is_sign(b)) {
        number_set_int64(out, 1);
    } else if (a->is_big || b->is_big || a->digits == 0 || b->digits == 0) {
        apply(out, mpz_gcd, a, b);
    } else {
        mp_limb_t limb = magnitude_of(a->digits);
        number_set_uint64(out, mpn_gcd_1(&limb, 1, magnitude_of(b->digits)));
    }
}

void integer_lcm(number *out, const number *a, const number *b) {
    apply(out, mpz_lcm, a, b);
}

void integer_include_denominator(number *multiple, const number *fraction) {
    if (number_is_integer(fraction)) {
        return;
    }
    rational_view storage;
    number denominator = {0};
    number_set_mpz(&denominator, mpq_denref(rational_of(fraction, &storage)));
    integer_lcm(multiple, multiple, &denominator);
    number_clear(&denominator);
}

static void bezout_coefficient(mpz_ptr out, mpz_srcptr value, mpz_srcptr modulus) {
    mpz_t gcd;
    mpz_init(gcd);
    mpz_gcdext(gcd, out, NULL, value, modulus);
    mpz_clear(gcd);
}

void integer_cofactor(number *out, const number *value, const number *modulus) {
    if (integer_divides(value, modulus)) {
        number_set_int64(out, number_sign(value));
    } else {
        apply(out, bezout_coefficient, value, modulus);
    }
}

uint32_t integer_word_inverse(uint32_t value, uint32_t prime) {
    const number given = number_decimal(value, 0);
    const number modulus = number_decimal(prime, 0);
    number inverse = {0};
    integer_cofactor(&inverse, &given, &modulus);
    return (uint32_t)((inverse.digits % prime + prime) % prime);
}

void integer_coprime_part(number *out, const number *value, const number *other) {
    number common = {0};
    integer_gcd(&common, value, other);
    number_set(out, value);
    while (!integer_is_one(&common)) {
        integer_divide(out, out, &common);
        /* Squaring removes a high power of a prime in few rounds. */
        integer_multiply(&common, &common);
        integer_gcd(&common, &common, out);
    }
}

void integer_stabiliser(number *out, const number *a, const number *b, const number *modulus) {
    number common = {0};
    number rest = {0};
    integer_gcd(&common, a, b);
    integer_gcd(&common, &common, modulus);
    integer_divide(&rest, modulus, &common);
    integer_divide(&common, a, &common);
    integer_coprime_part(out, &rest, &common);
    number_clear(&common);
    number_clear(&rest);
}

bool integer_can_test_prime(const number *value) {
    rational_view storage;
    return mpz_sizeinbase(integer_of(value, &storage), 2) <= PRIME_MAX_BITS;
}

bool integer_is_prime(const number *value) {
    rational_view storage;
    return mpz_probab_prime_p(integer_of(value, &storage), PRIME_TEST_ROUNDS) != 0;
}

void numbers_free(number *values, size_t count) {
    for (size_t i = 0; values != NULL && i < count; i++) {
        number_clear(&values[i]);
    }
    free(values);
}
