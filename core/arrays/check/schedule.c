/* Shares the boxes among parts and threads. */
#include "core/arrays/check/schedule.h"

#include "core/arrays/check/device_batch.h"
#include "core/arrays/check/expr_error.h"
#include "core/arrays/check/worker.h"
#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/threads.h"
#include "core/problem/fingerprint.h"

#include <stdlib.h>

/* The weight of work is counted in elements read. */
enum {
    SLICE_WEIGHT = 1 << 22,
    LEAST_SLICE_PLACES = 1 << 12,
    DEVICE_SLICE_PLACES =
        1 << 24,             /* few to describe, yet enough to share if the CPU must check them */
    MEMBER_WEIGHT = 1 << 10, /* of finding and opening one member of a slice */
    LEAST_TASK_WEIGHT = 1 << 18,
    MOST_TASK_WEIGHT = 1 << 24
};

typedef struct unit {
    size_t box;
    uint64_t slice;
} unit;

/* Consecutive slices, from `start` on. */
typedef struct task {
    unit start;
    uint64_t slice_count;
    uint64_t weight;
    size_t first_queued; /* how many slices of earlier tasks are in the queue */
} task;

typedef struct schedule {
    const array_plan *plan;
    const run *options;
    const result *whole;
    const size_t *standing;
    size_t most_members;
    task *tasks;
    size_t task_count;
    size_t task_capacity;
    array_worker **workers; /* each is made by its own thread */
    size_t worker_count;
    device_queue queue;
    unit *queued; /* which slice each of its batches is */
    size_t queued_capacity;
} schedule;

typedef struct box_slicing {
    slab whole;
    bool is_read;     /* if not, all its elements are claims that nothing can be compared with */
    bool is_resident; /* every member lies on a device */
    slab_grid grid;
    uint64_t slice_count;
    uint64_t slice_weight;
} box_slicing;

/* 0 unless there is a member, and it is decoded. */
static double chunk_places(const fragment *member) {
    if (member == NULL || !piece_is_decoded(member->piece)) {
        return 0;
    }
    double places = 1;
    for (size_t axis = 0; axis < member->piece->rank; axis++) {
        places *= (double)piece_chunk_extent(member->piece, axis);
    }
    return places;
}

/* It depends on the problem alone, so that every part slices alike. */
static void slice_box(const schedule *job, size_t index, box_slicing *way) {
    const array_model *model = job->plan->model;
    const array_box *box = &job->plan->boxes[index];
    const array_piece *first = job->plan->fragments[box->members[0]].piece;
    slab_of_box(&way->whole, job->plan, box);
    way->is_resident = false;
    way->is_read =
        box->member_count > 1 || first->has_nodata || model->views[first->view].expression != 0;
    if (!way->is_read) {
        way->slice_count = 1;
        way->slice_weight = 1;
        return;
    }
    uint64_t most_places = larger(SLICE_WEIGHT / box->member_count, LEAST_SLICE_PLACES);
    const fragment *chunked = NULL;
    way->is_resident = true;
    for (size_t i = 0; i < box->member_count; i++) {
        const fragment *member = &job->plan->fragments[box->members[i]];
        most_places = member->piece->on_device ? DEVICE_SLICE_PLACES : most_places;
        way->is_resident &= member->piece->on_device;
        chunked = chunk_places(member) > chunk_places(chunked) ? member : chunked;
    }
    way->slice_count = slab_grid_plan(&way->grid, &way->whole, most_places, chunked);
    way->slice_weight = (way->whole.places / way->slice_count + MEMBER_WEIGHT) * box->member_count;
}

/* Long tasks reopen fewer files along their edges; short ones at the end keep every thread busy. */
static bool is_full(const task *last, uint128 remaining, const run *options) {
    /* A digest follows the threads only as long as they stay within a cache of one another. */
    const uint64_t most = options->inputs->follows_reader ? SLICE_WEIGHT : MOST_TASK_WEIGHT;
    return last->weight >= most ||
           (last->weight >= LEAST_TASK_WEIGHT && last->weight >= remaining / 2 / options->threads);
}

