/* Runs the join: each thread takes a partition at a time. */
#include "core/tables/join/join.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/threads.h"
#include "core/tables/scan/total.h"

#include <stdlib.h>

enum {
    MOST_PAIRED_VIEWS = 32
};

typedef struct join {
    table_job *job;
    const row_sink *sink;
    joiner **joiners; /* for each thread; made by that thread */
} join;

static size_t widest_source(const table_plan *plan) {
    size_t widest = 0;
    for (size_t i = 0; i < plan->source_count; i++) {
        widest = plan->sources[i].name_count > widest ? plan->sources[i].name_count : widest;
    }
    return widest;
}

/* Sizes follow the slots that exist, never the views times the columns. */
static bool lay_out_slots(joiner *self, shf_error *error) {
    const table_plan *plan = self->plan;
    for (size_t i = 0; i < plan->view_count; i++) {
        const view_plan *view = &plan->views[i];
        self->views[i].cells = arena_allocate(&self->pool, view->slot_count, sizeof(cell));
        self->views[i].dissents = arena_allocate(&self->pool, view->slot_count, sizeof(uint64_t));
        for (size_t k = 0; k < view->slot_count; k++) {
            self->columns[view->slots[k].column].claim_count++;
        }
    }
    for (column_figures *column = self->columns; column < self->columns + plan->column_count;
         column++) {
        column->claims = arena_allocate(&self->pool, column->claim_count, sizeof(cell_claim));
        column->claim_count = 0;
    }
    return arena_check(&self->pool, error);
}

static bool make_joiner(join *shared, size_t worker, shf_error *error) {
    table_job *job = shared->job;
    joiner *self = shared->joiners[worker] = allocate(1, sizeof *self, error);
    if (self == NULL) {
        return false;
    }
    const table_plan *plan = &job->plan;
    self->job = job;
    self->plan = plan;
    self->sink = shared->sink;
    self->worker = worker;
    if (!result_fork(&self->found, job->found, error)) {
        return false;
    }
    arena *pool = &self->pool;
    self->columns = arena_allocate(pool, plan->column_count, sizeof *self->columns);
    self->views = arena_allocate(pool, plan->view_count, sizeof *self->views);
    self->holders = arena_allocate(pool, plan->view_count, sizeof *self->holders);
    self->claimed_columns = arena_allocate(pool, plan->column_count, sizeof(uint32_t));
    self->key_cells = arena_allocate(pool, plan->key_count, sizeof *self->key_cells);
    self->ends =
        arena_allocate(pool, widest_source(plan) + 2 * (size_t)CSV_BLOCK, sizeof(uint32_t));
    self->totals = arena_allocate(pool, plan->column_count, sizeof *self->totals);
    self->values = arena_allocate(pool, plan->view_count, sizeof *self->values);
    if (plan->view_count <= MOST_PAIRED_VIEWS) {
        self->pairs = arena_allocate(pool, plan->view_count * plan->view_count, sizeof(uint64_t));
    }
    return arena_check(pool, error) && lay_out_slots(self, error);
}

static void destroy_joiner(joiner *self) {
    for (size_t i = 0; self->values != NULL && i < self->plan->view_count; i++) {
        number_clear(&self->values[i].amount);
    }
    for (size_t i = 0; self->columns != NULL && i < self->plan->column_count; i++) {
        number_clear(&self->columns[i].gap);
    }
    number_clear(&self->gap);
    result_clear(&self->found);
    slice_set_clear(&self->sliced);
    buffer_clear(&self->loaded);
    buffer_clear(&self->thinned);
    buffer_clear(&self->order);
    workspace_clear(&self->room);
    workspace_clear(&self->row_room);
    buffer_clear(&self->spelled_row);
    arena_clear(&self->pool);
    free(self->rows);
    free(self->numbers);
    free(self->group);
    free(self);
}

static bool take_groups(joiner *self, shf_error *error) {
    for (size_t next = 0, size = 0; next < self->row_count; next += size) {
        if (!partition_next_group(self, next, &size, error) ||
            !joiner_take_group(self, size, error)) {
            return false;
        }
    }
    return true;
}

static void record_time(const table_job *job, stage spent_on, uint64_t started, uint64_t items) {
    timings_record_share(job->options->clock, spent_on, started, items,
                         smaller(job->threads, job->records.partition_count));
}

static bool join_records(joiner *self, const store_partition *list, shf_error *error) {
    uint64_t started = clock_nanoseconds();
    if (!partition_load(self, list, error)) {
        return false;
    }
    record_time(self->job, STAGE_PLAN, started, self->row_count);
    started = clock_nanoseconds();
    bool ok = take_groups(self, error);
    record_time(self->job, STAGE_FILTER, started, 0);
    return ok;
}

static bool join_in_slices(joiner *self, const store_partition *list, shf_error *error) {
    const table_job *job = self->job;
    slice_set *sliced = &self->sliced;
    uint64_t started = clock_nanoseconds();
    bool ok = slice_set_fill(sliced, list, job->slice_bits, job->worker_memory / 4, error);
    record_time(job, STAGE_PLAN, started, 0);
    for (size_t i = 0; ok && i < sliced->count; i++) {
        const store_partition slice = {.blocks = &sliced->slices[i], .count = 1};
        ok = slice.blocks->length == 0 || join_records(self, &slice, error);
    }
    return ok && (sliced->count > 0 || join_records(self, list, error));
}

static bool join_partition(void *state, size_t partition, size_t worker, shf_error *error) {
    join *shared = state;
    table_job *job = shared->job;
    if (shared->joiners[worker] == NULL && !make_joiner(shared, worker, error)) {
        return false;
    }
    joiner *self = shared->joiners[worker];
    const store_partition *list = &job->records.partitions[partition];
    bool ok =
        job->slice_bits > 0 ? join_in_slices(self, list, error) : join_records(self, list, error);
    run_advance(job->options, job_partition_work(job));
    return ok;
}

static bool merge_joiner(table_job *job, joiner *self, shf_error *error) {
    if (!joiner_settle(self, error)) {
        return false;
    }
    uint64_t now = clock_nanoseconds();
    timings_record(job->options->clock, STAGE_FILTER, now, self->found.checked_overlaps);
    timings_record(job->options->clock, STAGE_JUDGE, now, self->judged_count);
    return result_merge(job->found, &self->found, error);
}

bool job_join(table_job *job, const row_sink *sink, shf_error *error) {
    join shared = {job, sink, allocate(job->threads, sizeof(joiner *), error)};
    if (shared.joiners == NULL) {
        return false;
    }
    if (job->found->csv.sink != NULL) {
        job->found->csv.sink->direct_kinds = STREAMED_KINDS;
    }
    bool ok = run_tasks(job->threads, job->records.partition_count, join_partition, &shared, error);
    for (size_t i = 0; i < job->threads; i++) {
        if (shared.joiners[i] != NULL) {
            ok = ok && merge_joiner(job, shared.joiners[i], error);
            destroy_joiner(shared.joiners[i]);
        }
    }
    free(shared.joiners);
    return ok;
}
