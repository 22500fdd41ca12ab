#include "hip/run/box.h"

#include "core/value/dtype.h"

selection selection_part(selection whole, size_t start, size_t count) {
    return (selection){.places = whole.places != NULL ? whole.places + start : NULL,
                       .first = whole.first + start,
                       .count = count < whole.count - start ? count : whole.count - start};
}

size_t device_operand_count(const batch *work) {
    size_t count = 0;
    for (size_t k = 0; k < work->operand_count; k++) {
        count += work->operands[k].on_device;
    }
    return count;
}

int64_t *box_strides(const box *shape, size_t operand_index) {
    return shape->strides + operand_index * (shape->work->rank + 1);
}

/* Whether, in every operand, one step along the box's last axis is the whole of the new one. */
static bool continues_last_axis(const box *shape, size_t axis) {
    const batch *work = shape->work;
    for (size_t k = 0; shape->rank > 0 && k < work->operand_count; k++) {
        uint64_t whole = (uint64_t)work->operands[k].strides[axis] * (uint64_t)work->extents[axis];
        if ((uint64_t)box_strides(shape, k)[shape->rank - 1] != whole) {
            return false;
        }
    }
    return shape->rank > 0;
}

static void add_axis(box *shape, size_t axis) {
    const batch *work = shape->work;
    if (!continues_last_axis(shape, axis)) {
        shape->extents[shape->rank++] = 1;
    }
    shape->extents[shape->rank - 1] *= (uint64_t)work->extents[axis];
    for (size_t k = 0; k < work->operand_count; k++) {
        box_strides(shape, k)[shape->rank - 1] = work->operands[k].strides[axis];
    }
}

bool box_init(box *shape, const batch *work, arena *pool, shf_error *error) {
    *shape = (box){.work = work, .places = batch_places(work)};
    shape->extents = arena_allocate(pool, work->rank + 1, sizeof *shape->extents);
    shape->strides = arena_allocate(pool, work->operand_count * (work->rank + 1), sizeof(int64_t));
    if (!arena_check(pool, error)) {
        return false;
    }
    for (size_t axis = 0; axis < work->rank; axis++) {
        if (work->extents[axis] != 1) {
            add_axis(shape, axis);
        }
    }
    if (shape->rank == 0) {
        shape->extents[shape->rank++] = 1;
    }
    return true;
}

uint64_t box_element(const box *shape, size_t operand_index, uint64_t place) {
    const operand *source = &shape->work->operands[operand_index];
    const int64_t *strides = box_strides(shape, operand_index);
    const unsigned char *element = source->data;
    for (size_t axis = shape->rank; axis-- > 0;) {
        element += (int64_t)(place % shape->extents[axis]) * strides[axis];
        place /= shape->extents[axis];
    }
    const size_t width = dtype_size(source->dtype);
    const uint64_t bits = element_load(element, width);
    return source->swapped ? element_swap(bits, width) : bits;
}

void box_copy(const box *shape, size_t operand_index, selection chosen, unsigned char *out) {
    const operand *source = &shape->work->operands[operand_index];
    if (chosen.places == NULL) {
        route way;
        route_plan(&way, shape->work, source);
        route_gather(&way, source->data, chosen.first, chosen.count, out);
        return;
    }
    const size_t width = dtype_size(source->dtype);
    for (size_t i = 0; i < chosen.count; i++) {
        element_store(out + i * width, width, box_element(shape, operand_index, chosen.places[i]));
    }
}
