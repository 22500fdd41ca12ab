/* Runs the join: each thread takes a partition at a time, and groups its rows by hash. */
#include "core/tables/join.h"

#include "core/base/memory.h"
#include "core/base/threads.h"
#include "core/tables/glue.h"
#include "core/tables/total.h"

#include <stdlib.h>

enum {
    ROWS_AHEAD = 24,

    MOST_ROWS = 1 << 30
};

typedef struct join {
    table_job *job;
    joiner **joiners; /* for each thread; made by that thread */

} join;

static size_t widest_source(const table_plan *plan) {
    size_t widest = 0;
    for (size_t i = 0; i < plan->source_count; i++) {
        widest = plan->sources[i].name_count > widest ? plan->sources[i].name_count : widest;
    }
    return widest;
}

static bool make_joiner(table_job *job, joiner **made, shf_error *error) {
    joiner *self = *made = allocate(1, sizeof *self, error);
    if (self == NULL) {
        return false;
    }
    const table_plan *plan = &job->plan;
    self->job = job;
    self->plan = plan;
    if (!result_fork(&self->found, job->found, error)) {
        return false;
    }
    arena *pool = &self->pool;
    size_t places = plan->view_count * plan->column_count;
    self->columns = arena_allocate(pool, plan->column_count, sizeof *self->columns);
    self->views = arena_allocate(pool, plan->view_count, sizeof *self->views);
    self->dissents = arena_allocate(pool, places, sizeof *self->dissents);
    self->holders = arena_allocate(pool, plan->view_count, sizeof *self->holders);
    self->cells = arena_allocate(pool, places, sizeof *self->cells);
    self->key_cells = arena_allocate(pool, plan->key_count, sizeof *self->key_cells);
    self->ends =
        arena_allocate(pool, widest_source(plan) + 2 * (size_t)CSV_BLOCK, sizeof(uint32_t));
    self->totals = arena_allocate(pool, plan->column_count, sizeof *self->totals);
    self->claimants = arena_allocate(pool, plan->view_count, sizeof(const holder *));
    self->values = arena_allocate(pool, plan->view_count, sizeof *self->values);
    return arena_check(pool, error) && (job->glue == NULL || glue_writer_create(self, error));
}

static void destroy_joiner(joiner *self) {
    for (size_t i = 0; self->values != NULL && i < self->plan->view_count; i++) {
        number_clear(&self->values[i].amount);
    }
    for (size_t i = 0; self->columns != NULL && i < self->plan->column_count; i++) {
        number_clear(&self->columns[i].gap);
    }
    glue_writer_destroy(self->glue);
    number_clear(&self->gap);
    result_clear(&self->found);
    buffer_clear(&self->loaded);
    buffer_clear(&self->order);
    workspace_clear(&self->room);
    arena_clear(&self->pool);
    free(self->rows);
    free(self->numbers);
    free(self->group);
    free(self);
}

static bool hold_records(joiner *self, text records, shf_error *error) {
    size_t most = self->row_count + records.length / sizeof(record_head);
    if (most > MOST_ROWS) {
        return fail_run(error, "more than 2^30 rows fall into one partition; check the key");
    }
    if (!reserve(&self->rows, &self->row_capacity, most, sizeof *self->rows, error)) {
        return false;
    }
    held_row *next = self->rows + self->row_count;
    while (records.length > 0) {
        record_head head;
        text body = record_next(&records, &head);
        *next++ = (held_row){body, head.origin, head.hash};
    }
    self->row_count = (size_t)(next - self->rows);
    return true;
}

static bool load_partition(joiner *self, const store_partition *list, shf_error *error) {
    size_t spilled = 0;
    for (size_t i = 0; i < list->count; i++) {
        spilled += list->blocks[i].bytes == NULL ? list->blocks[i].length : 0;
    }
    self->row_count = 0;
    self->loaded.length = 0;
    char *room = buffer_extend(&self->loaded, spilled + STORE_PADDING);
    bool ok = buffer_check(&self->loaded, error);
    for (size_t i = 0; ok && i < list->count; i++) {
        text records;
        ok = block_store_read(&self->job->records, &list->blocks[i], room, &records, error) &&
             hold_records(self, records, error);
        room += list->blocks[i].bytes == NULL ? list->blocks[i].length : 0;
    }
    return ok;
}

