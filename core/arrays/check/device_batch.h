/* What a device is offered of slabs: one at a time, or all that lie on it together. */
#ifndef CORE_ARRAYS_CHECK_DEVICE_BATCH_H
#define CORE_ARRAYS_CHECK_DEVICE_BATCH_H

#include "core/arrays/read/reader.h"

/* It borrows from the reader, and `work` may point into `pair`, so it must not be copied. */
typedef struct device_batch {
    batch work; /* its places are the slab's */
    operand pair[2];
} device_batch;

/* Slabs that are filtered together, before any is checked. A zeroed one is empty. */
typedef struct device_queue {
    batch *works;
    size_t count;
    size_t capacity;
    filter_answer *answers; /* one for each, after device_queue_filter */
    uint64_t witnesses;     /* how many more the report may want */
    arena pool;
} device_queue;

/* False if the slab stays on the CPU. */
bool device_batch_offer(device_batch *offer, const slab_reader *reader);
/* Puts the elements of an answer to `work` in the order of the reader's columns. */
void device_batch_unswap(const batch *work, const slab_reader *reader, filter_answer *answer);

/* Copies the offer. */
bool device_queue_add(device_queue *queue, const batch *offer, size_t block_places,
                      shf_error *error);
bool device_queue_filter(device_queue *queue, const backend *device, shf_error *error);
void device_queue_clear(device_queue *queue);

#endif
