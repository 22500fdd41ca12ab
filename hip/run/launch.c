#include "hip/run/launch.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/value/dtype.h"
#include "hip/run/arguments.h"
#include "hip/store/modules.h"

#include <stdlib.h>

enum {
    /* Chunks start at multiples of this many places, so that packs stay aligned. */
    PLACE_ALIGNMENT = KERNEL_PACK_BYTES,
    WAVES_IN_A_BLOCK = KERNEL_BLOCK / KERNEL_LEAST_WAVE,
    /* So many entries of each list come back with the tallies, before their number is known. */
    EARLY_ENTRIES = 1024
};

/* CHANNEL_CONTROL holds this, then the jobs, then the descriptions of their boxes. */
typedef struct round_counts {
    kernel_lengths lengths;
    kernel_tally tallies[];
} round_counts;

typedef struct filter_round {
    turn *now;
    filtered_box *boxes;
    size_t count;
    staged_chunk chunk;
    kernel_lengths room;
    kernel_lengths fetched;
} filter_round;

static bool fail_impossible(shf_error *error) {
    return fail_run(error, "the device gave an impossible answer, so there is no verdict; run "
                           "again with --backend cpu");
}

static size_t counts_bytes(const filter_round *round) {
    return sizeof(round_counts) + round->count * sizeof(kernel_tally);
}

static bool download_lists(filter_round *round, kernel_lengths wanted, shf_error *error) {
    round->fetched = wanted;
    return turn_download(round->now, CHANNEL_PLACES, wanted.suspects * sizeof(uint64_t), error) &&
           turn_download(round->now, CHANNEL_GAPS, wanted.gaps * sizeof(kernel_gap), error);
}

static filter_job job_of(const filter_round *round, size_t index, size_t *end) {
    const channel *control = &round->now->device->channels[CHANNEL_CONTROL];
    const filtered_box *each = &round->boxes[index];
    const filter_rule *rule = &each->shape->work->rule;
    filter_job job = {.box = describe_box(each->shape, &round->chunk, control, end),
                      .packed = each->shape->pack_places > 1,
                      .absolute = rule->absolute,
                      .relative = rule->relative,
                      .most_suspects = each->room,
                      .base = each->base,
                      .tally = control->address + offsetof(round_counts, tallies) +
                               index * sizeof(kernel_tally)};
    shf_dtype coarsest = SHF_FLOAT64;
    if (filter_counts_steps(each->shape->work, &coarsest)) {
        job.ulp_limit = rule->ulp + (rule->ulp < UINT64_MAX);
        job.ulp_dtype = coarsest;
    }
    job.box.first = each->launched.first;
    job.box.count = each->launched.count;
    return job;
}

/* Writes the jobs of all boxes that share the kernel of box `first`, and gives their number. */
static size_t write_jobs(filter_round *round, size_t first, filter_job *jobs, size_t *end) {
    const kernel *filter = round->boxes[first].ran.filter;
    uint64_t threads = 0;
    for (size_t i = first; i < round->count; i++) {
        threads += round->boxes[i].ran.filter == filter ? round->boxes[i].threads : 0;
    }
    size_t count = 0;
    uint64_t blocks = 0;
    for (size_t i = first; i < round->count; i++) {
        filtered_box *each = &round->boxes[i];
        if (each->ran.filter == filter) {
            filter_job *job = &jobs[count++];
            *job = job_of(round, i, end);
            job->box.first_block = blocks;
            job->box.block_count = turn_blocks(round->now, each->threads, threads);
            blocks += job->box.block_count;
            round->room.gaps += filter_measures_gaps(each->shape->work)
                                    ? job->box.block_count * WAVES_IN_A_BLOCK
                                    : 0;
            each->described = job->box;
            each->is_queued = true;
        }
    }
    return count;
}

/* Gives the room that the descriptions need. */
static size_t size_up(filter_round *round) {
    size_t bytes = 0;
    uint64_t base = 0;
    round->room = (kernel_lengths){0};
    for (size_t i = 0; i < round->count; i++) {
        filtered_box *each = &round->boxes[i];
        const uint64_t most = each->shape->work->most_suspects;
        const uint64_t places = each->launched.count;
        each->base = base;
        each->threads = (places + each->shape->pack_places - 1) / each->shape->pack_places;
        each->room = most == 0 ? places : smaller(places, most - each->answer->suspect_count);
        each->is_queued = false;
        base += each->shape->places;
        round->room.suspects += each->room;
        bytes += sizeof(filter_job) + description_bytes(each->shape);
    }
    return bytes;
}

