#include "hip/run/box.h"

#include "core/base/order.h"
#include "core/value/dtype.h"
#include "hip/kernels/arguments.h"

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

static bool has_aligned_rows(const box *shape, size_t operand_index, size_t places) {
    const operand *source = &shape->work->operands[operand_index];
    const int64_t *strides = box_strides(shape, operand_index);
    uint64_t low_bits = (uintptr_t)source->data;
    for (size_t axis = 0; axis + 1 < shape->rank; axis++) {
        low_bits |= (uint64_t)strides[axis];
    }
    size_t width = dtype_size(source->dtype);
    bool whole_packs = shape->rank == 1 || (shape->extents[shape->rank - 1] & (places - 1)) == 0;
    return (low_bits & (places * width - 1)) == 0 && whole_packs &&
           strides[shape->rank - 1] == (int64_t)width;
}

static size_t pack_places(const box *shape) {
    const batch *work = shape->work;
    size_t places = KERNEL_PACK_BYTES / dtype_size(work->operands[0].dtype);
    for (size_t k = 1; k < work->operand_count; k++) {
        if (work->operands[k].dtype != work->operands[0].dtype) {
            places = KERNEL_MIXED_PACK_PLACES;
        }
    }
    for (size_t k = 0; k < work->operand_count; k++) {
        const operand *source = &work->operands[k];
        if (source->has_nodata || places * dtype_size(source->dtype) > KERNEL_PACK_BYTES ||
            (source->on_device && (source->swapped || !has_aligned_rows(shape, k, places)))) {
            return 1;
        }
    }
    return work->program == NULL ? places : 1;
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
    for (size_t k = 0; k < work->operand_count; k++) {
        shape->widest = larger(shape->widest, dtype_size(work->operands[k].dtype));
    }
    shape->device_operands = device_operand_count(work);
    shape->pack_places = pack_places(shape);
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
