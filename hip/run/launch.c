#include "hip/run/launch.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/value/dtype.h"
#include "hip/run/arguments.h"
#include "hip/store/modules.h"

#include <stdlib.h>

enum {
    /* Chunks and slices start at multiples of this many places, so that packs stay aligned. */
    PLACE_ALIGNMENT = KERNEL_PACK_BYTES,
    MOST_LISTED_SUSPECTS = 1 << 20
};

typedef struct filtering {
    turn *now;
    const box *shape;
    filter_arguments job;
    size_t places_for_thread;
    size_t chunk_places;
    staged_chunk chunk;
    kernel_gap widest;
    filter_answer *answer;
    launch_record *record;
} filtering;

static bool fail_impossible(shf_error *error) {
    return fail_run(error, "the device gave an impossible answer, so there is no verdict; run "
                           "again with --backend cpu");
}

static bool was_launched(const filtering *task, uint64_t place) {
    return place - task->job.box.first < task->job.box.count;
}

static bool take_suspects(filtering *task, size_t count, shf_error *error) {
    filter_answer *answer = task->answer;
    if (count == 0) {
        return true;
    }
    if (!reserve(&answer->suspects, &answer->suspect_capacity, answer->suspect_count + count,
                 sizeof *answer->suspects, error)) {
        return false;
    }
    uint64_t *fresh = answer->suspects + answer->suspect_count;
    memcpy(fresh, task->now->device->channels[CHANNEL_PLACES].pinned, count * sizeof *fresh);
    qsort(fresh, count, sizeof *fresh, compare_uint64s);
    for (size_t i = 0; i < count; i++) {
        if (!was_launched(task, fresh[i]) || (i > 0 && fresh[i] == fresh[i - 1])) {
            return fail_impossible(error);
        }
    }
    answer->suspect_count += count;
    return true;
}

static bool take_gaps(filtering *task, size_t count, shf_error *error) {
    const kernel_gap *gaps = (const kernel_gap *)task->now->device->channels[CHANNEL_GAPS].pinned;
    kernel_gap *widest = &task->widest;
    for (size_t i = 0; i < count; i++) {
        if (!was_launched(task, gaps[i].place)) {
            return fail_impossible(error);
        }
        if (gaps[i].rounded > widest->rounded ||
            (gaps[i].rounded == widest->rounded && gaps[i].rest > widest->rest)) {
            *widest = gaps[i];
            task->answer->has_widest = true;
            task->answer->widest = widest->place;
        }
    }
    return true;
}

static size_t most_gaps(const filtering *task) {
    return (size_t)turn_grid(task->now, task->shape->places) * (KERNEL_BLOCK / KERNEL_LEAST_WAVE);
}

static bool take_results(filtering *task, const kernel_tally *counts, shf_error *error) {
    turn *now = task->now;
    if (counts->suspects > task->job.suspect_capacity || counts->gaps > most_gaps(task) ||
        counts->nan_places > task->job.box.count) {
        return fail_impossible(error);
    }
    task->answer->nan_places += counts->nan_places;
    if (counts->suspects == 0 && counts->gaps == 0) {
        return true;
    }
    return turn_download(now, CHANNEL_PLACES, counts->suspects * sizeof(uint64_t), error) &&
           turn_download(now, CHANNEL_GAPS, counts->gaps * sizeof(kernel_gap), error) &&
           turn_wait(now, error) && take_suspects(task, counts->suspects, error) &&
           take_gaps(task, counts->gaps, error);
}

static bool run_kernel(filtering *task, uint64_t first, uint64_t count, kernel_tally *counts,
                       shf_error *error) {
    turn *now = task->now;
    launch_record *record = task->record;
    const channel *control = &now->device->channels[CHANNEL_CONTROL];
    unsigned grid = turn_grid(now, (count + task->places_for_thread - 1) / task->places_for_thread);
    if (!describe_box(now, task->shape, &task->chunk, &task->job.box, error)) {
        return false;
    }
    task->job.box.first = first;
    task->job.box.count = count;
    task->job.tally = control->address;
    if (!driver_launch(now->api, record->filter.function, grid, &task->job, sizeof task->job,
                       now->stream, error) ||
        !turn_download(now, CHANNEL_CONTROL, sizeof *counts, error) || !turn_wait(now, error)) {
        return false;
    }
    memcpy(counts, control->pinned, sizeof *counts);
    record->launches++;
    record->grid = grid > record->grid ? grid : record->grid;
    return true;
}

