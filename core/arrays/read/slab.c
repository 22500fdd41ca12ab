#include "core/arrays/read/slab.h"

#include <inttypes.h>

void slab_span(slab *whole, size_t rank, const int64_t *low, const int64_t *high) {
    whole->rank = rank;
    whole->reversed = false;
    whole->places = 1;
    for (size_t axis = 0; axis < rank; axis++) {
        whole->low[axis] = low == NULL ? 0 : low[axis];
        whole->extents[axis] = high[axis] - whole->low[axis];
        whole->places *= (uint64_t)whole->extents[axis];
    }
}

static bool runs_like_fortran(const array_piece *piece) {
    size_t first = 0;
    size_t end = piece->rank;
    while (first < end && piece->shape[first] == 1) {
        first++;
    }
    while (first < end && piece->shape[end - 1] == 1) {
        end--;
    }
    return first + 1 < end && imaxabs(piece->strides[first]) < imaxabs(piece->strides[end - 1]);
}

void slab_of_box(slab *whole, const array_plan *plan, const array_box *box) {
    slab_span(whole, plan->arrays[box->array].rank, box->low, box->high);
    size_t votes = 0;
    for (size_t i = 0; i < box->member_count; i++) {
        votes += runs_like_fortran(plan->fragments[box->members[i]].piece);
    }
    whole->reversed = 2 * votes > box->member_count;
}

/* Slower axes than the one at `step` are cut into single indices, and that one into runs. */
typedef struct slicing {
    size_t step;
    uint64_t inner_places; /* under one index of that axis */
    uint64_t run;
    uint64_t run_count;
    uint64_t outer_count;
} slicing;

/* The slab has more than `most_places`. */
static slicing choose_slicing(const slab *whole, uint64_t most_places) {
    slicing way = {.inner_places = whole->places, .outer_count = 1};
    for (;; way.step++) {
        uint64_t extent = (uint64_t)whole->extents[slab_axis(whole, way.step)];
        way.inner_places /= extent;
        if (way.inner_places <= most_places) {
            way.run = most_places / way.inner_places;
            way.run_count = (extent + way.run - 1) / way.run;
            return way;
        }
        way.outer_count *= extent;
    }
}

uint64_t slab_slice_count(const slab *whole, uint64_t most_places) {
    if (whole->places <= most_places) {
        return 1;
    }
    slicing way = choose_slicing(whole, most_places);
    return way.outer_count * way.run_count;
}

void slab_narrow_to_slice(slab *part, uint64_t most_places, uint64_t slice) {
    if (part->places <= most_places) {
        return;
    }
    const slicing way = choose_slicing(part, most_places);
    size_t axis = slab_axis(part, way.step);
    int64_t skipped = (int64_t)(slice % way.run_count * way.run);
    int64_t rest = part->extents[axis] - skipped;
    part->low[axis] += skipped;
    part->extents[axis] = rest < (int64_t)way.run ? rest : (int64_t)way.run;
    part->places = (uint64_t)part->extents[axis] * way.inner_places;
    slice /= way.run_count;
    for (size_t step = way.step; step-- > 0;) {
        axis = slab_axis(part, step);
        part->low[axis] += (int64_t)(slice % (uint64_t)part->extents[axis]);
        slice /= (uint64_t)part->extents[axis];
        part->extents[axis] = 1;
    }
}

void slab_index(const slab *part, uint64_t place, int64_t *index) {
    for (size_t step = part->rank; step-- > 0;) {
        size_t axis = slab_axis(part, step);
        index[axis] = part->low[axis] + (int64_t)(place % (uint64_t)part->extents[axis]);
        place /= (uint64_t)part->extents[axis];
    }
}

void slab_least_index(const slab *part, uint64_t first, uint64_t last, int64_t *index) {
    int64_t end[ARRAY_MAX_RANK];
    slab_index(part, first, index);
    slab_index(part, last, end);
    bool wraps = false;
    for (size_t step = 0; step < part->rank; step++) {
        size_t axis = slab_axis(part, step);
        bool differs = index[axis] != end[axis];
        index[axis] = wraps ? part->low[axis] : index[axis];
        wraps |= differs;
    }
}

operand slab_operand(const slab *part, const fragment *member, int64_t *strides) {
    const array_piece *piece = member->piece;
    for (size_t step = 0; step < part->rank; step++) {
        strides[step] = piece->strides[slab_axis(part, step)];
    }
    return (operand){.strides = strides,
                     .dtype = piece->dtype,
                     .swapped = piece->swapped,
                     .on_device = piece->on_device,
                     .stream = piece->stream,
                     .has_nodata = piece->has_nodata,
                     .nodata_bits = piece->nodata_bits};
}

int64_t slab_offset(const slab *part, const fragment *member) {
    int64_t offset = 0;
    for (size_t axis = 0; axis < part->rank; axis++) {
        int64_t index = member->start[axis] + (part->low[axis] - member->low[axis]);
        offset += index * member->piece->strides[axis];
    }
    return offset;
}

batch slab_batch(const slab *part, int64_t *extents) {
    for (size_t step = 0; step < part->rank; step++) {
        extents[step] = part->extents[slab_axis(part, step)];
    }
    return (batch){.rank = part->rank, .extents = extents};
}
