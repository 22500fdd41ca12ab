#include "core/arrays/check/device_batch.h"

#include "core/base/order.h"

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
