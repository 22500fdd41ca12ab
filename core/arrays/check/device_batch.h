/* What a device is offered of a slab. */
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
/* Puts the elements of an answer to `work` in the order of the reader's columns. */
void device_batch_unswap(const batch *work, const slab_reader *reader, filter_answer *answer);

#endif
