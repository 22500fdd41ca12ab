#include "core/arrays/check/expr_filter.h"

#include "core/expr/run/interval_arithmetic.h"

#include <float.h>

#ifdef __AVX2__
#include <immintrin.h>
#define interval_apply interval_apply_avx2
#endif

#ifndef EXPR_FILTER_BLOCK
#define EXPR_FILTER_BLOCK expr_filter_block
#endif

/* Covers the roundings of a difference, and of a sum over fewer than 2^32 claims. */
#define GAP_SLACK 0x1p-48
#define SUM_SLACK 0x1p-20

_Static_assert(INTERVAL_ROWS == GROUP_PLACES, "an interval column holds one group");

/* The claims of a group's places. */
typedef struct interval_spread {
    double least[GROUP_PLACES];
    double greatest[GROUP_PLACES];
    double error[GROUP_PLACES]; /* of all the claims together */
    uint64_t one;               /* the places with at least this many claims */
    uint64_t two;
    uint64_t three;
} interval_spread;

static void widen_group(const unsigned char *elements, shf_dtype dtype, double *values) {
    if (dtype == SHF_FLOAT64) {
        memcpy(values, elements, GROUP_PLACES * sizeof *values);
    } else if (dtype == SHF_FLOAT32) {
        float narrow[GROUP_PLACES];
        memcpy(narrow, elements, sizeof narrow);
        for (size_t at = 0; at < GROUP_PLACES; at++) {
            values[at] = narrow[at];
        }
    } else {
        const size_t size = dtype_size(dtype);
        for (size_t at = 0; at < GROUP_PLACES; at++) {
            values[at] = element_to_double(dtype, element_load(elements + at * size, size));
        }
    }
}

static void read_column(slab_reader *reader, size_t column, size_t group, interval_column *claims) {
    const shf_dtype dtype = reader->operands[column].dtype;
    const size_t expression = reader->columns[column].expression;
    widen_group(reader->filter.elements[column] + group * GROUP_PLACES * dtype_size(dtype), dtype,
                claims->value);
    /* The product is 0, but NaN for an element that is not finite. */
    for (size_t at = 0; at < GROUP_PLACES; at++) {
        claims->error[at] = fabs(claims->value[at]) * 0;
    }
    for (size_t at = 0; (dtype == SHF_INT64 || dtype == SHF_UINT64) && at < GROUP_PLACES; at++) {
        const double size = fabs(claims->value[at]);
        claims->error[at] = size < 0x1p53 ? 0 : size * DBL_EPSILON;
    }
    for (size_t map = expression; map != 0; map = reader->plan->maps[map - 1].then) {
        interval_apply(&reader->runners[map - 1].bounded, claims);
    }
}

static inline void add_claim(interval_spread *found, const interval_column *claims, size_t at) {
    const double value = claims->value[at];
    found->least[at] = value < found->least[at] ? value : found->least[at];
    found->greatest[at] = value > found->greatest[at] ? value : found->greatest[at];
    found->error[at] += claims->error[at];
}

static void add_claims(interval_spread *restrict found, const interval_column *restrict claims,
                       uint64_t held) {
    found->three |= found->two & held;
    found->two |= found->one & held;
    found->one |= held;
    if (held == UINT64_MAX) {
        for (size_t at = 0; at < GROUP_PLACES; at++) {
            add_claim(found, claims, at);
        }
        return;
    }
    for (; held != 0; held &= held - 1) {
        add_claim(found, claims, (size_t)__builtin_ctzll(held));
    }
}

static void find_spread(slab_reader *reader, size_t group, interval_spread *found) {
    found->one = found->two = found->three = 0;
    for (size_t at = 0; at < GROUP_PLACES; at++) {
        found->least[at] = INFINITY;
        found->greatest[at] = -INFINITY;
        found->error[at] = 0;
    }
    for (size_t column = 0; column < reader->work.operand_count; column++) {
        interval_column claims;
        read_column(reader, column, group, &claims);
        add_claims(found, &claims, cpu_filter_valued(&reader->filter, column, group));
    }
}

