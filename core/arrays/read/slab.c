#include "core/arrays/read/slab.h"

#include "core/base/order.h"

#include <assert.h>
#include <inttypes.h>

enum {
    MOST_CELL_ELEMENTS = 1 << 23 /* of all members, unless one chunk has more */
};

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

/* Makes each cell one chunk of the member, or else one place. Gives the places of a cell. */
static uint64_t follow_chunks(slab_grid *grid, const slab *whole, const fragment *member) {
    uint64_t places = 1;
    for (size_t axis = 0; axis < whole->rank; axis++) {
        const int64_t chunk = member == NULL ? 1 : piece_chunk_extent(member->piece, axis);
        const int64_t own = member == NULL ? 0 : fragment_own_index(member, axis, whole->low[axis]);
        assert(chunk > 0 && whole->extents[axis] > 0);
        grid->steps[axis] = chunk;
        grid->skipped[axis] = own % chunk;
        places *= smaller((uint64_t)chunk, (uint64_t)whole->extents[axis]);
    }
    return places;
}

static uint64_t cells_along(const slab_grid *grid, const slab *whole, size_t axis) {
    const int64_t last = grid->skipped[axis] + whole->extents[axis] - 1;
    return (uint64_t)(last / grid->steps[axis]) + 1;
}

/* Joins cells of `places` each into slices, and gives their number. */
static uint64_t join_cells(slab_grid *grid, const slab *whole, uint64_t places,
                           uint64_t most_places) {
    uint64_t count = 1;
    for (size_t step = whole->rank; step-- > 0;) {
        const size_t axis = slab_axis(whole, step);
        const uint64_t extent = (uint64_t)whole->extents[axis];
        assert(places > 0 && extent > 0 && grid->steps[axis] > 0);
        const uint64_t others = places / smaller((uint64_t)grid->steps[axis], extent);
        if (count == 1 && others <= most_places / extent) {
            grid->steps[axis] = (int64_t)extent;
            grid->skipped[axis] = 0;
            places = others * extent;
        } else if (count == 1) {
            grid->steps[axis] *= (int64_t)larger(most_places / places, 1);
        }
        count *= cells_along(grid, whole, axis);
    }
    return count;
}

uint64_t slab_grid_plan(slab_grid *grid, const slab *whole, uint64_t most_places,
                        const fragment *chunked) {
    return join_cells(grid, whole, follow_chunks(grid, whole, chunked), most_places);
}

/* Whether some member has chunks that are longer than the cells on this axis. */
static bool cuts_chunks(const slab_grid *grid, const slab *whole, const array_plan *plan,
                        const array_box *box, size_t axis) {
    for (size_t i = 0; grid->steps[axis] < whole->extents[axis] && i < box->member_count; i++) {
        if (piece_chunk_extent(plan->fragments[box->members[i]].piece, axis) > grid->steps[axis]) {
            return true;
        }
    }
    return false;
}

/*
 * Cells start as the largest chunks, and grow to span the others'. Otherwise a file chunked by time
 * would be decoded again for each chunk of one that is chunked by place.
 */
uint64_t slab_grid_of_chunks(slab_grid *grid, const slab *whole, uint64_t most_places,
                             const array_plan *plan, const array_box *box) {
    const uint64_t most_cell_places = MOST_CELL_ELEMENTS / box->member_count;
    const fragment *lead = NULL;
    uint64_t places = 0;
    for (size_t i = 0; i < box->member_count; i++) {
        const fragment *member = &plan->fragments[box->members[i]];
        const uint64_t own = follow_chunks(grid, whole, member);
        lead = own > places ? member : lead;
        places = larger(own, places);
    }
    follow_chunks(grid, whole, lead);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t axis = 0; axis < whole->rank; axis++) {
            if (places <= most_cell_places / 2 && cuts_chunks(grid, whole, plan, box, axis)) {
                const uint64_t step = (uint64_t)grid->steps[axis];
                places = places / step * smaller(2 * step, (uint64_t)whole->extents[axis]);
                grid->steps[axis] *= 2;
                grew = true;
            }
        }
    }
    return join_cells(grid, whole, places, most_places);
}

void slab_narrow_to_slice(slab *part, const slab_grid *grid, uint64_t slice) {
    part->places = 1;
    for (size_t step = part->rank; step-- > 0;) {
        const size_t axis = slab_axis(part, step);
        const uint64_t cells = cells_along(grid, part, axis);
        const int64_t from = (int64_t)(slice % cells) * grid->steps[axis] - grid->skipped[axis];
        const int64_t rest = part->extents[axis] - from;
        const int64_t to = from + (rest < grid->steps[axis] ? rest : grid->steps[axis]);
        part->low[axis] += from < 0 ? 0 : from;
        part->extents[axis] = from < 0 ? to : to - from;
        part->places *= (uint64_t)part->extents[axis];
        slice /= cells;
    }
}

bool slab_intersect(const slab *whole, const fragment *member, slab *part) {
    part->rank = whole->rank;
    part->reversed = whole->reversed;
    part->places = 1;
    for (size_t axis = 0; axis < whole->rank; axis++) {
        const int64_t end = whole->low[axis] + whole->extents[axis];
        const int64_t low =
            member->low[axis] > whole->low[axis] ? member->low[axis] : whole->low[axis];
        const int64_t high = member->high[axis] < end ? member->high[axis] : end;
        if (low >= high) {
            return false;
        }
        part->low[axis] = low;
        part->extents[axis] = high - low;
        part->places *= (uint64_t)(high - low);
    }
    return true;
}

void slab_index(const slab *part, uint64_t place, int64_t *index) {
    for (size_t step = part->rank; step-- > 0;) {
        size_t axis = slab_axis(part, step);
        index[axis] = part->low[axis] + (int64_t)(place % (uint64_t)part->extents[axis]);
        place /= (uint64_t)part->extents[axis];
    }
}

uint64_t slab_place(const slab *part, const int64_t *index) {
    int64_t place = 0;
    for (size_t step = 0; step < part->rank; step++) {
        const size_t axis = slab_axis(part, step);
        place = place * part->extents[axis] + (index[axis] - part->low[axis]);
    }
    return (uint64_t)place;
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

batch slab_batch(const slab *part, int64_t *extents) {
    for (size_t step = 0; step < part->rank; step++) {
        extents[step] = part->extents[slab_axis(part, step)];
    }
    return (batch){.rank = part->rank, .extents = extents};
}