/* If the list of suspects overflows, the chunk is filtered again in slices that must fit. */
static bool filter_chunk(filtering *task, shf_error *error) {
    uint64_t capacity = task->job.suspect_capacity;
    uint64_t end = task->chunk.first + task->chunk.count;
    kernel_tally counts;
    if (!run_kernel(task, task->chunk.first, task->chunk.count, &counts, error)) {
        return false;
    }
    if (counts.suspects <= capacity) {
        return take_results(task, &counts, error);
    }
    for (uint64_t first = task->chunk.first; first < end; first += capacity) {
        if (!run_kernel(task, first, smaller(capacity, end - first), &counts, error) ||
            !take_results(task, &counts, error)) {
            return false;
        }
    }
    return true;
}

static size_t staged_bytes(const batch *work, size_t places) {
    size_t bytes = 0;
    for (size_t k = 0; k < work->operand_count; k++) {
        if (!work->operands[k].on_device) {
            bytes += column_bytes(places, dtype_size(work->operands[k].dtype));
        }
    }
    return bytes;
}

/* Copies the host operands' chunk that starts at `first`, if there is one, to pinned memory. */
static bool stage_chunk(filtering *task, uint64_t first, channel_use use, shf_error *error) {
    const box *shape = task->shape;
    const batch *work = shape->work;
    if (first >= shape->places) {
        return true;
    }
    selection chosen = {.first = first,
                        .count = smaller(task->chunk_places, shape->places - first)};
    channel *data = turn_reserve(task->now, use, staged_bytes(work, chosen.count), error);
    size_t offset = 0;
    for (size_t k = 0; data != NULL && k < work->operand_count; k++) {
        if (!work->operands[k].on_device) {
            box_copy(shape, k, chosen, data->pinned + offset);
            offset += column_bytes(chosen.count, dtype_size(work->operands[k].dtype));
        }
    }
    return data != NULL;
}

/* While one chunk is on its way to the device, the next is staged in the other channel. */
static bool filter_in_chunks(filtering *task, shf_error *error) {
    turn *now = task->now;
    const box *shape = task->shape;
    channel_use use = CHANNEL_DATA;
    uint64_t started = clock_nanoseconds();
    if (!stage_chunk(task, 0, use, error)) {
        return false;
    }
    for (uint64_t first = 0; first < shape->places; first += task->chunk_places) {
        channel_use other = use == CHANNEL_DATA ? CHANNEL_MORE_DATA : CHANNEL_DATA;
        task->chunk = (staged_chunk){.address = now->device->channels[use].address,
                                     .first = first,
                                     .count = smaller(task->chunk_places, shape->places - first)};
        size_t bytes = staged_bytes(shape->work, task->chunk.count);
        if (!turn_upload(now, use, bytes, error) ||
            !stage_chunk(task, first + task->chunk_places, other, error) ||
            !turn_wait(now, error)) {
            return false;
        }
        timings_record(now->clock, STAGE_UPLOAD, started, bytes);
        if (!filter_chunk(task, error)) {
            return false;
        }
        started = clock_nanoseconds();
        use = other;
    }
    return true;
}

static bool prepare_job(filtering *task, shf_error *error) {
    turn *now = task->now;
    const batch *work = task->shape->work;
    uint64_t room = smaller(turn_chunk_bytes(now) / sizeof(uint64_t), MOST_LISTED_SUSPECTS);
    uint64_t capacity = smaller(room, task->shape->places);
    const channel *suspects = turn_reserve(now, CHANNEL_PLACES, capacity * sizeof(uint64_t), error);
    const channel *gaps = NULL;
    if (suspects != NULL) {
        gaps = turn_reserve(now, CHANNEL_GAPS, most_gaps(task) * sizeof(kernel_gap), error);
    }
    if (gaps == NULL) {
        return false;
    }
    task->job = (filter_arguments){.packed = allows_packs(task->shape),
                                   .absolute = work->rule.absolute,
                                   .relative = work->rule.relative,
                                   .suspects = suspects->address,
                                   .suspect_capacity = capacity,
                                   .gaps = gaps->address};
    task->places_for_thread =
        task->job.packed ? KERNEL_PACK_BYTES / dtype_size(work->operands[0].dtype) : 1;
    return true;
}

bool launch_filter(turn *now, const box *shape, filter_answer *answer, launch_record *record,
                   shf_error *error) {
    *record = (launch_record){.device = &now->device->facts};
    filtering task = {.now = now, .shape = shape, .answer = answer, .record = record};
    if (!load_filter_kernel(now, shape->work, &record->filter, error) ||
        !prepare_job(&task, error)) {
        return false;
    }
    size_t least_chunk = staged_bytes(shape->work, PLACE_ALIGNMENT);
    if (least_chunk == 0) {
        task.chunk.count = shape->places;
        return filter_chunk(&task, error);
    }
    size_t steps = turn_chunk_bytes(now) / least_chunk;
    task.chunk_places = (steps > 0 ? steps : 1) * PLACE_ALIGNMENT;
    return filter_in_chunks(&task, error);
}
