/* The kernels, written once over the lanes of kernels_lanes.h. It defines the table KERNELS. */
#ifndef CORE_COMPARE_KERNELS_BODY_H
#define CORE_COMPARE_KERNELS_BODY_H

#include <math.h>

/* Below this, neither a difference nor the steps that find its rounding error can overflow. */
#define SAFE_MAGNITUDE 0x1p1022
/* Far enough ahead to hide the wait for memory, which the hardware stops hiding at each page. */
#define PREFETCH_BYTES 1024

static inline lanes64 load_bits(const unsigned char *bytes) {
    lanes64 bits;
    memcpy(&bits, bytes, sizeof bits);
    return bits;
}

static inline lanes load_lanes(const double *values) {
    return (lanes)load_bits((const unsigned char *)values);
}

static inline lanes in_every_lane(double value) {
    return value - (lanes){0};
}

static bool identical(const unsigned char *const *runs, size_t run_count, size_t length) {
    lanes64 difference = {0};
    for (size_t line = 0; line < length; line += GROUP_PLACES) {
        const unsigned char *first = runs[0] + line;
        __builtin_prefetch(first + PREFETCH_BYTES);
        for (size_t run = 1; run < run_count; run++) {
            const unsigned char *other = runs[run] + line;
            __builtin_prefetch(other + PREFETCH_BYTES);
#pragma GCC unroll 4
            for (size_t at = 0; at < GROUP_PLACES; at += VECTOR_BYTES) {
                difference |= load_bits(first + at) ^ load_bits(other + at);
            }
        }
    }
    return !any_bit_set(difference);
}

SPECIALISED lanes64 in_every_element(uint64_t bits, size_t size) {
    for (size_t width = 8 * size; width < 64; width *= 2) {
        bits |= bits << width;
    }
    return bits + (lanes64){0};
}

SPECIALISED lanes64 within(lanes64 bits, lanes64 low, lanes64 span, size_t size) {
    switch (size) {
    case 1:
        return (lanes64)((lanes8)bits - (lanes8)low <= (lanes8)span);
    case 2:
        return (lanes64)((lanes16)bits - (lanes16)low <= (lanes16)span);
    case 4:
        return (lanes64)((lanes32)bits - (lanes32)low <= (lanes32)span);
    default:
        return (lanes64)(bits - low <= span);
    }
}