static bool add_to_task(schedule *job, unit next, uint64_t slice_weight, uint128 remaining,
                        shf_error *error) {
    if (job->task_count == 0 ||
        is_full(&job->tasks[job->task_count - 1], remaining, job->options)) {
        if (!reserve(&job->tasks, &job->task_capacity, job->task_count + 1, sizeof(task), error)) {
            return false;
        }
        job->tasks[job->task_count++] = (task){.start = next};
    }
    job->tasks[job->task_count - 1].slice_count++;
    job->tasks[job->task_count - 1].weight += slice_weight;
    run_expect(job->options, slice_weight);
    return true;
}

/* A part takes a run of slices of about equal weight, so it reads only its own region. */
static bool make_tasks(schedule *job, shf_error *error) {
    const run *options = job->options;
    box_slicing way;
    uint128 total = 0;
    for (size_t box = 0; box < job->plan->box_count; box++) {
        size_t members = job->plan->boxes[box].member_count;
        slice_box(job, box, &way);
        total += (uint128)way.slice_count * way.slice_weight;
        job->most_members = larger(members, job->most_members);
    }
    const uint128 from = total * options->part / options->part_count;
    const uint128 to = total * (options->part + 1) / options->part_count;
    uint128 passed = 0;
    for (size_t box = 0; box < job->plan->box_count && passed < to; box++) {
        slice_box(job, box, &way);
        for (uint64_t slice = 0; slice < way.slice_count && passed < to; slice++) {
            if (passed >= from &&
                !add_to_task(job, (unit){box, slice}, way.slice_weight, to - passed, error)) {
                return false;
            }
            passed += way.slice_weight;
        }
    }
    return true;
}

static array_worker *find_worker(schedule *job, size_t index, shf_error *error) {
    if (job->workers[index] != NULL) {
        return job->workers[index];
    }
    array_worker *worker = allocate(1, sizeof *worker, error);
    job->workers[index] = worker;
    if (worker == NULL ||
        !worker_init(worker, job->plan, job->options, job->most_members, job->whole, error)) {
        return NULL;
    }
    worker->standing = job->standing;
    return worker;
}

static void record_times(const schedule *job, array_worker *worker, uint64_t started,
                         uint64_t places) {
    timings *clock = job->options->clock;
    timings_record_share(clock, STAGE_FILTER, started + worker->judge_nanoseconds, places,
                         job->worker_count);
    timings_record_share(clock, STAGE_JUDGE, clock_nanoseconds() - worker->judge_nanoseconds,
                         worker->judged_places, job->worker_count);
    worker->judge_nanoseconds = 0;
    worker->judged_places = 0;
}

static unit next_unit(unit now, const box_slicing *way) {
    return now.slice + 1 < way->slice_count ? (unit){now.box, now.slice + 1}
                                            : (unit){now.box + 1, 0};
}

static bool queue_slice(schedule *job, unit slice, const box_slicing *way, shf_error *error) {
    const array_box *box = &job->plan->boxes[slice.box];
    array_worker *worker = find_worker(job, 0, error);
    if (worker == NULL) {
        return false;
    }
    slab_reader *reader = &worker->reader;
    device_batch offer;
    reader->part = way->whole;
    slab_narrow_to_slice(&reader->part, &way->grid, slice.slice);
    if (!reader_open(reader, box, error)) {
        return false;
    }
    if (!device_batch_offer(&offer, reader)) {
        return true;
    }
    if (!reserve(&job->queued, &job->queued_capacity, job->queue.count + 1, sizeof(unit), error)) {
        return false;
    }
    job->queued[job->queue.count] = slice;
    return device_queue_add(&job->queue, &offer.work, reader->filter.block_places, error);
}

static bool has_device_piece(const array_plan *plan) {
    for (size_t i = 0; i < plan->fragment_count; i++) {
        if (plan->fragments[i].piece->on_device) {
            return true;
        }
    }
    return false;
}

