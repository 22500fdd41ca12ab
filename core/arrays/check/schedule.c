/* Shares the boxes among parts and threads. */
#include "core/arrays/check/schedule.h"

#include "core/arrays/check/device_queue.h"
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
    bool has_resident;
    task *tasks;
    size_t task_count;
    size_t task_capacity;
    array_worker **workers; /* each is made by its own thread */
    size_t worker_count;
    device_queue queue;
} schedule;

static const array_box *box_of(const schedule *job, size_t slice) {
    return &job->plan->boxes[job->slices[slice].box];
}

/* Long tasks reopen fewer files along their edges; short ones at the end keep every thread busy. */
static bool is_full(const task *last, uint128 remaining, const run *options) {
    /* A digest follows the threads only as long as they stay within a cache of one another. */
    const uint64_t most = options->inputs->follows_reader ? SLICE_WEIGHT : MOST_TASK_WEIGHT;
    return last->weight >= most ||
           (last->weight >= LEAST_TASK_WEIGHT && last->weight >= remaining / 2 / options->threads);
}

static bool make_tasks(schedule *job, shf_error *error) {
    uint128 remaining = 0;
    for (size_t i = 0; i < job->slice_count; i++) {
        remaining += box_of(job, i)->slice_weight;
        job->most_members = larger(box_of(job, i)->member_count, job->most_members);
        job->has_resident |= box_of(job, i)->is_resident;
    }
    for (size_t i = 0; i < job->slice_count; i++) {
        if (i == 0 || is_full(&job->tasks[job->task_count - 1], remaining, job->options)) {
            if (!reserve(&job->tasks, &job->task_capacity, job->task_count + 1, sizeof(task),
                         error)) {
                return false;
            }
            job->tasks[job->task_count++] = (task){.first = i};
        }
        const uint64_t weight = box_of(job, i)->slice_weight;
        job->tasks[job->task_count - 1].end = i + 1;
        job->tasks[job->task_count - 1].weight += weight;
        run_expect(job->options, weight);
        remaining -= weight;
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

static void record_times(const schedule *job, array_worker *worker, uint64_t started) {
    timings *clock = job->options->clock;
    timings_record_share(clock, STAGE_FILTER, started + worker->judge_nanoseconds,
                         worker->filtered_places, job->worker_count);
    timings_record_share(clock, STAGE_JUDGE, clock_nanoseconds() - worker->judge_nanoseconds,
                         worker->judged_places, job->worker_count);
    worker->judge_nanoseconds = 0;
    worker->judged_places = 0;
    worker->filtered_places = 0;
}

/* Filters all slices that lie on a device at once. If that leaves little, no thread is started. */
static bool filter_resident_slices(schedule *job, shf_error *error) {
    const uint64_t started = clock_nanoseconds();
    const resident_batches *batches = job->queue.batches;
    array_worker *worker = find_worker(job, 0, error);
    if (worker == NULL ||
        !device_queue_filter(&job->queue, &worker->reader, job->whole->witnesses.limit, error)) {
        return false;
    }
    uint64_t weight_left = 0;
    size_t next = 0;
    for (task *each = job->tasks; each < job->tasks + job->task_count; each++) {
        each->first_queued = next;
        weight_left += each->weight;
        for (; next < batches->list.count && batches->slices[next] < each->end; next++) {
            const filter_answer *answer = &job->queue.answers[next];
            weight_left -= answer->gave_up ? 0 : box_of(job, batches->slices[next])->slice_weight;
            weight_left += answer->suspect_count;
        }
    }
    job->worker_count = weight_left < LEAST_TASK_WEIGHT ? 1 : job->worker_count;
    timings_record(job->options->clock, STAGE_FILTER, started, 0);
    return true;
}

static void count_unread_box(array_worker *worker, const array_plan *plan, const array_box *box) {
    slab whole;
    slab_of_box(&whole, plan, box);
    worker->found.coverage[plan->fragments[box->members[0]].piece->view].claims += whole.places;
}

static bool run_task(void *shared, size_t index, size_t worker_index, shf_error *error) {
    schedule *job = shared;
    const uint64_t started = clock_nanoseconds();
    const resident_batches *batches = job->queue.batches;
    array_worker *worker = find_worker(job, worker_index, error);
    if (worker == NULL) {
        return false;
    }
    size_t queued = job->tasks[index].first_queued;
    for (size_t i = job->tasks[index].first; i < job->tasks[index].end; i++) {
        const bool is_answered = queued < batches->list.count && batches->slices[queued] == i;
        const batch *work = is_answered ? &batches->list.works[queued] : NULL;
        filter_answer *answer = is_answered ? &job->queue.answers[queued++] : NULL;
        if (!box_of(job, i)->is_read) {
            count_unread_box(worker, job->plan, box_of(job, i));
        } else if (!cancel_check(error) ||
                   !worker_check_slice(worker, &job->slices[i], work, answer, error)) {
            return false;
        }
    }
    record_times(job, worker, started);
    run_advance(job->options, job->tasks[index].weight);
    return true;
}

/* `kept` holds the batches of these very slices from one check to the next, or is NULL. */
static bool run_schedule(schedule *job, resident_batches *kept, result *found, shf_error *error) {
    const run *options = job->options;
    resident_batches own = {0};
    job->queue = (device_queue){job->slices, job->slice_count, &own, NULL};
    if (make_tasks(job, error)) {
        job->worker_count = smaller(options->threads, job->task_count);
        job->workers = allocate(job->worker_count, sizeof(array_worker *), error);
    }
    bool ok = job->workers != NULL;
    if (ok && job->has_resident && options->device != NULL) {
        job->queue.batches = kept != NULL ? kept : &own;
        ok = filter_resident_slices(job, error);
    }
    ok = ok && run_tasks(job->worker_count, job->task_count, run_task, job, error);
    for (size_t i = 0; job->workers != NULL && i < job->worker_count; i++) {
        if (job->workers[i] != NULL) {
            ok = ok && worker_flush(job->workers[i], error) &&
                 result_merge(found, &job->workers[i]->found, error);
            worker_clear(job->workers[i]);
            free(job->workers[i]);
        }
    }
    free((void *)job->workers);
    free(job->tasks);
    device_queue_clear(&job->queue);
    arena_clear(&own.list.pool);
    if (!ok && error->status == SHF_BAD_INPUT && job->plan->map_count > 0) {
        find_first_expr_error(job->plan, options, error);
    }
    return ok;
}

bool schedule_slices(const array_plan *plan, const run *options, const box_slice *slices,
                     size_t count, result *found, shf_error *error) {
    schedule job = {
        .plan = plan, .options = options, .whole = found, .slices = slices, .slice_count = count};
    return run_schedule(&job, NULL, found, error);
}

/* Ranks route those of a local box instead. */
static uint64_t slices_for_parts(const array_box *box) {
    return box->is_local ? 0 : box->slice_count;
}

/* A part takes a run of slices of about equal weight, so it reads only its own region. */
bool schedule_boxes(array_plan *plan, const run *options, const size_t *standing, result *found,
                    shf_error *error) {
    uint128 total = 0;
    for (size_t box = 0; box < plan->box_count; box++) {
        total += (uint128)slices_for_parts(&plan->boxes[box]) * plan->boxes[box].slice_weight;
    }
    const uint128 from = total * options->part / options->part_count;
    const uint128 to = total * (options->part + 1) / options->part_count;
    schedule job = {.plan = plan, .options = options, .whole = found, .standing = standing};
    box_slice *share = NULL;
    size_t capacity = 0;
    uint128 passed = 0;
    for (size_t box = 0; box < plan->box_count && passed < to; box++) {
        const uint64_t count = slices_for_parts(&plan->boxes[box]);
        for (uint64_t slice = 0; slice < count && passed < to; slice++) {
            if (!reserve(&share, &capacity, job.slice_count + 1, sizeof *share, error)) {
                free(share);
                return false;
            }
            share[job.slice_count] = (box_slice){box, slice, NULL};
            job.slice_count += passed >= from;
            passed += plan->boxes[box].slice_weight;
        }
    }
    job.slices = share;
    const bool is_whole = options->part_count == 1 && !plan->is_shared;
    const bool ok = run_schedule(&job, is_whole ? &plan->resident : NULL, found, error);
    free(share);
    return ok;
}
