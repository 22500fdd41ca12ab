/* The kernels that round floats to a coarser type, and count the steps of it between them. */
#ifndef CORE_COMPARE_CPU_KERNELS_STEPS_H
#define CORE_COMPARE_CPU_KERNELS_STEPS_H

#include "core/compare/cpu/kernels_widen.h"

/* How the magnitude of a lane becomes that of the coarse type. */
typedef struct lane_rounding {
    int shift; /* the fraction bits that go; 0 if the types are the same */
    bool has_less_range;
    lanes below_half; /* of a step */
    lanes rebias;
    lanes least_normal;
    lanes magic;  /* adding it rounds a subnormal, and leaves the result in the low bits */
    lanes beyond; /* one step past the greatest finite magnitude */
} lane_rounding;

SPECIALISED lane_rounding plan_rounding(shf_dtype coarse, shf_dtype type) {
    const dtype_layout *from = &DTYPE_LAYOUTS[type];
    const dtype_layout *to = &DTYPE_LAYOUTS[coarse];
    const size_t size = lane_size(type);
    const int shift = from->fraction_bits - to->fraction_bits;
    const uint64_t exponent = (uint64_t)(from->bias - to->bias);
    return (lane_rounding){
        .shift = shift,
        .has_less_range = exponent > 0,
        .below_half = lanes_of_bits(((UINT64_C(1) << shift) - 1) / 2, size),
        .rebias = lanes_of_bits(exponent << to->fraction_bits, size),
        .least_normal = lanes_of_bits((exponent + 1) << from->fraction_bits, size),
        .magic = lanes_of_bits((exponent + 1 + (uint64_t)shift) << from->fraction_bits, size),
        .beyond = lanes_of_bits(to->max_finite + 1, size)};
}

/* To nearest, with ties to even. */
SPECIALISED lanes round_magnitudes(lanes sizes, const lane_rounding *way, shf_dtype type) {
    const shf_dtype bits = bits_of_real(type);
    if (way->shift == 0) {
        return sizes;
    }
    const lanes odd = bits_shift_right(sizes, way->shift, type) & lanes_of_bits(1, lane_size(type));
    const lanes normal = bits_shift_right(
        bits_add(bits_add(sizes, way->below_half, type), odd, type), way->shift, type);
    if (!way->has_less_range) {
        return normal;
    }
    const lanes subnormal = lanes_subtract(real_add(sizes, way->magic, type), way->magic, bits);
    return lanes_min(lanes_select(lanes_below(sizes, way->least_normal, type), subnormal,
                                  lanes_subtract(normal, way->rebias, bits)),
                     way->beyond, bits);
}

/* `larger` gets the greater of the two rounded magnitudes. */
SPECIALISED lanes count_steps(const step_request *request, size_t place, const lane_rounding *way,
                              shf_dtype type, lanes *larger) {
    const size_t size = lane_size(type);
    const shf_dtype bits = bits_of_real(type);
    const lanes sign = lanes_of_bits(UINT64_C(1) << (8 * size - 1), size);
    const lanes a = lanes_load(request->first + place * size);
    const lanes b = lanes_load(request->second + place * size);
    const lanes first = round_magnitudes(a & ~sign, way, type);
    const lanes second = round_magnitudes(b & ~sign, way, type);
    const lanes smaller = lanes_min(first, second, bits);
    const lanes across_zero = lanes_same_bits((a ^ b) & sign, sign, size);
    *larger = lanes_max(first, second, bits);
    return lanes_subtract(*larger, lanes_subtract(smaller ^ across_zero, across_zero, bits), bits);
}

