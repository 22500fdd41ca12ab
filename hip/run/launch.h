/* Filtering a box on a device. */
#ifndef HIP_RUN_LAUNCH_H
#define HIP_RUN_LAUNCH_H

#include "hip/run/device_pool.h"

/* What ran, for the report. */
typedef struct launch_record {
    kernel filter;
    const device_facts *device;
    unsigned grid; /* the largest */
    uint64_t launches;
} launch_record;

/* Fills an empty answer. The box has at least one place and one operand. */
bool launch_filter(turn *now, const box *shape, filter_answer *answer, launch_record *record,
                   shf_error *error);

#endif
