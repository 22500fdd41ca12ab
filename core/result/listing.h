/*
 * The first N entries in a total order, whichever way they arrive. An entry's place in the order
 * is a run of bytes, unique to it, built with the order_add functions.
 */
#ifndef CORE_RESULT_LISTING_H
#define CORE_RESULT_LISTING_H

#include "core/result/datum.h"

/* Byte order of the outputs is the natural order of the inputs, part by part. */
void order_add_count(buffer *order, uint64_t value);
void order_add_integer(buffer *order, int64_t value);
void order_add_text(buffer *order, text value);

typedef struct entry {
    text order;
    datum *record;
    arena pool; /* holds both */
} entry;

/* An entry as it is kept, in a tenth of the memory: a baseline needs millions. */
typedef struct packed_entry {
    char *bytes; /* from malloc: the order, then the record as datum_put writes it */
    size_t order_length;
    size_t length;
} packed_entry;

bool entry_pack(packed_entry *packed, text order, const datum *record, shf_error *error);
/* A new copy of the record in `pool`, which records failure. */
datum *packed_record(const packed_entry *packed, arena *pool);

static inline text packed_order(const packed_entry *packed) {
    return (text){packed->bytes, packed->order_length};
}

typedef struct listing {
    packed_entry *entries; /* a heap with the last in order on top, until listing_sort */
    size_t count;
    size_t capacity;
    size_t limit;
} listing;

/* Whether an entry at that place would be kept. It is cheap: ask before describing one. */
bool listing_wants(const listing *list, text order);
/* Takes the entry, also on failure, which includes a failed pool. */
bool listing_take(listing *list, entry *item, shf_error *error);
/* Keeps a copy if it is wanted. */
bool listing_offer(listing *list, text order, const datum *record, shf_error *error);
/* Moves the entries of `from`. */
bool listing_merge(listing *into, listing *from, shf_error *error);
/* Nothing may be added afterwards. */
void listing_sort(listing *list);
void listing_clear(listing *list);

#endif
