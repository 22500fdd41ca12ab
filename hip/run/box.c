#include "hip/run/box.h"

#include "core/base/memory.h"
#include "core/value/dtype.h"

#include <stdlib.h>

selection selection_part(selection whole, size_t start, size_t count) {
    return (selection){.places = whole.places != NULL ? whole.places + start : NULL,
                       .first = whole.first + start,
                       .count = count < whole.count - start ? count : whole.count - start};
}

bool has_device_operand(const batch *work) {
    for (size_t k = 0; k < work->operand_count; k++) {
        if (work->operands[k].on_device) {
            return true;
        }
    }
    return false;
}

/* Whether, in every operand, one step along the box's last axis is the whole of the new one. */
static bool continues_last_axis(const box *shape, size_t axis) {
    const batch *work = shape->work;
    for (size_t k = 0; shape->rank > 0 && k < work->operand_count; k++) {
        uint64_t whole = (uint64_t)work->operands[k].strides[axis] * (uint64_t)work->extents[axis];
        if ((uint64_t)shape->strides[k][shape->rank - 1] != whole) {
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
        shape->strides[k][shape->rank - 1] = work->operands[k].strides[axis];
    }
}

bool box_init(box *shape, const batch *work, shf_error *error) {
    *shape = (box){.work = work, .places = batch_places(work)};
    shape->strides = allocate(work->operand_count, sizeof *shape->strides, error);
    shape->routes = allocate(work->operand_count, sizeof *shape->routes, error);
    if (shape->strides == NULL || shape->routes == NULL) {
        return false;
    }
    for (size_t k = 0; k < work->operand_count; k++) {
        route_plan(&shape->routes[k], work, &work->operands[k]);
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

void box_clear(box *shape) {
    free(shape->strides);
    free(shape->routes);
    *shape = (box){0};
}

uint64_t box_element(const box *shape, size_t operand_index, uint64_t place) {
    unsigned char bytes[sizeof(uint64_t)];
    box_copy(shape, operand_index, (selection){.first = place, .count = 1}, bytes);
    return element_load(bytes, shape->routes[operand_index].size);
}

void box_copy(const box *shape, size_t operand_index, selection chosen, unsigned char *out) {
    const route *way = &shape->routes[operand_index];
    const unsigned char *data = shape->work->operands[operand_index].data;
    if (chosen.places == NULL) {
        route_gather(way, data, chosen.first, chosen.count, out);
        return;
    }
    for (size_t i = 0; i < chosen.count; i++) {
        route_gather(way, data, chosen.places[i], 1, out + i * way->size);
    }
}
