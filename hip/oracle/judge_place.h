/* The exact judge's word on one place of a batch, under the batch's own rule. */
#ifndef HIP_ORACLE_JUDGE_PLACE_H
#define HIP_ORACLE_JUDGE_PLACE_H

#include "core/value/number.h"
#include "hip/run/box.h"

/* Start it zeroed, and clear `gap` at the end. */
typedef struct ruling {
    bool may_clear; /* the operands agree, and none holds nodata */
    bool all_nan;
    number gap; /* 0 unless all are finite */
} ruling;

/* The box lies in host memory and has no program. */
void rule_on_place(const box *shape, uint64_t place, ruling *out);

#endif
