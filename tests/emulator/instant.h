/* What the instant driver counts. */
#ifndef TESTS_EMULATOR_INSTANT_H
#define TESTS_EMULATOR_INSTANT_H

#include <stdint.h>

typedef struct instant_counts {
    uint64_t waits;
    uint64_t launches;
    uint64_t copies;
    uint64_t kernel_nanoseconds; /* spent on standing in for kernels */
} instant_counts;

/* The driver exports it as "instant_take_counts". It gives those since the last call. */
typedef instant_counts take_counts_function(void);

#endif
