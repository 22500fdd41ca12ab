#include "core/compare/kernels.h"

#if defined(__AVX2__)

#define VECTOR_BYTES 32
#include "core/compare/kernels_lanes.h"

#include <immintrin.h>

static inline lanes lanes_select(lanes64 mask, lanes chosen, lanes otherwise) {
    return _mm256_blendv_pd(otherwise, chosen, (lanes)mask);
}

static inline lanes lanes_min(lanes a, lanes b) {
    return _mm256_min_pd(a, b);
}

static inline lanes lanes_max(lanes a, lanes b) {
    return _mm256_max_pd(a, b);
}

SPECIALISED uint64_t mask_to_bits(lanes64 mask, size_t size) {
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

static inline bool any_bit_set(lanes64 bits) {
    return _mm256_testz_si256((__m256i)bits, (__m256i)bits) == 0;
}

static inline void widen_halves(const unsigned char *restrict halves, double *restrict values) {
    for (size_t place = 0; place < GROUP_PLACES; place += LANES) {
        __m128 floats = _mm_cvtph_ps(_mm_loadu_si64(halves + 2 * place));
        _mm256_storeu_pd(values + place, _mm256_cvtps_pd(floats));
    }
}

#include "core/compare/kernels_body.h"

const kernels *kernels_avx2(void) {
    return &KERNELS;
}

#else

const kernels *kernels_avx2(void) {
    return kernels_portable();
}

#endif
