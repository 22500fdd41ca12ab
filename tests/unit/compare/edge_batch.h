/*
 * Seeded batches of values at the edges of every type. They need neither GMP nor Check, so that
 * the cross-compiled test sees the same ones.
 */
#ifndef TESTS_UNIT_COMPARE_EDGE_BATCH_H
#define TESTS_UNIT_COMPARE_EDGE_BATCH_H

#include "core/compare/cpu/filter.h"

enum {
    EDGE_SEEDS = 1500,
    EDGE_OPERANDS = 5,
    EDGE_PLACES = 200
};

/* It must not move once it is made. */
typedef struct edge_batch {
    batch work;
    /* The tolerance is exactly `work.rule`, or, if the two differ, lies between it and this. */
    filter_rule above;
    uint64_t bits[EDGE_OPERANDS][EDGE_PLACES];
    int64_t extent;
    operand operands[EDGE_OPERANDS];
    int64_t strides[EDGE_OPERANDS];
    unsigned char bytes[EDGE_OPERANDS][(2 * EDGE_PLACES + 1) * sizeof(uint64_t)];
} edge_batch;

void edge_batch_make(edge_batch *made, uint64_t seed);
/* Filters it as one block. */
bool edge_batch_filter(const edge_batch *made, instruction_set isa, cpu_filter *filter,
                       shf_error *error);

#endif
