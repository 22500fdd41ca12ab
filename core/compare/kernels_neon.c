#include "core/compare/kernels.h"

#if defined(__aarch64__) && defined(__ARM_NEON)

#define VECTOR_BYTES 16
#include "core/compare/kernels_lanes.h"

#include <arm_neon.h>

static inline lanes lanes_select(lanes64 mask, lanes chosen, lanes otherwise) {
    return (lanes)vbslq_f64((uint64x2_t)mask, (float64x2_t)chosen, (float64x2_t)otherwise);
}

static inline lanes lanes_min(lanes a, lanes b) {
    return (lanes)vminq_f64((float64x2_t)a, (float64x2_t)b);
}

static inline lanes lanes_max(lanes a, lanes b) {
    return (lanes)vmaxq_f64((float64x2_t)a, (float64x2_t)b);
}

/* NEON has no instruction for this: each lane keeps its own bit, and the lanes are added. */
SPECIALISED uint64_t mask_to_bits(lanes64 mask, size_t size) {
    const lanes8 byte_weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bytes = (uint8x16_t)((lanes8)mask & byte_weights);
    switch (size) {
    case 1:
        return vaddv_u8(vget_low_u8(bytes)) | (uint64_t)vaddv_u8(vget_high_u8(bytes)) << 8;
    case 2:
        return vaddvq_u16((uint16x8_t)((lanes16)mask & (lanes16){1, 2, 4, 8, 16, 32, 64, 128}));
    case 4:
        return vaddvq_u32((uint32x4_t)((lanes32)mask & (lanes32){1, 2, 4, 8}));
    default:
        return vaddvq_u64((uint64x2_t)(mask & (lanes64){1, 2}));
    }
}

static inline bool any_bit_set(lanes64 bits) {
    return vmaxvq_u32((uint32x4_t)bits) != 0;
}

static inline void widen_halves(const unsigned char *restrict halves, double *restrict values) {
    for (size_t place = 0; place < GROUP_PLACES; place += 2 * LANES) {
        float32x4_t floats = vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(halves + 2 * place)));
        vst1q_f64(values + place, vcvt_f64_f32(vget_low_f32(floats)));
        vst1q_f64(values + place + LANES, vcvt_high_f64_f32(floats));
    }
}

#include "core/compare/kernels_body.h"

const kernels *kernels_neon(void) {
    return &KERNELS;
}

#else

const kernels *kernels_neon(void) {
    return kernels_portable();
}

#endif
