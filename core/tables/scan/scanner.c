/* Gives each thread a scanner, and each scanner its chunks. */
#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/threads.h"
#include "core/tables/scan/scan.h"

#include <stdlib.h>

table_source *source_of_chunk(const table_plan *plan, size_t chunk) {
    size_t low = 0;
    size_t high = plan->source_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (plan->sources[middle].first_chunk <= chunk) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &plan->sources[low];
}

bool scanner_create(scan *shared, size_t worker, shf_error *error) {
    table_job *job = shared->job;
    scanner *self = shared->scanners[worker] = allocate(1, sizeof *self, error);
    if (self == NULL) {
        return false;
    }
    self->shared = shared;
    self->failed_at = UINT64_MAX;
    self->key_cells = allocate(job->plan.key_count, sizeof *self->key_cells, error);
    self->outboxes =
        allocate(shared->exchanges ? job->options->part_count : 0, sizeof(buffer), error);
    return self->key_cells != NULL && self->outboxes != NULL &&
           store_writer_init(&self->writer, &job->records, error);
}

void scanner_destroy(scanner *self) {
    for (size_t rank = 0; self->outboxes != NULL && self->shared->exchanges &&
                          rank < self->shared->job->options->part_count;
         rank++) {
        buffer_clear(&self->outboxes[rank]);
    }
    batch_clear(&self->rows);
    number_clear(&self->value.amount);
    rollup_table_clear(&self->totals);
    buffer_clear(&self->body);
    name_table_clear(&self->sampled_values);
    tally_set_clear(&self->tallies);
    store_writer_clear(&self->writer);
    free(self->outboxes);
    free(self->key_cells);
    free(self->cells);
    free(self->absent_before);
    free(self);
}

static bool turn_to_chunk(scanner *self, size_t chunk, shf_error *error) {
    const table_job *job = self->shared->job;
    table_source *source = source_of_chunk(&job->plan, chunk);
    const view_plan *view = &job->plan.views[source->view];
    if (self->rows.view != view && !scanner_flush_totals(self, error)) {
        return false;
    }
    self->totals.total_count = view->slot_count;
    self->source = source;
    self->samples_chunk = chunk == view->sources[0].first_chunk;
    name_table_clear(&self->sampled_values);
    self->rows.cursor.segment = (size_t)(source - job->plan.sources);
    self->rows.cursor.segment += self->shared->exchanges ? job->options->part : 0;
    size_t columns = larger(job->plan.key_count, 1);
    return batch_start(&self->rows, view, source, job->options->isa, error) &&
           reserve(&self->cells, &self->cell_capacity, columns * self->rows.cursor.most_rows,
                   sizeof(cell), error);
}

static bool read_chunk(void *state, size_t task, size_t worker, shf_error *error) {
    scan *shared = state;
    size_t chunk = shared->wave + task;
    if ((shared->scanners[worker] == NULL && !scanner_create(shared, worker, error)) ||
        !turn_to_chunk(shared->scanners[worker], chunk, error)) {
        handover_give_up(&shared->passed_on, chunk);
        return false;
    }
    run_advance(shared->job->options, 1);
    return scanner_read_chunk(shared->scanners[worker], chunk, error);
}

bool scan_chunks(scan *shared, size_t first, size_t end, shf_error *error) {
    shared->wave = first;
    shared->passed_on.turn = first;
    return run_tasks(shared->job->threads, end - first, read_chunk, shared, error);
}

static bool flush_totals(void *state, size_t task, size_t worker, shf_error *error) {
    (void)worker;
    scanner *self = ((scan *)state)->scanners[task];
    return self == NULL || scanner_flush_totals(self, error);
}

bool scan_flush_totals(scan *shared, shf_error *error) {
    size_t busy = 0;
    for (size_t i = 0; i < shared->job->threads; i++) {
        busy += shared->scanners[i] != NULL && shared->scanners[i]->totals.group_count > 0;
    }
    return run_tasks(busy, shared->job->threads, flush_totals, shared, error);
}
