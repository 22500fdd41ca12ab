#include "core/compare/cpu/kernels.h"

#if defined(__aarch64__) && defined(__ARM_NEON)

#define VECTOR_BYTES 16
#include "core/compare/cpu/kernels_lanes.h"

#include <arm_neon.h>

SPECIALISED lanes lanes_min(lanes a, lanes b, shf_dtype type) {
    switch (type) {
    case SHF_UINT8:
        return (lanes)vminq_u8((uint8x16_t)a, (uint8x16_t)b);
    case SHF_UINT16:
        return (lanes)vminq_u16((uint16x8_t)a, (uint16x8_t)b);
    case SHF_UINT32:
        return (lanes)vminq_u32((uint32x4_t)a, (uint32x4_t)b);
    case SHF_FLOAT32:
        return (lanes)vminq_f32((float32x4_t)a, (float32x4_t)b);
    case SHF_FLOAT64:
        return (lanes)vminq_f64((float64x2_t)a, (float64x2_t)b);
    default:
        return lanes_select(lanes_at_most(a, b, type), a, b);
    }
}

SPECIALISED lanes lanes_max(lanes a, lanes b, shf_dtype type) {
    switch (type) {
    case SHF_UINT8:
        return (lanes)vmaxq_u8((uint8x16_t)a, (uint8x16_t)b);
    case SHF_UINT16:
        return (lanes)vmaxq_u16((uint16x8_t)a, (uint16x8_t)b);
    case SHF_UINT32:
        return (lanes)vmaxq_u32((uint32x4_t)a, (uint32x4_t)b);
    case SHF_FLOAT32:
        return (lanes)vmaxq_f32((float32x4_t)a, (float32x4_t)b);
    case SHF_FLOAT64:
        return (lanes)vmaxq_f64((float64x2_t)a, (float64x2_t)b);
    default:
        return lanes_select(lanes_at_most(a, b, type), b, a);
    }
}

/* NEON has no instruction for this: each lane keeps its own bit, and the lanes are added. */
SPECIALISED uint64_t mask_to_bits(lanes mask, size_t size) {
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
        return vaddvq_u64((uint64x2_t)(mask & (lanes){1, 2}));
    }
}

static inline bool any_bit_set(lanes bits) {
    return vmaxvq_u32((uint32x4_t)bits) != 0;
}

static inline void widen_halves(const unsigned char *restrict halves, float *restrict values) {
    for (size_t place = 0; place < GROUP_PLACES; place += VECTOR_BYTES / sizeof(float)) {
        vst1q_f32(values + place, vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(halves + 2 * place))));
    }
}

#include "core/compare/cpu/kernels_body.h"

const kernels *kernels_neon(void) {
    return &KERNELS;
}

#else

const kernels *kernels_neon(void) {
    return kernels_portable();
}

#endif
