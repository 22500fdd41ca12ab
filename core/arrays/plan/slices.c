#include "core/arrays/plan/slices.h"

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

static uint64_t most_slice_places(const array_plan *plan, const array_box *box, uint64_t places) {
    assert(box->member_count > 0);
    if (box->is_local) {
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

/* Gives the number of slices, and the box in the order in which they follow each other. */
static uint64_t plan_grid(slab_grid *grid, slab *whole, const array_plan *plan,
                          const array_box *box) {
    bool is_decoded = false;
    for (size_t i = 0; i < box->member_count; i++) {
        const array_piece *piece = plan->fragments[box->members[i]].piece;
        is_decoded |= piece_is_decoded(piece);
        /* Each rank's copy of an ordinary buffer may have strides of its own. */
        if (plan->is_shared && piece->stored == NULL && !piece->is_local) {
            whole->reversed = false;
        }
    }
    const uint64_t most_places = most_slice_places(plan, box, whole->places);
    if (!is_decoded) {
        return slab_grid_plan(grid, whole, most_places, NULL);
    }
    const uint64_t most_decoded = larger(DECODED_WEIGHT / box->member_count, LEAST_SLICE_PLACES);
    return slab_grid_of_chunks(grid, whole, smaller(most_places, most_decoded), plan, box);
}

static void slice_box(const array_plan *plan, array_box *box) {
    assert(box->member_count > 0);
    const array_piece *first = plan->fragments[box->members[0]].piece;
    box->is_read = box->member_count > 1 || first->has_nodata || first->expression != 0;
    box->is_resident = box->is_read;
    box->is_local = false;
    for (size_t i = 0; i < box->member_count; i++) {
        box->is_resident &= plan->fragments[box->members[i]].piece->on_device;
        box->is_local |= plan->fragments[box->members[i]].piece->is_local;
    }
    box->slice_count = 1;
    box->slice_weight = 1;
    if (box->is_read) {
        slab whole;
        slab_grid grid;
        slab_of_box(&whole, plan, box);
        box->slice_count = plan_grid(&grid, &whole, plan, box);
        box->slice_weight = (whole.places / box->slice_count + MEMBER_WEIGHT) * box->member_count;
    }
}

void plan_slice_boxes(array_plan *plan) {
    for (size_t i = 0; i < plan->box_count; i++) {
        slice_box(plan, &plan->boxes[i]);
    }
}

void slab_of_slice(slab *part, const array_plan *plan, const array_box *box, uint64_t slice) {
    slab_of_box(part, plan, box);
    const bool lies_reversed = part->reversed;
    if (box->slice_count > 1 || box->is_local) {
        slab_grid grid;
        plan_grid(&grid, part, plan, box);
        slab_narrow_to_slice(part, &grid, slice);
    }
    /* Within a slice, only ranks that exchange its elements must read it alike. */
    part->reversed = box->is_local ? part->reversed : lies_reversed;
}