/* One bit for each lane, from bit `at` on. */
static inline uint64_t mask_bits(lane_mask mask, size_t at) {
#ifdef __AVX2__
    return (uint64_t)_mm256_movemask_pd((__m256d)mask) << at;
#else
    return (uint64_t)((mask[0] & 1) | (mask[1] & 2)) << at;
#endif
}

static inline lanes bound_at(gap_bound bound, lanes magnitude) {
    return (bound.absolute + bound.relative * magnitude) * bound.factor + bound.margin;
}

/*
 * Where every column has the same element under the same expression, as two packed files mostly do.
 * The gap is 0 there, which bounds could not show.
 */
static place_set find_twins(const slab_reader *reader) {
    const cpu_filter *filter = &reader->filter;
    const shf_dtype dtype = reader->operands[0].dtype;
    place_set twins = filter->places;
    for (size_t column = 1; column < filter->column_count; column++) {
        place_set equal = NO_PLACES;
        if (reader->operands[column].dtype != dtype ||
            reader->columns[column].expression != reader->columns[0].expression) {
            return NO_PLACES;
        }
        filter->kernel->equal(filter->elements[0], filter->elements[column], dtype_size(dtype),
                              filter->groups, equal.words);
        place_set_intersect(&twins, &equal);
    }
    return twins;
}

static void filter_group(slab_reader *reader, size_t group, uint64_t twins, double *widest,
                         gap_estimates *gaps) {
    const gap_bounds bounds = reader->rule.in_doubles;
    interval_spread found;
    find_spread(reader, group, &found);
    uint64_t known = 0; /* every claim is finite, and no expression may fail */
    const size_t first = group * GROUP_PLACES;
    uint64_t agree = 0;
    uint64_t differ = 0;
    lanes widest_lows = splat(*widest);
    for (size_t at = 0; at < GROUP_PLACES; at += LANE_COUNT) {
        const lanes least = load_lanes(&found.least[at]);
        const lanes greatest = load_lanes(&found.greatest[at]);
        const lanes gap = greatest - least;
        const lanes size = choose(greatest > -least, greatest, -least);
        const lanes error = load_lanes(&found.error[at]) * (1 + SUM_SLACK);
        const lanes high = gap + (error + gap * GAP_SLACK);
        const lanes low = gap - (error + gap * GAP_SLACK);
        const lanes size_error = error + size * GAP_SLACK;
        store_lanes(&gaps->low[first + at], low);
        store_lanes(&gaps->high[first + at], high);
        store_lanes(&gaps->least_size[first + at], size - size_error);
        widest_lows = choose((low > widest_lows) & (low < INFINITY), low, widest_lows);
        known |= mask_bits(error < INFINITY, at);
        agree |= mask_bits((high == 0) | (high < bound_at(bounds.below, size - size_error)), at);
        differ |= mask_bits(low > bound_at(bounds.above, size + size_error), at);
    }
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        *widest = widest_lows[lane] > *widest ? widest_lows[lane] : *widest;
    }
    uint64_t narrow = 0; /* the gap cannot pass `widest` */
    for (size_t at = 0; at < GROUP_PLACES; at += LANE_COUNT) {
        narrow |= mask_bits(load_lanes(&gaps->high[first + at]) <= *widest, at);
    }
    agree = known & (~found.two | twins | (agree & narrow));
    /* Among three claims the judge must name the odd one out. */
    differ &= known & found.two & ~found.three & narrow;
    cpu_filter *filter = &reader->filter;
    /* The two that claim may both be plain floats, which can agree by their steps. */
    differ &= filter->rule.has_ulp && filter->column_count > 2 ? 0 : UINT64_MAX;
    if (filter->has_voids && filter->rule.nodata_differs) {
        agree &= ~filter->one_sided.words[group];
        differ &= ~filter->one_sided.words[group];
    }
    filter->differ.words[group] = differ;
    filter->unsure.words[group] = filter->places.words[group] & ~(agree | differ);
}

void EXPR_FILTER_BLOCK(slab_reader *reader, double *widest, gap_estimates *gaps) {
    cpu_filter_claims(&reader->filter, reader->count);
    const place_set twins = find_twins(reader);
    for (size_t group = 0; group < reader->filter.groups; group++) {
        filter_group(reader, group, twins.words[group], widest, gaps);
    }
}
