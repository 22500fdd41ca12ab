/* The kernels in the compiler's own vectors, which it lowers to whatever the machine has. */
#define VECTOR_BYTES 16
#include "core/compare/cpu/kernels_lanes.h"

SPECIALISED lanes lanes_min(lanes a, lanes b, shf_dtype type) {
    return lanes_select(lanes_below(a, b, type), a, b);
}

SPECIALISED lanes lanes_max(lanes a, lanes b, shf_dtype type) {
    return lanes_select(lanes_below(b, a, type), a, b);
}

SPECIALISED uint64_t mask_to_bits(lanes mask, size_t size) {
    if (size == sizeof(uint64_t)) {
        return (mask[0] & 1) | (mask[1] & 2);
    }
    uint64_t bits = 0;
#pragma GCC unroll 16
    for (size_t lane = 0; lane < VECTOR_BYTES / size; lane++) {
        bits |= (uint64_t)(((lanes8)mask)[lane * size] & 1) << lane;
    }
    return bits;
}

static inline bool any_bit_set(lanes bits) {
    return (bits[0] | bits[1]) != 0;
}

/* With its fields moved to where a float has them, only the exponent's bias is wrong. */
static inline void widen_halves(const unsigned char *restrict halves, float *restrict values) {
    for (size_t place = 0; place < GROUP_PLACES; place++) {
        uint32_t half = (uint32_t)element_load(halves + 2 * place, 2);
        uint32_t bits = (half & 0x8000) << 16 | (half & 0x7fff) << 13;
        float value;
        memcpy(&value, &bits, sizeof value);
        values[place] = value * 0x1p112F;
    }
}

#include "core/compare/cpu/kernels_body.h"

const kernels *kernels_portable(void) {
    return &KERNELS;
}
