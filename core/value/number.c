/* How a number is held: moving between the inline form and GMP. */
#include "core/value/number.h"

#include "core/value/rational.h"

#include <float.h>
#include <math.h>

_Static_assert(GMP_NUMB_BITS == 64 && sizeof(long) == 8, "a limb and a long must have 64 bits");

const int64_t POWERS_OF_TEN[NUMBER_MAX_SCALE + 1] = {
    1,
    10,
    100,
    1000,
    10000,
    100000,
    1000000,
    10000000,
    100000000,
    1000000000,
    10000000000,
    100000000000,
    1000000000000,
    10000000000000,
    100000000000000,
    1000000000000000,
    10000000000000000,
    100000000000000000,
    1000000000000000000,
};

/* The record comes from GMP's allocator, like the limbs that it points to, so it cannot fail. */
static void make_big(number *out) {
    if (out->is_big) {
        return;
    }
    void *(*gmp_allocate)(size_t) = NULL;
    mp_get_memory_functions(&gmp_allocate, NULL, NULL);
    *out = (number){.big = gmp_allocate(sizeof(mpq_t)), .is_big = true};
    mpq_init(out->big);
}

void number_free_big(number *value) {
    void (*gmp_free)(void *, size_t) = NULL;
    mp_get_memory_functions(NULL, NULL, &gmp_free);
    mpq_clear(value->big);
    gmp_free(value->big, sizeof(mpq_t));
}

int32_t decimal_scale_of(uint64_t denominator) {
    int32_t twos = __builtin_ctzll(denominator);
    int32_t fives = 0;
    uint64_t rest = denominator >> twos;
    while (rest % 5 == 0) {
        rest /= 5;
        fives++;
    }
    int32_t scale = twos > fives ? twos : fives;
    return rest == 1 && scale <= NUMBER_MAX_SCALE ? scale : -1;
}

static bool set_if_inline(number *out, mpq_srcptr value) {
    if (!mpz_fits_slong_p(mpq_numref(value)) || mpz_size(mpq_denref(value)) > 1) {
        return false;
    }
    uint64_t denominator = mpz_get_ui(mpq_denref(value));
    int32_t scale = decimal_scale_of(denominator);
    int64_t digits = 0;
    if (scale < 0 || __builtin_mul_overflow(mpz_get_si(mpq_numref(value)),
                                            POWERS_OF_TEN[scale] / (int64_t)denominator, &digits)) {
        return false;
    }
    number_set_decimal(out, digits, scale);
    return true;
}

void number_set_mpq(number *out, mpq_srcptr value) {
    if (!set_if_inline(out, value)) {
        make_big(out);
        mpq_set(out->big, value);
    }
}

void number_take_mpq(number *out, mpq_ptr value) {
    if (!set_if_inline(out, value)) {
        make_big(out);
        mpq_swap(out->big, value);
    }
    mpq_clear(value);
}

void number_set_mpz(number *out, mpz_srcptr value) {
    if (mpz_fits_slong_p(value)) {
        number_set_int64(out, mpz_get_si(value));
    } else {
        make_big(out);
        mpq_set_z(out->big, value);
    }
}

void number_set_wide(number *out, int128 digits, int32_t scale) {
    while ((scale > NUMBER_MAX_SCALE || !fits_int64(digits)) && scale > 0 && digits % 10 == 0) {
        digits /= 10;
        scale--;
    }
    if (scale <= NUMBER_MAX_SCALE && fits_int64(digits)) {
        number_set_decimal(out, (int64_t)digits, scale);
        return;
    }
    uint128 magnitude = digits < 0 ? 0 - (uint128)digits : (uint128)digits;
    make_big(out);
    mp_limb_t *limbs = mpz_limbs_write(mpq_numref(out->big), 2);
    limbs[0] = (mp_limb_t)magnitude;
    limbs[1] = (mp_limb_t)(magnitude >> 64);
    mpz_limbs_finish(mpq_numref(out->big), digits < 0 ? -2 : 2);
    mpz_ui_pow_ui(mpq_denref(out->big), 10, (unsigned long)scale);
    mpq_canonicalize(out->big);
}

