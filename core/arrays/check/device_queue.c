#include "core/arrays/check/device_queue.h"

#include "core/arrays/check/device_batch.h"
#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

static bool keep_batch(resident_batches *batches, size_t slice, const batch *offer,
                       shf_error *error) {
    arena *pool = &batches->list.pool;
    operand *operands = arena_allocate(pool, offer->operand_count, sizeof *operands);
    if (operands == NULL) {
        return fail_memory(error);
    }
    for (size_t k = 0; k < offer->operand_count; k++) {
        operands[k] = offer->operands[k];
        operands[k].strides = copy_indices(pool, operands[k].strides, offer->rank);
    }
    batch *work = &batches->list.works[batches->list.count];
    *work = *offer;
    work->operands = operands;
    work->extents = copy_indices(pool, offer->extents, offer->rank);
    batches->slices[batches->list.count++] = slice;
    return arena_check(pool, error);
}

static bool make_batches(const device_queue *queue, slab_reader *reader, shf_error *error) {
    resident_batches *batches = queue->batches;
    arena_clear(&batches->list.pool);
    *batches = (resident_batches){0};
    batches->list.works =
        arena_allocate(&batches->list.pool, queue->slice_count, sizeof *batches->list.works);
    batches->slices =
        arena_allocate(&batches->list.pool, queue->slice_count, sizeof *batches->slices);
    bool ok = arena_check(&batches->list.pool, error);
    for (size_t i = 0; ok && i < queue->slice_count; i++) {
        const array_box *box = &reader->plan->boxes[queue->slices[i].box];
        device_batch offer;
        if (box->is_resident) {
            slab_of_slice(&reader->part, reader->plan, box, queue->slices[i].slice);
            ok = reader_open(reader, box, error) && (!device_batch_offer(&offer, reader) ||
                                                     keep_batch(batches, i, &offer.work, error));
        }
    }
    batches->is_made = ok;
    return ok;
}

/* Sets all that may differ from one check to the next. */
static void renew_batches(const device_queue *queue, slab_reader *reader, uint64_t witnesses) {
    const resident_batches *batches = queue->batches;
    for (size_t i = 0; i < batches->list.count; i++) {
        batch *work = &batches->list.works[i];
        const size_t columns = work->operand_count;
        reader_choose_array(reader,
                            reader->plan->boxes[queue->slices[batches->slices[i]].box].array);
        work->rule = reader->device_rule;
        work->leading_places = 0;
        if (columns > 1 && witnesses > 0) {
            const uint64_t most = smaller(batch_places(work), cpu_filter_block_places(columns));
            work->leading_places = smaller((witnesses - 1) / columns + 1, most);
            witnesses -= smaller(witnesses, work->leading_places * columns);
        }
    }
}

bool device_queue_filter(device_queue *queue, slab_reader *reader, uint64_t witnesses,
                         shf_error *error) {
    const backend *device = reader->options->device;
    resident_batches *batches = queue->batches;
    if (!batches->is_made && !make_batches(queue, reader, error)) {
        return false;
    }
    renew_batches(queue, reader, witnesses);
    queue->answers = allocate(batches->list.count, sizeof *queue->answers, error);
    return queue->answers != NULL &&
           device->filter_all(device->state, &batches->list, queue->answers, error);
}

void device_queue_clear(device_queue *queue) {
    for (size_t i = 0; queue->answers != NULL && i < queue->batches->list.count; i++) {
        free(queue->answers[i].suspects);
        free(queue->answers[i].elements);
    }
    free(queue->answers);
}