/*
 * A counting sort by hash. `numbers` is left with the rows in their new order, and holds on the
 * way: each row's group, named by its first row; each group's size and then place; a hash table.
 */
static bool group_rows(joiner *self, shf_error *error) {
    size_t count = self->row_count;
    size_t slot_count = 2;
    while (slot_count < 2 * count) {
        slot_count *= 2;
    }
    if (!reserve(&self->numbers, &self->number_capacity, 3 * count + slot_count, sizeof(uint32_t),
                 error)) {
        return false;
    }
    const held_row *rows = self->rows;
    uint32_t *sorted = self->numbers;
    uint32_t *group_of = sorted + count;
    uint32_t *places = group_of + count;
    uint32_t *slots = places + count;
    memset(places, 0, (count + slot_count) * sizeof *places);
    for (uint32_t row = 0; row < count; row++) {
        size_t i = rows[row].hash & (slot_count - 1);
        while (slots[i] != 0 && rows[slots[i] - 1].hash != rows[row].hash) {
            i = (i + 1) & (slot_count - 1);
        }
        slots[i] = slots[i] == 0 ? row + 1 : slots[i];
        group_of[row] = slots[i] - 1;
        places[group_of[row]]++;
    }
    uint32_t next = 0;
    for (size_t group = 0; group < count; group++) {
        uint32_t size = places[group];
        places[group] = next;
        next += size;
    }
    for (uint32_t row = 0; row < count; row++) {
        sorted[places[group_of[row]]++] = row;
    }
    return true;
}

static bool take_groups(joiner *self, shf_error *error) {
    const uint32_t *sorted = self->numbers;
    size_t size = 0;
    for (size_t i = 0; i < self->row_count; i++) {
        if (i + ROWS_AHEAD < self->row_count) {
            text ahead = self->rows[sorted[i + ROWS_AHEAD]].body;
            __builtin_prefetch(ahead.bytes);
            __builtin_prefetch(ahead.bytes + CSV_BLOCK - 1);
            __builtin_prefetch(ahead.bytes + ahead.length);
        }
        if (size == self->group_capacity &&
            !reserve(&self->group, &self->group_capacity, size + 1, sizeof *self->group, error)) {
            return false;
        }
        const held_row *row = &self->rows[sorted[i]];
        self->group[size++].row = *row;
        if (i + 1 == self->row_count || self->rows[sorted[i + 1]].hash != row->hash) {
            if (!joiner_take_group(self, size, error)) {
                return false;
            }
            size = 0;
        }
    }
    return true;
}

static bool join_partition(void *state, size_t partition, size_t worker, shf_error *error) {
    join *shared = state;
    table_job *job = shared->job;
    if (shared->joiners[worker] == NULL && !make_joiner(job, &shared->joiners[worker], error)) {
        return false;
    }
    joiner *self = shared->joiners[worker];
    size_t sharing =
        job->threads < job->records.partition_count ? job->threads : job->records.partition_count;
    uint64_t started = clock_nanoseconds();
    if (!load_partition(self, &job->records.partitions[partition], error) ||
        !group_rows(self, error)) {
        return false;
    }
    timings_record_share(job->options->clock, STAGE_PLAN, started, self->row_count, sharing);
    started = clock_nanoseconds();
    bool ok = take_groups(self, error) &&
              (self->glue == NULL || glue_end_partition(self, partition, error));
    timings_record_share(job->options->clock, STAGE_FILTER, started, 0, sharing);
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
    return result_merge(job->found, &self->found, error) &&
           (self->glue == NULL || glue_merge_writer(self, error));
}

bool job_join(table_job *job, shf_error *error) {
    join shared = {job, allocate(job->threads, sizeof(joiner *), error)};
    if (shared.joiners == NULL) {
        return false;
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
