/* The kernels, written once over the lanes of kernels_lanes.h. It defines the table KERNELS. */
#ifndef CORE_COMPARE_CPU_KERNELS_BODY_H
#define CORE_COMPARE_CPU_KERNELS_BODY_H

#include "core/compare/cpu/kernels_measure.h"
#include "core/compare/cpu/kernels_spread.h"
#include "core/compare/cpu/kernels_steps.h"
#include "core/compare/cpu/kernels_widen.h"

/* Far enough ahead to hide the wait for memory, which the hardware stops hiding at each page. */
#define PREFETCH_BYTES 512

/*
 * Looking for NaNs here costs nothing, since the loop waits for memory. Adding `lift` to a NaN's
 * magnitude, and to no other, carries into the sign bit, and never into the next element.
 */
static bool identical(const unsigned char *const *runs, size_t run_count, shf_dtype dtype,
                      size_t groups, bool *has_nan) {
    const dtype_layout *layout = &DTYPE_LAYOUTS[dtype];
    const uint64_t greatest = dtype_sign_bit(dtype) - 1;
    const lanes magnitudes = lanes_of_bits(greatest, layout->size);
    const lanes lift =
        lanes_of_bits(greatest - layout->max_finite - layout->has_infinity, layout->size);
    *has_nan = false;
    /* Where everything differs, the first vector tells. */
    if (any_bit_set(lanes_load(runs[0]) ^ lanes_load(runs[run_count - 1]))) {
        return false;
    }
    lanes difference = {0};
    lanes lifted = {0};
    for (size_t line = 0; line < groups * GROUP_PLACES * layout->size; line += LINE_BYTES) {
        const unsigned char *first = runs[0] + line;
        __builtin_prefetch(first + PREFETCH_BYTES);
#pragma GCC unroll 4
        for (size_t at = 0; at < LINE_BYTES; at += VECTOR_BYTES) {
            lifted |= (lanes_load(first + at) & magnitudes) + lift;
        }
        for (size_t run = 1; run < run_count; run++) {
            const unsigned char *other = runs[run] + line;
            __builtin_prefetch(other + PREFETCH_BYTES);
#pragma GCC unroll 4
            for (size_t at = 0; at < LINE_BYTES; at += VECTOR_BYTES) {
                difference |= lanes_load(first + at) ^ lanes_load(other + at);
            }
        }
    }
    *has_nan = dtype_is_float(dtype) && any_bit_set(lifted & ~magnitudes);
    return !any_bit_set(difference);
}

SPECIALISED lanes matching(lanes bits, bit_pattern pattern, shf_dtype type) {
    const size_t size = lane_size(type);
    const lanes masked = bits & lanes_of_bits(pattern.mask, size);
    return lanes_at_most(lanes_subtract(masked, lanes_of_bits(pattern.low, size), type),
                         lanes_of_bits(pattern.span, size), type);
}

SPECIALISED bool match_as(const unsigned char *elements, shf_dtype type, size_t groups,
                          bit_pattern pattern, uint64_t *words) {
    const size_t size = lane_size(type);
    bool found = false;
    for (size_t group = 0; group < groups; group++, elements += GROUP_PLACES * size) {
        /* Most groups hold no match, and finding that out is cheaper than gathering the bits. */
        lanes hits = {0};
#pragma GCC unroll 8
        for (size_t at = 0; at < GROUP_PLACES * size; at += VECTOR_BYTES) {
            hits |= matching(lanes_load(elements + at), pattern, type);
        }
        uint64_t word = 0;
        if (any_bit_set(hits)) {
            found = true;
#pragma GCC unroll 8
            for (size_t at = 0; at < GROUP_PLACES * size; at += VECTOR_BYTES) {
                hits = matching(lanes_load(elements + at), pattern, type);
                word |= mask_to_bits(hits, size) << (at / size);
            }
        }
        words[group] = word;
    }
    return found;
}

static bool match(const unsigned char *elements, size_t size, size_t groups, bit_pattern pattern,
                  uint64_t *words) {
    switch (size) {
    case 1:
        return match_as(elements, SHF_UINT8, groups, pattern, words);
    case 2:
        return match_as(elements, SHF_UINT16, groups, pattern, words);
    case 4:
        return match_as(elements, SHF_UINT32, groups, pattern, words);
    default:
        return match_as(elements, SHF_UINT64, groups, pattern, words);
    }
}

SPECIALISED uint64_t equal_in_group(const unsigned char *first, const unsigned char *second,
                                    size_t size) {
    uint64_t word = 0;
#pragma GCC unroll 8
    for (size_t at = 0; at < GROUP_PLACES * size; at += VECTOR_BYTES) {
        lanes same = lanes_same_bits(lanes_load(first + at), lanes_load(second + at), size);
        word |= mask_to_bits(same, size) << (at / size);
    }
    return word;
}

static void equal(const unsigned char *first, const unsigned char *second, size_t size,
                  size_t groups, uint64_t *words) {
    for (size_t group = 0; group < groups; group++) {
        if (size <= 2) {
            words[group] =
                size == 1 ? equal_in_group(first, second, 1) : equal_in_group(first, second, 2);
        } else {
            words[group] =
                size == 4 ? equal_in_group(first, second, 4) : equal_in_group(first, second, 8);
        }
        first += GROUP_PLACES * size;
        second += GROUP_PLACES * size;
    }
}

static uint64_t count_bits(const uint64_t *words, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += (uint64_t)__builtin_popcountll(words[i]);
    }
    return total;
}

static const kernels KERNELS = {identical,  match,       equal,        widen,
                                measure,    count_bits,  steps_within, cast_gap,
                                most_steps, find_spread, count_above,  count_apart};

#endif
