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

typedef struct listing {
    entry *entries; /* a heap with the last in order on top, until listing_sort */
    size_t count;
    size_t capacity;
    size_t limit;
} listing;

/* Whether an entry at that place would be kept. It is cheap: ask before describing one. */
bool listing_wants(const listing *list, text order);
/* Takes the entry, also on failure, which includes a failed pool. */
bool listing_take(listing *list, entry *item, shf_error *error);
/* Nothing may be added afterwards. */
void listing_sort(listing *list);
void listing_clear(listing *list);

#endif
