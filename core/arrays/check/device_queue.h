/* The slices that lie on a device are filtered together, before any is checked. */
#ifndef CORE_ARRAYS_CHECK_DEVICE_QUEUE_H
#define CORE_ARRAYS_CHECK_DEVICE_QUEUE_H

#include "core/arrays/plan/slices.h"
#include "core/arrays/read/reader.h"

/* Start it zeroed, but for the first three. */
typedef struct device_queue {
    const box_slice *slices;
    size_t slice_count;
    resident_batches *batches; /* if they are already made, it was for these very slices */
    filter_answer *answers;    /* one for each batch */
} device_queue;

/* `witnesses` is how many the report may list. */
bool device_queue_filter(device_queue *queue, slab_reader *reader, uint64_t witnesses,
                         shf_error *error);
/* Leaves the batches to their owner. */
void device_queue_clear(device_queue *queue);

#endif
