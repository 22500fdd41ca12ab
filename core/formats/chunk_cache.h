/*
 * The chunks that one thread decoded last, found by their encoded bytes. So a chunk that two files
 * have alike, or that two boxes cut through, is decoded once.
 */
#ifndef CORE_FORMATS_CHUNK_CACHE_H
#define CORE_FORMATS_CHUNK_CACHE_H

#include "core/base/buffer.h"

enum {
    CACHED_CHUNKS = 64
};

typedef struct cached_chunk {
    buffer encoded; /* with all else that decides what it decodes to */
    buffer decoded;
} cached_chunk;

/* A zeroed cache is empty. */
typedef struct chunk_cache {
    cached_chunk next; /* the caller fills it */
    buffer scratch;    /* for the caller */
    cached_chunk kept[CACHED_CHUNKS];
    size_t oldest;
    size_t count;
    size_t bytes;
} chunk_cache;

/* The chunk that is encoded as `next` is, or NULL. */
const cached_chunk *chunk_cache_find(const chunk_cache *cache);
/* Takes `next`, and leaves there the memory of a chunk that made room for it. */
const cached_chunk *chunk_cache_keep(chunk_cache *cache);
void chunk_cache_clear(chunk_cache *cache);

#endif
