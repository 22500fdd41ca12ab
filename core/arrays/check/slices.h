/* How a box is cut into units of work. Every part and rank cuts alike, or places would be lost. */
#ifndef CORE_ARRAYS_CHECK_SLICES_H
#define CORE_ARRAYS_CHECK_SLICES_H

#include "core/arrays/read/slab.h"

/* The weight of work is counted in elements read. */
enum {
    SLICE_WEIGHT = 1 << 22
};

typedef struct box_slicing {
    slab whole;
    bool reads_reversed; /* this process's order within a slice */
    bool is_read;        /* if not, all its elements are claims that nothing can be compared with */
    bool is_resident;    /* every member lies on a device */
    slab_grid grid;
    uint64_t slice_count;
    uint64_t slice_weight;
} box_slicing;

typedef struct box_slice {
    size_t box;
    uint64_t slice;
    const unsigned char *const *received; /* as in slab_reader */
} box_slice;

/* Whether some member is a local buffer, of any rank. */
bool box_is_local(const array_plan *plan, const array_box *box);
void slice_box(const array_plan *plan, size_t index, box_slicing *way);
/* For a box that is read. */
void slab_of_slice(slab *part, const box_slicing *way, uint64_t slice);

#endif
