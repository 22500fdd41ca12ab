/* The gaps of large integers among other types, or under a relative tolerance. */
#include "core/compare/cpu/filter_gaps.h"
#include "core/value/wide.h"

#include <assert.h>
#include <math.h>

/* A gap between integers up to this size splits into two parts that doubles hold exactly. */
#define LARGEST 0x1p98
#define LOW_PART_BITS 50
/* Covers the rounding of a magnitude to a double. */
#define MAGNITUDE_SLACK 0x1p-50

typedef struct wide_extremes {
    int128 least;
    int128 greatest;
} wide_extremes;

static bool read_integer(const cpu_filter *filter, size_t column, size_t place, int128 *out) {
    shf_dtype dtype = filter->columns[column].dtype;
    if (dtype == SHF_INT64 || dtype == SHF_UINT64) {
        uint64_t bits = element_load(filter->elements[column] + 8 * place, 8);
        *out = dtype == SHF_INT64 ? (int128)(int64_t)bits : (int128)bits;
        return true;
    }
    double value = 0;
    memcpy(&value, filter->values[column] + place * sizeof value, sizeof value);
    if (fabs(value) > LARGEST) {
        return false;
    }
    *out = fabs(value) < 0x1p63 ? (int128)(int64_t)value : (int128)value;
    return fabs(value) >= 0x1p63 || (double)(int64_t)value == value;
}

static inline int128 lesser(int128 a, int128 b) {
    return a < b ? a : b;
}

static inline int128 greater(int128 a, int128 b) {
    return a > b ? a : b;
}

/* False if a value is a fraction, or too large. */
static bool find_extremes(const cpu_filter *filter, size_t place, wide_extremes *found) {
    const int128 top = (int128)1 << 100;
    *found = (wide_extremes){top, -top};
    for (size_t column = 0; column < filter->column_count; column++) {
        int128 value = 0;
        if (!place_set_has(&filter->columns[column].finite, place)) {
            continue;
        }
        if (!read_integer(filter, column, place, &value)) {
            return false;
        }
        found->least = lesser(found->least, value);
        found->greatest = greater(found->greatest, value);
    }
    return true;
}

/* For a value that is not negative. */
static split_gap split(int128 value) {
    const int64_t unit = INT64_C(1) << LOW_PART_BITS;
    double high = (double)(int64_t)(value >> LOW_PART_BITS) * (double)unit;
    double low = (double)(int64_t)(value & (unit - 1));
    return split_sum(high, low);
}

static place_spread spread_between(wide_extremes found) {
    return (place_spread){split(found.greatest - found.least),
                          split(greater(found.greatest, -found.least)).rounded};
}

place_spread cpu_filter_spread_of_integers(const cpu_filter *filter, size_t place) {
    wide_extremes found;
    const bool are_integers = find_extremes(filter, place, &found);
    assert(are_integers);
    (void)are_integers;
    return spread_between(found);
}

/* False if it is left to the judge. */
static bool decide_place(cpu_filter *filter, uint64_t first, size_t place) {
    wide_extremes found;
    if (!find_extremes(filter, place, &found)) {
        return false;
    }
    const gap_bounds *bounds = &filter->rule.in_doubles;
    const place_spread ends = spread_between(found);
    const split_gap gap = ends.gap;
    const double magnitude = ends.magnitude;
    const double below = gap_bound_at(bounds->below, magnitude * (1 - MAGNITUDE_SLACK));
    const double above = gap_bound_at(bounds->above, magnitude * (1 + MAGNITUDE_SLACK));
    const bool agree = gap.rounded == 0 || gap.rest <= below - gap.rounded;
    /* Among three claims the judge must name the odd one out. */
    if (!agree && (gap.rest < above - gap.rounded || filter->column_count > 2)) {
        return false;
    }
    if (!agree) {
        place_set_add(&filter->differ, place);
    }
    if ((agree || !filter->rule.widest_must_agree) && split_gap_exceeds(gap, filter->widest)) {
        filter->widest = gap;
        filter->widest_place = first + place;
    }
    return true;
}

void cpu_filter_measure_integers(cpu_filter *filter, uint64_t first, const place_set *large) {
    place_set decided = {0};
    for (size_t place = place_set_next(large, 0, filter->count); place < filter->count;
         place = place_set_next(large, place + 1, filter->count)) {
        if (decide_place(filter, first, place)) {
            place_set_add(&decided, place);
        }
    }
    place_set_subtract(&filter->unsure, &decided);
}
