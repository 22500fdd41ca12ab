/* The ends of a round's overlaps go through the filter as 64-bit integers at one scale. */
#include "core/site/check/round.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/threads.h"

#include <stdlib.h>

enum {
    CPU_BATCH = 1 << 14, /* coordinates */
    DEVICE_BATCH = 1 << 20
};

typedef struct comparer {
    int64_t *ends[2];
    uint32_t *owners; /* for each coordinate, its place */
    size_t count;
    size_t capacity;
    uint64_t overlaps;
    filter_answer answer;
    bool has_radius;
    number radius;
    number max_gap;
} comparer;

typedef struct comparison {
    site_round *round;
    size_t *starts; /* task t has the places from starts[t] to the next */
    size_t task_count;
    size_t start_capacity;
    size_t worker_count;
    comparer *workers;
} comparison;

static size_t dimension_at(const site_job *job, const site_place *place) {
    return job->site->graph.dimension[place->open];
}

/* Ends that are one list in memory are known to agree. */
static size_t coordinates_to_compare(const site_job *job, const site_place *place) {
    return place->claim_count < 2 || place->ends[0] == place->ends[1] ? 0
                                                                      : dimension_at(job, place);
}

static bool raise_to(number *greatest, const number *value) {
    bool is_greater = number_compare(value, greatest) > 0;
    if (is_greater) {
        number_set(greatest, value);
    }
    return is_greater;
}

bool judge_place(const site_job *job, const site_place *place, number *gap, size_t *widest) {
    bool agrees = true;
    number difference = {0};
    number_clear(gap);
    *widest = 0;
    for (size_t i = 0; i < dimension_at(job, place); i++) {
        spread numbers = {0};
        spread_add(&numbers, &place->ends[0][i]);
        spread_add(&numbers, &place->ends[1][i]);
        agrees &= judge_spread(&numbers, &job->options.allowed, &difference);
        if (raise_to(gap, &difference)) {
            *widest = i;
        }
    }
    number_clear(&difference);
    return agrees;
}

/* An open's own section lies between the ends, so the claim farthest from it is one of them. */
static void measure_radius(const site_job *job, comparer *worker, const site_place *place) {
    const site_section *own = site_section_of(job->site, place->open);
    number difference = {0};
    for (size_t i = 0; own != NULL && i < own->length; i++) {
        for (size_t end = 0; end < 2 && !is_unclaimed(&own->values[i]); end++) {
            number_subtract(&difference, &own->values[i], &place->ends[end][i]);
            number_abs(&difference, &difference);
            raise_to(&worker->radius, &difference);
        }
    }
    number_clear(&difference);
}

static void judge(const site_job *job, comparer *worker, site_place *place) {
    number gap = {0};
    size_t widest = 0;
    place->is_mismatch = !judge_place(job, place, &gap, &widest);
    raise_to(&worker->max_gap, &gap);
    if (number_compare(&gap, &worker->radius) > 0) {
        measure_radius(job, worker, place);
    }
    number_clear(&gap);
}

/* Gives the greatest scale of any number, and counts the coordinates. */
static int32_t greatest_scale(const site_job *job, const site_place *first, const site_place *end,
                              size_t *count) {
    int32_t scale = 0;
    for (const site_place *place = first; place < end; place++) {
        size_t dimension = coordinates_to_compare(job, place);
        *count += dimension;
        for (size_t i = 0; i < dimension; i++) {
            scale = place->ends[0][i].scale > scale ? place->ends[0][i].scale : scale;
            scale = place->ends[1][i].scale > scale ? place->ends[1][i].scale : scale;
        }
    }
    return scale;
}

static bool make_room(comparer *worker, size_t count, shf_error *error) {
    size_t capacities[2] = {worker->capacity, worker->capacity};
    return reserve(&worker->ends[0], &capacities[0], count, sizeof(int64_t), error) &&
           reserve(&worker->ends[1], &capacities[1], count, sizeof(int64_t), error) &&
           reserve(&worker->owners, &worker->capacity, count, sizeof *worker->owners, error);
}

static inline bool rescale(const number *value, int32_t scale, int64_t *out) {
    return !value->is_big &&
           !__builtin_mul_overflow(value->digits, POWERS_OF_TEN[scale - value->scale], out);
}

/* False, with nothing added, if a number does not fit. */
static bool pack(const site_round *round, comparer *worker, size_t index, int32_t scale) {
    const site_place *place = &round->places[index];
    size_t dimension = dimension_at(round->job, place);
    for (size_t i = 0; i < dimension; i++) {
        if (!rescale(&place->ends[0][i], scale, &worker->ends[0][worker->count + i]) ||
            !rescale(&place->ends[1][i], scale, &worker->ends[1][worker->count + i])) {
            return false;
        }
        worker->owners[worker->count + i] = (uint32_t)index;
    }
    worker->count += dimension;
    worker->overlaps++;
    return true;
}

