/* What a device is offered of the slab that a reader has open. */
#ifndef CORE_ARRAYS_CHECK_DEVICE_BATCH_H
#define CORE_ARRAYS_CHECK_DEVICE_BATCH_H

#include "core/arrays/read/reader.h"

/* It borrows from the reader, and `work` may point into `pair`, so it must not be copied. */
typedef struct device_batch {
    batch work; /* its places are the slab's */
    operand pair[2];
} device_batch;

/* False if the slab stays on the CPU. */
bool device_batch_offer(device_batch *offer, const slab_reader *reader);

#endif
