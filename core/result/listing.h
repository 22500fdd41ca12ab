/*
 * The first N entries in a total order, whichever way they arrive. An entry's place in the order
 * is a run of bytes, unique to it, built with the order_add functions.
 */
#ifndef CORE_RESULT_LISTING_H
#define CORE_RESULT_LISTING_H

#include "core/base/wire.h"
#include "core/result/datum.h"

/* Byte order of the outputs is the natural order of the inputs, part by part. */
void order_add_count(buffer *order, uint64_t value);
void order_add_integer(buffer *order, int64_t value);
void order_add_text(buffer *order, text value);

/* Fills an empty record from notes, which borrow nothing. `pool` records failure. */
typedef void entry_describer(wire_reader *notes, arena *pool, datum *record);

/* It has a record, or else notes and their describer, so that a record is made only if it is read.
 */
typedef struct entry {
    text order;
    datum *record;
    text notes;
    entry_describer *describe;
    arena pool; /* holds whichever of them is not borrowed */
} entry;

/* Gives it a record, if it has only notes. */
void entry_describe(entry *item);

/* An entry as it is kept, in a tenth of the memory: a baseline needs millions. */
typedef struct packed_entry {
    char *bytes; /* from malloc: the order, then the notes, or the record as datum_put writes it */
    size_t order_length;
    size_t length;
    entry_describer *describe; /* NULL unless it has notes */
} packed_entry;

bool entry_pack(packed_entry *packed, const entry *item, shf_error *error);
/* A new copy of the record in `pool`, which records failure. */
datum *packed_record(const packed_entry *packed, arena *pool);
/* Writes the record as datum_put does. */
void packed_put_record(buffer *out, const packed_entry *packed);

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
bool listing_offer(listing *list, const entry *item, shf_error *error);
/* Moves the entries of `from`. */
bool listing_merge(listing *into, listing *from, shf_error *error);
/* Nothing may be added afterwards. */
void listing_sort(listing *list);
void listing_clear(listing *list);

#endif
