#include "hip/run/arguments.h"

#include "core/value/dtype.h"

static void write_dense_strides(const box *shape, size_t width, int64_t *strides) {
    uint64_t stride = width;
    for (size_t axis = shape->rank; axis-- > 0;) {
        strides[axis] = (int64_t)stride;
        stride *= shape->extents[axis];
    }
}

kernel_box describe_box(const box *shape, const staged_chunk *chunk, const channel *control,
                        size_t *end) {
    const batch *work = shape->work;
    size_t axes_bytes = shape->rank * sizeof(uint64_t);
    size_t operands_at = *end + axes_bytes;
    kernel_box out = {.rank = shape->rank,
                      .extents = control->address + *end,
                      .operands = control->address + operands_at};
    memcpy(control->pinned + *end, shape->extents, axes_bytes);
    *end = operands_at + work->operand_count * sizeof(kernel_operand);

    kernel_operand *described = (kernel_operand *)(control->pinned + operands_at);
    uint64_t column = chunk != NULL ? chunk->address : 0;
    for (size_t k = 0; k < work->operand_count; k++) {
        const operand *source = &work->operands[k];
        size_t width = dtype_size(source->dtype);
        int64_t *strides = (int64_t *)(control->pinned + *end);
        uint64_t data = (uintptr_t)source->data;
        if (source->on_device) {
            memcpy(strides, box_strides(shape, k), axes_bytes);
        } else if (chunk != NULL) {
            write_dense_strides(shape, width, strides);
            data = column - chunk->first * width;
            column += column_bytes(chunk->count, width);
        } else {
            continue;
        }
        described[out.operand_count++] =
            (kernel_operand){.data = data,
                             .strides = control->address + *end,
                             .dtype = source->dtype,
                             .swapped = source->on_device && source->swapped,
                             .has_nodata = source->has_nodata,
                             .nodata_bits = source->nodata_bits};
        *end += axes_bytes;
    }
    return out;
}
