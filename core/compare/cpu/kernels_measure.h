/* The kernel that finds each place's gap exactly, and compares it with the tolerance. */
#ifndef CORE_COMPARE_CPU_KERNELS_MEASURE_H
#define CORE_COMPARE_CPU_KERNELS_MEASURE_H

#include <float.h>
#include <math.h>

#define LINE_BYTES 64

/* The two least and the two greatest values at each place. */
typedef struct lane_extremes {
    lanes least;
    lanes next_least;
    lanes next_greatest;
    lanes greatest;
} lane_extremes;

/* A gap is exactly rounded + rest. Between integers the rest is 0. */
typedef struct lane_gaps {
    lanes rounded;
    lanes rest;
} lane_gaps;

typedef struct lane_verdicts {
    lane_gaps gap;
    lanes agree;
    lanes differ;
} lane_verdicts;

typedef struct lane_bound {
    lanes absolute;
    lanes relative;
    lanes factor;
    lanes margin;
} lane_bound;

/* What stays the same throughout a block. */
typedef struct lane_rule {
    lanes sign; /* flipping it orders signed integers as unsigned ones */
    bool is_relative;
    lane_bound below;
    lane_bound above;
} lane_rule;

SPECIALISED lane_bound spread_bound(gap_bound bound, shf_dtype type) {
    if (is_real(type)) {
        return (lane_bound){lanes_of_real(bound.absolute, type),
                            lanes_of_real(bound.relative, type), lanes_of_real(bound.factor, type),
                            lanes_of_real(bound.margin, type)};
    }
    const uint64_t greatest = UINT64_MAX >> (64 - 8 * lane_size(type));
    const uint64_t limit = bound.absolute < (double)greatest ? (uint64_t)bound.absolute : greatest;
    return (lane_bound){.absolute = lanes_of_bits(limit, lane_size(type))};
}

/* One operand's values, as candidates for the least and for the greatest. */
SPECIALISED void load_candidates(const block_request *request, const lane_rule *rule,
                                 size_t operand, size_t place, shf_dtype type, lanes *as_low,
                                 lanes *as_high) {
    lanes values = lanes_load(request->values[operand] + place * lane_size(type));
    *as_low = is_real(type) ? values : values ^ rule->sign;
    *as_high = *as_low;
    if (request->present != NULL) {
        const uint64_t word = request->present[operand].words[place / GROUP_PLACES];
        const lanes present = bits_to_mask(word >> place % GROUP_PLACES, lane_size(type));
        *as_low = is_real(type) ? lanes_select(present, values, lanes_of_real(INFINITY, type))
                                : *as_low | ~present;
        *as_high = is_real(type) ? lanes_select(present, values, lanes_of_real(-INFINITY, type))
                                 : *as_high & present;
    }
}

SPECIALISED lane_extremes find_extremes(const block_request *request, const lane_rule *rule,
                                        size_t place, shf_dtype type) {
    lane_extremes found;
    lanes low;
    lanes high;
    load_candidates(request, rule, 0, place, type, &found.least, &found.greatest);
    load_candidates(request, rule, 1, place, type, &low, &high);
    found.next_least = lanes_max(found.least, low, type);
    found.next_greatest = lanes_min(found.greatest, high, type);
    found.least = lanes_min(found.least, low, type);
    found.greatest = lanes_max(found.greatest, high, type);
    for (size_t operand = 2; operand < request->operand_count; operand++) {
        load_candidates(request, rule, operand, place, type, &low, &high);
        found.next_least = lanes_min(found.next_least, lanes_max(found.least, low, type), type);
        found.next_greatest =
            lanes_max(found.next_greatest, lanes_min(found.greatest, high, type), type);
        found.least = lanes_min(found.least, low, type);
        found.greatest = lanes_max(found.greatest, high, type);
    }
    return found;
}

/* Gives the mask of the places that have an outlier. */
SPECIALISED lanes find_outliers(lane_extremes found, shf_dtype type, lanes *outliers) {
    const lanes several = lanes_at_most(found.next_least, found.next_greatest, type);
    const lanes low = lanes_below(lanes_subtract(found.greatest, found.next_least, type),
                                  lanes_subtract(found.next_least, found.least, type), type);
    const lanes high = lanes_below(lanes_subtract(found.next_greatest, found.least, type),
                                   lanes_subtract(found.greatest, found.next_greatest, type), type);
    *outliers = lanes_select(low, found.least, found.greatest);
    return several & (low | high);
}