/* Launches the kernel of each run of jobs. A run starts at block 0. */
static bool launch_jobs(filter_round *round, shf_error *error) {
    turn *now = round->now;
    const channel *channels = now->device->channels;
    const channel *control = &channels[CHANNEL_CONTROL];
    const filter_job *jobs = (const filter_job *)(control->pinned + counts_bytes(round));
    const uint64_t tallies = control->address + offsetof(round_counts, tallies);
    for (size_t first = 0, end = 1; first < round->count; first = end++) {
        while (end < round->count && jobs[end].box.first_block != 0) {
            end++;
        }
        filter_arguments launch = {.jobs = control->address + counts_bytes(round) +
                                           first * sizeof *jobs,
                                   .job_count = end - first,
                                   .lengths = control->address,
                                   .suspects = channels[CHANNEL_PLACES].address,
                                   .gaps = channels[CHANNEL_GAPS].address};
        launch_record *ran =
            &round->boxes[(jobs[first].tally - tallies) / sizeof(kernel_tally)].ran;
        unsigned grid = (unsigned)(jobs[end - 1].box.first_block + jobs[end - 1].box.block_count);
        if (!driver_launch(now->api, ran->filter->function, grid, &launch, sizeof launch,
                           now->stream, error)) {
            return false;
        }
        ran->launches++;
        ran->grid = grid > ran->grid ? grid : ran->grid;
    }
    return true;
}

static bool queue_round(filter_round *round, shf_error *error) {
    turn *now = round->now;
    channel *control =
        turn_reserve(now, CHANNEL_CONTROL, counts_bytes(round) + size_up(round), error);
    if (control == NULL) {
        return false;
    }
    memset(control->pinned, 0, counts_bytes(round));
    filter_job *jobs = (filter_job *)(control->pinned + counts_bytes(round));
    size_t end = counts_bytes(round) + round->count * sizeof *jobs;
    for (size_t i = 0; i < round->count; i++) {
        if (!round->boxes[i].is_queued) {
            jobs += write_jobs(round, i, jobs, &end);
        }
    }
    const kernel_lengths early = {smaller(round->room.suspects, EARLY_ENTRIES),
                                  smaller(round->room.gaps, EARLY_ENTRIES)};
    return turn_reserve(now, CHANNEL_PLACES, round->room.suspects * sizeof(uint64_t), error) !=
               NULL &&
           turn_reserve(now, CHANNEL_GAPS, round->room.gaps * sizeof(kernel_gap), error) != NULL &&
           turn_upload(now, CHANNEL_CONTROL, end, error) && launch_jobs(round, error) &&
           turn_download(now, CHANNEL_CONTROL, counts_bytes(round), error) &&
           download_lists(round, early, error);
}

static bool was_launched(const filtered_box *each, uint64_t listed) {
    return listed - each->base - each->launched.first < each->launched.count;
}

static bool take_suspects(filtered_box *each, uint64_t *listed, size_t count, shf_error *error) {
    filter_answer *answer = each->answer;
    if (count == 0) {
        return true;
    }
    if (!reserve(&answer->suspects, &answer->suspect_capacity, answer->suspect_count + count,
                 sizeof *answer->suspects, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && listed[i] == listed[i - 1]) {
            return fail_impossible(error);
        }
        answer->suspects[answer->suspect_count++] = listed[i] - each->base;
    }
    return true;
}

static void take_gap(filtered_box *each, const kernel_gap *gap) {
    kernel_gap *widest = &each->widest;
    if (gap->rounded > widest->rounded ||
        (gap->rounded == widest->rounded && gap->rest > widest->rest)) {
        *widest = *gap;
        each->answer->has_widest = true;
        each->answer->widest = gap->place - each->base;
    }
}

static int compare_gap_places(const void *a, const void *b) {
    return compare_unsigned(((const kernel_gap *)a)->place, ((const kernel_gap *)b)->place);
}

