#include "core/compare/screen_integers.h"

#include <math.h>

__extension__ typedef __int128 wide;

/* A gap between integers up to this size splits into two parts that doubles hold exactly. */
#define LARGEST 0x1p98
#define LOW_PART_BITS 50
/* Covers the rounding of a magnitude to a double. */
#define MAGNITUDE_SLACK 0x1p-50

typedef struct wide_extremes {
    wide least;
    wide next_least;
    wide next_greatest;
    wide greatest;
    size_t least_column;
    size_t greatest_column;
} wide_extremes;

static bool read_integer(const screen *sieve, size_t column, size_t group, size_t place,
                         wide *out) {
    shf_dtype dtype = sieve->columns[column].dtype;
    if (dtype == SHF_INT64 || dtype == SHF_UINT64) {
        const unsigned char *elements = sieve->elements[column];
        uint64_t bits = element_load(elements + 8 * (group * GROUP_PLACES + place), 8);
        *out = dtype == SHF_INT64 ? (wide)(int64_t)bits : (wide)bits;
        return true;
    }
    double value = sieve->values[column * GROUP_PLACES + place];
    if (fabs(value) > LARGEST) {
        return false;
    }
    *out = fabs(value) < 0x1p63 ? (wide)(int64_t)value : (wide)value;
    return fabs(value) >= 0x1p63 || (double)(int64_t)value == value;
}

static inline wide lesser(wide a, wide b) {
    return a < b ? a : b;
}

static inline wide greater(wide a, wide b) {
    return a > b ? a : b;
}

/* False if a value is a fraction, or too large. */
static bool find_extremes(const screen *sieve, size_t group, size_t place, wide_extremes *found) {
    const wide top = (wide)1 << 100;
    *found = (wide_extremes){top, top, -top, -top, 0, 0};
    for (size_t column = 0; column < sieve->column_count; column++) {
        wide value = 0;
        if ((sieve->present[column] >> place & 1) == 0) {
            continue;
        }
        if (!read_integer(sieve, column, group, place, &value)) {
            return false;
        }
        found->least_column = value < found->least ? column : found->least_column;
        found->greatest_column = value > found->greatest ? column : found->greatest_column;
        found->next_least = lesser(found->next_least, greater(found->least, value));
        found->least = lesser(found->least, value);
        found->next_greatest = greater(found->next_greatest, lesser(found->greatest, value));
        found->greatest = greater(found->greatest, value);
    }
    return true;
}

/* For a value that is not negative. */
static split_gap split(wide value) {
    const int64_t unit = INT64_C(1) << LOW_PART_BITS;
    double high = (double)(int64_t)(value >> LOW_PART_BITS) * (double)unit;
    double low = (double)(int64_t)(value & (unit - 1));
    double rounded = high + low;
    return (split_gap){rounded, low - (rounded - high)};
}

static double bound_at(gap_bound bound, double magnitude) {
    return (bound.absolute + bound.relative * magnitude) * bound.factor + bound.margin;
}

static void mark_outlier(screen *sieve, size_t group, uint64_t bit, const wide_extremes *found) {
    if (found->next_least > found->next_greatest) {
        return;
    }
    if (found->next_least - found->least > found->greatest - found->next_least) {
        sieve->columns[found->least_column].odd.words[group] |= bit;
    } else if (found->greatest - found->next_greatest > found->next_greatest - found->least) {
        sieve->columns[found->greatest_column].odd.words[group] |= bit;
    }
}

void measure_large_integers(screen *sieve, size_t group, uint64_t large, group_answer *answer) {
    answer->agree &= ~large;
    answer->differ &= ~large;
    answer->wider &= ~large;
    for (; large != 0; large &= large - 1) {
        size_t place = (size_t)__builtin_ctzll(large);
        uint64_t bit = UINT64_C(1) << place;
        wide_extremes found;
        if (!find_extremes(sieve, group, place, &found)) {
            continue;
        }
        split_gap gap = split(found.greatest - found.least);
        double magnitude = split(greater(found.greatest, -found.least)).rounded;
        double below = bound_at(sieve->rule.below, magnitude * (1 - MAGNITUDE_SLACK));
        double above = bound_at(sieve->rule.above, magnitude * (1 + MAGNITUDE_SLACK));
        answer->rounded[place] = gap.rounded;
        answer->rest[place] = gap.rest;
        answer->outlier[place] = NAN;
        answer->wider |= gap.rounded >= sieve->widest.rounded ? bit : 0;
        if (gap.rounded == 0 || gap.rest <= below - gap.rounded) {
            answer->agree |= bit;
        } else if (gap.rest >= above - gap.rounded) {
            answer->differ |= bit;
            mark_outlier(sieve, group, bit, &found);
        }
    }
}
