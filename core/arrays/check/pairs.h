/* Which views differ from which at a block's mismatches. */
#ifndef CORE_ARRAYS_CHECK_PAIRS_H
#define CORE_ARRAYS_CHECK_PAIRS_H

#include "core/arrays/read/reader.h"
#include "core/result/result.h"

/* Start it zeroed. */
typedef struct pair_counter {
    cpu_filter filter; /* for two of the reader's columns */
    struct view_columns *views;
    size_t view_capacity;
    bool is_plain; /* the block holds only finite values, so a pair can be counted in one pass */
} pair_counter;

/*
 * Counts the pairs at the filter's `differ`. Where the reference view makes a claim, it also makes
 * the filter's `odd` the views that differ from that one. `has_all` says that no mismatch was
 * taken out of `differ`. Unless there is an expression, the block is widened.
 */
bool pairs_count_block(pair_counter *pairs, slab_reader *reader, bool has_all, result *found,
                       shf_error *error);
void pair_counter_clear(pair_counter *pairs);

#endif
