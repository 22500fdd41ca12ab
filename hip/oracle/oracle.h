/* The CPU's check of a device's answer. */
#ifndef HIP_ORACLE_ORACLE_H
#define HIP_ORACLE_ORACLE_H

#include "hip/run/device_pool.h"

typedef struct oracle {
    shf_oracle extent;
    uint64_t seed; /* of the sample */
    device_pool *devices;
    const run *options;
} oracle;

/*
 * Fails if the device cleared a place that it should not have, miscounted the NaNs, or named the
 * wrong widest gap. `covered` gets the number of places that the CPU repeated. It may take turns on
 * the device, so the caller must not hold one.
 */
bool oracle_confirm(const oracle *checker, const box *shape, const filter_answer *answer,
                    uint64_t *covered, shf_error *error);

#endif
