#include "hip/run/host_copy.h"

#include "core/base/order.h"
#include "core/value/dtype.h"
#include "hip/run/arguments.h"
#include "hip/store/modules.h"

/* A point in a list of copies: a copy, and how many of its places come before. */
typedef struct copy_cursor {
    size_t copy;
    size_t done;
} copy_cursor;

/* One launch, which gathers from `start` on for as long as there is room. */
typedef struct gather_round {
    turn *now;
    const host_copy *copies;
    size_t count;
    copy_cursor start;
    size_t job_count;
    uint64_t threads;
    size_t control_bytes;
    size_t data_bytes;
} gather_round;

size_t host_copy_column_bytes(const batch *work, size_t count) {
    size_t widest = 1;
    for (size_t k = 0; k < work->operand_count; k++) {
        widest = larger(dtype_size(work->operands[k].dtype), widest);
    }
    return column_bytes(count, widest);
}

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

/*
 * Moves the cursor past the next places to gather, which it gives in `part`, and takes their bytes
 * out of `room`. False at the end of the copies or of the room.
 */
static bool next_part(const gather_round *round, copy_cursor *at, size_t *room, host_copy *part,
                      size_t *offset) {
    for (; *room > 0 && at->copy < round->count; *at = (copy_cursor){at->copy + 1, 0}) {
        const host_copy *copy = &round->copies[at->copy];
        const size_t operands = device_operand_count(copy->shape->work);
        if (at->done < copy->chosen.count && operands > 0 && !lies_dense(copy)) {
            const size_t place_bytes = operands * sizeof(uint64_t);
            *part = *copy;
            *offset = at->done;
            part->chosen = selection_part(copy->chosen, at->done, larger(*room / place_bytes, 1));
            at->done += part->chosen.count;
            *room -= smaller(*room, part->chosen.count * place_bytes);
            return true;
        }
    }
    return false;
}

static size_t part_column_bytes(const host_copy *part) {
    return host_copy_column_bytes(part->shape->work, part->chosen.count);
}

static void size_up(gather_round *round) {
    copy_cursor at = round->start;
    size_t room = turn_chunk_bytes(round->now);
    size_t offset = 0;
    host_copy part;
    while (next_part(round, &at, &room, &part, &offset)) {
        round->job_count++;
        round->threads += part.chosen.count;
        round->control_bytes +=
            sizeof(gather_job) + description_bytes(part.shape) +
            (part.chosen.places != NULL ? part.chosen.count * sizeof(uint64_t) : 0);
        round->data_bytes += device_operand_count(part.shape->work) * part_column_bytes(&part);
    }
}

/* Gives the number of blocks. */
static unsigned write_jobs(const gather_round *round, const channel *control, uint64_t out) {
    copy_cursor at = round->start;
    size_t room = turn_chunk_bytes(round->now);
    size_t offset = 0;
    size_t end = round->job_count * sizeof(gather_job);
    uint64_t blocks = 0;
    host_copy part;
    for (gather_job *job = (gather_job *)control->pinned;
         next_part(round, &at, &room, &part, &offset); job++) {
        *job = (gather_job){.box = describe_box(part.shape, NULL, control, &end),
                            .out = out,
                            .column_bytes = part_column_bytes(&part)};
        job->box.first = part.chosen.first;
        job->box.count = part.chosen.count;
        job->box.first_block = blocks;
        job->box.block_count = turn_blocks(round->now, part.chosen.count, round->threads);
        if (part.chosen.places != NULL) {
            job->places = control->address + end;
            memcpy(control->pinned + end, part.chosen.places, part.chosen.count * sizeof(uint64_t));
            end += part.chosen.count * sizeof(uint64_t);
        }
        blocks += job->box.block_count;
        out += job->box.operand_count * job->column_bytes;
    }
    return (unsigned)blocks;
}

/* Gives where the next round starts. */
static copy_cursor hand_out(const gather_round *round, const unsigned char *column) {
    copy_cursor at = round->start;
    size_t room = turn_chunk_bytes(round->now);
    size_t offset = 0;
    host_copy part;
    while (next_part(round, &at, &room, &part, &offset)) {
        const batch *work = part.shape->work;
        const size_t step = part_column_bytes(&part);
        for (size_t k = 0; k < work->operand_count; k++) {
            const size_t width = dtype_size(work->operands[k].dtype);
            if (work->operands[k].on_device) {
                memcpy(part.out + k * part.column_bytes + offset * width, column,
                       part.chosen.count * width);
                column += step;
            }
        }
    }
    return at;
}

static bool gather(const gather_round *round, copy_cursor *next, shf_error *error) {
    turn *now = round->now;
    kernel gatherer;
    if (!load_standard_kernel(now, GATHER_KERNEL, &gatherer, error)) {
        return false;
    }
    const channel *control = turn_reserve(now, CHANNEL_CONTROL, round->control_bytes, error);
    const channel *data =
        control == NULL ? NULL : turn_reserve(now, CHANNEL_DATA, round->data_bytes, error);
    if (data == NULL) {
        return false;
    }
    const unsigned grid = write_jobs(round, control, data->address);
    gather_arguments launch = {.jobs = control->address, .job_count = round->job_count};
    if (!turn_upload(now, CHANNEL_CONTROL, round->control_bytes, error) ||
        !driver_launch(now->api, gatherer.function, grid, &launch, sizeof launch, now->stream,
                       error) ||
        !turn_download(now, CHANNEL_DATA, round->data_bytes, error) || !turn_wait(now, error)) {
        return false;
    }
    *next = hand_out(round, data->pinned);
    return true;
}

/* Takes the operands that need no kernel. Sets `queued` if a download is then under way. */
static bool copy_directly(turn *now, const host_copy *copy, bool *queued, shf_error *error) {
    const batch *work = copy->shape->work;
    const bool dense = lies_dense(copy);
    for (size_t k = 0; copy->chosen.count > 0 && k < work->operand_count; k++) {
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

bool host_copies_fill(turn *now, const host_copy *copies, size_t count, shf_error *error) {
    bool queued = false;
    for (size_t i = 0; i < count; i++) {
        if (!copy_directly(now, &copies[i], &queued, error)) {
            return false;
        }
    }
    for (copy_cursor next = {0};; queued = false) {
        gather_round round = {.now = now, .copies = copies, .count = count, .start = next};
        size_up(&round);
        if (round.job_count == 0) {
            return !queued || turn_wait(now, error);
        }
        if (!gather(&round, &next, error)) {
            return false;
        }
    }
}

bool host_copy_fetch(device_pool *devices, const host_copy *copy, timings *clock,
                     shf_error *error) {
    turn now;
    size_t count = 1;
    if (!turn_begin(&now, devices, copy->shape->work, &count, clock, error)) {
        return false;
    }
    bool ok = host_copies_fill(&now, copy, 1, error);
    turn_end(&now, ok);
    return ok;
}
