/* A slab is a slice of a box: one unit of work, with its places numbered as they are read. */
#ifndef CORE_ARRAYS_READ_SLAB_H
#define CORE_ARRAYS_READ_SLAB_H

#include "core/arrays/plan/plan.h"

typedef struct slab {
    size_t rank;
    bool reversed; /* the first axis runs fastest, as in Fortran; else places are in index order */
    uint64_t places;
    int64_t low[ARRAY_MAX_RANK];
    int64_t extents[ARRAY_MAX_RANK];
} slab;

/* The axis that is `step` from the slowest. */
static inline size_t slab_axis(const slab *part, size_t step) {
    return part->reversed ? part->rank - 1 - step : step;
}

/* A NULL `low` is all zeros. No extent is 0, and their product is at most 2^62. */
void slab_span(slab *whole, size_t rank, const int64_t *low, const int64_t *high);
/* A box, to be read in the order in which most of its members lie in memory. */
void slab_of_box(slab *whole, const array_plan *plan, const array_box *box);

/* How a slab is sliced. The first cell on an axis starts `skipped` before the slab does. */
typedef struct slab_grid {
    int64_t steps[ARRAY_MAX_RANK];
    int64_t skipped[ARRAY_MAX_RANK];
} slab_grid;

/*
 * Gives the number of slices, which hold at most `most_places` and follow each other in the order
 * of reading. If `chunked` is not NULL, they hold whole chunks of it, and at least one.
 */
uint64_t slab_grid_plan(slab_grid *grid, const slab *whole, uint64_t most_places,
                        const fragment *chunked);
/* The same for a box with decoded members, whose chunks may differ. */
uint64_t slab_grid_of_chunks(slab_grid *grid, const slab *whole, uint64_t most_places,
                             const array_plan *plan, const array_box *box);
void slab_narrow_to_slice(slab *part, const slab_grid *grid, uint64_t slice);
/* The places of `whole` that a fragment holds; false if there are none. */
bool slab_intersect(const slab *whole, const fragment *member, slab *part);

/* The global index of a place, and back. */
void slab_index(const slab *part, uint64_t place, int64_t *index);
uint64_t slab_place(const slab *part, const int64_t *index);
/* An index that comes before, or is, that of every place from `first` to `last`. */
void slab_least_index(const slab *part, uint64_t first, uint64_t last, int64_t *index);

/* `extents` gets one entry for each axis. */
batch slab_batch(const slab *part, int64_t *extents);

#endif
