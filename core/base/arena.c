#include "core/base/arena.h"

#include "core/base/cancel.h"
#include "core/base/memory.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    ALIGNMENT = 8,
    FIRST_BLOCK = 512,
    LARGEST_BLOCK = 1 << 20
};

typedef struct arena_block {
    struct arena_block *older;
    size_t size;
    char bytes[];
} arena_block;

static bool add_block(arena *pool, size_t needed) {
    size_t size = pool->blocks == NULL ? FIRST_BLOCK : pool->blocks->size * 2;
    if (size > LARGEST_BLOCK) {
        size = LARGEST_BLOCK;
    }
    if (size < needed) {
        size = needed;
    }
    arena_block *block = cancel_is_wanted() ? NULL : malloc(sizeof *block + size);
    if (block == NULL) {
        return false;
    }
    block->older = pool->blocks;
    block->size = size;
    pool->blocks = block;
    pool->free = block->bytes;
    pool->room = size;
    return true;
}

static char *take(arena *pool, size_t size) {
    size_t rounded = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    bool fits = pool->blocks != NULL && rounded <= pool->room;
    if (size > SIZE_MAX / 2 || (!fits && !add_block(pool, rounded))) {
        pool->failed = true;
        return NULL;
    }
    char *taken = pool->free;
    pool->free += rounded;
    pool->room -= rounded;
    return taken;
}

void *arena_allocate(arena *pool, size_t count, size_t item_size) {
    size_t size = 0;
    if (__builtin_mul_overflow(count, item_size, &size)) {
        size = SIZE_MAX;
    }
    char *items = take(pool, size);
    return items == NULL ? NULL : memset(items, 0, size);
}

text arena_copy(arena *pool, text value) {
    char *copy = take(pool, value.length + 1);
    if (copy == NULL) {
        return text_of("");
    }
    if (value.length > 0) {
        memcpy(copy, value.bytes, value.length);
    }
    copy[value.length] = '\0';
    return (text){copy, value.length};
}

text arena_format_list(arena *pool, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *written = length == SIZE_MAX ? NULL : take(pool, length + 1);
    if (written == NULL) {
        pool->failed = true;
        return text_of("");
    }
    vsnprintf(written, length + 1, format, arguments);
    return (text){written, length};
}

text arena_format(arena *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text written = arena_format_list(pool, format, arguments);
    va_end(arguments);
    return written;
}

bool arena_check(const arena *pool, shf_error *error) {
    return !pool->failed || fail_memory(error);
}

static void free_blocks(arena_block *block) {
    while (block != NULL) {
        arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void arena_reset(arena *pool) {
    if (pool->blocks != NULL) {
        free_blocks(pool->blocks->older);
        pool->blocks->older = NULL;
        pool->free = pool->blocks->bytes;
        pool->room = pool->blocks->size;
    }
    pool->failed = false;
}

void arena_clear(arena *pool) {
    free_blocks(pool->blocks);
    *pool = (arena){0};
}

shared_arena *shared_arena_create(shf_error *error) {
    shared_arena *shared = allocate(1, sizeof *shared, error);
    return shared == NULL ? NULL : shared_arena_hold(shared);
}

shared_arena *shared_arena_hold(shared_arena *shared) {
    atomic_fetch_add(&shared->holders, 1);
    return shared;
}

void shared_arena_release(shared_arena *shared) {
    if (shared != NULL && atomic_fetch_sub(&shared->holders, 1) == 1) {
        arena_clear(&shared->pool);
        free(shared);
    }
}