SPECIALISED lanes bound_at(const lane_bound *bound, lanes magnitude, shf_dtype type) {
    const lanes sum =
        real_add(bound->absolute, real_multiply(bound->relative, magnitude, type), type);
    return real_add(real_multiply(sum, bound->factor, type), bound->margin, type);
}

SPECIALISED lane_gaps real_gaps(lane_extremes found, shf_dtype type) {
    /* Knuth's two-sum. If a step overflows, the rest is NaN and no comparison with it holds. */
    const lanes rounded = lanes_subtract(found.greatest, found.least, type);
    const lanes taken = lanes_subtract(found.greatest, rounded, type);
    const lanes rest =
        real_add(lanes_subtract(found.greatest, real_add(rounded, taken, type), type),
                 lanes_subtract(taken, found.least, type), type);
    return (lane_gaps){rounded, rest};
}

SPECIALISED void find_bounds(lane_extremes found, const lane_rule *rule, shf_dtype type,
                             lanes *below, lanes *above) {
    *below = rule->below.absolute;
    *above = rule->above.absolute;
    if (rule->is_relative) {
        const lanes zero = {0};
        const lanes magnitude =
            lanes_max(found.greatest, lanes_subtract(zero, found.least, type), type);
        /* A bound that overflows may really be a little less than the gap. */
        const lanes ceiling = lanes_of_real(type == SHF_FLOAT32 ? FLT_MAX : DBL_MAX, type);
        *below = lanes_max(bound_at(&rule->below, magnitude, type), zero, type);
        *below = lanes_min(*below, ceiling, type);
        *above = bound_at(&rule->above, magnitude, type);
    }
}

SPECIALISED lane_verdicts judge_reals(lane_extremes found, const lane_rule *rule, shf_dtype type) {
    const lane_gaps gap = real_gaps(found, type);
    lanes below;
    lanes above;
    find_bounds(found, rule, type, &below, &above);
    /* Near a bound the subtraction is exact, and far from it the rest cannot matter. */
    return (lane_verdicts){
        .gap = gap,
        .agree = lanes_at_most(gap.rest, lanes_subtract(below, gap.rounded, type), type),
        .differ = lanes_at_most(lanes_subtract(above, gap.rounded, type), gap.rest, type)};
}

SPECIALISED lane_verdicts judge_integers(lane_extremes found, const lane_rule *rule,
                                         shf_dtype type) {
    /* Where no value counts, the least is above the greatest, and this makes the gap 0. */
    const lanes gap =
        lanes_subtract(lanes_max(found.greatest, found.least, type), found.least, type);
    return (lane_verdicts){.gap = {.rounded = gap},
                           .agree = lanes_at_most(gap, rule->below.absolute, type),
                           .differ = lanes_below(rule->above.absolute, gap, type)};
}

/* Each half depends on its old value through few steps, so that vectors can overlap in time. */
SPECIALISED lane_gaps wider_of(lane_gaps a, lane_gaps b, shf_dtype type) {
    lane_gaps wider = {.rounded = lanes_max(a.rounded, b.rounded, type)};
    if (is_real(type)) {
        const lanes none = lanes_of_real(-INFINITY, type);
        wider.rest =
            lanes_max(lanes_select(lanes_below(a.rounded, b.rounded, type), none, a.rest),
                      lanes_select(lanes_below(b.rounded, a.rounded, type), none, b.rest), type);
    }
    return wider;
}

SPECIALISED split_gap gap_of_lane(lane_gaps gaps, size_t lane, shf_dtype type) {
    if (type == SHF_FLOAT32) {
        return split_sum(((floats)gaps.rounded)[lane], ((floats)gaps.rest)[lane]);
    }
    if (type == SHF_FLOAT64) {
        return (split_gap){((doubles)gaps.rounded)[lane], ((doubles)gaps.rest)[lane]};
    }
    const size_t size = lane_size(type);
    const uint64_t gap = element_load((const unsigned char *)&gaps.rounded + lane * size, size);
    if (size < sizeof gap) {
        return (split_gap){(uint32_t)gap, 0};
    }
    return split_sum((uint32_t)(gap >> 32) * 0x1p32, (uint32_t)gap);
}

