/*
 * The vectors of the kernels. A file for one instruction set defines VECTOR_BYTES, includes this,
 * defines the functions that are only declared here, and then includes kernels_body.h.
 *
 * A function's `type` says what the lanes hold: an unsigned integer type, float32 or float64. It is
 * a constant once the function is inlined, so each switch becomes a single instruction.
 */
#ifndef CORE_COMPARE_CPU_KERNELS_LANES_H
#define CORE_COMPARE_CPU_KERNELS_LANES_H

#include "core/compare/cpu/kernels.h"

#define SPECIALISED static inline __attribute__((always_inline))

typedef uint64_t lanes __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t lanes32 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t lanes16 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t lanes8 __attribute__((vector_size(VECTOR_BYTES)));
typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));

/* No lane is NaN. */
SPECIALISED lanes lanes_min(lanes a, lanes b, shf_dtype type);
SPECIALISED lanes lanes_max(lanes a, lanes b, shf_dtype type);
/* One bit for each lane of `size` bytes, the first lane lowest. */
SPECIALISED uint64_t mask_to_bits(lanes mask, size_t size);
static inline bool any_bit_set(lanes bits);
/* A group of finite float16 values. */
static inline void widen_halves(const unsigned char *restrict halves, float *restrict values);

SPECIALISED size_t lane_size(shf_dtype type) {
    if (type == SHF_UINT8 || type == SHF_UINT16) {
        return type == SHF_UINT8 ? 1 : 2;
    }
    return type == SHF_UINT32 || type == SHF_FLOAT32 ? 4 : 8;
}

SPECIALISED bool is_real(shf_dtype type) {
    return type == SHF_FLOAT32 || type == SHF_FLOAT64;
}

/* In a mask, every lane is all ones or all zeros. */
static inline lanes lanes_select(lanes mask, lanes chosen, lanes otherwise) {
    return (chosen & mask) | (otherwise & ~mask);
}

static inline lanes lanes_load(const unsigned char *bytes) {
    lanes bits;
    memcpy(&bits, bytes, sizeof bits);
    return bits;
}

SPECIALISED lanes lanes_of_bits(uint64_t bits, size_t size) {
    switch (size) {
    case 1:
        return (lanes)((uint8_t)bits + (lanes8){0});
    case 2:
        return (lanes)((uint16_t)bits + (lanes16){0});
    case 4:
        return (lanes)((uint32_t)bits + (lanes32){0});
    default:
        return bits + (lanes){0};
    }
}

SPECIALISED lanes lanes_of_real(double value, shf_dtype type) {
    return type == SHF_FLOAT32 ? (lanes)((float)value - (floats){0})
                               : (lanes)(value - (doubles){0});
}

SPECIALISED lanes real_add(lanes a, lanes b, shf_dtype type) {
    return type == SHF_FLOAT32 ? (lanes)((floats)a + (floats)b) : (lanes)((doubles)a + (doubles)b);
}

/* The unsigned type of the same size. */
SPECIALISED shf_dtype bits_of_real(shf_dtype type) {
    return type == SHF_FLOAT32 ? SHF_UINT32 : SHF_UINT64;
}

/* These two take the lanes of a real type as unsigned integers. */
SPECIALISED lanes bits_add(lanes a, lanes b, shf_dtype type) {
    return type == SHF_FLOAT32 ? (lanes)((lanes32)a + (lanes32)b) : a + b;
}

SPECIALISED lanes bits_shift_right(lanes a, int shift, shf_dtype type) {
    return type == SHF_FLOAT32 ? (lanes)((lanes32)a >> shift) : a >> shift;
}

SPECIALISED double real_of_lane(lanes values, size_t lane, shf_dtype type) {
    return type == SHF_FLOAT32 ? ((floats)values)[lane] : ((doubles)values)[lane];
}

SPECIALISED lanes real_divide(lanes a, lanes b, shf_dtype type) {
    return type == SHF_FLOAT32 ? (lanes)((floats)a / (floats)b) : (lanes)((doubles)a / (doubles)b);
}

SPECIALISED lanes real_multiply(lanes a, lanes b, shf_dtype type) {
    return type == SHF_FLOAT32 ? (lanes)((floats)a * (floats)b) : (lanes)((doubles)a * (doubles)b);
}

SPECIALISED lanes lanes_subtract(lanes a, lanes b, shf_dtype type) {
    switch (type) {
    case SHF_UINT8:
        return (lanes)((lanes8)a - (lanes8)b);
    case SHF_UINT16:
        return (lanes)((lanes16)a - (lanes16)b);
    case SHF_UINT32:
        return (lanes)((lanes32)a - (lanes32)b);
    case SHF_FLOAT32:
        return (lanes)((floats)a - (floats)b);
    case SHF_FLOAT64:
        return (lanes)((doubles)a - (doubles)b);
    default:
        return a - b;
    }
}

SPECIALISED lanes lanes_at_most(lanes a, lanes b, shf_dtype type) {
    switch (type) {
    case SHF_UINT8:
        return (lanes)((lanes8)a <= (lanes8)b);
    case SHF_UINT16:
        return (lanes)((lanes16)a <= (lanes16)b);
    case SHF_UINT32:
        return (lanes)((lanes32)a <= (lanes32)b);
    case SHF_FLOAT32:
        return (lanes)((floats)a <= (floats)b);
    case SHF_FLOAT64:
        return (lanes)((doubles)a <= (doubles)b);
    default:
        return (lanes)(a <= b);
    }
}

SPECIALISED lanes lanes_below(lanes a, lanes b, shf_dtype type) {
    if (is_real(type)) {
        return type == SHF_FLOAT32 ? (lanes)((floats)a < (floats)b)
                                   : (lanes)((doubles)a < (doubles)b);
    }
    return ~lanes_at_most(b, a, type);
}

SPECIALISED lanes lanes_same_bits(lanes a, lanes b, size_t size) {
    switch (size) {
    case 1:
        return (lanes)((lanes8)a == (lanes8)b);
    case 2:
        return (lanes)((lanes16)a == (lanes16)b);
    case 4:
        return (lanes)((lanes32)a == (lanes32)b);
    default:
        return (lanes)(a == b);
    }
}

/* The inverse of mask_to_bits; higher bits do not matter. */
SPECIALISED lanes bits_to_mask(uint64_t bits, size_t size) {
    lanes8 weights = {0};
    lanes copies = lanes_of_bits(bits, size);
#pragma GCC unroll 32
    for (size_t lane = 0; lane < VECTOR_BYTES / size; lane++) {
        const size_t bit = size == 1 ? lane % 8 : lane;
        const size_t byte = MACHINE_IS_BIG_ENDIAN ? size - 1 - bit / 8 : bit / 8;
        weights[lane * size + byte] = (uint8_t)(1 << bit % 8);
    }
    /* A byte cannot hold a bit for every lane, so each eight lanes get a byte of their own. */
    if (size == 1) {
#pragma GCC unroll 4
        for (size_t word = 0; word < VECTOR_BYTES / 8; word++) {
            copies[word] = (bits >> 8 * word & 0xff) * UINT64_C(0x0101010101010101);
        }
    }
    return lanes_same_bits(copies & (lanes)weights, (lanes)weights, size);
}

#endif
