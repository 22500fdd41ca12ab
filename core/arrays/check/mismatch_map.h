/*
 * Where one array's mismatches lie: a count and a bounding box for each cell of a coarse grid over
 * its first two axes. The grid depends on the plan alone, so maps merge to the same in any order.
 */
#ifndef CORE_ARRAYS_CHECK_MISMATCH_MAP_H
#define CORE_ARRAYS_CHECK_MISMATCH_MAP_H

#include "core/arrays/read/slab.h"
#include "core/compare/cpu/filter.h"
#include "core/result/tally.h"

#define MAP_AXES 2
#define MAP_SIDE 16

/* Start it zeroed. */
typedef struct mismatch_map {
    size_t rank;
    int64_t cell_extents[MAP_AXES];
    uint64_t counts[MAP_SIDE * MAP_SIDE];
    uint8_t filled[MAP_SIDE * MAP_SIDE]; /* the cells that have a count */
    size_t filled_count;
    int64_t *corners; /* for each cell, its least index and then its greatest */
    size_t corner_capacity;
} mismatch_map;

/* The map must be empty. */
bool mismatch_map_begin(mismatch_map *map, const array_plan *plan, uint32_t array,
                        shf_error *error);
void mismatch_map_add(mismatch_map *map, const int64_t *index);
/* Member k of the set, below `count`, stands for the slab's place first + k. */
void mismatch_map_add_block(mismatch_map *map, const slab *part, uint64_t first,
                            const place_set *mismatches, size_t count);
/* Moves its figures to the tallies, and leaves it empty. */
bool mismatch_map_flush(mismatch_map *map, uint32_t array, tally_set *tallies, shf_error *error);
void mismatch_map_clear(mismatch_map *map);

#endif