/* Filters all slices that lie on a device at once. If that leaves little, no thread is started. */
static bool filter_resident_slices(schedule *job, shf_error *error) {
    const uint64_t started = clock_nanoseconds();
    uint64_t weight_left = 0;
    job->queue.witnesses = job->whole->witnesses.limit;
    for (task *each = job->tasks; each < job->tasks + job->task_count; each++) {
        unit next = each->start;
        each->first_queued = job->queue.count;
        for (uint64_t done = 0; done < each->slice_count; done++) {
            box_slicing way;
            const size_t count = job->queue.count;
            slice_box(job, next.box, &way);
            if (way.is_resident && !queue_slice(job, next, &way, error)) {
                return false;
            }
            weight_left += job->queue.count == count ? way.slice_weight : 0;
            next = next_unit(next, &way);
        }
    }
    if (job->queue.count > 0 && !device_queue_filter(&job->queue, job->options->device, error)) {
        return false;
    }
    for (size_t i = 0; i < job->queue.count; i++) {
        const filter_answer *answer = &job->queue.answers[i];
        weight_left += answer->gave_up ? batch_places(&job->queue.works[i]) : answer->suspect_count;
    }
    job->worker_count = weight_left < LEAST_TASK_WEIGHT ? 1 : job->worker_count;
    timings_record(job->options->clock, STAGE_FILTER, started, 0);
    return true;
}

static bool run_task(void *shared, size_t index, size_t worker_index, shf_error *error) {
    schedule *job = shared;
    const uint64_t started = clock_nanoseconds();
    array_worker *worker = find_worker(job, worker_index, error);
    if (worker == NULL) {
        return false;
    }
    unit next = job->tasks[index].start;
    size_t queued = job->tasks[index].first_queued;
    uint64_t places = 0;
    for (uint64_t done = 0; done < job->tasks[index].slice_count; done++) {
        const array_box *box = &job->plan->boxes[next.box];
        box_slicing way;
        slice_box(job, next.box, &way);
        if (way.is_read) {
            worker->reader.part = way.whole;
            slab_narrow_to_slice(&worker->reader.part, &way.grid, next.slice);
            places += worker->reader.part.places;
            const bool is_answered = queued < job->queue.count &&
                                     job->queued[queued].box == next.box &&
                                     job->queued[queued].slice == next.slice;
            const batch *work = is_answered ? &job->queue.works[queued] : NULL;
            filter_answer *answer = is_answered ? &job->queue.answers[queued++] : NULL;
            if (!worker_check_slab(worker, box, work, answer, error)) {
                return false;
            }
        } else {
            const uint32_t view = job->plan->fragments[box->members[0]].piece->view;
            worker->found.coverage[view].claims += way.whole.places;
        }
        next = next_unit(next, &way);
    }
    record_times(job, worker, started, places);
    run_advance(job->options, job->tasks[index].weight);
    return true;
}

bool schedule_boxes(const array_plan *plan, const run *options, const size_t *standing,
                    result *found, shf_error *error) {
    schedule job = {.plan = plan, .options = options, .whole = found, .standing = standing};
    if (make_tasks(&job, error)) {
        job.worker_count = smaller(options->threads, job.task_count);
        job.workers = allocate(job.worker_count, sizeof(array_worker *), error);
    }
    bool ok = job.workers != NULL &&
              (job.task_count == 0 || !has_device_piece(job.plan) ||
               filter_resident_slices(&job, error)) &&
              run_tasks(job.worker_count, job.task_count, run_task, &job, error);
    for (size_t i = 0; job.workers != NULL && i < job.worker_count; i++) {
        if (job.workers[i] != NULL) {
            ok = ok && worker_flush(job.workers[i], error) &&
                 result_merge(found, &job.workers[i]->found, error);
            worker_clear(job.workers[i]);
            free(job.workers[i]);
        }
    }
    free((void *)job.workers);
    free(job.tasks);
    free(job.queued);
    device_queue_clear(&job.queue);
    if (!ok && error->status == SHF_BAD_INPUT && plan->model->expression_count > 0) {
        find_first_expr_error(plan, options, error);
    }
    return ok;
}