/* Sorted, the lists hold the entries of one box after another. */
static bool share_out(filter_round *round, const round_counts *counts, shf_error *error) {
    uint64_t *suspects = (uint64_t *)round->now->device->channels[CHANNEL_PLACES].pinned;
    kernel_gap *gaps = (kernel_gap *)round->now->device->channels[CHANNEL_GAPS].pinned;
    const kernel_lengths lengths = counts->lengths;
    kernel_lengths next = {0};
    qsort(suspects, lengths.suspects, sizeof *suspects, compare_uint64s);
    qsort(gaps, lengths.gaps, sizeof *gaps, compare_gap_places);
    for (size_t i = 0; i < round->count; i++) {
        filtered_box *each = &round->boxes[i];
        const kernel_tally *tally = &counts->tallies[i];
        const size_t first = next.suspects;
        while (next.suspects < lengths.suspects && was_launched(each, suspects[next.suspects])) {
            next.suspects++;
        }
        while (next.gaps < lengths.gaps && was_launched(each, gaps[next.gaps].place)) {
            take_gap(each, &gaps[next.gaps++]);
        }
        each->answer->nan_places += tally->nan_places;
        if (tally->suspects > each->launched.count || tally->nan_places > each->launched.count) {
            return fail_impossible(error);
        }
        if (tally->suspects > each->room) {
            filter_answer_reset(each->answer);
            each->answer->gave_up = true;
        } else if (tally->suspects != next.suspects - first) {
            return fail_impossible(error);
        } else if (!take_suspects(each, suspects + first, tally->suspects, error)) {
            return false;
        }
    }
    return (next.suspects == lengths.suspects && next.gaps == lengths.gaps) ||
           fail_impossible(error);
}

static bool finish_round(filter_round *round, shf_error *error) {
    turn *now = round->now;
    if (!turn_wait(now, error)) {
        return false;
    }
    const round_counts *counts =
        (const round_counts *)now->device->channels[CHANNEL_CONTROL].pinned;
    const kernel_lengths lengths = counts->lengths;
    if (lengths.suspects > round->room.suspects || lengths.gaps > round->room.gaps) {
        return fail_impossible(error);
    }
    bool is_fetched =
        lengths.suspects <= round->fetched.suspects && lengths.gaps <= round->fetched.gaps;
    return (is_fetched || (download_lists(round, lengths, error) && turn_wait(now, error))) &&
           share_out(round, counts, error);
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

static void stage_chunk(const box *shape, selection chosen, unsigned char *out) {
    const batch *work = shape->work;
    for (size_t k = 0; k < work->operand_count; k++) {
        if (!work->operands[k].on_device) {
            box_copy(shape, k, chosen, out);
            out += column_bytes(chosen.count, dtype_size(work->operands[k].dtype));
        }
    }
}

static bool filter_in_chunks(filter_round *round, shf_error *error) {
    turn *now = round->now;
    filtered_box *only = round->boxes;
    const batch *work = only->shape->work;
    const selection whole = {.count = only->shape->places};
    const size_t steps = turn_chunk_bytes(now) / larger(staged_bytes(work, PLACE_ALIGNMENT), 1);
    const size_t step = larger(steps, 1) * PLACE_ALIGNMENT;
    for (uint64_t first = 0; first < whole.count; first += step) {
        const uint64_t started = clock_nanoseconds();
        const channel_use use = first / step % 2 == 0 ? CHANNEL_DATA : CHANNEL_MORE_DATA;
        const selection chosen = selection_part(whole, first, step);
        const size_t bytes = staged_bytes(work, chosen.count);
        const channel *data = turn_reserve(now, use, bytes, error);
        if (data == NULL) {
            return false;
        }
        stage_chunk(only->shape, chosen, data->pinned);
        if (first > 0 && !finish_round(round, error)) {
            return false;
        }
        if (only->answer->gave_up) {
            return true;
        }
        timings_record(now->clock, STAGE_UPLOAD, started, bytes);
        only->launched = chosen;
        round->chunk = (staged_chunk){data->address, chosen.first, chosen.count};
        if (!turn_upload(now, use, bytes, error) || !queue_round(round, error)) {
            return false;
        }
    }
    return finish_round(round, error);
}

bool launch_filters(turn *now, filtered_box *boxes, size_t count, shf_error *error) {
    for (size_t i = 0; i < count; i++) {
        filtered_box *each = &boxes[i];
        const struct program *code = each->shape->work->program;
        const bool repeats = code != NULL && i > 0 && code == each[-1].shape->work->program;
        each->ran.device = &now->device->facts;
        each->launched = (selection){.count = each->shape->places};
        each->ran.filter =
            repeats ? each[-1].ran.filter : load_filter_kernel(now, each->shape->work, error);
        if (each->ran.filter == NULL) {
            return false;
        }
    }
    filter_round round = {.now = now, .boxes = boxes, .count = count};
    if (!box_is_resident(boxes->shape)) {
        return filter_in_chunks(&round, error);
    }
    return queue_round(&round, error) && finish_round(&round, error);
}
