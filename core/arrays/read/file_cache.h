/*
 * One thread's open files. Only a fixed number are held, and none by a descriptor, so the limits
 * on open files and on mappings do not matter.
 */
#ifndef CORE_ARRAYS_READ_FILE_CACHE_H
#define CORE_ARRAYS_READ_FILE_CACHE_H

#include "core/arrays/plan/plan.h"

/* Start it zeroed, and free `decoded` at the end. */
typedef struct array_window {
    const unsigned char *data; /* the region's first element */
    int64_t strides[ARRAY_MAX_RANK];
    unsigned char *decoded;
    size_t decoded_capacity;
} array_window;

typedef struct file_cache {
    const array_plan *plan;
    struct file_slot *slots;
    size_t slot_count; /* how many pieces can be open between two calls of file_cache_release */
    size_t hand;
    uint32_t *slot_of_file; /* 1 plus the slot, or 0 */
    uint64_t turn;
    size_t spent_bytes; /* read, and still mapped */
    chunk_cache recent;
} file_cache;

/* It tries for `wanted` slots, but keeps to its share of the mappings that a process may have. */
bool file_cache_init(file_cache *cache, const array_plan *plan, size_t wanted, size_t threads,
                     shf_error *error);
/* Accepts a zeroed cache. */
void file_cache_clear(file_cache *cache);

/*
 * Shows a region of a piece, from its own index `start` on. Elements that lie in a file as they are
 * stay valid until file_cache_release, and decoded ones until the window is used again.
 */
bool file_cache_window(file_cache *cache, const array_piece *piece, const int64_t *start,
                       const int64_t *extents, array_window *window, shf_error *error);
/* Calls the format's `extract` for a piece that is archived. */
bool file_cache_extract(file_cache *cache, const array_piece *piece, spool *out, shf_error *error);
void file_cache_release(file_cache *cache);

/* Hashes a run that has been read. Its pages are unmapped soon, to keep resident memory small. */
void file_cache_drop_pages(file_cache *cache, const run *options, const array_piece *piece,
                           text bytes);

#endif