SPECIALISED double steps_within_as(const step_request request, shf_dtype type, uint64_t most,
                                   uint64_t *restrict words) {
    const size_t size = lane_size(type);
    const shf_dtype bits = bits_of_real(type);
    const lane_rounding way = plan_rounding(request.coarse, type);
    const uint64_t greatest = UINT64_MAX >> (64 - 8 * size);
    const lanes limit = lanes_of_bits(most < greatest ? most : greatest, size);
    const lanes magnitudes = lanes_of_bits(greatest / 2, size);
    lanes widest = {0};
    for (size_t group = 0; group < request.groups; group++) {
        uint64_t word = 0;
        for (size_t line = 0; line < GROUP_PLACES * size; line += LINE_BYTES) {
            const size_t ahead = (request.groups + group) * GROUP_PLACES * size + line;
            __builtin_prefetch(request.first + ahead, 0, 2);
            __builtin_prefetch(request.second + ahead, 0, 2);
        }
        for (size_t offset = 0; offset < GROUP_PLACES; offset += VECTOR_BYTES / size) {
            lanes larger;
            const lanes steps =
                count_steps(&request, group * GROUP_PLACES + offset, &way, type, &larger);
            const lanes near =
                lanes_at_most(steps, limit, bits) & ~lanes_same_bits(larger, way.beyond, size);
            const size_t at = (group * GROUP_PLACES + offset) * size;
            const lanes gap = lanes_subtract(lanes_load(request.first + at),
                                             lanes_load(request.second + at), type);
            word |= mask_to_bits(near, size) << offset;
            widest = lanes_max(widest, gap & magnitudes, bits);
        }
        words[group] = word;
    }
    double found = 0;
    for (size_t lane = 0; lane < VECTOR_BYTES / size; lane++) {
        const double own = real_of_lane(widest, lane, type);
        found = own > found ? own : found;
    }
    return found;
}

static double steps_within(const step_request *request, uint64_t most, uint64_t *words) {
    if (request->type == SHF_FLOAT32) {
        return steps_within_as(*request, SHF_FLOAT32, most, words);
    }
    return steps_within_as(*request, SHF_FLOAT64, most, words);
}

/* A value that is not finite gives such a gap, and magnitudes are ordered as their bits are. */
static double cast_gap(const unsigned char *wide, const unsigned char *narrow, size_t groups) {
    const shf_dtype type = SHF_FLOAT32;
    const size_t size = sizeof(float);
    const lane_rounding way = plan_rounding(SHF_BFLOAT16, type);
    const lanes magnitudes = lanes_of_bits(INT32_MAX, size);
    lanes wrong = {0};
    lanes widest = {0};
    for (size_t first = 0; first < groups * GROUP_PLACES; first += GROUP_PLACES) {
        const size_t ahead = first + groups * GROUP_PLACES;
        float widened[GROUP_PLACES];
        for (size_t line = 0; line < GROUP_PLACES * size; line += LINE_BYTES) {
            __builtin_prefetch(wide + ahead * size + line, 0, 2);
            __builtin_prefetch(narrow + (ahead * size + line) / 2, 0, 2);
        }
        shorts_to_floats(narrow + first * sizeof(uint16_t), SHF_BFLOAT16, widened);
#pragma GCC unroll 16
        for (size_t at = 0; at < sizeof widened; at += VECTOR_BYTES) {
            const lanes a = lanes_load(wide + first * size + at);
            const lanes b = lanes_load((const unsigned char *)widened + at);
            /* No finite magnitude carries into the sign. */
            wrong |= round_magnitudes(a, &way, type) ^ bits_shift_right(b, way.shift, type);
            widest = lanes_max(widest, lanes_subtract(a, b, type) & magnitudes, SHF_UINT32);
        }
    }
    uint64_t found = 0;
    for (size_t at = 0; at < VECTOR_BYTES; at += size) {
        const uint64_t own = element_load((const unsigned char *)&widest + at, size);
        found = own > found ? own : found;
    }
    return any_bit_set(wrong) ? INFINITY : real_of_lane(lanes_of_bits(found, size), 0, type);
}

SPECIALISED uint64_t most_steps_as(const step_request request, shf_dtype type) {
    const size_t size = lane_size(type);
    const lane_rounding way = plan_rounding(request.coarse, type);
    lanes most = {0};
    for (size_t place = 0; place < request.groups * GROUP_PLACES; place += VECTOR_BYTES / size) {
        lanes larger;
        most =
            lanes_max(most, count_steps(&request, place, &way, type, &larger), bits_of_real(type));
    }
    uint64_t found = 0;
    for (size_t at = 0; at < VECTOR_BYTES; at += size) {
        const uint64_t own = element_load((const unsigned char *)&most + at, size);
        found = own > found ? own : found;
    }
    return found;
}

static uint64_t most_steps(const step_request *request) {
    return request->type == SHF_FLOAT32 ? most_steps_as(*request, SHF_FLOAT32)
                                        : most_steps_as(*request, SHF_FLOAT64);
}

#endif
