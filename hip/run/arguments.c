#include "hip/run/arguments.h"

#include "core/value/dtype.h"

size_t column_bytes(size_t count, size_t width) {
    return (count * width + KERNEL_PACK_BYTES - 1) / KERNEL_PACK_BYTES * KERNEL_PACK_BYTES;
}

static void write_dense_strides(const box *shape, size_t width, int64_t *strides) {
    uint64_t stride = width;
    for (size_t axis = shape->rank; axis-- > 0;) {
        strides[axis] = (int64_t)stride;
        stride *= shape->extents[axis];
    }
}

bool describe_box(turn *now, const box *shape, const staged_chunk *chunk, kernel_box *out,
                  shf_error *error) {
    const batch *work = shape->work;
    size_t axes_bytes = shape->rank * sizeof(uint64_t);
    size_t extents_at = sizeof(kernel_tally);
    size_t operands_at = extents_at + axes_bytes;
    size_t end = operands_at + work->operand_count * sizeof(kernel_operand);
    channel *control =
        turn_reserve(now, CHANNEL_CONTROL, end + work->operand_count * axes_bytes, error);
    if (control == NULL) {
        return false;
    }
    memset(control->pinned, 0, sizeof(kernel_tally));
    memcpy(control->pinned + extents_at, shape->extents, axes_bytes);
    *out = (kernel_box){.rank = shape->rank,
                        .extents = control->address + extents_at,
                        .operands = control->address + operands_at};

    kernel_operand *described = (kernel_operand *)(control->pinned + operands_at);
    uint64_t column = chunk != NULL ? chunk->address : 0;
    for (size_t k = 0; k < work->operand_count; k++) {
        const operand *source = &work->operands[k];
        size_t width = dtype_size(source->dtype);
        int64_t *strides = (int64_t *)(control->pinned + end);
        uint64_t data = (uintptr_t)source->data;
        if (source->on_device) {
            memcpy(strides, shape->strides[k], axes_bytes);
        } else if (chunk != NULL) {
            write_dense_strides(shape, width, strides);
            data = column - chunk->first * width;
            column += column_bytes(chunk->count, width);
        } else {
            continue;
        }
        described[out->operand_count++] =
            (kernel_operand){.data = data,
                             .strides = control->address + end,
                             .dtype = source->dtype,
                             .swapped = source->on_device && source->swapped,
                             .has_nodata = source->has_nodata,
                             .nodata_bits = source->nodata_bits};
        end += axes_bytes;
    }
    return turn_upload(now, CHANNEL_CONTROL, end, error);
}

static bool has_aligned_rows(const box *shape, size_t operand_index) {
    const operand *source = &shape->work->operands[operand_index];
    const int64_t *strides = shape->strides[operand_index];
    uint64_t low_bits = (uintptr_t)source->data;
    for (size_t axis = 0; axis + 1 < shape->rank; axis++) {
        low_bits |= (uint64_t)strides[axis];
    }
    size_t width = dtype_size(source->dtype);
    bool whole_packs =
        shape->rank == 1 || shape->extents[shape->rank - 1] * width % KERNEL_PACK_BYTES == 0;
    return low_bits % KERNEL_PACK_BYTES == 0 && whole_packs &&
           strides[shape->rank - 1] == (int64_t)width;
}

bool allows_packs(const box *shape) {
    const batch *work = shape->work;
    for (size_t k = 0; k < work->operand_count; k++) {
        const operand *source = &work->operands[k];
        if (source->dtype != work->operands[0].dtype || source->has_nodata ||
            (source->on_device && (source->swapped || !has_aligned_rows(shape, k)))) {
            return false;
        }
    }
    return work->program == NULL;
}
