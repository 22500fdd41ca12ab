#include "core/compare/judge.h"

bool tolerance_is_zero(const tolerance *allowed) {
    return number_sign(&allowed->absolute) == 0 && number_sign(&allowed->relative) == 0 &&
           !allowed->has_ulp;
}

bool tolerance_validate(const tolerance *allowed, shf_error *error) {
    const number one = number_decimal(1, 0);
    if (number_sign(&allowed->absolute) < 0) {
        return fail_input(error, NOWHERE, "the absolute tolerance must not be negative");
    }
    if (number_sign(&allowed->relative) < 0 || number_compare(&allowed->relative, &one) > 0) {
        return fail_input(error, NOWHERE,
                          "the relative tolerance must be from 0 to 1; write 5%% as 0.05");
    }
    return true;
}

void tolerance_set(tolerance *out, const tolerance *allowed) {
    number_set(&out->absolute, &allowed->absolute);
    number_set(&out->relative, &allowed->relative);
    out->has_ulp = allowed->has_ulp;
    out->ulp = allowed->ulp;
}

void tolerance_clear(tolerance *allowed) {
    number_clear(&allowed->absolute);
    number_clear(&allowed->relative);
    allowed->has_ulp = false;
}

void spread_add(spread *numbers, const number *value) {
    if (numbers->count == 0) {
        numbers->least = value;
        numbers->greatest = value;
    } else if (number_compare(value, numbers->least) < 0) {
        numbers->least = value;
    } else if (number_compare(value, numbers->greatest) > 0) {
        numbers->greatest = value;
    }
    numbers->count++;
}

/* With a relative tolerance of at most 1, the extremes agree only if every pair does. */
bool judge_spread(const spread *numbers, const tolerance *allowed, number *gap) {
    if (numbers->count < 2) {
        number_clear(gap);
        return true;
    }
    number_subtract(gap, numbers->greatest, numbers->least);
    if (number_compare(gap, &allowed->absolute) <= 0) {
        return true;
    }
    if (number_sign(&allowed->relative) == 0) {
        return false;
    }
    /* The largest magnitude is that of one extreme: -least or greatest. */
    number bound = {0};
    number_negate(&bound, numbers->least);
    number_keep_greater(&bound, numbers->greatest);
    number_multiply(&bound, &bound, &allowed->relative);
    number_add(&bound, &bound, &allowed->absolute);
    bool agree = number_compare(gap, &bound) <= 0;
    number_clear(&bound);
    return agree;
}
