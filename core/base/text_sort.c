/*
 * Each pass skips the bytes that all of its texts share, takes the next eight as a number, and
 * sorts by those with a radix sort. Texts that tie get a pass of their own.
 */
#include "core/base/text_sort.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

enum {
    WINDOW = sizeof(uint64_t),
    FEW_ENTRIES = 64,
    MOST_PASSES = 6
};

static int compare_entries(const void *a, const void *b) {
    return text_compare(((const sort_entry *)a)->value, ((const sort_entry *)b)->value);
}

static size_t shared_prefix(const sort_entry *entries, size_t count) {
    const text first = entries[0].value;
    size_t shared = first.length;
    for (size_t i = 1; i < count; i++) {
        const text other = entries[i].value;
        const size_t most = smaller(shared, other.length);
        for (shared = 0; shared < most && first.bytes[shared] == other.bytes[shared];) {
            shared++;
        }
    }
    return shared;
}

static void sort_by_byte(const sort_entry *from, sort_entry *to, size_t count, unsigned shift) {
    size_t starts[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[(uint8_t)(from[i].digits >> shift)]++;
    }
    for (size_t byte = 0, start = 0; byte <= UINT8_MAX; byte++) {
        const size_t size = starts[byte];
        starts[byte] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[(uint8_t)(from[i].digits >> shift)]++] = from[i];
    }
}

static void sort_by_digits(sort_entry *entries, sort_entry *spare, size_t count) {
    const size_t skipped = shared_prefix(entries, count);
    uint64_t varying = 0;
    for (size_t i = 0; i < count; i++) {
        entries[i].digits = text_digits(entries[i].value, skipped);
        varying |= entries[i].digits ^ entries[0].digits;
    }
    sort_entry *from = entries;
    for (unsigned shift = 0; shift < 8 * WINDOW; shift += 8) {
        if ((uint8_t)(varying >> shift) != 0) {
            sort_entry *to = from == entries ? spare : entries;
            sort_by_byte(from, to, count, shift);
            from = to;
        }
    }
    if (from != entries) {
        memcpy(entries, from, count * sizeof *entries);
    }
}

static void sort_range(sort_entry *entries, sort_entry *spare, size_t count, unsigned pass) {
    if (count <= FEW_ENTRIES || pass == MOST_PASSES) {
        qsort(entries, count, sizeof *entries, compare_entries);
        return;
    }
    sort_by_digits(entries, spare, count);
    for (size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && entries[end].digits == entries[start].digits) {
            end++;
        }
        if (end - start > 1) {
            sort_range(entries + start, spare, end - start, pass + 1);
        }
    }
}

bool text_sort(sort_entry *entries, size_t count, shf_error *error) {
    sort_entry *spare = allocate(count, sizeof *spare, error);
    if (spare == NULL) {
        return false;
    }
    sort_range(entries, spare, count, 0);
    free(spare);
    return true;
}
