/* Lends any number to GMP without allocating. */
#ifndef CORE_VALUE_RATIONAL_H
#define CORE_VALUE_RATIONAL_H

#include "core/value/number.h"

typedef struct rational_view {
    mpq_t value;
    mp_limb_t numerator;
    mp_limb_t denominator;
} rational_view;

/* The number in lowest terms, read-only, for as long as both it and `storage` stay as they are. */
mpq_srcptr rational_of(const number *value, rational_view *storage);

/* Like number_set_mpq, but takes the value's storage and ends it, in place of mpq_clear. */
void number_take_mpq(number *out, mpq_ptr value);

static inline uint64_t magnitude_of(int64_t value) {
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

static inline bool fits_int64(int128 value) {
    return value >= INT64_MIN && value <= INT64_MAX;
}

/* The least k for which `denominator` divides 10^k; -1 if no k up to NUMBER_MAX_SCALE does. */
int32_t decimal_scale_of(uint64_t denominator);

#endif