SPECIALISED bool match_sized(const unsigned char *elements, size_t size, size_t groups,
                             bit_pattern pattern, uint64_t *words) {
    const lanes64 mask = in_every_element(pattern.mask, size);
    const lanes64 low = in_every_element(pattern.low, size);
    const lanes64 span = in_every_element(pattern.span, size);
    bool found = false;
    for (size_t group = 0; group < groups; group++, elements += GROUP_PLACES * size) {
        /* Most groups hold no match, and finding that out is cheaper than gathering the bits. */
        lanes64 hits = {0};
#pragma GCC unroll 8
        for (size_t at = 0; at < GROUP_PLACES * size; at += VECTOR_BYTES) {
            hits |= within(load_bits(elements + at) & mask, low, span, size);
        }
        uint64_t word = 0;
        if (any_bit_set(hits)) {
            found = true;
#pragma GCC unroll 8
            for (size_t at = 0; at < GROUP_PLACES * size; at += VECTOR_BYTES) {
                hits = within(load_bits(elements + at) & mask, low, span, size);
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
        return match_sized(elements, 1, groups, pattern, words);
    case 2:
        return match_sized(elements, 2, groups, pattern, words);
    case 4:
        return match_sized(elements, 4, groups, pattern, words);
    default:
        return match_sized(elements, 8, groups, pattern, words);
    }
}

static inline double float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Adding an integer to the bits of 1.5 * 2^52 adds it to the value, in a way that vectorises. */
static inline double small_integer_to_double(uint64_t bits) {
    double value;
    bits += UINT64_C(0x4338000000000000);
    memcpy(&value, &bits, sizeof value);
    return value - 0x1.8p52;
}

SPECIALISED double widen_one(const unsigned char *elements, size_t place, shf_dtype dtype) {
    switch (dtype) {
    case SHF_BOOL:
        return elements[place] != 0 ? 1 : 0;
    case SHF_INT8:
        return (int8_t)elements[place];
    case SHF_UINT8:
        return elements[place];
    case SHF_INT16:
        return (int16_t)element_load(elements + 2 * place, 2);
    case SHF_UINT16:
        return (uint16_t)element_load(elements + 2 * place, 2);
    case SHF_INT32:
        return (int32_t)element_load(elements + 4 * place, 4);
    case SHF_UINT32:
        return small_integer_to_double(element_load(elements + 4 * place, 4));
    case SHF_BFLOAT16:
        return float_of_bits((uint32_t)element_load(elements + 2 * place, 2) << 16);
    case SHF_FLOAT32:
        return float_of_bits((uint32_t)element_load(elements + 4 * place, 4));
    default:
        return small_integer_to_double(element_load(elements + 8 * place, 8));
    }
}

SPECIALISED void widen_all(const unsigned char *restrict elements, shf_dtype dtype,
                           double *restrict values) {
    for (size_t place = 0; place < GROUP_PLACES; place++) {
        values[place] = widen_one(elements, place, dtype);
    }
}

/* Moves sign, exponent and fraction to where float16 has them, then corrects the bias. */
SPECIALISED void widen_float8(const unsigned char *restrict elements, int shift, double factor,
                              double *restrict values) {
    uint16_t halves[GROUP_PLACES];
    for (size_t place = 0; place < GROUP_PLACES; place++) {
        halves[place] =
            (uint16_t)((elements[place] & 0x80) << 8 | (elements[place] & 0x7f) << shift);
    }
    widen_halves((const unsigned char *)halves, values);
    for (size_t place = 0; place < GROUP_PLACES; place++) {
        values[place] *= factor;
    }
}

static void widen(const unsigned char *restrict elements, shf_dtype dtype,
                  double *restrict values) {
    switch (dtype) {
    case SHF_BOOL:
        widen_all(elements, SHF_BOOL, values);
        break;
    case SHF_INT8:
        widen_all(elements, SHF_INT8, values);
        break;
    case SHF_UINT8:
        widen_all(elements, SHF_UINT8, values);
        break;
    case SHF_INT16:
        widen_all(elements, SHF_INT16, values);
        break;
    case SHF_UINT16:
        widen_all(elements, SHF_UINT16, values);
        break;
    case SHF_INT32:
        widen_all(elements, SHF_INT32, values);
        break;
    case SHF_UINT32:
        widen_all(elements, SHF_UINT32, values);
        break;
    case SHF_INT64:
    case SHF_UINT64:
        widen_all(elements, SHF_INT64, values);
        break;
    case SHF_FLOAT16:
        widen_halves(elements, values);
        break;
    case SHF_BFLOAT16:
        widen_all(elements, SHF_BFLOAT16, values);
        break;
    case SHF_FLOAT32:
        widen_all(elements, SHF_FLOAT32, values);
        break;
    case SHF_FLOAT64:
        memcpy(values, elements, GROUP_PLACES * sizeof *values);
        break;
    case SHF_FLOAT8_E4M3FN:
        widen_float8(elements, 7, 256, values);
        break;
    case SHF_FLOAT8_E5M2:
        widen_float8(elements, 8, 1, values);
        break;
    }
}

/* The two least and the two greatest values at each place. */
typedef struct extremes {
    lanes least;
    lanes next_least;
    lanes next_greatest;
    lanes greatest;
} extremes;

static inline lanes64 bits_to_mask(uint64_t bits) {
    lanes64 weights = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        weights[lane] = UINT64_C(1) << lane;
    }
    return (lanes64)((bits & weights) == weights);
}

SPECIALISED extremes find_extremes(const group_question *question, size_t place, bool masked) {
    const lanes top = in_every_lane(INFINITY);
    extremes found = {top, top, -top, -top};
    for (size_t operand = 0; operand < question->operand_count; operand++) {
        lanes as_low = load_lanes(question->values + operand * GROUP_PLACES + place);
        lanes as_high = as_low;
        if (masked) {
            lanes64 present = bits_to_mask(question->present[operand] >> place);
            as_low = lanes_select(present, as_low, top);
            as_high = lanes_select(present, as_high, -top);
        }
        found.next_least = lanes_min(found.next_least, lanes_max(found.least, as_low));
        found.least = lanes_min(found.least, as_low);
        found.next_greatest = lanes_max(found.next_greatest, lanes_min(found.greatest, as_high));
        found.greatest = lanes_max(found.greatest, as_high);
    }
    return found;
}

static inline lanes find_outlier(extremes found) {
    lanes64 several = (lanes64)(found.next_least <= found.next_greatest);
    lanes64 low = (lanes64)(found.next_least - found.least > found.greatest - found.next_least);
    lanes64 high =
        (lanes64)(found.greatest - found.next_greatest > found.next_greatest - found.least);
    lanes outlier = lanes_select(low, found.least, found.greatest);
    return (lanes)((lanes64)outlier | ~(several & (low | high))); /* all ones is a NaN */
}

static inline lanes bound_at(gap_bound bound, lanes magnitude) {
    return (bound.absolute + bound.relative * magnitude) * bound.factor + bound.margin;
}

SPECIALISED void measure_group(const group_question *restrict question, bool masked,
                               group_answer *restrict answer) {
    uint64_t agree = 0;
    uint64_t differ = 0;
    uint64_t wider = 0;
    for (size_t place = 0; place < GROUP_PLACES; place += LANES) {
        extremes found = find_extremes(question, place, masked);
        /* Knuth's two-sum: the gap is exactly rounded + rest. */
        lanes rounded = found.greatest - found.least;
        lanes taken = found.greatest - rounded;
        lanes rest = (found.greatest - (rounded + taken)) + (taken - found.least);

        /* Subtracting a bound keeps the exact sign, and near the bound it loses nothing. */
        lanes magnitude = lanes_max(found.greatest, -found.least);
        lanes64 safe = (lanes64)(magnitude < SAFE_MAGNITUDE);
        lanes64 within_bound = (lanes64)(rest <= bound_at(question->below, magnitude) - rounded);
        lanes64 beyond_bound = (lanes64)(rest >= bound_at(question->above, magnitude) - rounded);
        lanes64 exceeds = (lanes64)(rounded > question->widest.rounded) |
                          ((lanes64)(rounded == question->widest.rounded) &
                           (lanes64)(rest > question->widest.rest));
        agree |= mask_to_bits((safe & within_bound) | (lanes64)(rounded == 0), 8) << place;
        differ |= mask_to_bits(safe & beyond_bound, 8) << place;
        wider |= mask_to_bits(safe & exceeds, 8) << place;

        lanes outlier = find_outlier(found);
        memcpy(answer->rounded + place, &rounded, sizeof rounded);
        memcpy(answer->rest + place, &rest, sizeof rest);
        memcpy(answer->outlier + place, &outlier, sizeof outlier);
    }
    answer->agree = agree;
    answer->differ = differ & ~agree;
    answer->wider = wider;
}

static void measure(const group_question *question, group_answer *answer) {
    if (question->present == NULL) {
        measure_group(question, false, answer);
    } else {
        measure_group(question, true, answer);
    }
}

static uint64_t equal(const double *first, const double *second) {
    uint64_t word = 0;
#pragma GCC unroll 16
    for (size_t place = 0; place < GROUP_PLACES; place += LANES) {
        lanes64 same = (lanes64)(load_lanes(first + place) == load_lanes(second + place));
        word |= mask_to_bits(same, 8) << place;
    }
    return word;
}

static uint64_t count_bits(const uint64_t *words, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += (uint64_t)__builtin_popcountll(words[i]);
    }
    return total;
}

static const kernels KERNELS = {identical, match, widen, measure, equal, count_bits};

#endif
