#include "core/arrays/check/device_batch.h"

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
    offer->work.program = reader->model->expressions[reader->columns[mapped].expression - 1];
    return reader->columns[plain].expression == 0 &&
           program_input_count(offer->work.program) == 1 && fits_int64(offer->pair[0].dtype) &&
           fits_int64(offer->pair[1].dtype);
}

bool device_batch_offer(device_batch *offer, const slab_reader *reader) {
    const backend *device = reader->options->device;
    offer->work = reader->work;
    return device != NULL && !reader->is_crowded &&
           (reader->work.operand_count > 1 || reader->on_device) &&
           (!reader->has_expression || use_program(offer, reader)) &&
           device->takes(device->state, &offer->work);
}
