/* Between exact numbers and short or floating ones. */
#ifndef CORE_ALGEBRA_FIT_DIGITS_H
#define CORE_ALGEBRA_FIT_DIGITS_H

#include "core/value/number.h"

/* Within a rounding or two; infinite or 0 beyond the range of a double. */
double number_estimate(const number *value);
/* Whether its numerator or denominator has over 100 digits. */
bool number_is_long(const number *value);
/* To a decimal of about so many significant digits: the nearest, or else the next below. */
void number_keep_digits(number *value, long digits, bool nearest);

#endif
