#include "core/value/shortest.h"

#include "core/value/dtype_exact.h"
#include "core/value/scan.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SPELLING_SIZE = 48
};

/* digits * 10^exponent */
typedef struct scaled_digits {
    uint64_t digits;
    int exponent;
} scaled_digits;

/* The locale decides only printf's decimal mark, which is skipped. */
static scaled_digits nearest_decimal(double magnitude, int digit_count) {
    char spelling[SPELLING_SIZE];
    snprintf(spelling, sizeof spelling, "%.*e", digit_count - 1, magnitude);
    const char *exponent = strrchr(spelling, 'e');
    scaled_digits found = {0, (int)strtol(exponent + 1, NULL, 10) - (digit_count - 1)};
    for (const char *next = spelling; next < exponent; next++) {
        if (is_digit(*next)) {
            found.digits = found.digits * 10 + (uint64_t)(*next - '0');
        }
    }
    return found;
}

static bool reads_back(scaled_digits decimal, double magnitude, shf_dtype width) {
    char spelling[SPELLING_SIZE];
    snprintf(spelling, sizeof spelling, "%" PRIu64 "e%d", decimal.digits, decimal.exponent);
    return (width == SHF_FLOAT32 ? strtof(spelling, NULL) : strtod(spelling, NULL)) == magnitude;
}

/* Every decimal of this many digits survives the trip through a normal float. */
static int sure_digits(shf_dtype width) {
    return width == SHF_FLOAT32 ? FLT_DIG : DBL_DIG;
}

static scaled_digits shortest_decimal(double magnitude, shf_dtype width) {
    int unused = 0;
    bool is_power_of_two = frexp(magnitude, &unused) == 0.5;
    bool is_normal = magnitude >= (width == SHF_FLOAT32 ? FLT_MIN : DBL_MIN);
    for (int count = is_normal ? sure_digits(width) : 1;; count++) {
        scaled_digits decimal = nearest_decimal(magnitude, count);
        if (count == DBL_DECIMAL_DIG || reads_back(decimal, magnitude, width)) {
            return decimal;
        }
        /* Floats lie closer below a power of two than above, so the next decimal up may serve. */
        decimal.digits++;
        if (is_power_of_two && reads_back(decimal, magnitude, width)) {
            return decimal;
        }
    }
}

void number_set_shortest(number *out, double value, shf_dtype width) {
    scaled_digits decimal = shortest_decimal(fabs(value), width);
    char digits[SPELLING_SIZE];
    snprintf(digits, sizeof digits, "%" PRIu64, decimal.digits);
    (void)number_set_digits(out, text_of(digits), text_of(""), decimal.exponent);
    if (value < 0) {
        number_negate(out, out);
    }
}

bool number_round_to_float(number *value, shf_dtype width) {
    int64_t bound = POWERS_OF_TEN[sure_digits(width)];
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