/* `steps` holds, for each lane, the number of the vector in which its widest gap was seen. */
SPECIALISED void report_widest(lane_gaps widest, lanes steps, shf_dtype type,
                               block_answer *answer) {
    const size_t size = lane_size(type);
    size_t best = 0;
    split_gap best_gap = {0, 0};
    for (size_t lane = 0; lane < VECTOR_BYTES / size; lane++) {
        const split_gap gap = gap_of_lane(widest, lane, type);
        if (split_gap_exceeds(gap, best_gap)) {
            best_gap = gap;
            best = lane;
        }
    }
    const uint64_t step = element_load((const unsigned char *)&steps + best * size, size);
    answer->widest = best_gap;
    answer->widest_place = step * (VECTOR_BYTES / size) + best;
}

/* The next block's group, so that memory is read while this one is measured. */
SPECIALISED void fetch_next_block(const block_request *request, size_t group, size_t size) {
    for (size_t operand = 0; operand < request->operand_count; operand++) {
        const unsigned char *next =
            request->values[operand] + (request->groups + group) * GROUP_PLACES * size;
#pragma GCC unroll 8
        for (size_t line = 0; line < GROUP_PLACES * size; line += LINE_BYTES) {
            __builtin_prefetch(next + line, 0, 2);
        }
    }
}

SPECIALISED void measure_as(const block_request request, shf_dtype type,
                            block_answer *restrict answer) {
    const size_t size = lane_size(type);
    const bool has_sign = !is_real(type) && DTYPE_LAYOUTS[request.type].is_signed;
    const lane_rule rule = {.sign = lanes_of_bits(has_sign ? dtype_sign_bit(type) : 0, size),
                            .is_relative = request.bounds.above.relative != 0,
                            .below = spread_bound(request.bounds.below, type),
                            .above = spread_bound(request.bounds.above, type)};
    const lanes may_differ = lanes_of_bits(request.widest_must_agree ? 0 : UINT64_MAX, size);
    lane_gaps widest = {0};
    lanes steps = {0};
    for (size_t group = 0; group < request.groups; group++) {
        fetch_next_block(&request, group, size);
        uint64_t agree = 0;
        uint64_t differ = 0;
        uint64_t has_outlier = 0;
        for (size_t offset = 0; offset < GROUP_PLACES; offset += VECTOR_BYTES / size) {
            const size_t place = group * GROUP_PLACES + offset;
            const lane_extremes found = find_extremes(&request, &rule, place, type);
            const lane_verdicts judged = is_real(type) ? judge_reals(found, &rule, type)
                                                       : judge_integers(found, &rule, type);
            agree |= mask_to_bits(judged.agree, size) << offset;
            differ |= mask_to_bits(judged.differ, size) << offset;
            const lanes counted = judged.agree | (judged.differ & may_differ);
            const lane_gaps gap = {judged.gap.rounded & counted, judged.gap.rest & counted};
            widest = wider_of(widest, gap, type);
            if (request.widest_must_agree) {
                const lanes is_widest = lanes_same_bits(gap.rounded, widest.rounded, size) &
                                        lanes_at_most(widest.rest, gap.rest, type);
                const lanes step = lanes_of_bits(place * size / VECTOR_BYTES, size);
                steps = lanes_select(is_widest, step, steps);
            }
            if (request.operand_count > 2) {
                lanes outliers;
                has_outlier |= mask_to_bits(find_outliers(found, type, &outliers), size) << offset;
                outliers ^= rule.sign;
                memcpy(answer->outliers + place * size, &outliers, sizeof outliers);
            }
        }
        answer->agree.words[group] = agree;
        answer->differ.words[group] = differ & ~agree;
        answer->has_outlier.words[group] = has_outlier;
    }
    report_widest(widest, steps, type, answer);
}

/* The usual request gets a loop of its own, without the others' branches and registers. */
SPECIALISED void measure_reals(const block_request *request, shf_dtype type, block_answer *answer) {
    block_request usual = *request;
    usual.present = NULL;
    usual.widest_must_agree = false;
    if (request->present == NULL && !request->widest_must_agree) {
        measure_as(usual, type, answer);
    } else {
        measure_as(*request, type, answer);
    }
}

static void measure(const block_request *request, block_answer *answer) {
    const size_t size = dtype_size(request->type);
    if (request->type == SHF_FLOAT32) {
        measure_reals(request, SHF_FLOAT32, answer);
    } else if (request->type == SHF_FLOAT64) {
        measure_reals(request, SHF_FLOAT64, answer);
    } else if (size == 1) {
        measure_as(*request, SHF_UINT8, answer);
    } else if (size == 2) {
        measure_as(*request, SHF_UINT16, answer);
    } else if (size == 4) {
        measure_as(*request, SHF_UINT32, answer);
    } else {
        measure_as(*request, SHF_UINT64, answer);
    }
}

#endif