void number_set_power_of_ten(number *out, int64_t exponent) {
    if (magnitude_of(exponent) <= NUMBER_MAX_SCALE) {
        number_set_decimal(out, exponent < 0 ? 1 : POWERS_OF_TEN[exponent],
                           exponent < 0 ? (int32_t)-exponent : 0);
        return;
    }
    mpq_t power;
    mpq_init(power);
    mpz_ui_pow_ui(mpq_numref(power), 10, magnitude_of(exponent));
    if (exponent < 0) {
        mpq_inv(power, power);
    }
    number_set_mpq(out, power);
    mpq_clear(power);
}

void number_set_uint64(number *out, uint64_t value) {
    number_set_wide(out, value, 0);
}

/* An odd number over 2^k has k decimals, so it is inline only if this succeeds. */
static bool set_if_short_fraction(number *out, double value) {
    int exponent = 0;
    const int64_t significand = (int64_t)(frexp(value, &exponent) * 0x1p53);
    const int twos = __builtin_ctzll((uint64_t)significand);
    const int scale = DBL_MANT_DIG - exponent - twos;
    int64_t digits = 0;
    if (scale > NUMBER_MAX_SCALE ||
        __builtin_mul_overflow(significand / (INT64_C(1) << twos), POWERS_OF_TEN[scale] >> scale,
                               &digits)) {
        return false;
    }
    number_set_decimal(out, digits, scale);
    return true;
}

void number_set_double(number *out, double value) {
    if (value >= -0x1p63 && value < 0x1p63 && value == (double)(int64_t)value) {
        number_set_int64(out, (int64_t)value);
        return;
    }
    if (fabs(value) < 0x1p63 && set_if_short_fraction(out, value)) {
        return;
    }
    make_big(out);
    mpq_set_d(out->big, value);
}

mpq_srcptr rational_of(const number *value, rational_view *storage) {
    if (value->is_big) {
        return value->big;
    }
    uint64_t numerator = magnitude_of(value->digits);
    uint64_t denominator = (uint64_t)POWERS_OF_TEN[value->scale];
    while (numerator % 2 == 0 && denominator % 2 == 0) {
        numerator /= 2;
        denominator /= 2;
    }
    while (numerator % 5 == 0 && denominator % 5 == 0) {
        numerator /= 5;
        denominator /= 5;
    }
    storage->numerator = numerator;
    storage->denominator = denominator;
    mpz_roinit_n(mpq_numref(storage->value), &storage->numerator, number_sign(value));
    mpz_roinit_n(mpq_denref(storage->value), &storage->denominator, 1);
    return storage->value;
}

void number_get_mpq(mpq_ptr out, const number *value) {
    rational_view storage;
    mpq_set(out, rational_of(value, &storage));
}

bool number_get_int64(const number *value, int64_t *out) {
    if (value->is_big || !number_is_integer(value)) {
        return false;
    }
    *out = value->scale == 0 ? value->digits : value->digits / POWERS_OF_TEN[value->scale];
    return true;
}

double number_round_down(const number *value) {
    rational_view storage;
    double toward_zero = mpq_get_d(rational_of(value, &storage));
    if (isinf(toward_zero)) {
        return toward_zero > 0 ? DBL_MAX : toward_zero;
    }
    number rounded = {0};
    number_set_double(&rounded, toward_zero);
    bool above = number_compare(&rounded, value) > 0;
    number_clear(&rounded);
    return above ? nextafter(toward_zero, -INFINITY) : toward_zero;
}

void number_normalise(number *value) {
    while (!value->is_big && value->scale > 0 && value->digits % 10 == 0) {
        value->digits /= 10;
        value->scale--;
    }
}

bool number_is_integer(const number *value) {
    if (value->is_big) {
        return mpz_cmp_ui(mpq_denref(value->big), 1) == 0;
    }
    return value->scale == 0 || value->digits % POWERS_OF_TEN[value->scale] == 0;
}

bool number_within_limit(const number *value) {
    return !value->is_big || (mpz_sizeinbase(mpq_numref(value->big), 2) <= NUMBER_MAX_BITS &&
                              mpz_sizeinbase(mpq_denref(value->big), 2) <= NUMBER_MAX_BITS);
}

bool fail_number_limit(shf_error *error) {
    return fail_input(error, NOWHERE, "a value is past the limit of 2^20 bits");
}
