#include "core/tables/join/slices.h"

#include "core/tables/huge_pages.h"
#include "core/tables/record.h"

enum {
    RECORDS_AHEAD = 24
};

/* The scan used a hash's top bits, and the join uses its lowest. */
static size_t slice_of(const slice_set *set, uint64_t hash) {
    return (size_t)(hash >> 32) & (set->count - 1);
}

/* Sets each slice's length, and their `total`. False if a block is on disk. */
static bool measure_slices(slice_set *set, const store_partition *list, uint64_t *total) {
    memset(set->slices, 0, set->count * sizeof *set->slices);
    for (size_t i = 0; i < list->count; i++) {
        if (list->blocks[i].bytes == NULL) {
            return false;
        }
        for (text rest = {list->blocks[i].bytes, list->blocks[i].length}; rest.length > 0;) {
            record_head head;
            size_t size = sizeof head + record_next(&rest, &head).length;
            set->slices[slice_of(set, head.hash)].length += size;
            *total += size;
        }
    }
    return true;
}

static bool make_room(slice_set *set, size_t size, shf_error *error) {
    if (size + STORE_PADDING <= set->capacity) {
        return true;
    }
    /* Partitions are much alike, so with a margin the next ones fit too. */
    size_t capacity = size + size / 16 + STORE_PADDING;
    free(set->records);
    set->records = allocate_huge(capacity);
    set->capacity = set->records == NULL ? 0 : capacity;
    return set->records != NULL || fail_memory(error);
}

static inline void fetch_next(text *ahead) {
    if (ahead->length > 0) {
        record_head head;
        text body = record_next(ahead, &head);
        __builtin_prefetch(body.bytes);
        __builtin_prefetch(body.bytes + body.length);
    }
}

static void copy_block(const slice_set *set, text rest, char **ends) {
    text ahead = rest;
    for (size_t i = 0; i < RECORDS_AHEAD; i++) {
        fetch_next(&ahead);
    }
    while (rest.length > 0) {
        fetch_next(&ahead);
        record_head head;
        text body = record_next(&rest, &head);
        char **end = &ends[slice_of(set, head.hash)];
        record_write(*end, head.hash, head.origin, body);
        *end += sizeof head + body.length;
        __builtin_prefetch(*end + STORE_PADDING, 1);
        __builtin_prefetch(*end + 2 * (size_t)STORE_PADDING, 1);
    }
}

bool slice_set_fill(slice_set *set, const store_partition *list, unsigned bits, uint64_t memory,
                    shf_error *error) {
    set->count = (size_t)1 << bits;
    uint64_t total = 0;
    if (!measure_slices(set, list, &total) || total > memory) {
        set->count = 0;
        return true;
    }
    if (!make_room(set, total, error)) {
        return false;
    }
    char *ends[1 << MOST_SLICE_BITS];
    char *next = set->records;
    for (size_t i = 0; i < set->count; i++) {
        set->slices[i].bytes = ends[i] = next;
        next += set->slices[i].length;
    }
    for (size_t i = 0; i < list->count; i++) {
        copy_block(set, (text){list->blocks[i].bytes, list->blocks[i].length}, ends);
    }
    return true;
}

void slice_set_clear(slice_set *set) {
    free(set->records);
    *set = (slice_set){0};
}
