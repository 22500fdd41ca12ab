/* One thread's way to the elements of a slab: a block at a time, and exactly at one place. */
#ifndef CORE_ARRAYS_READ_READER_H
#define CORE_ARRAYS_READ_READER_H

#include "core/arrays/read/file_cache.h"
#include "core/arrays/read/slab.h"
#include "core/compare/cpu/filter.h"
#include "core/compare/gather.h"
#include "core/expr/evaluate.h"
#include "core/expr/run/interval.h"

/* What one column of the filter claims at one place. */
typedef struct array_claim {
    size_t column;
    bool is_nodata; /* beside a value, where that is a mismatch; then its sort is not finite */
    bool is_symbol; /* text, or bits with no arithmetic; then too its sort is not finite */
    element_class sort;
    uint64_t bits;
    bool is_float; /* an element of a float type that no expression has changed */
    number value;  /* if it is finite */
} array_claim;

typedef struct expression_runner {
    interval_map bounded;
    evaluator *exact;
} expression_runner;

typedef struct reader_column {
    const fragment *member;
    size_t expression; /* as in array_piece */
    array_window window;
    slab held; /* its part of the slab, if that is ragged */
    route way;
    int64_t strides[ARRAY_MAX_RANK]; /* in the order of reading */
} reader_column;

/* A host copy of `count` places from `first` on, of a slab that lies on a device. */
typedef struct fetched_places {
    uint64_t first;
    size_t count;
    unsigned char *columns;
    size_t capacity;
} fetched_places;

typedef struct slab_reader {
    const array_plan *plan;
    const array_model *model;
    const run *options;
    const tolerance *allowed; /* the array's, from which the next two are made */
    cpu_filter_rule rule;
    filter_rule device_rule;
    file_cache files;
    expression_runner *runners; /* one for each expression, made when it is first needed */

    const global_array *array;
    slab part;
    /*
     * For each member that another rank holds, its elements of `part` in the order of reading. Any
     * imaginary parts follow all the real ones.
     */
    const unsigned char *const *received;
    batch work;
    bool has_expression;
    bool on_device;
    bool is_crowded; /* it has more members than files can be open, so `work` has stale addresses */
    bool is_in_place;      /* whole blocks are read where they lie, one behind the other */
    bool has_only_numbers; /* if not, the judge decides every place that is not plainly alike */
    bool has_symbols;
    bool merges_nodata; /* a member has `other_nodata` */
    reader_column *columns;

    /*
     * Where a member is complex, this reader has the real parts. A second one follows it step by
     * step with the imaginary parts, which are 0 for the other members.
     */
    bool is_complex;
    struct slab_reader *imaginary; /* made when it is first needed */
    struct slab_reader *real;      /* NULL, but in that second one */

    /* The block: `count` places from `first` on, or those in `listed` unless that is NULL. */
    cpu_filter filter;
    uint64_t first;
    const uint64_t *listed;
    size_t count;

    array_claim *claims;
    size_t claim_count;

    size_t capacity; /* of `columns`, `operands` and `claims` */
    operand *operands;
    int64_t extents[ARRAY_MAX_RANK];
    fetched_places fetched;
    number input;
} slab_reader;

/* For slabs of up to `most_members`. Call reader_clear afterwards, even if it fails. */
bool reader_init(slab_reader *reader, const array_plan *plan, const run *options,
                 size_t most_members, shf_error *error);
void reader_clear(slab_reader *reader);

/* Sets `array`, and its tolerance and rules. reader_open does too. */
void reader_choose_array(slab_reader *reader, uint32_t array);
/* Starts on `part`, which the caller has set and which lies within the box. */
bool reader_open(slab_reader *reader, const array_box *box, shf_error *error);
/* For when the whole slab has been read. */
void reader_drop_pages(slab_reader *reader);
/* Puts the next block from `first` on into the filter, without filtering it. */
bool reader_load(slab_reader *reader, uint64_t first, shf_error *error);
/*
 * Makes a block of rows `row` to `row + count - 1` of a device's elements: at most
 * filter.block_places, which are the borrowed `places`, or the first ones if that is NULL.
 */
void reader_take(slab_reader *reader, const filter_answer *answer, size_t row, size_t count,
                 const uint64_t *places);
/* Fills `claims` for one place of the block, after filtering. It fails where an expression does. */
bool reader_claims(slab_reader *reader, size_t at, shf_error *error);
/* The same for one column, which holds the place. `made` is one of `claims`. */
bool reader_claim(slab_reader *reader, size_t column, size_t at, array_claim *made,
                  shf_error *error);

/* The imaginary part of one of `claims`, where the slab is complex. */
static inline array_claim *reader_imaginary(const slab_reader *reader, const array_claim *made) {
    return &reader->imaginary->claims[made - reader->claims];
}

/* As cpu_filter_claims, for the block that is loaded. */
void reader_find_claims(slab_reader *reader);

static inline uint64_t reader_place(const slab_reader *reader, size_t at) {
    return reader->listed == NULL ? reader->first + at : reader->listed[at];
}

static inline const array_piece *reader_piece(const slab_reader *reader, size_t column) {
    return reader->columns[column].member->piece;
}

static inline uint32_t reader_view(const slab_reader *reader, size_t column) {
    return reader_piece(reader, column)->view;
}

/* The index within a column's own array of one place of the block. */
void reader_own_index(const slab_reader *reader, size_t column, size_t at, int64_t *index);
/* Puts the view and the element in front of an input error that has none. Gives false. */
bool reader_locate_error(const slab_reader *reader, size_t column, size_t at, shf_error *error);

#endif
