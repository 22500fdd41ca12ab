#include "core/value/shortest.h"

#include "core/value/dtype_exact.h"
#include "core/value/wide.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_NATIVE_FIVES = 30 /* 5^30 times 57 bits fits 128 */
};

/* digits * 10^exponent */
typedef struct scaled_digits {
    uint64_t digits;
    int exponent;
} scaled_digits;

/* Multiplies by 2^twos / 10^tens. */
typedef struct rescaling {
    int twos;
    int tens;
} rescaling;

typedef struct quotient {
    uint64_t floor;
    bool is_exact;
} quotient;

static quotient rescale_widely(uint64_t value, rescaling by) {
    mpz_t top;
    mpz_t bottom;
    mpz_init_set_ui(top, 1);
    mpz_init_set_ui(bottom, 1);
    mpz_ui_pow_ui(by.tens < 0 ? top : bottom, 10, (unsigned long)abs(by.tens));
    mpz_ptr doubled = by.twos < 0 ? bottom : top;
    mpz_mul_2exp(doubled, doubled, (mp_bitcnt_t)abs(by.twos));
    mpz_mul_ui(top, top, value);
    mpz_fdiv_qr(top, bottom, top, bottom);
    const quotient result = {mpz_get_ui(top), mpz_sgn(bottom) == 0};
    mpz_clears(top, bottom, NULL);
    return result;
}

static uint64_t power_of_five(int power) {
    return (uint64_t)POWERS_OF_TEN[power] >> power;
}

static quotient rescale(uint64_t value, rescaling by) {
    if (by.tens >= 0 || by.tens < -MOST_NATIVE_FIVES) {
        return rescale_widely(value, by);
    }
    const int fives = -by.tens;
    const int shift = by.tens - by.twos;
    const uint128 product =
        (uint128)value * power_of_five(fives / 2) * power_of_five(fives - fives / 2);
    return (quotient){(uint64_t)(product >> shift), product >> shift << shift == product};
}

/*
 * The decimals that read back lie between the midpoints to the neighbouring floats. Counted in a
 * unit so fine that some do, digits are dropped for as long as one still does.
 */
static scaled_digits shortest_decimal(double magnitude, shf_dtype width) {
    const dtype_layout *layout = &DTYPE_LAYOUTS[width];
    const int least_exponent = 1 - (int)layout->bias;
    const int exponent = ilogb(magnitude) > least_exponent ? ilogb(magnitude) : least_exponent;
    const int step = exponent - (int)layout->fraction_bits;
    const uint64_t significand = (uint64_t)ldexp(magnitude, -step);
    /* Floats lie twice as close below a power of two, and a midpoint reads as the even one. */
    const bool is_closer_below =
        significand == UINT64_C(1) << layout->fraction_bits && exponent > least_exponent;
    const bool owns_midpoints = significand % 2 == 0;
    const rescaling quarters = {step - 2, (int)floor((step - 2) * log10(2))};

    const quotient below = rescale(4 * significand - (is_closer_below ? 1 : 2), quarters);
    const quotient above = rescale(4 * significand + 2, quarters);
    const quotient twice = rescale(8 * significand, quarters);
    uint64_t low = below.floor + !(below.is_exact && owns_midpoints);
    uint64_t high = above.floor - (above.is_exact && !owns_midpoints);
    scaled_digits found = {.exponent = quarters.tens};
    uint64_t unit = 1;
    for (; high / 10 >= (low + 9) / 10; unit *= 10, found.exponent++) {
        high /= 10;
        low = (low + 9) / 10;
    }
    const uint64_t rest = twice.floor % (2 * unit);
    found.digits = twice.floor / (2 * unit);
    found.digits += rest > unit || (rest == unit && (!twice.is_exact || found.digits % 2 == 1));
    found.digits = found.digits < low ? low : found.digits > high ? high : found.digits;
    return found;
}

void number_set_shortest(number *out, double value, shf_dtype width) {
    const scaled_digits decimal =
        value == 0 ? (scaled_digits){0} : shortest_decimal(fabs(value), width);
    const int64_t digits = value < 0 ? -(int64_t)decimal.digits : (int64_t)decimal.digits;
    if (decimal.exponent <= 0 && decimal.exponent >= -NUMBER_MAX_SCALE) {
        number_clear(out);
        *out = number_decimal(digits, -decimal.exponent);
        return;
    }
    char spelling[24];
    snprintf(spelling, sizeof spelling, "%" PRIu64, decimal.digits);
    (void)number_set_digits(out, text_of(spelling), text_of(""), decimal.exponent);
    if (value < 0) {
        number_negate(out, out);
    }
}

void write_shortest_decimal(buffer *out, double value) {
    number decimal = {0};
    number_set_shortest(&decimal, value, SHF_FLOAT64);
    number_write(out, &decimal);
    number_clear(&decimal);
}

bool number_round_to_float(number *value, shf_dtype width) {
    /* Every decimal of this many digits survives the trip through a normal float. */
    int64_t bound = POWERS_OF_TEN[width == SHF_FLOAT32 ? FLT_DIG : DBL_DIG];
    if (!value->is_big && value->digits < bound && value->digits > -bound) {
        return true;
    }
    uint64_t bits = 0;
    if (!element_round(width, value, &bits)) {
        return false;
    }
    number_set_shortest(value, element_to_double(width, bits), width);
    return true;
}
