/*
 * Filters. A back end clears the places of a batch that certainly agree, and lists the others as
 * suspects for the judge. It may be unsure of any place, and must never clear a wrong one.
 */
#ifndef CORE_COMPARE_BACKEND_H
#define CORE_COMPARE_BACKEND_H

#include "core/base/error.h"
#include "core/base/machine.h"

#define BATCH_MAX_RANK 32

/* One claim at each place of a batch. Everything is borrowed, and `data` may be unaligned. */
typedef struct operand {
    const unsigned char *data;
    const int64_t *strides; /* in bytes, one for each axis of the batch */
    shf_dtype dtype;
    bool swapped; /* its byte order is not this machine's */
    bool on_device;
    void *stream;
    bool has_nodata; /* a place where any operand holds nodata is a suspect */
    uint64_t nodata_bits;
} operand;

typedef struct filter_rule {
    bool by_bits;
    double absolute; /* both are rounded down from the exact tolerance; 0 and 0 is equality */
    double relative;
} filter_rule;

/* A box of places, numbered in C order, with the same operands at each. */
typedef struct batch {
    size_t rank;
    const int64_t *extents;
    size_t operand_count;
    const operand *operands;
    filter_rule rule;
    /*
     * If set, the first operands are this program's int64 inputs and the rest are what its outputs
     * should be. A place is cleared only if nothing overflows or fails and all are equal.
     */
    const struct program *program;
} batch;

/* The caller owns `suspects`, which a filter grows with reserve(); it can be reused. */
typedef struct filter_answer {
    uint64_t *suspects; /* ascending */
    size_t suspect_count;
    size_t suspect_capacity;
    uint64_t nan_places; /* cleared places at which every operand is NaN */
    bool has_widest;     /* whether a cleared place has a gap above 0 */
    uint64_t widest;     /* a cleared place whose exact gap no other cleared place exceeds */
} filter_answer;

/* Any thread may call either function. */
typedef struct backend {
    bool (*takes)(void *state, const batch *work);
    bool (*filter)(void *state, const batch *work, filter_answer *answer, shf_error *error);
    void *state;
} backend;

/* The CPU's filters take every batch in host memory that has no program. */
backend cpu_backend(instruction_set isa);

#endif
