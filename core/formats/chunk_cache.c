#include "core/formats/chunk_cache.h"

enum {
    MOST_BYTES = 8 << 20 /* but the newest chunk is kept, however large */
};

static size_t bytes_of(const cached_chunk *chunk) {
    return chunk->encoded.length + chunk->decoded.length;
}

static void chunk_clear(cached_chunk *chunk) {
    buffer_clear(&chunk->encoded);
    buffer_clear(&chunk->decoded);
}

const cached_chunk *chunk_cache_find(const chunk_cache *cache) {
    for (size_t i = 0; i < cache->count; i++) {
        const cached_chunk *chunk = &cache->kept[(cache->oldest + i) % CACHED_CHUNKS];
        if (text_equal(buffer_text(&chunk->encoded), buffer_text(&cache->next.encoded))) {
            return chunk;
        }
    }
    return NULL;
}

const cached_chunk *chunk_cache_keep(chunk_cache *cache) {
    const cached_chunk newest = cache->next;
    cache->next = (cached_chunk){0};
    cache->bytes += bytes_of(&newest);
    while (cache->count == CACHED_CHUNKS || (cache->count > 0 && cache->bytes > MOST_BYTES)) {
        chunk_clear(&cache->next);
        cache->next = cache->kept[cache->oldest];
        cache->bytes -= bytes_of(&cache->next);
        cache->oldest = (cache->oldest + 1) % CACHED_CHUNKS;
        cache->count--;
    }
    cached_chunk *slot = &cache->kept[(cache->oldest + cache->count++) % CACHED_CHUNKS];
    *slot = newest;
    return slot;
}

void chunk_cache_clear(chunk_cache *cache) {
    for (size_t i = 0; i < cache->count; i++) {
        chunk_clear(&cache->kept[(cache->oldest + i) % CACHED_CHUNKS]);
    }
    chunk_clear(&cache->next);
    buffer_clear(&cache->scratch);
    *cache = (chunk_cache){0};
}
