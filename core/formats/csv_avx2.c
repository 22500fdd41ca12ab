#include "core/formats/csv.h"

#if defined(__x86_64__)
#include "core/formats/csv_kernel.h"

#include <immintrin.h>

static inline uint64_t top_bits(__m256i low, __m256i high) {
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

static inline uint64_t bytes_equal_to(__m256i low, __m256i high, char byte) {
    __m256i wanted = _mm256_set1_epi8(byte);
    return top_bits(_mm256_cmpeq_epi8(low, wanted), _mm256_cmpeq_epi8(high, wanted));
}

static inline block_masks classify_block(const char *block, char delimiter) {
    __m256i low = _mm256_loadu_si256((const void *)block);
    __m256i high = _mm256_loadu_si256((const void *)(block + sizeof low));
    return (block_masks){.quotes = bytes_equal_to(low, high, '"'),
                         .delimiters = bytes_equal_to(low, high, delimiter),
                         .feeds = bytes_equal_to(low, high, '\n'),
                         .returns = bytes_equal_to(low, high, '\r'),
                         .non_ascii = top_bits(low, high)};
}

static inline uint64_t high_bytes_below(const char *block, unsigned char end) {
    __m256i bound = _mm256_set1_epi8((char)end);
    __m256i low = _mm256_loadu_si256((const void *)block);
    __m256i high = _mm256_loadu_si256((const void *)(block + sizeof low));
    return top_bits(_mm256_cmpgt_epi8(bound, low), _mm256_cmpgt_epi8(bound, high));
}

static inline void list_positions(uint32_t *out, uint64_t mask, uint32_t offset) {
    list_in_fours(out, mask, offset);
}

const csv_kernels CSV_AVX2_KERNELS = {split_rows, split_one_row};
#endif
