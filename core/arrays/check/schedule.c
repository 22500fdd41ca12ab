/* Shares the boxes among parts and threads. */
#include "core/arrays/check/schedule.h"

#include "core/arrays/check/expr_error.h"
#include "core/arrays/check/worker.h"
#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/threads.h"

#include <stdlib.h>

/* The weight of work is counted in elements read. */
enum {
    SLICE_WEIGHT = 1 << 22,
    LEAST_SLICE_PLACES = 1 << 12,
    DEVICE_SLICE_PLACES = 1 << 26, /* a launch costs as much as a million places */
    MEMBER_WEIGHT = 1 << 10,       /* of finding and opening one member of a slice */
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
} schedule;

typedef struct box_slicing {
    slab whole;
    bool is_read; /* if not, all its elements are claims that nothing can be compared with */
    slab_grid grid;
    uint64_t slice_count;
    uint64_t slice_weight;
} box_slicing;

/* 0 unless there is a member, and it is decoded. */
static double chunk_places(const fragment *member) {
    double places = member != NULL && piece_is_decoded(member->piece);
    for (size_t axis = 0; places > 0 && axis < member->piece->rank; axis++) {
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
    way->is_read =
        box->member_count > 1 || first->has_nodata || model->views[first->view].expression != 0;
    if (!way->is_read) {
        way->slice_count = 1;
        way->slice_weight = 1;
        return;
    }
    uint64_t most_places = larger(SLICE_WEIGHT / box->member_count, LEAST_SLICE_PLACES);
    const fragment *chunked = NULL;
    for (size_t i = 0; i < box->member_count; i++) {
        const fragment *member = &job->plan->fragments[box->members[i]];
        most_places = member->piece->on_device ? DEVICE_SLICE_PLACES : most_places;
        chunked = chunk_places(member) > chunk_places(chunked) ? member : chunked;
    }
    way->slice_count = slab_grid_plan(&way->grid, &way->whole, most_places, chunked);
    way->slice_weight = (way->whole.places / way->slice_count + MEMBER_WEIGHT) * box->member_count;
}

/* Long tasks reopen fewer files along their edges; short ones at the end keep every thread busy. */
static bool is_full(const task *last, uint128 remaining, size_t threads) {
    return last->weight >= MOST_TASK_WEIGHT ||
           (last->weight >= LEAST_TASK_WEIGHT && last->weight >= remaining / 2 / threads);
}

static bool add_to_task(schedule *job, unit next, uint64_t slice_weight, uint128 remaining,
                        shf_error *error) {
    if (job->task_count == 0 ||
        is_full(&job->tasks[job->task_count - 1], remaining, job->options->threads)) {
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

static bool run_task(void *shared, size_t index, size_t worker_index, shf_error *error) {
    schedule *job = shared;
    const uint64_t started = clock_nanoseconds();
    array_worker *worker = find_worker(job, worker_index, error);
    if (worker == NULL) {
        return false;
    }
    unit next = job->tasks[index].start;
    uint64_t places = 0;
    for (uint64_t done = 0; done < job->tasks[index].slice_count; done++) {
        const array_box *box = &job->plan->boxes[next.box];
        box_slicing way;
        slice_box(job, next.box, &way);
        if (way.is_read) {
            worker->reader.part = way.whole;
            slab_narrow_to_slice(&worker->reader.part, &way.grid, next.slice);
            places += worker->reader.part.places;
            if (!worker_check_slab(worker, box, error)) {
                return false;
            }
        } else {
            const uint32_t view = job->plan->fragments[box->members[0]].piece->view;
            worker->found.coverage[view].claims += way.whole.places;
        }
        next = next.slice + 1 < way.slice_count ? (unit){next.box, next.slice + 1}
                                                : (unit){next.box + 1, 0};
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
    bool ok =
        job.workers != NULL && run_tasks(job.worker_count, job.task_count, run_task, &job, error);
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
    if (!ok && error->status == SHF_BAD_INPUT && plan->model->expression_count > 0) {
        find_first_expr_error(plan, options, error);
    }
    return ok;
}
