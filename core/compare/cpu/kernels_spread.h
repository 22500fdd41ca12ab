/* The kernels that lay out the gaps of a block's mismatches, for a summary of them. */
#ifndef CORE_COMPARE_CPU_KERNELS_SPREAD_H
#define CORE_COMPARE_CPU_KERNELS_SPREAD_H

#include "core/compare/cpu/kernels_measure.h"

SPECIALISED void report_spread(lanes narrowest, lanes widest, lanes relative, shf_dtype type,
                               block_spread *out) {
    out->narrowest = INFINITY;
    out->widest = 0;
    out->relative = 0;
    for (size_t lane = 0; lane < VECTOR_BYTES / lane_size(type); lane++) {
        const double low = real_of_lane(narrowest, lane, type);
        const double high = real_of_lane(widest, lane, type);
        const double ratio = real_of_lane(relative, lane, type);
        out->narrowest = low < out->narrowest ? low : out->narrowest;
        out->widest = high > out->widest ? high : out->widest;
        out->relative = ratio > out->relative ? ratio : out->relative;
    }
}

/* NULL `chosen` is every place. */
SPECIALISED void spread_as(const block_request request, const place_set *chosen, shf_dtype type,
                           block_spread *restrict out) {
    const size_t size = lane_size(type);
    const lane_rule unused = {0};
    const lanes zero = {0};
    const lanes endless = lanes_of_real(INFINITY, type);
    lanes narrowest = endless;
    lanes widest = zero;
    lanes relative = zero;
    for (size_t place = 0; place < request.groups * GROUP_PLACES; place += VECTOR_BYTES / size) {
        lane_extremes found = find_extremes(&request, &unused, place, type);
        lanes passed_over = zero;
        if (chosen != NULL) {
            const lanes wanted =
                bits_to_mask(chosen->words[place / GROUP_PLACES] >> place % GROUP_PLACES, size);
            found.least &= wanted;
            found.greatest &= wanted;
            passed_over = endless & ~wanted;
        }
        const lane_gaps exact = real_gaps(found, type);
        /* A mask is -1, and the float before a positive one has the bits before its own. */
        const lanes gaps = bits_add(exact.rounded, lanes_below(exact.rest, zero, type), type);
        const lanes magnitudes =
            lanes_max(found.greatest, lanes_subtract(zero, found.least, type), type);
        narrowest = lanes_min(narrowest, gaps | passed_over, type);
        widest = lanes_max(widest, gaps, type);
        relative = lanes_max(relative, real_divide(gaps, magnitudes | passed_over, type), type);
        memcpy(out->least + place * size, &found.least, sizeof gaps);
        memcpy(out->greatest + place * size, &found.greatest, sizeof gaps);
        memcpy(out->gaps + place * size, &gaps, sizeof gaps);
    }
    report_spread(narrowest, widest, relative, type, out);
}

/* A block that differs everywhere gets a loop of its own. */
SPECIALISED void spread_reals(const block_request *request, const place_set *chosen, shf_dtype type,
                              block_spread *out) {
    block_request full = *request;
    full.present = NULL;
    uint64_t all = request->present == NULL ? UINT64_MAX : 0;
    for (size_t group = 0; group < request->groups; group++) {
        all &= chosen->words[group];
    }
    if (all == UINT64_MAX) {
        spread_as(full, NULL, type, out);
    } else {
        spread_as(*request, chosen, type, out);
    }
}

static void find_spread(const block_request *request, const place_set *chosen, block_spread *out) {
    if (request->type == SHF_FLOAT32) {
        spread_reals(request, chosen, SHF_FLOAT32, out);
    } else {
        spread_reals(request, chosen, SHF_FLOAT64, out);
    }
}

SPECIALISED uint64_t sum_lanes(lanes counts, size_t size) {
    uint64_t sum = 0;
    for (size_t at = 0; at < VECTOR_BYTES; at += size) {
        sum += element_load((const unsigned char *)&counts + at, size);
    }
    return sum;
}

SPECIALISED uint64_t count_above_as(const unsigned char *values, shf_dtype type, size_t groups,
                                    double bound, bool *meets) {
    const size_t size = lane_size(type);
    const lanes bounds = lanes_of_real(bound, type);
    lanes counts = {0};
    lanes equal = {0};
#pragma GCC unroll 4
    for (size_t at = 0; at < groups * GROUP_PLACES * size; at += VECTOR_BYTES) {
        const lanes own = lanes_load(values + at);
        counts = lanes_subtract(counts, lanes_below(bounds, own, type), bits_of_real(type));
        equal |= lanes_same_bits(own, bounds, size);
    }
    *meets = any_bit_set(equal);
    return sum_lanes(counts, size);
}

static uint64_t count_above(const unsigned char *values, shf_dtype type, size_t groups,
                            double bound, bool *meets) {
    return type == SHF_FLOAT32 ? count_above_as(values, SHF_FLOAT32, groups, bound, meets)
                               : count_above_as(values, SHF_FLOAT64, groups, bound, meets);
}

SPECIALISED uint64_t count_unequal_as(const block_request request, shf_dtype type) {
    const size_t size = lane_size(type);
    lanes counts = {0};
#pragma GCC unroll 4
    for (size_t at = 0; at < request.groups * GROUP_PLACES * size; at += VECTOR_BYTES) {
        const lanes a = lanes_load(request.values[0] + at);
        const lanes b = lanes_load(request.values[1] + at);
        const lanes unequal = type == SHF_FLOAT32 ? (lanes)((floats)a != (floats)b)
                                                  : (lanes)((doubles)a != (doubles)b);
        counts = lanes_subtract(counts, unequal, bits_of_real(type));
    }
    return sum_lanes(counts, size);
}

/* Rounding keeps order, so a rounded gap on one side of a bound has the exact one there too. */
SPECIALISED bool count_apart_as(const block_request request, shf_dtype type, uint64_t *count) {
    const size_t size = lane_size(type);
    const lane_rule rule = {.is_relative = request.bounds.above.relative != 0,
                            .below = spread_bound(request.bounds.below, type),
                            .above = spread_bound(request.bounds.above, type)};
    if (!rule.is_relative && request.bounds.above.absolute == 0) {
        *count = count_unequal_as(request, type);
        return true;
    }
    lanes counts = {0};
    lanes unsure = {0};
    for (size_t at = 0; at < request.groups * GROUP_PLACES * size; at += VECTOR_BYTES) {
        const lanes a = lanes_load(request.values[0] + at);
        const lanes b = lanes_load(request.values[1] + at);
        const lane_extremes ends = {.least = lanes_min(a, b, type),
                                    .greatest = lanes_max(a, b, type)};
        const lanes gap = lanes_subtract(ends.greatest, ends.least, type);
        lanes below;
        lanes above;
        find_bounds(ends, &rule, type, &below, &above);
        const lanes apart = lanes_below(above, gap, type);
        counts = lanes_subtract(counts, apart, bits_of_real(type));
        /* A gap of 0 has no bits. */
        unsure |= gap & ~(apart | lanes_below(gap, below, type));
    }
    *count = sum_lanes(counts, size);
    return !any_bit_set(unsure);
}

static bool count_apart(const block_request *request, uint64_t *count) {
    return request->type == SHF_FLOAT32 ? count_apart_as(*request, SHF_FLOAT32, count)
                                        : count_apart_as(*request, SHF_FLOAT64, count);
}

#endif
