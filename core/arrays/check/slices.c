#include "core/arrays/check/slices.h"

#include "core/base/order.h"

enum {
    LEAST_SLICE_PLACES = 1 << 12,
    /* Few to describe, yet enough to share if the CPU must check them. */
    DEVICE_SLICE_PLACES = 1 << 24,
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

/* 0 unless there is a member, and it is decoded. */
static double chunk_places(const fragment *member) {
    if (member == NULL || !piece_is_decoded(member->piece)) {
        return 0;
    }
    double places = 1;
    for (size_t axis = 0; axis < member->piece->rank; axis++) {
        places *= (double)piece_chunk_extent(member->piece, axis);
    }
    return places;
}

static uint64_t most_slice_places(const array_plan *plan, const array_box *box, uint64_t places) {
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
    const array_piece *first = plan->fragments[box->members[0]].piece;
    slab_of_box(&way->whole, plan, box);
    way->is_resident = false;
    way->is_read = box->member_count > 1 || first->has_nodata ||
                   plan->model->views[first->view].expression != 0;
    if (!way->is_read) {
        way->slice_count = 1;
        way->slice_weight = 1;
        return;
    }
    const fragment *chunked = NULL;
    way->is_resident = true;
    way->reads_reversed = way->whole.reversed;
    for (size_t i = 0; i < box->member_count; i++) {
        const fragment *member = &plan->fragments[box->members[i]];
        way->is_resident &= member->piece->on_device;
        chunked = chunk_places(member) > chunk_places(chunked) ? member : chunked;
        /* Each rank's copy of an ordinary buffer may have strides of its own. */
        if (plan->is_shared && member->piece->stored == NULL && !member->piece->is_local) {
            way->whole.reversed = false;
        }
    }
    if (box_is_local(plan, box)) {
        way->reads_reversed = way->whole.reversed;
    }
    const uint64_t most_places = most_slice_places(plan, box, way->whole.places);
    way->slice_count = slab_grid_plan(&way->grid, &way->whole, most_places, chunked);
    way->slice_weight = (way->whole.places / way->slice_count + MEMBER_WEIGHT) * box->member_count;
}

void slab_of_slice(slab *part, const box_slicing *way, uint64_t slice) {
    *part = way->whole;
    slab_narrow_to_slice(part, &way->grid, slice);
    part->reversed = way->reads_reversed;
}
