/*
 * A partition's rows, copied out of the files and sorted by hash into slices that fit the cache.
 *
 * The scan could make such small partitions itself, but each would then have its rows on pages far
 * apart, and finding a page costs more than reading a row. A large partition's rows share pages.
 */
#ifndef CORE_TABLES_JOIN_SLICES_H
#define CORE_TABLES_JOIN_SLICES_H

#include "core/tables/block_store.h"

enum {
    MOST_SLICE_BITS = 9
};

/* Zero it first. It keeps its memory from one partition to the next. */
typedef struct slice_set {
    char *records;
    size_t capacity;
    store_block slices[1 << MOST_SLICE_BITS];
    size_t count;
} slice_set;

/* Makes 2^`bits` slices; or none, if the partition is on disk or would need more than `memory`. */
bool slice_set_fill(slice_set *set, const store_partition *list, unsigned bits, uint64_t memory,
                    shf_error *error);
void slice_set_clear(slice_set *set);

#endif
