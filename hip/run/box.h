/* A batch's places with as few axes as they allow, and copies of its operands in host memory. */
#ifndef HIP_RUN_BOX_H
#define HIP_RUN_BOX_H

#include "core/base/arena.h"
#include "core/compare/gather.h"

typedef struct box {
    const batch *work; /* borrowed */
    uint64_t places;   /* numbered as in `work` */
    size_t rank;       /* at least 1 */
    uint64_t *extents;
    int64_t *strides; /* see box_strides */
    size_t device_operands;
    size_t widest;      /* element, in bytes */
    size_t pack_places; /* how many places, once it is staged, a thread may load at once */
    /* turn_begin asks a driver once. */
    const void *located_by; /* its library */
    int ordinal;
} box;

/* Some places of a box: those listed, or if `places` is NULL, `count` in a row from `first`. */
typedef struct selection {
    const uint64_t *places;
    uint64_t first;
    size_t count;
} selection;

/* At most `count` of them, from number `start` on. */
selection selection_part(selection whole, size_t start, size_t count);
size_t device_operand_count(const batch *work);

/* It lives in `pool`. */
bool box_init(box *shape, const batch *work, arena *pool, shf_error *error);

static inline int64_t *box_strides(const box *shape, size_t operand_index) {
    return shape->strides + operand_index * (shape->work->rank + 1);
}

static inline bool box_is_resident(const box *shape) {
    return shape->device_operands == shape->work->operand_count;
}

/* These two read a host operand, and give elements in this machine's byte order. */
uint64_t box_element(const box *shape, size_t operand_index, uint64_t place);
void box_copy(const box *shape, size_t operand_index, selection chosen, unsigned char *out);

#endif
