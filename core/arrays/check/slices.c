#include "core/arrays/check/slices.h"

#include "core/base/order.h"

#include <assert.h>

enum {
    LEAST_SLICE_PLACES = 1 << 12,
    /* Few to describe, yet enough to share if the CPU must check them. */
    DEVICE_SLICE_PLACES = 1 << 24,
    DECODED_WEIGHT = 1 << 18,    /* so that a slice is compared while it is in the cache */
    SENT_SLICE_WEIGHT = 1 << 19, /* so that one exchange brings work for several threads */
    MEMBER_WEIGHT = 1 << 10      /* of finding and opening one member of a slice */
};

bool box_is_local(const array_plan *plan, const array_box *box) {
    for (size_t i = 0; i < box->member_count; i++) {
        if (plan->fragments[box->members[i]].piece->is_local) {
            return true;
        }
    }
    return false;
}

static uint64_t most_slice_places(const array_plan *plan, const array_box *box, uint64_t places) {
    assert(box->member_count > 0);
    if (box_is_local(plan, box)) {
        /* A slice for each member at least, so that no holder has to receive it all. */
        const uint64_t weight = smaller(SENT_SLICE_WEIGHT, places + box->member_count - 1);
        return larger(weight / box->member_count, LEAST_SLICE_PLACES);
    }
    for (size_t i = 0; !plan->is_shared && i < box->member_count; i++) {
        if (plan->fragments[box->members[i]].piece->on_device) {
            return DEVICE_SLICE_PLACES;
        }
    }
    return larger(SLICE_WEIGHT / box->member_count, LEAST_SLICE_PLACES);
}

void slice_box(const array_plan *plan, size_t index, box_slicing *way) {
    const array_box *box = &plan->boxes[index];
    assert(box->member_count > 0);
    const array_piece *first = plan->fragments[box->members[0]].piece;
    slab_of_box(&way->whole, plan, box);
    way->is_resident = false;
    way->is_read = box->member_count > 1 || first->has_nodata || first->expression != 0;
    if (!way->is_read) {
        way->slice_count = 1;
        way->slice_weight = 1;
        return;
    }
    bool is_decoded = false;
    way->is_resident = true;
    way->reads_reversed = way->whole.reversed;
    for (size_t i = 0; i < box->member_count; i++) {
        const fragment *member = &plan->fragments[box->members[i]];
        way->is_resident &= member->piece->on_device;
        is_decoded |= piece_is_decoded(member->piece);
        /* Each rank's copy of an ordinary buffer may have strides of its own. */
        if (plan->is_shared && member->piece->stored == NULL && !member->piece->is_local) {
            way->whole.reversed = false;
        }
    }
    if (box_is_local(plan, box)) {
        way->reads_reversed = way->whole.reversed;
    }
    const uint64_t most_places = most_slice_places(plan, box, way->whole.places);
    const uint64_t most_decoded = larger(DECODED_WEIGHT / box->member_count, LEAST_SLICE_PLACES);
    way->slice_count = is_decoded
                           ? slab_grid_of_chunks(&way->grid, &way->whole,
                                                 smaller(most_places, most_decoded), plan, box)
                           : slab_grid_plan(&way->grid, &way->whole, most_places, NULL);
    way->slice_weight = (way->whole.places / way->slice_count + MEMBER_WEIGHT) * box->member_count;
}

void slab_of_slice(slab *part, const box_slicing *way, uint64_t slice) {
    *part = way->whole;
    slab_narrow_to_slice(part, &way->grid, slice);
    part->reversed = way->reads_reversed;
}
