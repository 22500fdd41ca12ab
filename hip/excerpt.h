/* A copy in host memory of some places of a box, wherever its operands lie. */
#ifndef HIP_EXCERPT_H
#define HIP_EXCERPT_H

#include "hip/gpu.h"

/* Start it zeroed. It can be filled again and again; excerpt_clear ends it. */
typedef struct excerpt {
    batch work; /* one axis, along the chosen places, with the box's rule and program */
    int64_t extent;
    operand *operands;
    int64_t *widths;
    unsigned char *bytes;
    size_t capacity;
} excerpt;

/* At least one place is chosen. It takes a turn on the device if any operand lies there. */
bool excerpt_fill(excerpt *copy, device_pool *devices, const box *shape, selection chosen,
                  timings *clock, shf_error *error);
void excerpt_clear(excerpt *copy);

/* How many places an excerpt of the batch can hold and stay small. */
size_t excerpt_limit(const batch *work);

/* What backend.fetch does. */
bool fetch_elements(device_pool *devices, const batch *work, selection chosen, uint64_t *bits,
                    timings *clock, shf_error *error);

#endif
