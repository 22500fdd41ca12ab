#include "core/result/listing.h"

#include "core/base/memory.h"

#include <endian.h>
#include <stdlib.h>

void order_add_count(buffer *order, uint64_t value) {
    uint64_t highest_first = htobe64(value);
    buffer_add_bytes(order, &highest_first, sizeof highest_first);
}

void order_add_integer(buffer *order, int64_t value) {
    order_add_count(order, (uint64_t)value ^ (UINT64_C(1) << 63));
}

/* A text ends in 0 0, and a NUL within it is 0 1, so that a prefix sorts first. */
void order_add_text(buffer *order, text value) {
    while (value.length > 0) {
        size_t plain = strnlen(value.bytes, value.length);
        buffer_add_bytes(order, value.bytes, plain);
        if (plain == value.length) {
            break;
        }
        buffer_add_bytes(order, "\0\1", 2);
        value = text_after(value, plain + 1);
    }
    buffer_add_bytes(order, "\0\0", 2);
}

static int compare_entries(const void *a, const void *b) {
    return text_compare(((const entry *)a)->order, ((const entry *)b)->order);
}

bool listing_wants(const listing *list, text order) {
    if (list->count < list->limit) {
        return true;
    }
    return list->count > 0 && text_compare(order, list->entries[0].order) < 0;
}

static void push(listing *list, entry item) {
    size_t at = list->count++;
    while (at > 0 && compare_entries(&list->entries[(at - 1) / 2], &item) < 0) {
        list->entries[at] = list->entries[(at - 1) / 2];
        at = (at - 1) / 2;
    }
    list->entries[at] = item;
}

static void replace_last(listing *list, entry item) {
    entry *heap = list->entries;
    arena_clear(&heap[0].pool);
    size_t at = 0;
    for (size_t child = 1; child < list->count; child = 2 * at + 1) {
        if (child + 1 < list->count && compare_entries(&heap[child], &heap[child + 1]) < 0) {
            child++;
        }
        if (compare_entries(&item, &heap[child]) >= 0) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = item;
}

bool listing_take(listing *list, entry *item, shf_error *error) {
    entry taken = *item;
    *item = (entry){0};
    bool has_room = list->count < list->limit;
    bool ok = arena_check(&taken.pool, error);
    if (ok && has_room) {
        ok = reserve(&list->entries, &list->capacity, list->count + 1, sizeof taken, error);
    }
    if (!ok || !listing_wants(list, taken.order)) {
        arena_clear(&taken.pool);
    } else if (has_room) {
        push(list, taken);
    } else {
        replace_last(list, taken);
    }
    return ok;
}

void listing_sort(listing *list) {
    if (list->count > 1) {
        qsort(list->entries, list->count, sizeof *list->entries, compare_entries);
    }
}

void listing_clear(listing *list) {
    for (size_t i = 0; i < list->count; i++) {
        arena_clear(&list->entries[i].pool);
    }
    free(list->entries);
    *list = (listing){.limit = list->limit};
}
