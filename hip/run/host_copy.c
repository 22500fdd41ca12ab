#include "hip/run/host_copy.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/value/dtype.h"
#include "hip/run/arguments.h"
#include "hip/store/modules.h"

#include <stdlib.h>

enum {
    HOST_COPY_BYTES = 16 << 20
};

size_t host_copy_limit(const batch *work) {
    return HOST_COPY_BYTES / sizeof(uint64_t) / work->operand_count + 1;
}

static size_t widest_element(const batch *work) {
    size_t widest = 1;
    for (size_t k = 0; k < work->operand_count; k++) {
        size_t width = dtype_size(work->operands[k].dtype);
        widest = larger(width, widest);
    }
    return widest;
}

static unsigned char *column_of(const host_copy *copy, size_t operand_index) {
    return copy->bytes + (copy->operands[operand_index].data - copy->bytes);
}

static bool send_places(turn *now, selection chosen, gather_arguments *job, shf_error *error) {
    job->box.first = chosen.first;
    job->box.count = chosen.count;
    if (chosen.places == NULL) {
        return true;
    }
    size_t size = chosen.count * sizeof *chosen.places;
    channel *places = turn_reserve(now, CHANNEL_PLACES, size, error);
    if (places == NULL) {
        return false;
    }
    memcpy(places->pinned, chosen.places, size);
    job->places = places->address;
    return turn_upload(now, CHANNEL_PLACES, size, error);
}

/* Fills the device operands' columns from the copy's place `at`. */
static bool gather_once(turn *now, const box *shape, selection chosen, host_copy *copy, size_t at,
                        shf_error *error) {
    const batch *work = shape->work;
    gather_arguments job = {.column_bytes = chosen.count * widest_element(work)};
    kernel gather;
    if (!load_standard_kernel(now, GATHER_KERNEL, &gather, error) ||
        !describe_box(now, shape, NULL, &job.box, error) ||
        !send_places(now, chosen, &job, error)) {
        return false;
    }
    size_t size = job.box.operand_count * job.column_bytes;
    const channel *out = turn_reserve(now, CHANNEL_DATA, size, error);
    if (out == NULL) {
        return false;
    }
    job.out = out->address;
    if (!driver_launch(now->api, gather.function, turn_grid(now, chosen.count), &job, sizeof job,
                       now->stream, error) ||
        !turn_download(now, CHANNEL_DATA, size, error) || !turn_wait(now, error)) {
        return false;
    }
    const unsigned char *column = out->pinned;
    for (size_t k = 0; k < work->operand_count; k++) {
        size_t width = (size_t)copy->widths[k];
        if (work->operands[k].on_device) {
            memcpy(column_of(copy, k) + at * width, column, chosen.count * width);
            column += job.column_bytes;
        }
    }
    return true;
}

static bool gather(turn *now, const box *shape, selection chosen, host_copy *copy,
                   shf_error *error) {
    size_t fitting = turn_chunk_bytes(now) / sizeof(uint64_t) / shape->work->operand_count;
    size_t step = fitting > 0 ? fitting : 1;
    for (size_t at = 0; at < chosen.count; at += step) {
        if (!gather_once(now, shape, selection_part(chosen, at, step), copy, at, error)) {
            return false;
        }
    }
    return true;
}

static bool lay_out(host_copy *copy, const batch *work, size_t count, shf_error *error) {
    size_t room = column_bytes(count, widest_element(work));
    if (copy->operands == NULL) {
        copy->operands = allocate(work->operand_count, sizeof *copy->operands, error);
        copy->widths = allocate(work->operand_count, sizeof *copy->widths, error);
    }
    if (copy->operands == NULL || copy->widths == NULL ||
        !reserve(&copy->bytes, &copy->capacity, room * work->operand_count, 1, error)) {
        return false;
    }
    for (size_t k = 0; k < work->operand_count; k++) {
        copy->widths[k] = (int64_t)dtype_size(work->operands[k].dtype);
        copy->operands[k] = work->operands[k];
        copy->operands[k].data = copy->bytes + k * room;
        copy->operands[k].strides = &copy->widths[k];
        copy->operands[k].swapped = false;
        copy->operands[k].on_device = false;
    }
    copy->extent = (int64_t)count;
    copy->work = *work;
    copy->work.rank = 1;
    copy->work.extents = &copy->extent;
    copy->work.operands = copy->operands;
    return true;
}

bool host_copy_fill(host_copy *copy, device_pool *devices, const box *shape, selection chosen,
                    timings *clock, shf_error *error) {
    const batch *work = shape->work;
    if (!lay_out(copy, work, chosen.count, error)) {
        return false;
    }
    for (size_t k = 0; k < work->operand_count; k++) {
        if (!work->operands[k].on_device) {
            box_copy(shape, k, chosen, column_of(copy, k));
        }
    }
    if (!has_device_operand(work)) {
        return true;
    }
    turn now;
    if (!turn_begin(&now, devices, work, clock, error)) {
        return false;
    }
    bool ok = gather(&now, shape, chosen, copy, error);
    turn_end(&now, ok);
    return ok;
}

void host_copy_clear(host_copy *copy) {
    free(copy->operands);
    free(copy->widths);
    free(copy->bytes);
    *copy = (host_copy){0};
}

bool fetch_elements(device_pool *devices, const batch *work, selection chosen, uint64_t *bits,
                    timings *clock, shf_error *error) {
    box shape;
    host_copy copy = {0};
    size_t step = host_copy_limit(work);
    bool ok = box_init(&shape, work, error);
    for (size_t at = 0; ok && at < chosen.count; at += step) {
        selection some = selection_part(chosen, at, step);
        ok = host_copy_fill(&copy, devices, &shape, some, clock, error);
        for (size_t k = 0; ok && k < work->operand_count; k++) {
            size_t width = (size_t)copy.widths[k];
            for (size_t i = 0; i < some.count; i++) {
                bits[(at + i) * work->operand_count + k] =
                    element_load(copy.operands[k].data + i * width, width);
            }
        }
    }
    host_copy_clear(&copy);
    box_clear(&shape);
    return ok;
}
