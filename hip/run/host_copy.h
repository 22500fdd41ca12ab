/* Copies in host memory of some places of boxes, wherever their operands lie. */
#ifndef HIP_RUN_HOST_COPY_H
#define HIP_RUN_HOST_COPY_H

#include "hip/run/arguments.h"

/* Operand k goes to out + k * column_bytes, dense and in this machine's byte order. */
typedef struct host_copy {
    const box *shape;
    selection chosen;
    unsigned char *out;
    size_t column_bytes;
    const kernel_box *described; /* NULL unless the device has the whole box from this turn */
} host_copy;

/* The room that one column of `count` places needs, whichever operand it holds. */
static inline size_t host_copy_column_bytes(const box *shape, size_t count) {
    return column_bytes(count, shape->widest);
}

/*
 * Fills them all with one launch and one wait, if they fit a channel. The boxes are the turn's.
 * None is empty.
 */
bool host_copies_fill(turn *now, const host_copy *copies, size_t count, shf_error *error);
/* Takes a turn on the device for one copy. */
bool host_copy_fetch(device_pool *devices, const host_copy *copy, timings *clock, shf_error *error);

#endif
