#include "core/value/dtype_exact.h"

void element_to_number(number *out, shf_dtype dtype, uint64_t bits) {
    if (dtype_is_float(dtype)) {
        number_set_double(out, element_to_double(dtype, bits));
    } else if (DTYPE_LAYOUTS[dtype].is_signed) {
        number_set_int64(out, element_to_int64(dtype, bits));
    } else {
        number_set_uint64(out, dtype == SHF_BOOL ? bits != 0 : bits);
    }
}

/* The integer nearest to `value`, with ties to even. */
static void round_to_integer(mpz_ptr out, mpq_srcptr value) {
    mpz_t twice_rest;
    mpz_init(twice_rest);
    mpz_fdiv_qr(out, twice_rest, mpq_numref(value), mpq_denref(value));
    mpz_mul_2exp(twice_rest, twice_rest, 1);
    int side = mpz_cmp(twice_rest, mpq_denref(value));
    if (side > 0 || (side == 0 && mpz_odd_p(out))) {
        mpz_add_ui(out, out, 1);
    }
    mpz_clear(twice_rest);
}

static void scale_by_power_of_two(mpq_ptr out, mpq_srcptr value, long power) {
    if (power >= 0) {
        mpq_mul_2exp(out, value, (mp_bitcnt_t)power);
    } else {
        mpq_div_2exp(out, value, (mp_bitcnt_t)-power);
    }
}

/* floor(log2(value)), for a positive value. */
static long binary_exponent(mpq_srcptr value) {
    long guess =
        (long)mpz_sizeinbase(mpq_numref(value), 2) - (long)mpz_sizeinbase(mpq_denref(value), 2);
    mpq_t scaled;
    mpq_init(scaled);
    scale_by_power_of_two(scaled, value, -guess);
    bool below_one = mpq_cmp_ui(scaled, 1, 1) < 0;
    mpq_clear(scaled);
    return below_one ? guess - 1 : guess;
}

/* Spoils `magnitude`, which is positive. */
static bool round_magnitude(const dtype_layout *layout, mpq_ptr magnitude, uint64_t *bits) {
    long least_exponent = 1 - layout->bias;
    long exponent = binary_exponent(magnitude);
    if (exponent > layout->bias + 1) {
        return false;
    }
    if (exponent < least_exponent) {
        exponent = least_exponent;
    }
    scale_by_power_of_two(magnitude, magnitude, layout->fraction_bits - exponent);
    mpz_t significand;
    mpz_init(significand);
    round_to_integer(significand, magnitude);
    /* The significand's leading bit, and any carry, add themselves to the exponent field. */
    *bits =
        ((uint64_t)(exponent - least_exponent) << layout->fraction_bits) + mpz_get_ui(significand);
    mpz_clear(significand);
    return *bits <= layout->max_finite;
}

static bool fit_integer(shf_dtype dtype, mpq_srcptr magnitude, bool negative, uint64_t *bits) {
    const dtype_layout *layout = &DTYPE_LAYOUTS[dtype];
    if (mpz_cmp_ui(mpq_denref(magnitude), 1) != 0 || !mpz_fits_ulong_p(mpq_numref(magnitude))) {
        return false;
    }
    uint64_t size = mpz_get_ui(mpq_numref(magnitude));
    if (!negative) {
        *bits = size;
        return size <= layout->max_finite;
    }
    *bits = -size & (2 * layout->max_finite + 1);
    return layout->is_signed && size - 1 <= layout->max_finite;
}

bool element_round(shf_dtype dtype, const number *value, uint64_t *bits) {
    *bits = 0;
    if (number_sign(value) == 0) {
        return true;
    }
    bool negative = number_sign(value) < 0;
    mpq_t magnitude;
    mpq_init(magnitude);
    number_get_mpq(magnitude, value);
    mpq_abs(magnitude, magnitude);
    bool fits = false;
    if (dtype_is_float(dtype)) {
        fits = round_magnitude(&DTYPE_LAYOUTS[dtype], magnitude, bits);
        *bits |= negative ? dtype_sign_bit(dtype) : 0;
    } else {
        fits = fit_integer(dtype, magnitude, negative, bits);
    }
    mpq_clear(magnitude);
    return fits;
}

bool element_of_number(shf_dtype dtype, const number *value, uint64_t *bits) {
    if (!element_round(dtype, value, bits)) {
        return false;
    }
    number rounded = {0};
    element_to_number(&rounded, dtype, *bits);
    bool exact = number_equal(&rounded, value);
    number_clear(&rounded);
    return exact;
}

/* Both zeros are at 2^63. */
static bool find_step(shf_dtype dtype, const number *value, uint64_t *step) {
    const uint64_t middle = UINT64_C(1) << 63;
    uint64_t bits = 0;
    const bool fits = element_round(dtype, value, &bits);
    const uint64_t size =
        fits ? bits & ~dtype_sign_bit(dtype) : DTYPE_LAYOUTS[dtype].max_finite + 1;
    *step = number_sign(value) < 0 ? middle - size : middle + size;
    return fits;
}

bool element_steps(shf_dtype dtype, const number *a, const number *b, uint64_t *steps) {
    uint64_t first = 0;
    uint64_t second = 0;
    const bool first_fits = find_step(dtype, a, &first);
    const bool second_fits = find_step(dtype, b, &second);
    *steps = first > second ? first - second : second - first;
    return first_fits && second_fits;
}
