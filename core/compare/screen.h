/*
 * The screen sorts a block of places into those that certainly agree, those that certainly differ
 * and those that only the judge can decide. It is the judge's native tier: each gap is held exactly
 * in two doubles, and compared with bounds on either side of the tolerance. It needs the default
 * floating-point environment.
 */
#ifndef CORE_COMPARE_SCREEN_H
#define CORE_COMPARE_SCREEN_H

#include "core/compare/backend.h"
#include "core/compare/kernels.h"

/* A block of a few operands stays in the first-level cache, so memory is read once. */
#define BLOCK_GROUPS 16
#define BLOCK_PLACES ((size_t)BLOCK_GROUPS * GROUP_PLACES)

/* One bit for each place of a block. */
typedef struct place_set {
    uint64_t words[BLOCK_GROUPS];
} place_set;

typedef struct screen_rule {
    bool by_bits; /* then all operands have one dtype */
    gap_bound below;
    gap_bound above;
    bool widest_must_agree; /* whether `widest` leaves out the places that do not agree */
} screen_rule;

/* The doubles at or below, and at or above, each half of a tolerance. */
screen_rule screen_rule_between(filter_rule below, filter_rule above);

typedef struct screen_column {
    shf_dtype dtype;
    bool has_nodata;
    bit_pattern nodata;
    unsigned char *room; /* for a block of elements that had to be gathered */
    place_set held;      /* where it makes a claim */
    place_set finite;
    place_set odd; /* where it is the odd one out of a certain difference */
} screen_column;

/* Start it zeroed. The sets describe the last block, up to `groups`; other words are stale. */
typedef struct screen {
    const kernels *kernel;
    screen_rule rule;
    size_t column_count;
    size_t block_places; /* fewer than BLOCK_PLACES where there are very many columns */
    screen_column *columns;
    const unsigned char **elements; /* each column's block, in whole groups */

    size_t count;
    size_t groups;
    bool has_voids; /* if not, every column holds every place, and `held` is not filled */
    bool all_agree; /* if so, `differ`, `unsure` and `odd` are not filled */
    place_set overlap;
    place_set complete; /* every column makes a claim */
    place_set differ;
    place_set unsure;
    place_set all_nan;

    /* Over the blocks since screen_begin, but for the unsure places. */
    split_gap widest;
    uint64_t widest_place;

    size_t column_capacity;
    unsigned char *rooms;
    size_t room_capacity;
    double *values;
    uint64_t *present;
} screen;

/* Starts on a new set of columns, which screen_set_column then describes. Memory is reused. */
bool screen_begin(screen *sieve, const kernels *kernel, screen_rule rule, size_t column_count,
                  shf_error *error);
void screen_set_column(screen *sieve, size_t column, const operand *source);
void screen_clear(screen *sieve);

/* Gives a column its next block: in place if it can be read there, else in the column's room. */
struct route;
void screen_load(screen *sieve, size_t column, const struct route *way, const unsigned char *data,
                 uint64_t first, size_t count);
/* For a block that the caller has put in the column's room. */
void screen_use_room(screen *sieve, size_t column, size_t count);

/* Finds only who claims what, and leaves every overlap unsure. */
void screen_claims(screen *sieve, size_t count);
/* `first` is the number of the block's first place, for `widest_place`. */
void screen_block(screen *sieve, uint64_t first, size_t count);

static inline bool place_set_has(const place_set *set, size_t place) {
    return (set->words[place / GROUP_PLACES] >> (place % GROUP_PLACES) & 1) != 0;
}

static inline void place_set_add(place_set *set, size_t place) {
    set->words[place / GROUP_PLACES] |= UINT64_C(1) << (place % GROUP_PLACES);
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

static inline uint64_t screen_count(const screen *sieve, const place_set *set) {
    return sieve->kernel->count_bits(set->words, sieve->groups);
}

static inline bool screen_holds(const screen *sieve, size_t column, size_t place) {
    return !sieve->has_voids || place_set_has(&sieve->columns[column].held, place);
}

static inline uint64_t screen_element(const screen *sieve, size_t column, size_t place) {
    size_t size = dtype_size(sieve->columns[column].dtype);
    return element_load(sieve->elements[column] + place * size, size);
}

#endif
