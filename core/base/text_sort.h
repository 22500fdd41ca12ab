/* Sorts many texts in byte order, by their digits rather than by comparing them. */
#ifndef CORE_BASE_TEXT_SORT_H
#define CORE_BASE_TEXT_SORT_H

#include "core/base/error.h"

#include <endian.h>

/*
 * Eight bytes from `offset` on, as a number that sorts as they do. Zeros stand for those that a
 * short text lacks, so only a tie needs a closer look.
 */
static inline uint64_t text_digits(text value, size_t offset) {
    uint64_t digits = 0;
    if (value.length >= offset + sizeof digits) {
        memcpy(&digits, value.bytes + offset, sizeof digits);
    } else if (value.length > offset) {
        memcpy(&digits, value.bytes + offset, value.length - offset);
    }
    return be64toh(digits);
}

typedef struct sort_entry {
    uint64_t digits; /* working space */
    text value;
} sort_entry;

/* Equal texts come in any order. */
bool text_sort(sort_entry *entries, size_t count, shf_error *error);

#endif
