#include "core/arrays/check/device_batch.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

enum {
    /* Listing a suspect costs the host about as much as copying and checking so many places. */
    PLACES_FOR_SUSPECT = 256,
    LEAST_SUSPECT_LIMIT = 4096
};

static bool fits_int64(shf_dtype dtype) {
    return !dtype_is_float(dtype) && dtype != SHF_BOOL && dtype != SHF_UINT64;
}

/* A generated kernel maps one view's integers, and expects to find the other view's. */
static bool use_program(device_batch *offer, const slab_reader *reader) {
    if (reader->work.operand_count != 2) {
        return false;
    }
    const size_t mapped = reader->columns[0].expression != 0 ? 0 : 1;
    const size_t plain = 1 - mapped;
    offer->pair[0] = reader->operands[mapped];
    offer->pair[1] = reader->operands[plain];
    offer->work.operands = offer->pair;
    const element_map *map = &reader->plan->maps[reader->columns[mapped].expression - 1];
    offer->work.program = map->code;
    return map->then == 0 && reader->columns[plain].expression == 0 &&
           program_input_count(offer->work.program) == 1 && fits_int64(offer->pair[0].dtype) &&
           fits_int64(offer->pair[1].dtype);
}

bool device_batch_offer(device_batch *offer, const slab_reader *reader) {
    const backend *device = reader->options->device;
    offer->work = reader->work;
    offer->work.wants_elements = true;
    offer->work.most_suspects =
        larger(reader->part.places / PLACES_FOR_SUSPECT, LEAST_SUSPECT_LIMIT);
    return device != NULL && !reader->is_crowded && !reader->filter.is_ragged &&
           reader->has_only_numbers && !reader->merges_nodata &&
           (reader->work.operand_count > 1 || reader->on_device) &&
           (!reader->has_expression || use_program(offer, reader)) &&
           device->takes(device->state, &offer->work);
}

void device_batch_unswap(const batch *work, const slab_reader *reader, filter_answer *answer) {
    if (work->program == NULL || reader->columns[0].expression != 0) {
        return;
    }
    for (size_t i = 0; i < answer->column_bytes; i++) {
        const unsigned char first = answer->elements[i];
        answer->elements[i] = answer->elements[answer->column_bytes + i];
        answer->elements[answer->column_bytes + i] = first;
    }
}

bool device_queue_add(device_queue *queue, const batch *offer, size_t block_places,
                      shf_error *error) {
    operand *operands = arena_allocate(&queue->pool, offer->operand_count, sizeof *operands);
    if (!arena_check(&queue->pool, error) ||
        !reserve(&queue->works, &queue->capacity, queue->count + 1, sizeof *queue->works, error)) {
        return false;
    }
    for (size_t k = 0; k < offer->operand_count; k++) {
        operands[k] = offer->operands[k];
        operands[k].strides = copy_indices(&queue->pool, operands[k].strides, offer->rank);
    }
    batch *work = &queue->works[queue->count++];
    *work = *offer;
    work->operands = operands;
    work->extents = copy_indices(&queue->pool, offer->extents, offer->rank);
    if (offer->operand_count > 1 && queue->witnesses > 0) {
        const uint64_t wanted = (queue->witnesses - 1) / offer->operand_count + 1;
        work->leading_places = smaller(wanted, smaller(batch_places(offer), block_places));
        queue->witnesses -= smaller(queue->witnesses, work->leading_places * offer->operand_count);
    }
    return arena_check(&queue->pool, error);
}

bool device_queue_filter(device_queue *queue, const backend *device, shf_error *error) {
    queue->answers = arena_allocate(&queue->pool, queue->count, sizeof *queue->answers);
    return arena_check(&queue->pool, error) &&
           device->filter_all(device->state, queue->works, queue->count, queue->answers, error);
}

void device_queue_clear(device_queue *queue) {
    for (size_t i = 0; queue->answers != NULL && i < queue->count; i++) {
        free(queue->answers[i].suspects);
        free(queue->answers[i].elements);
    }
    free(queue->works);
    arena_clear(&queue->pool);
}
