/* The splitter's masks from 64-bit words, eight bytes at a time. */
#include "core/formats/csv_kernel.h"

#include <endian.h>

static const uint64_t EACH_BYTE = 0x0101010101010101U;

/* The multiplication moves the top bit of byte i to bit 56 + i. */
static inline uint64_t top_bits(uint64_t word) {
    return (word >> 7 & EACH_BYTE) * 0x0102040810204080U >> 56;
}

static inline uint64_t bytes_equal_to(uint64_t word, char byte) {
    uint64_t low_bits = EACH_BYTE * 0x7f;
    uint64_t difference = word ^ EACH_BYTE * (unsigned char)byte;
    return top_bits(~(((difference & low_bits) + low_bits) | difference));
}

static inline block_masks classify_block(const char *block, char delimiter) {
    block_masks found = {0};
    for (size_t i = 0; i < CSV_BLOCK; i += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, block + i, sizeof word);
        word = le64toh(word);
        found.quotes |= bytes_equal_to(word, '"') << i;
        found.delimiters |= bytes_equal_to(word, delimiter) << i;
        found.feeds |= bytes_equal_to(word, '\n') << i;
        found.returns |= bytes_equal_to(word, '\r') << i;
        found.non_ascii |= top_bits(word) << i;
    }
    return found;
}

static inline uint64_t high_bytes_below(const char *block, unsigned char end) {
    (void)block;
    (void)end;
    return 0;
}

static inline void list_positions(uint32_t *out, uint64_t mask, uint32_t offset) {
    list_in_fours(out, mask, offset);
}

const csv_kernels CSV_PORTABLE_KERNELS = {split_rows, split_one_row};

const csv_kernels *csv_kernels_for(instruction_set isa) {
#if defined(__x86_64__)
    if (isa == ISA_AVX512) {
        return &CSV_AVX512_KERNELS;
    }
    return isa == ISA_AVX2 ? &CSV_AVX2_KERNELS : &CSV_PORTABLE_KERNELS;
#else
    (void)isa;
    return &CSV_PORTABLE_KERNELS;
#endif
}
