#include "hip/run/host_copy.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/value/dtype.h"
#include "hip/store/modules.h"

#include <stdlib.h>

/* The places of a copy from `offset` on that one job gathers. */
typedef struct copy_part {
    const host_copy *copy;
    size_t offset;
    size_t count;
    size_t column_bytes;
} copy_part;

/* One launch, which gathers for as long as there is room. */
typedef struct gather_round {
    turn *now;
    copy_part *parts; /* room for one of each copy */
    size_t part_count;
    uint64_t threads;
    size_t control_bytes;
    size_t data_bytes;
} gather_round;

/* Whether each device operand holds the places just as they are wanted. */
static bool lies_dense(const host_copy *copy) {
    const box *shape = copy->shape;
    bool dense = copy->chosen.places == NULL && shape->rank == 1;
    for (size_t k = 0; dense && k < shape->work->operand_count; k++) {
        const operand *source = &shape->work->operands[k];
        dense = !source->on_device || (!source->swapped && box_strides(shape, k)[0] ==
                                                               (int64_t)dtype_size(source->dtype));
    }
    return dense;
}

/* Adds as many places from `offset` on as the round has room for, and gives their number. */
static size_t add_part(gather_round *round, const host_copy *copy, size_t offset, size_t room) {
    const box *shape = copy->shape;
    const size_t place_bytes = shape->device_operands * shape->widest;
    size_t count = copy->chosen.count - offset;
    if (round->data_bytes + count * place_bytes > room) {
        count = larger((room - round->data_bytes) / place_bytes, 1);
    }
    const size_t column_bytes = host_copy_column_bytes(shape, count);
    round->parts[round->part_count++] = (copy_part){copy, offset, count, column_bytes};
    round->threads += count;
    round->control_bytes += sizeof(gather_job) +
                            (copy->described == NULL ? description_bytes(shape) : 0) +
                            (copy->chosen.places != NULL ? count * sizeof(uint64_t) : 0);
    round->data_bytes += shape->device_operands * column_bytes;
    return count;
}

/* Gives the number of blocks. */
static unsigned write_jobs(const gather_round *round, const channel *control, uint64_t out) {
    size_t end = round->part_count * sizeof(gather_job);
    uint64_t blocks = 0;
    for (size_t i = 0; i < round->part_count; i++) {
        const copy_part *part = &round->parts[i];
        const host_copy *copy = part->copy;
        gather_job *job = (gather_job *)control->pinned + i;
        job->box = copy->described != NULL ? *copy->described
                                           : describe_box(copy->shape, NULL, control, &end);
        job->box.first = copy->chosen.first + part->offset;
        job->box.count = part->count;
        job->box.first_block = blocks;
        job->box.block_count = turn_blocks(round->now, part->count, round->threads);
        job->places = copy->chosen.places != NULL ? control->address + end : 0;
        job->out = out;
        job->column_bytes = part->column_bytes;
        if (copy->chosen.places != NULL) {
            memcpy(control->pinned + end, copy->chosen.places + part->offset,
                   part->count * sizeof(uint64_t));
            end += part->count * sizeof(uint64_t);
        }
        blocks += job->box.block_count;
        out += job->box.operand_count * job->column_bytes;
    }
    return (unsigned)blocks;
}

static void hand_out(const gather_round *round, const unsigned char *column) {
    for (const copy_part *part = round->parts; part < round->parts + round->part_count; part++) {
        const host_copy *copy = part->copy;
        const batch *work = copy->shape->work;
        if (box_is_resident(copy->shape) && part->count == copy->chosen.count &&
            part->column_bytes == copy->column_bytes) {
            memcpy(copy->out, column, work->operand_count * part->column_bytes);
            column += work->operand_count * part->column_bytes;
            continue;
        }
        for (size_t k = 0; k < work->operand_count; k++) {
            const size_t width = dtype_size(work->operands[k].dtype);
            if (work->operands[k].on_device) {
                memcpy(copy->out + k * copy->column_bytes + part->offset * width, column,
                       part->count * width);
                column += part->column_bytes;
            }
        }
    }
}

/* Leaves the round empty. */
static bool gather(gather_round *round, shf_error *error) {
    turn *now = round->now;
    const kernel *gatherer = load_standard_kernel(now, GATHER_KERNEL, error);
    const channel *control =
        gatherer == NULL ? NULL : turn_reserve(now, CHANNEL_GATHER, round->control_bytes, error);
    const channel *data =
        control == NULL ? NULL : turn_reserve(now, CHANNEL_DATA, round->data_bytes, error);
    if (data == NULL) {
        return false;
    }
    const unsigned grid = write_jobs(round, control, data->address);
    gather_arguments launch = {.jobs = control->address, .job_count = round->part_count};
    if (!turn_upload(now, CHANNEL_GATHER, round->control_bytes, error) ||
        !driver_launch(now->api, gatherer->function, grid, &launch, sizeof launch, now->stream,
                       error) ||
        !turn_download(now, CHANNEL_DATA, round->data_bytes, error) || !turn_wait(now, error)) {
        return false;
    }
    hand_out(round, data->pinned);
    *round = (gather_round){.now = now, .parts = round->parts};
    return true;
}

/* Takes the operands that need no kernel. Sets `queued` if a download is then under way. */
static bool copy_directly(turn *now, const host_copy *copy, bool dense, bool *queued,
                          shf_error *error) {
    const batch *work = copy->shape->work;
    for (size_t k = 0; k < work->operand_count; k++) {
        const operand *source = &work->operands[k];
        unsigned char *out = copy->out + k * copy->column_bytes;
        if (!source->on_device) {
            box_copy(copy->shape, k, copy->chosen, out);
        } else if (dense) {
            const size_t width = dtype_size(source->dtype);
            const uint64_t from = (uintptr_t)source->data + copy->chosen.first * width;
            int code = now->api->download(out, from, copy->chosen.count * width, now->stream);
            *queued = true;
            if (!driver_check(now->api, code, "return data", error)) {
                return false;
            }
        }
    }
    return true;
}

static bool fill_copies(gather_round *round, const host_copy *copies, size_t count,
                        shf_error *error) {
    const size_t room = turn_chunk_bytes(round->now);
    bool queued = false;
    for (const host_copy *copy = copies; copy < copies + count; copy++) {
        const bool dense = lies_dense(copy);
        if ((dense || !box_is_resident(copy->shape)) &&
            !copy_directly(round->now, copy, dense, &queued, error)) {
            return false;
        }
        const size_t wanted = dense || copy->shape->device_operands == 0 ? 0 : copy->chosen.count;
        for (size_t done = 0; done < wanted;) {
            done += add_part(round, copy, done, room);
            if ((done < wanted || round->data_bytes >= room) && !gather(round, error)) {
                return false;
            }
        }
    }
    return round->part_count > 0 ? gather(round, error) : !queued || turn_wait(round->now, error);
}

bool host_copies_fill(turn *now, const host_copy *copies, size_t count, shf_error *error) {
    gather_round round = {.now = now, .parts = allocate(count, sizeof(copy_part), error)};
    const bool ok = round.parts != NULL && fill_copies(&round, copies, count, error);
    free(round.parts);
    return ok;
}

bool host_copy_fetch(device_pool *devices, const host_copy *copy, timings *clock,
                     shf_error *error) {
    turn now;
    size_t count = 1;
    box located = *copy->shape;
    if (!turn_begin(&now, devices, &located, &count, clock, error)) {
        return false;
    }
    bool ok = host_copies_fill(&now, copy, 1, error);
    turn_end(&now, ok);
    return ok;
}
