/* Brings strided elements in host memory into the dense form that the kernels read. */
#ifndef CORE_COMPARE_GATHER_H
#define CORE_COMPARE_GATHER_H

#include "core/compare/backend.h"

/* One operand's way through the places of a batch, with adjoining axes joined into one. */
typedef struct route {
    size_t rank; /* at least 1 */
    int64_t extents[BATCH_MAX_RANK];
    int64_t strides[BATCH_MAX_RANK];
    size_t size; /* of an element */
    bool swapped;
} route;

void route_plan(route *way, const batch *work, const operand *source);
/* Whether the elements already lie dense and in this machine's byte order. */
bool route_is_dense(const route *way);
/* Copies `count` elements, from place `first` on. */
void route_gather(const route *way, const unsigned char *data, uint64_t first, size_t count,
                  unsigned char *out);

#endif
