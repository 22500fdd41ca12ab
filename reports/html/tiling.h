/* An array's first two axes: its tiles, its mismatches, and the tile that is likely at fault. */
#ifndef REPORTS_HTML_TILING_H
#define REPORTS_HTML_TILING_H

#include "core/result/report.h"

#define NO_TILE SIZE_MAX

/* Indices from `low` up to, but without, `high`. */
typedef struct map_region {
    double low[2];
    double high[2];
} map_region;

/* A view that wraps around is in several pieces. */
typedef struct tile_piece {
    map_region at;
    size_t view;
} tile_piece;

typedef struct mismatch_region {
    map_region at;
    uint64_t count;
} mismatch_region;

typedef struct tiling {
    map_region whole;
    tile_piece *pieces;
    size_t piece_count;
    size_t *main_piece; /* for each view: its largest, or NO_TILE */
    size_t tile_count;
    mismatch_region *boxes; /* those that no baseline accepts */
    size_t box_count;

    /* Views, or NO_TILE. There is a second where two differ, and nothing says which is right. */
    size_t suspects[2];
    text verdict; /* a sentence that names them and the edge */
} tiling;

/* From an item of the figure's "maps". False if it has no elements, or the pool fails. */
bool tiling_read(arena *pool, const report *done, const datum *map, tiling *tiles);
void tiling_find_suspect(arena *pool, const report *done, const tally_set *pairs, tiling *tiles);

static inline double region_extent(map_region at, size_t axis) {
    return at.high[axis] - at.low[axis];
}

static inline bool region_is_empty(map_region at) {
    return region_extent(at, 0) <= 0 || region_extent(at, 1) <= 0;
}

map_region region_shared(map_region a, map_region b);

#endif
