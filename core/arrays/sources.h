/*
 * One thread's open files. Only a fixed number are held, and none by a descriptor, so the limits
 * on open files and on mappings do not matter.
 */
#ifndef CORE_ARRAYS_SOURCES_H
#define CORE_ARRAYS_SOURCES_H

#include "core/arrays/plan.h"

typedef struct source_cache {
    problem *question;
    struct source_slot *slots;
    size_t slot_count; /* how many pieces can be open between two calls of sources_release */
    size_t hand;
    uint32_t *slot_of_input; /* 1 plus the slot, or 0 */
    uint64_t turn;
    size_t spent_bytes; /* read, and still mapped */
} source_cache;

/* It tries for `wanted` slots, but keeps to its share of the mappings that a process may have. */
bool sources_init(source_cache *cache, problem *question, size_t wanted, size_t threads,
                  shf_error *error);
/* Accepts a zeroed cache. */
void sources_clear(source_cache *cache);

/* The address of a piece's first element, which is valid until sources_release. */
bool sources_open(source_cache *cache, const array_piece *piece, const unsigned char **data,
                  shf_error *error);
void sources_release(source_cache *cache);

/* Notes a run that has been read. Its pages are unmapped soon, which keeps resident memory small.
 */
void sources_drop_pages(source_cache *cache, const array_piece *piece, text bytes);

#endif
