/* A copy in host memory of some places of a box, wherever its operands lie. */
#ifndef HIP_RUN_HOST_COPY_H
#define HIP_RUN_HOST_COPY_H

#include "hip/run/device_pool.h"

/* Start it zeroed. It can be filled again and again; host_copy_clear ends it. */
typedef struct host_copy {
    batch work; /* one axis, along the chosen places, with the box's rule and program */
    int64_t extent;
    operand *operands;
    int64_t *widths;
    unsigned char *bytes;
    size_t capacity;
} host_copy;

/* At least one place is chosen. It takes a turn on the device if any operand lies there. */
bool host_copy_fill(host_copy *copy, device_pool *devices, const box *shape, selection chosen,
                    timings *clock, shf_error *error);
void host_copy_clear(host_copy *copy);

/* How many places a copy of the batch can hold and stay small. */
size_t host_copy_limit(const batch *work);

/* What backend.fetch does. */
bool fetch_elements(device_pool *devices, const batch *work, selection chosen, uint64_t *bits,
                    timings *clock, shf_error *error);

#endif
