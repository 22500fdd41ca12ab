#include "core/compare/cpu/kernels.h"

#if defined(__AVX2__)

#define VECTOR_BYTES 32
#include "core/compare/cpu/kernels_lanes.h"

#include <immintrin.h>

SPECIALISED lanes lanes_min(lanes a, lanes b, shf_dtype type) {
    switch (type) {
    case SHF_UINT8:
        return (lanes)_mm256_min_epu8((__m256i)a, (__m256i)b);
    case SHF_UINT16:
        return (lanes)_mm256_min_epu16((__m256i)a, (__m256i)b);
    case SHF_UINT32:
        return (lanes)_mm256_min_epu32((__m256i)a, (__m256i)b);
    case SHF_FLOAT32:
        return (lanes)_mm256_min_ps((floats)a, (floats)b);
    case SHF_FLOAT64:
        return (lanes)_mm256_min_pd((doubles)a, (doubles)b);
    default:
        return lanes_select(lanes_at_most(a, b, type), a, b);
    }
}

SPECIALISED lanes lanes_max(lanes a, lanes b, shf_dtype type) {
    switch (type) {
    case SHF_UINT8:
        return (lanes)_mm256_max_epu8((__m256i)a, (__m256i)b);
    case SHF_UINT16:
        return (lanes)_mm256_max_epu16((__m256i)a, (__m256i)b);
    case SHF_UINT32:
        return (lanes)_mm256_max_epu32((__m256i)a, (__m256i)b);
    case SHF_FLOAT32:
        return (lanes)_mm256_max_ps((floats)a, (floats)b);
    case SHF_FLOAT64:
        return (lanes)_mm256_max_pd((doubles)a, (doubles)b);
    default:
        return lanes_select(lanes_at_most(a, b, type), b, a);
    }
}

SPECIALISED uint64_t mask_to_bits(lanes mask, size_t size) {
    __m256i whole = (__m256i)mask;
    switch (size) {
    case 1:
        return (uint32_t)_mm256_movemask_epi8(whole);
    case 2:
        return (uint32_t)_mm_movemask_epi8(
            _mm_packs_epi16(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1)));
    case 4:
        return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(whole));
    default:
        return (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(whole));
    }
}

static inline bool any_bit_set(lanes bits) {
    return _mm256_testz_si256((__m256i)bits, (__m256i)bits) == 0;
}

static inline void widen_halves(const unsigned char *restrict halves, float *restrict values) {
#pragma GCC unroll 8
    for (size_t place = 0; place < GROUP_PLACES; place += VECTOR_BYTES / sizeof(float)) {
        __m128i eight;
        memcpy(&eight, halves + 2 * place, sizeof eight);
        _mm256_storeu_ps(values + place, _mm256_cvtph_ps(eight));
    }
}

#include "core/compare/cpu/kernels_body.h"

const kernels *kernels_avx2(void) {
    return &KERNELS;
}

#else

const kernels *kernels_avx2(void) {
    return kernels_portable();
}

#endif
