/* The quick way to read what most cells hold: "-12.50" and its like, with nothing else. */
#ifndef CORE_VALUE_NUMERAL_PLAIN_H
#define CORE_VALUE_NUMERAL_PLAIN_H

#include "core/value/number.h"

#include <endian.h>

#define IN_EVERY_BYTE(byte) (0x0101010101010101U * (byte))

typedef struct plain_numeral {
    uint64_t digits;
    size_t scale;
    size_t whole_length; /* of the digits before the point */
} plain_numeral;

/* From 1 to 8 bytes, the first lowest. Loads overlap, so that none reads past the end. */
static inline uint64_t load_short_text(text value) {
    const unsigned char *bytes = (const unsigned char *)value.bytes;
    size_t last = value.length - 1;
    if (value.length < sizeof(uint32_t)) {
        return bytes[0] | (uint64_t)bytes[last / 2] << (last / 2 * 8) |
               (uint64_t)bytes[last] << (last * 8);
    }
    uint32_t head = 0;
    uint32_t tail = 0;
    memcpy(&head, bytes, sizeof head);
    memcpy(&tail, bytes + last - 3, sizeof tail);
    return le32toh(head) | (uint64_t)le32toh(tail) << ((last - 3) * 8);
}

/* All the bytes at once: a loop over digits would mispredict its end in nearly every cell. */
static inline bool scan_short_numeral(text cell, char point, plain_numeral *out) {
    /* Each byte becomes its digit's value, with zeros in front to make eight. */
    uint64_t word = (load_short_text(cell) ^ IN_EVERY_BYTE('0')) << (64 - cell.length * 8);
    uint64_t others = (word | (word + IN_EVERY_BYTE(0x80 - 10))) & IN_EVERY_BYTE(0x80);
    *out = (plain_numeral){.whole_length = cell.length};
    if (others != 0) {
        int shift = __builtin_ctzll(others) - 7;
        if ((others & (others - 1)) != 0 || (char)((word >> shift) ^ '0') != point || shift == 56) {
            return false;
        }
        uint64_t before_point = ((uint64_t)1 << shift) - 1;
        word = (word & before_point) << 8 | (word & ~before_point << 8);
        out->scale = (size_t)(56 - shift) / 8;
        out->whole_length -= out->scale + 1;
    }
    /* Neighbours join into numbers of two digits, then four, then eight. */
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
    out->digits = (word * 10000 + (word >> 32)) & 0xffffffffU;
    return true;
}

/* The same for up to 18 digits, one at a time. */
bool scan_long_numeral(text cell, char point, plain_numeral *out);

/* False for any other cell, which may still be a numeral. */
static inline bool numeral_read_plain(text cell, char point, bool leading_zeros, number *out) {
    bool negative = cell.length > 0 && cell.bytes[0] == '-';
    text rest = text_after(cell, negative);
    plain_numeral found;
    bool is_short = rest.length >= 1 && rest.length <= sizeof(uint64_t);
    if (!(is_short ? scan_short_numeral(rest, point, &found)
                   : scan_long_numeral(rest, point, &found)) ||
        found.whole_length == 0 ||
        (!leading_zeros && rest.bytes[0] == '0' && found.whole_length > 1)) {
        return false;
    }
    int64_t digits = (int64_t)found.digits;
    *out = number_decimal(negative ? -digits : digits, (int32_t)found.scale);
    return true;
}

#endif
