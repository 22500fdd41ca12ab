/* Many small allocations that are freed together. A zeroed arena is empty. */
#ifndef CORE_BASE_ARENA_H
#define CORE_BASE_ARENA_H

#include "core/base/error.h"

#include <stdarg.h>

typedef struct arena {
    struct arena_block *blocks;
    char *free;
    size_t room;
    bool failed; /* stays set, so that a series of allocations can be checked once */
} arena;

/* `count` zeroed items, aligned to 8 bytes; NULL on failure. */
void *arena_allocate(arena *pool, size_t count, size_t item_size);
/* These end in a NUL that the length leaves out. On failure they give "" and set `failed`. */
text arena_copy(arena *pool, text value);
text arena_format(arena *pool, const char *format, ...) PRINTF_LIKE(2);
text arena_format_list(arena *pool, const char *format, va_list arguments);
/* False, with `error` set, if any allocation failed. */
bool arena_check(const arena *pool, shf_error *error);
/* Forgets every allocation but keeps the newest block for reuse. */
void arena_reset(arena *pool);
void arena_clear(arena *pool);

/* An arena that lasts as long as any of its holders, which may be on different threads. */
typedef struct shared_arena {
    arena pool;
    _Atomic size_t holders;
} shared_arena;

/* The caller holds it. NULL on failure. */
shared_arena *shared_arena_create(shf_error *error);
shared_arena *shared_arena_hold(shared_arena *shared);
/* Accepts NULL. */
void shared_arena_release(shared_arena *shared);

#endif
