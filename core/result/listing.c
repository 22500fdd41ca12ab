#include "core/result/listing.h"

#include "core/base/memory.h"
#include "core/result/datum_wire.h"

#include <assert.h>
#include <endian.h>
#include <stdlib.h>

enum {
    USUAL_ENTRY = 1000 /* bytes, taken at once so that the buffer seldom grows */
};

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

static datum *describe_notes(text notes, entry_describer *describe, arena *pool) {
    wire_reader in = {.rest = notes};
    datum *record = datum_new_record(pool);
    describe(&in, pool, record);
    return pool->failed ? NULL : record;
}

void entry_describe(entry *item) {
    if (item->describe != NULL) {
        item->record = describe_notes(item->notes, item->describe, &item->pool);
    }
}

static bool pack_bytes(packed_entry *packed, const entry *item, text body, shf_error *error) {
    const text order = item->order;
    *packed = (packed_entry){allocate(order.length + body.length, 1, error), order.length,
                             order.length + body.length, item->describe};
    if (packed->bytes != NULL) {
        memcpy(packed->bytes, order.bytes, order.length);
        memcpy(packed->bytes + order.length, body.bytes, body.length);
    }
    return packed->bytes != NULL;
}

bool entry_pack(packed_entry *packed, const entry *item, shf_error *error) {
    if (item->describe != NULL) {
        return pack_bytes(packed, item, item->notes, error);
    }
    buffer written = {0};
    buffer_extend(&written, USUAL_ENTRY);
    written.length = 0;
    datum_put(&written, item->record);
    const bool ok =
        buffer_check(&written, error) && pack_bytes(packed, item, buffer_text(&written), error);
    buffer_clear(&written);
    return ok;
}

static text packed_body(const packed_entry *packed) {
    return text_after((text){packed->bytes, packed->length}, packed->order_length);
}

datum *packed_record(const packed_entry *packed, arena *pool) {
    if (packed->describe != NULL) {
        return describe_notes(packed_body(packed), packed->describe, pool);
    }
    wire_reader in = {.rest = packed_body(packed)};
    datum *record = datum_take(&in, pool, SHF_FIELD_RECORD);
    pool->failed |= record == NULL;
    return record;
}

void packed_put_record(buffer *out, const packed_entry *packed) {
    if (packed->describe == NULL) {
        buffer_add(out, packed_body(packed));
        return;
    }
    arena pool = {0};
    const datum *record = packed_record(packed, &pool);
    if (record != NULL) {
        datum_put(out, record);
    }
    out->failed |= pool.failed;
    arena_clear(&pool);
}

static int compare_entries(const void *a, const void *b) {
    return text_compare(packed_order(a), packed_order(b));
}

bool listing_wants(const listing *list, text order) {
    if (list->count < list->limit) {
        return true;
    }
    return list->count > 0 && text_compare(order, packed_order(list->entries)) < 0;
}

static void push(listing *list, packed_entry item) {
    size_t at = list->count++;
    while (at > 0 && compare_entries(&list->entries[(at - 1) / 2], &item) < 0) {
        list->entries[at] = list->entries[(at - 1) / 2];
        at = (at - 1) / 2;
    }
    list->entries[at] = item;
}

static void replace_last(listing *list, packed_entry item) {
    assert(list->count > 0 && list->count >= list->limit);
    packed_entry *heap = list->entries;
    free(heap[0].bytes);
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

/* Takes the entry, also on failure. */
static bool insert(listing *list, packed_entry item, shf_error *error) {
    bool has_room = list->count < list->limit;
    bool ok =
        !has_room || reserve(&list->entries, &list->capacity, list->count + 1, sizeof item, error);
    if (!ok || !listing_wants(list, packed_order(&item))) {
        free(item.bytes);
    } else if (has_room) {
        push(list, item);
    } else {
        replace_last(list, item);
    }
    return ok;
}

bool listing_offer(listing *list, const entry *item, shf_error *error) {
    packed_entry packed;
    return !listing_wants(list, item->order) ||
           (entry_pack(&packed, item, error) && insert(list, packed, error));
}

bool listing_take(listing *list, entry *item, shf_error *error) {
    bool ok = arena_check(&item->pool, error) && listing_offer(list, item, error);
    arena_clear(&item->pool);
    *item = (entry){0};
    return ok;
}

bool listing_merge(listing *into, listing *from, shf_error *error) {
    while (from->count > 0) {
        if (!insert(into, from->entries[--from->count], error)) {
            return false;
        }
    }
    return true;
}

void listing_sort(listing *list) {
    if (list->count > 1) {
        qsort(list->entries, list->count, sizeof *list->entries, compare_entries);
    }
}

void listing_clear(listing *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->entries[i].bytes);
    }
    free(list->entries);
    *list = (listing){.limit = list->limit};
}