static bool filter_packed(const run *options, comparer *worker, int32_t scale, shf_error *error) {
    const int64_t stride = sizeof(int64_t);
    const int64_t extent = (int64_t)worker->count;
    const operand operands[2] = {
        {.data = (unsigned char *)worker->ends[0], .strides = &stride, .dtype = SHF_INT64},
        {.data = (unsigned char *)worker->ends[1], .strides = &stride, .dtype = SHF_INT64},
    };
    number absolute = number_decimal(POWERS_OF_TEN[scale], 0);
    number_multiply(&absolute, &absolute, &options->allowed.absolute);
    const batch work = {.rank = 1,
                        .extents = &extent,
                        .operand_count = 2,
                        .operands = operands,
                        .rule.absolute = number_round_down(&absolute),
                        .rule.relative = number_round_down(&options->allowed.relative),
                        .overlaps = worker->overlaps};
    number_clear(&absolute);
    return run_filter(options, &work, &worker->answer, error);
}

/* Gives the number of places that it judged. */
static size_t judge_suspects(site_round *round, comparer *worker) {
    const filter_answer *answer = &worker->answer;
    size_t judged = 0;
    uint32_t latest = NO_PLACE;
    for (size_t i = 0; i < answer->suspect_count; i++) {
        if (worker->owners[answer->suspects[i]] != latest) {
            latest = worker->owners[answer->suspects[i]];
            judge(round->job, worker, &round->places[latest]);
            judged++;
        }
    }
    if (answer->has_widest) {
        judge(round->job, worker, &round->places[worker->owners[answer->widest]]);
    }
    return judged;
}

static bool compare_task(void *shared, size_t task, size_t worker_index, shf_error *error) {
    const comparison *plan = shared;
    site_round *round = plan->round;
    const site_job *job = round->job;
    comparer *worker = &plan->workers[worker_index];
    uint64_t started = clock_nanoseconds();
    size_t first = plan->starts[task];
    size_t end = plan->starts[task + 1];
    size_t count = 0;
    int32_t scale = greatest_scale(job, round->places + first, round->places + end, &count);
    if (!make_room(worker, count, error)) {
        return false;
    }
    /* With a tolerance, a place that the filter clears can still decide the radius. */
    bool is_tolerant = !tolerance_is_zero(&job->options.allowed);
    size_t judged = 0;
    worker->count = 0;
    worker->overlaps = 0;
    for (size_t i = first; i < end; i++) {
        site_place *place = &round->places[i];
        if (place->claim_count < 2) {
            continue;
        }
        worker->has_radius |= job->site->has_unclaimed
                                  ? place->meets_section
                                  : site_section_of(job->site, place->open) != NULL;
        if (coordinates_to_compare(job, place) == 0) {
            continue;
        }
        if (!pack(round, worker, i, scale)) {
            judge(job, worker, place);
            judged++;
        } else if (is_tolerant) {
            measure_radius(job, worker, place);
        }
    }
    if (worker->count > 0 && !filter_packed(&job->options, worker, scale, error)) {
        return false;
    }
    timings *clock = job->options.clock;
    timings_record_share(clock, STAGE_FILTER, started, worker->overlaps, plan->worker_count);
    started = clock_nanoseconds();
    judged += worker->count > 0 ? judge_suspects(round, worker) : 0;
    timings_record_share(clock, STAGE_JUDGE, started, judged, plan->worker_count);
    return true;
}

static bool plan_tasks(comparison *plan, shf_error *error) {
    const site_round *round = plan->round;
    size_t full = round->job->options.device_forced ? DEVICE_BATCH : CPU_BATCH;
    for (size_t next = 0;; plan->task_count++) {
        if (!reserve(&plan->starts, &plan->start_capacity, plan->task_count + 1,
                     sizeof *plan->starts, error)) {
            return false;
        }
        plan->starts[plan->task_count] = next;
        if (next == round->place_count) {
            return true;
        }
        for (size_t size = 0; size < full && next < round->place_count; next++) {
            const site_place *place = &round->places[next];
            size += coordinates_to_compare(round->job, place);
        }
    }
}

static void finish_worker(result *found, comparer *worker) {
    if (!found->without_gaps) {
        result_raise_gap(found, &worker->max_gap);
        if (worker->has_radius) {
            result_raise_radius(found, &worker->radius);
        }
    }
    free(worker->ends[0]);
    free(worker->ends[1]);
    free(worker->owners);
    free(worker->answer.suspects);
    number_clear(&worker->radius);
    number_clear(&worker->max_gap);
}

bool round_compare(site_round *round, shf_error *error) {
    comparison plan = {.round = round};
    size_t threads = round->job->options.threads;
    if (plan_tasks(&plan, error)) {
        plan.worker_count = smaller(threads, plan.task_count);
        plan.workers = allocate(plan.worker_count, sizeof *plan.workers, error);
    }
    bool ok = plan.workers != NULL &&
              run_tasks(plan.worker_count, plan.task_count, compare_task, &plan, error);
    for (size_t i = 0; plan.workers != NULL && i < plan.worker_count; i++) {
        finish_worker(round->job->found, &plan.workers[i]);
    }
    free(plan.workers);
    free(plan.starts);
    return ok;
}
