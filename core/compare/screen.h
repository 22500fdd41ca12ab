/*
 * The screen sorts a block of places into those that certainly agree, those that certainly differ
 * and those that only the judge can decide. It is the judge's native tier: each gap is held exactly
 * in an integer or in two floats, and compared with bounds on either side of the tolerance. It
 * needs the default floating-point environment.
 */
#ifndef CORE_COMPARE_SCREEN_H
#define CORE_COMPARE_SCREEN_H

#include "core/compare/backend.h"
#include "core/compare/kernels.h"

typedef struct screen_rule {
    bool by_bits; /* then all operands have one dtype */
    gap_bounds in_floats;
    gap_bounds in_doubles;
    bool widest_must_agree; /* as a filter: what is not `complete` is then left undecided */
} screen_rule;

/* The doubles at or below, and at or above, each half of a tolerance. */
screen_rule screen_rule_between(filter_rule below, filter_rule above);

typedef struct screen_column {
    shf_dtype dtype;
    bool has_nodata;
    bit_pattern nodata;
    unsigned char *room;      /* for a block of elements that had to be gathered */
    unsigned char *wide_room; /* for the block in the type in which it is measured */
    place_set held;           /* where it makes a claim */
    place_set finite;
    place_set odd; /* where it is the odd one out of a certain difference */
} screen_column;

/* Start it zeroed. The sets describe the last block. */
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
    place_set places;
    place_set overlap;
    place_set complete; /* every column makes a claim */
    place_set differ;
    place_set unsure;
    place_set all_nan;

    /* Over the blocks since screen_begin, but for the unsure places. */
    split_gap widest;
    uint64_t widest_place; /* only if it must agree */

    size_t column_capacity;
    unsigned char *rooms;
    size_t room_capacity;
    const unsigned char **values;
    place_set *present;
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
/*
 * After a whole block that was read in place: how many of the `rest` places behind it lie in blocks
 * of identical bytes, with a claim that is not NaN in every column. The block is then spent.
 */
uint64_t screen_skip_identical(screen *sieve, uint64_t rest);

static inline uint64_t screen_count(const screen *sieve, const place_set *set) {
    return sieve->kernel->count_bits(set->words, sieve->groups);
}

static inline const place_set *screen_held(const screen *sieve, size_t column) {
    return sieve->has_voids ? &sieve->columns[column].held : &sieve->places;
}

static inline bool screen_holds(const screen *sieve, size_t column, size_t place) {
    return place_set_has(screen_held(sieve, column), place);
}

static inline uint64_t screen_element(const screen *sieve, size_t column, size_t place) {
    size_t size = dtype_size(sieve->columns[column].dtype);
    return element_load(sieve->elements[column] + place * size, size);
}

#endif
