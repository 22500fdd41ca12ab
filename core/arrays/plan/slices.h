/* How a box is cut into units of work. Every part and rank cuts alike, or places would be lost. */
#ifndef CORE_ARRAYS_PLAN_SLICES_H
#define CORE_ARRAYS_PLAN_SLICES_H

#include "core/arrays/read/slab.h"

/* The weight of work is counted in elements read. */
enum {
    SLICE_WEIGHT = 1 << 22
};

typedef struct box_slice {
    size_t box;
    uint64_t slice;
    const unsigned char *const *received; /* as in slab_reader */
} box_slice;

/* For a box that is read. */
void slab_of_slice(slab *part, const array_plan *plan, const array_box *box, uint64_t slice);

#endif
