/* Shares the boxes among parts and threads. */
#include "core/arrays/check/schedule.h"

#include "core/arrays/check/device_batch.h"
#include "core/arrays/check/expr_error.h"
#include "core/arrays/check/worker.h"
#include "core/base/cancel.h"
#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/threads.h"
#include "core/problem/fingerprint.h"

#include <stdlib.h>

enum {
    LEAST_TASK_WEIGHT = 1 << 18,
    MOST_TASK_WEIGHT = 1 << 24
};

/* The slices from `first` to just before `end`. */
typedef struct task {
    size_t first;
    size_t end;
    uint64_t weight;
    size_t first_queued; /* how many slices of earlier tasks are in the queue */
} task;

typedef struct schedule {
    const array_plan *plan;
    const run *options;
    const result *whole;
    const size_t *standing;
    const box_slice *slices;
    size_t slice_count;
    size_t most_members;
    task *tasks;
    size_t task_count;
    size_t task_capacity;
    array_worker **workers; /* each is made by its own thread */
    size_t worker_count;
    device_queue queue;
    size_t *queued; /* which slice each of its batches is */
    size_t queued_capacity;
} schedule;

/* Long tasks reopen fewer files along their edges; short ones at the end keep every thread busy. */
static bool is_full(const task *last, uint128 remaining, const run *options) {
    /* A digest follows the threads only as long as they stay within a cache of one another. */
    const uint64_t most = options->inputs->follows_reader ? SLICE_WEIGHT : MOST_TASK_WEIGHT;
    return last->weight >= most ||
           (last->weight >= LEAST_TASK_WEIGHT && last->weight >= remaining / 2 / options->threads);
}

static bool make_tasks(schedule *job, shf_error *error) {
    box_slicing way;
    uint128 remaining = 0;
    for (size_t i = 0; i < job->slice_count; i++) {
        slice_box(job->plan, job->slices[i].box, &way);
        remaining += way.slice_weight;
        job->most_members =
            larger(job->plan->boxes[job->slices[i].box].member_count, job->most_members);
    }
    for (size_t i = 0; i < job->slice_count; i++) {
        if (i == 0 || is_full(&job->tasks[job->task_count - 1], remaining, job->options)) {
            if (!reserve(&job->tasks, &job->task_capacity, job->task_count + 1, sizeof(task),
                         error)) {
                return false;
            }
            job->tasks[job->task_count++] = (task){.first = i};
        }
        slice_box(job->plan, job->slices[i].box, &way);
        job->tasks[job->task_count - 1].end = i + 1;
        job->tasks[job->task_count - 1].weight += way.slice_weight;
        run_expect(job->options, way.slice_weight);
        remaining -= way.slice_weight;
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

static bool queue_slice(schedule *job, size_t index, const box_slicing *way, shf_error *error) {
    const array_box *box = &job->plan->boxes[job->slices[index].box];
    array_worker *worker = find_worker(job, 0, error);
    if (worker == NULL) {
        return false;
    }
    slab_reader *reader = &worker->reader;
    device_batch offer;
    slab_of_slice(&reader->part, way, job->slices[index].slice);
    if (!reader_open(reader, box, error)) {
        return false;
    }
    if (!device_batch_offer(&offer, reader)) {
        return true;
    }
    if (!reserve(&job->queued, &job->queued_capacity, job->queue.count + 1, sizeof index, error)) {
        return false;
    }
    job->queued[job->queue.count] = index;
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
        each->first_queued = job->queue.count;
        for (size_t i = each->first; i < each->end; i++) {
            box_slicing way;
            const size_t count = job->queue.count;
            slice_box(job->plan, job->slices[i].box, &way);
            if (way.is_resident && !queue_slice(job, i, &way, error)) {
                return false;
            }
            weight_left += job->queue.count == count ? way.slice_weight : 0;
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
    size_t queued = job->tasks[index].first_queued;
    uint64_t places = 0;
    for (size_t i = job->tasks[index].first; i < job->tasks[index].end; i++) {
        const box_slice next = job->slices[i];
        const array_box *box = &job->plan->boxes[next.box];
        box_slicing way;
        slice_box(job->plan, next.box, &way);
        if (way.is_read) {
            slab_of_slice(&worker->reader.part, &way, next.slice);
            worker->reader.received = next.received;
            places += worker->reader.part.places;
            const bool is_answered = queued < job->queue.count && job->queued[queued] == i;
            const batch *work = is_answered ? &job->queue.works[queued] : NULL;
            filter_answer *answer = is_answered ? &job->queue.answers[queued++] : NULL;
            if (!cancel_check(error) || !worker_check_slab(worker, box, work, answer, error)) {
                return false;
            }
        } else {
            const uint32_t view = job->plan->fragments[box->members[0]].piece->view;
            worker->found.coverage[view].claims += way.whole.places;
        }
    }
    record_times(job, worker, started, places);
    run_advance(job->options, job->tasks[index].weight);
    return true;
}

bool schedule_slices(const array_plan *plan, const run *options, const box_slice *slices,
                     size_t count, const size_t *standing, result *found, shf_error *error) {
    schedule job = {.plan = plan,
                    .options = options,
                    .whole = found,
                    .standing = standing,
                    .slices = slices,
                    .slice_count = count};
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
    if (!ok && error->status == SHF_BAD_INPUT && plan->map_count > 0) {
        find_first_expr_error(plan, options, error);
    }
    return ok;
}

/* Gives how many of its slices are shared out among parts: none if ranks route them instead. */
static uint64_t slice_for_parts(const array_plan *plan, size_t box, box_slicing *way) {
    slice_box(plan, box, way);
    return box_is_local(plan, &plan->boxes[box]) ? 0 : way->slice_count;
}

/* A part takes a run of slices of about equal weight, so it reads only its own region. */
bool schedule_boxes(const array_plan *plan, const run *options, const size_t *standing,
                    result *found, shf_error *error) {
    box_slicing way;
    uint128 total = 0;
    for (size_t box = 0; box < plan->box_count; box++) {
        const uint64_t count = slice_for_parts(plan, box, &way);
        total += (uint128)count * way.slice_weight;
    }
    const uint128 from = total * options->part / options->part_count;
    const uint128 to = total * (options->part + 1) / options->part_count;
    box_slice *share = NULL;
    size_t share_count = 0;
    size_t capacity = 0;
    uint128 passed = 0;
    for (size_t box = 0; box < plan->box_count && passed < to; box++) {
        const uint64_t count = slice_for_parts(plan, box, &way);
        for (uint64_t slice = 0; slice < count && passed < to; slice++) {
            if (!reserve(&share, &capacity, share_count + 1, sizeof *share, error)) {
                free(share);
                return false;
            }
            share[share_count] = (box_slice){box, slice, NULL};
            share_count += passed >= from;
            passed += way.slice_weight;
        }
    }
    const bool ok = schedule_slices(plan, options, share, share_count, standing, found, error);
    free(share);
    return ok;
}
