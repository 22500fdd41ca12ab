/* The CPU's check of a device's answer. */
#ifndef HIP_ORACLE_ORACLE_H
#define HIP_ORACLE_ORACLE_H

#include "hip/run/host_copy.h"

typedef struct oracle {
    shf_oracle extent;
    uint64_t seed; /* of the sample */
    device_pool *devices;
    const run *options;
} oracle;

/*
 * Sets up, in `pool`, the copy of the places that are to be repeated. `all_places` counts those of
 * all boxes that were filtered together. The full oracle wants none, and fetches for itself.
 */
bool oracle_choose(const oracle *checker, const box *shape, const filter_answer *answer,
                   uint64_t all_places, arena *pool, host_copy *sample, shf_error *error);
/*
 * Fails if the device cleared a place that does not agree, or misreported its NaNs or widest gap.
 * The sample has been filled, and the caller holds no turn. `covered` counts the places repeated.
 */
bool oracle_confirm(const oracle *checker, const host_copy *sample, const filter_answer *answer,
                    uint64_t *covered, shf_error *error);

#endif
