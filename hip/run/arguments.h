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
size_t column_bytes(size_t count, size_t width);

/*
 * Queues the upload of a zeroed tally and the box's description to CHANNEL_CONTROL, and fills all
 * of `out` but `first` and `count`. With no `chunk`, host operands are left out.
 */
bool describe_box(turn *now, const box *shape, const staged_chunk *chunk, kernel_box *out,
                  shf_error *error);

/* Whether a kernel may read the box, once it is staged, 16 bytes at a time. */
bool allows_packs(const box *shape);

#endif
