/* Most cells are a few bytes long. These treat them a word at a time, and read nothing beyond. */
#ifndef CORE_TABLES_SHORT_TEXT_H
#define CORE_TABLES_SHORT_TEXT_H

#include "core/base/text.h"

#include <endian.h>
#include <stdint.h>

static inline uint64_t load_word(const char *bytes) {
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

static inline uint64_t load_half_word(const char *bytes) {
    uint32_t half = 0;
    memcpy(&half, bytes, sizeof half);
    return le32toh(half);
}

/* From one to eight bytes, the first lowest, by loads that may overlap. */
static inline uint64_t load_short(const char *bytes, size_t length) {
    if (length >= 4) {
        return load_half_word(bytes) | load_half_word(bytes + length - 4) << 8 * (length - 4);
    }
    const unsigned char *each = (const unsigned char *)bytes;
    return each[0] | (uint64_t)each[length / 2] << 8 * (length / 2) |
           (uint64_t)each[length - 1] << 8 * (length - 1);
}

static inline bool same_bytes(const char *a, const char *b, size_t length) {
    if (length < 8) {
        return length == 0 || load_short(a, length) == load_short(b, length);
    }
    if (length > 24) {
        return memcmp(a, b, length) == 0;
    }
    size_t last = length - 8;
    return ((load_word(a) ^ load_word(b)) | (load_word(a + last / 2) ^ load_word(b + last / 2)) |
            (load_word(a + last) ^ load_word(b + last))) == 0;
}

static inline void copy_both_ends(char *out, const char *bytes, size_t length, size_t part) {
    memcpy(out, bytes, part);
    memcpy(out + length - part, bytes + length - part, part);
}

/* As memcpy, but with no call for a few bytes. */
static inline void copy_bytes(char *out, const char *bytes, size_t length) {
    if (length >= 16) {
        if (length > 32) {
            memcpy(out, bytes, length);
        } else {
            copy_both_ends(out, bytes, length, 16);
        }
    } else if (length >= 4) {
        const size_t inner = length / 8 * 4;
        copy_both_ends(out, bytes, length, 4);
        memcpy(out + inner, bytes + inner, 4);
        memcpy(out + length - 4 - inner, bytes + length - 4 - inner, 4);
    } else if (length > 0) {
        copy_both_ends(out, bytes, length, 1);
        out[length / 2] = bytes[length / 2];
    }
}

static inline bool is_ascii(text value) {
    uint64_t seen = 0;
    if (value.length >= 8) {
        seen = load_word(value.bytes + value.length - 8);
        for (size_t offset = 0; offset + 8 < value.length; offset += 8) {
            seen |= load_word(value.bytes + offset);
        }
    } else if (value.length > 0) {
        seen = load_short(value.bytes, value.length);
    }
    return (seen & 0x8080808080808080U) == 0;
}

static inline bool same_text(text a, text b) {
    return a.length == b.length && same_bytes(a.bytes, b.bytes, a.length);
}

/*
 * Reads "-12.50" and its like, of at most eight bytes, without a branch on their length or sign.
 * Leading zeros are allowed. False for anything else.
 */
static inline bool read_short_decimal(const char *bytes, size_t length, int64_t *digits,
                                      int32_t *scale) {
    const uint64_t each_byte = 0x0101010101010101U;
    if (length - 1 >= 8) {
        return false;
    }
    uint64_t word = load_short(bytes, length);
    uint64_t negative = (word & 0xff) == '-';
    length -= negative;
    /* The digits' values, with the last in the top byte and zeros before the first. */
    word = (word >> 8 * negative ^ each_byte * '0') << (8 * (8 - length) & 63);
    uint64_t others = ((word + each_byte * (0x80 - 10)) | word) & each_byte * 0x80;
    *scale = 0;
    if (others != 0) {
        int point = __builtin_ctzll(others) - 7;
        if ((others & (others - 1)) != 0 || (word >> point & 0xff) != ('.' ^ '0') || length < 2) {
            return false;
        }
        word = (word & ~0xffULL << point) | (word & ((1ULL << point) - 1)) << 8;
        *scale = 7 - point / 8;
    }
    /* Joins neighbours into pairs, fours and then all eight. */
    word = (word * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ffU;
    word = (word * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffffU;
    word = (word * (10000ULL << 32 | 1)) >> 32;
    *digits = (int64_t)((word ^ (0 - negative)) + negative);
    return true;
}

#endif
