#include "core/algebra/fit/digits.h"

#define LONG_DIGITS 100

double number_estimate(const number *value) {
    return value->is_big ? mpq_get_d(value->big)
                         : (double)value->digits / (double)POWERS_OF_TEN[value->scale];
}

bool number_is_long(const number *value) {
    /* GMP may count one digit too many. */
    return value->is_big && (mpz_sizeinbase(mpq_numref(value->big), 10) > LONG_DIGITS + 1 ||
                             mpz_sizeinbase(mpq_denref(value->big), 10) > LONG_DIGITS + 1);
}

void number_keep_digits(number *value, long digits, bool nearest) {
    if (!value->is_big) {
        return;
    }
    long magnitude = (long)mpz_sizeinbase(mpq_numref(value->big), 10) -
                     (long)mpz_sizeinbase(mpq_denref(value->big), 10);
    const number half = number_decimal(nearest ? 5 : 0, 1);
    number unit = {0};
    number_set_power_of_ten(&unit, magnitude - digits);
    number_divide(value, value, &unit);
    number_add(value, value, &half);
    number_floor(value, value);
    number_multiply(value, value, &unit);
    number_clear(&unit);
}
