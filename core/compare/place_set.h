/* Places are compared in blocks, and a set of a block's places has one bit for each. */
#ifndef CORE_COMPARE_PLACE_SET_H
#define CORE_COMPARE_PLACE_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A group is the places of one word. */
#define GROUP_PLACES 64
/* A block of a few operands stays in the first-level cache, so memory is read once. */
#define BLOCK_GROUPS 16
#define BLOCK_PLACES ((size_t)BLOCK_GROUPS * GROUP_PLACES)

typedef struct place_set {
    uint64_t words[BLOCK_GROUPS];
} place_set;

/* Copying this is faster than zeroing, for which compilers pick a slow-starting instruction. */
extern const place_set NO_PLACES;

static inline bool place_set_has(const place_set *set, size_t place) {
    return (set->words[place / GROUP_PLACES] >> (place % GROUP_PLACES) & 1) != 0;
}

static inline void place_set_add(place_set *set, size_t place) {
    set->words[place / GROUP_PLACES] |= UINT64_C(1) << (place % GROUP_PLACES);
}

static inline void place_set_add_run(place_set *set, size_t from, size_t to) {
    for (size_t place = from; place < to; place += GROUP_PLACES - place % GROUP_PLACES) {
        const uint64_t ones =
            to - place < GROUP_PLACES ? (UINT64_C(1) << (to - place)) - 1 : UINT64_MAX;
        set->words[place / GROUP_PLACES] |= ones << place % GROUP_PLACES;
    }
}

/* The first member from `place` on; `end` if there is none before it. */
static inline size_t place_set_next(const place_set *set, size_t place, size_t end) {
    while (place < end) {
        uint64_t rest = set->words[place / GROUP_PLACES] >> (place % GROUP_PLACES);
        if (rest != 0) {
            place += (size_t)__builtin_ctzll(rest);
            return place < end ? place : end;
        }
        place += GROUP_PLACES - place % GROUP_PLACES;
    }
    return end;
}

static inline bool place_set_is_empty(const place_set *set) {
    uint64_t any = 0;
    for (size_t group = 0; group < BLOCK_GROUPS; group++) {
        any |= set->words[group];
    }
    return any == 0;
}

/* These three change their first argument. */

static inline void place_set_unite(place_set *restrict set, const place_set *restrict other) {
    for (size_t group = 0; group < BLOCK_GROUPS; group++) {
        set->words[group] |= other->words[group];
    }
}

static inline void place_set_intersect(place_set *restrict set, const place_set *restrict other) {
    for (size_t group = 0; group < BLOCK_GROUPS; group++) {
        set->words[group] &= other->words[group];
    }
}

static inline void place_set_subtract(place_set *restrict set, const place_set *restrict other) {
    for (size_t group = 0; group < BLOCK_GROUPS; group++) {
        set->words[group] &= ~other->words[group];
    }
}

#endif
