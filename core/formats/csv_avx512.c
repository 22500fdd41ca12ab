#include "core/formats/csv.h"

#if defined(__x86_64__)
#include "core/formats/csv_kernel.h"

#include <immintrin.h>

static inline uint64_t bytes_equal_to(__m512i bytes, char byte) {
    return _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(byte));
}

static inline block_masks classify_block(const char *block, char delimiter) {
    __m512i bytes = _mm512_loadu_si512(block);
    return (block_masks){.quotes = bytes_equal_to(bytes, '"'),
                         .delimiters = bytes_equal_to(bytes, delimiter),
                         .feeds = bytes_equal_to(bytes, '\n'),
                         .returns = bytes_equal_to(bytes, '\r'),
                         .non_ascii = _mm512_movepi8_mask(bytes)};
}

static inline uint64_t high_bytes_below(const char *block, unsigned char end) {
    return _mm512_cmplt_epi8_mask(_mm512_loadu_si512(block), _mm512_set1_epi8((char)end));
}

/* Packs the positions of the set bits into bytes, and widens sixteen at a time. */
static inline void list_positions(uint32_t *out, uint64_t mask, uint32_t offset) {
    const __m512i all = _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928,
                                         0x2726252423222120, 0x1f1e1d1c1b1a1918, 0x1716151413121110,
                                         0x0f0e0d0c0b0a0908, 0x0706050403020100);
    __m512i packed = _mm512_mask_compress_epi8(all, mask, all);
    const uint32_t *end = out + count_bits(mask);
    do {
        __m512i wide = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed));
        _mm512_storeu_si512(out, _mm512_add_epi32(wide, _mm512_set1_epi32((int)offset)));
        packed = _mm512_alignr_epi32(packed, packed, 4);
        out += 16;
    } while (out < end);
}

const csv_kernels CSV_AVX512_KERNELS = {split_rows, split_one_row};
#endif
