/*
 * The filter sorts a block of places into those that certainly agree, those that certainly differ
 * and those that only the judge can decide. Each gap is held exactly
 * in an integer or in two floats, and compared with bounds on either side of the tolerance. It
 * needs the default floating-point environment.
 */
#ifndef CORE_COMPARE_CPU_FILTER_H
#define CORE_COMPARE_CPU_FILTER_H

#include "core/compare/backend.h"
#include "core/compare/cpu/kernels.h"

typedef struct cpu_filter_rule {
    bool by_bits; /* then all operands have one dtype */
    gap_bounds in_floats;
    gap_bounds in_doubles;
    bool widest_must_agree; /* as a back end: what is not `complete` is then left undecided */
    /* A back end sets none of these. */
    bool nan_differs;    /* even from NaN */
    bool nodata_differs; /* from a value; it then makes a claim wherever another column has one */
    bool has_ulp;
    uint64_t ulp;
} cpu_filter_rule;

/* The greatest float32 that is not above a value, which is not negative. */
double float_below(double value);

/* The doubles at or below, and at or above, each half of a tolerance. */
cpu_filter_rule cpu_filter_rule_between(filter_rule below, filter_rule above);

typedef struct cpu_filter_column {
    shf_dtype dtype;
    bool has_nodata;
    bit_pattern nodata;
    unsigned char *room;      /* for a block of elements that had to be gathered */
    unsigned char *wide_room; /* for the block in the type in which it is measured */
    place_set present;        /* where it has an element, if the filter is ragged */
    place_set voids;          /* where that is nodata */
    place_set held;           /* where it makes a claim */
    place_set finite;
    place_set odd; /* where it is the odd one out of a certain difference */
} cpu_filter_column;

/* Start it zeroed. The sets describe the last block. */
typedef struct cpu_filter {
    const kernels *kernel;
    cpu_filter_rule rule;
    size_t column_count;
    size_t block_places; /* fewer than BLOCK_PLACES where there are very many columns */
    bool is_ragged;      /* if so, the caller fills each column's `present` for every block */
    cpu_filter_column *columns;
    const unsigned char **elements; /* each column's block, in whole groups */

    size_t count;
    size_t groups;
    bool has_voids; /* if not, every column holds every place, and `held` and `voids` are not filled
                     */
    bool all_agree; /* if so, `differ`, `unsure` and `odd` are not filled */
    place_set places;
    place_set overlap;
    place_set complete;  /* every column makes a claim */
    place_set one_sided; /* one column has nodata and another a value; only if it has voids */
    place_set differ;
    place_set unsure;
    place_set all_nan;
    place_set large; /* a claim is too large an integer to widen; see cpu_filter_widen_reals */

    /* Over the blocks since it was last zeroed, but for the unsure places. */
    split_gap widest;
    double known_gap; /* a gap found before, so that `widest` may leave out smaller ones; or 0 */
    uint64_t widest_place; /* only if it must agree */

    size_t column_capacity;
    unsigned char *rooms;
    size_t room_capacity;
    const unsigned char **values; /* each column's block, widened to `values_type` */
    shf_dtype values_type;        /* SHF_BOOL until this block is widened */
    place_set *present;
} cpu_filter;

size_t cpu_filter_block_places(size_t column_count);
/* Starts on a new set of columns, which cpu_filter_set_column then describes. Memory is reused. */
bool cpu_filter_begin(cpu_filter *filter, const kernels *kernel, cpu_filter_rule rule,
                      size_t column_count, shf_error *error);
void cpu_filter_set_column(cpu_filter *filter, size_t column, const operand *source);
void cpu_filter_clear(cpu_filter *filter);

/* Gives a column its next block: in place if it can be read there, else in the column's room. */
struct route;
void cpu_filter_load(cpu_filter *filter, size_t column, const struct route *way,
                     const unsigned char *data, uint64_t first, size_t count);
/* For a block that the caller has put in the column's room. */
void cpu_filter_use_room(cpu_filter *filter, size_t column, size_t count);

/* Finds only who claims what, and leaves every overlap unsure. */
void cpu_filter_claims(cpu_filter *filter, size_t count);
/* `first` is the number of the block's first place, for `widest_place`. */
void cpu_filter_block(cpu_filter *filter, uint64_t first, size_t count);
/*
 * After a whole block that was read in place: how many of the `rest` places behind it lie in blocks
 * of identical bytes, with a claim that is not NaN in every column. The block is then spent.
 */
uint64_t cpu_filter_skip_identical(cpu_filter *filter, uint64_t rest);

static inline uint64_t cpu_filter_count(const cpu_filter *filter, const place_set *set) {
    return filter->kernel->count_bits(set->words, filter->groups);
}

static inline const place_set *cpu_filter_held(const cpu_filter *filter, size_t column) {
    return filter->has_voids ? &filter->columns[column].held : &filter->places;
}

static inline bool cpu_filter_holds(const cpu_filter *filter, size_t column, size_t place) {
    return place_set_has(cpu_filter_held(filter, column), place);
}

static inline bool cpu_filter_is_nodata(const cpu_filter *filter, size_t column, size_t place) {
    return filter->has_voids && place_set_has(&filter->columns[column].voids, place);
}

/* Where a column makes a claim that is not nodata. */
static inline uint64_t cpu_filter_valued(const cpu_filter *filter, size_t column, size_t group) {
    const uint64_t voids = filter->has_voids ? filter->columns[column].voids.words[group] : 0;
    return cpu_filter_held(filter, column)->words[group] & ~voids;
}

static inline uint64_t cpu_filter_element(const cpu_filter *filter, size_t column, size_t place) {
    size_t size = dtype_size(filter->columns[column].dtype);
    return element_load(filter->elements[column] + place * size, size);
}

#endif
