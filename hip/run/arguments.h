/* Telling a kernel where a box's operands lie. */
#ifndef HIP_RUN_ARGUMENTS_H
#define HIP_RUN_ARGUMENTS_H

#include "hip/run/device_pool.h"

/* Places `first` to `first + count - 1` of each host operand, one after another at `address`. */
typedef struct staged_chunk {
    uint64_t address;
    uint64_t first;
    size_t count;
} staged_chunk;

/* The room that a column of a chunk takes: each starts where 16-byte loads can read it. */
static inline size_t column_bytes(size_t count, size_t width) {
    return (count * width + KERNEL_PACK_BYTES - 1) / KERNEL_PACK_BYTES * KERNEL_PACK_BYTES;
}

/* The room that describe_box takes, at most. */
static inline size_t description_bytes(const box *shape) {
    const size_t axes_bytes = shape->rank * sizeof(uint64_t);
    return axes_bytes + shape->work->operand_count * (sizeof(kernel_operand) + axes_bytes);
}

/*
 * Writes the box's axes and operands to `control` at `*end`, which it moves on, and gives a
 * kernel_box that lacks only its places and blocks. With no `chunk`, host operands are left out.
 */
kernel_box describe_box(const box *shape, const staged_chunk *chunk, const channel *control,
                        size_t *end);

#endif
