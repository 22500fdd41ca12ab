/* Runs the scan: its threads, its first error, and what it counted. */
#include "core/tables/scan/scan.h"

#include "core/base/memory.h"
#include "core/base/threads.h"
#include "core/tables/summary.h"

#include <inttypes.h>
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

static bool make_scanner(scan *shared, size_t worker, shf_error *error) {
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

static void destroy_scanner(scanner *self) {
    for (size_t rank = 0; self->outboxes != NULL && self->shared->exchanges &&
                          rank < self->shared->job->options->part_count;
         rank++) {
        buffer_clear(&self->outboxes[rank]);
    }
    csv_index_clear(&self->index);
    json_document_clear(&self->line);
    batch_clear(&self->rows);
    number_clear(&self->value.amount);
    rollup_table_clear(&self->totals);
    buffer_clear(&self->body);
    store_writer_clear(&self->writer);
    free(self->outboxes);
    free(self->key_cells);
    free(self->cells);
    free(self);
}

static bool turn_to_source(scanner *self, table_source *source, shf_error *error) {
    const table_job *job = self->shared->job;
    const view_plan *view = &job->plan.views[source->view];
    if (self->rows.view != view && !scanner_flush_totals(self, error)) {
        return false;
    }
    self->totals.total_count = view->slot_count;
    self->source = source;
    self->segment = (size_t)(source - job->plan.sources);
    self->segment += self->shared->exchanges ? job->options->part : 0;
    size_t columns = job->plan.key_count + (source->packs ? view->slot_count : 0);
    return batch_start(&self->rows, view, source, job->options->isa, error) &&
           reserve(&self->cells, &self->cell_capacity, columns * self->rows.capacity, sizeof(cell),
                   error);
}

static bool read_chunk(void *state, size_t task, size_t worker, shf_error *error) {
    scan *shared = state;
    size_t chunk = shared->wave + task;
    if ((shared->scanners[worker] == NULL && !make_scanner(shared, worker, error)) ||
        !turn_to_source(shared->scanners[worker], source_of_chunk(&shared->job->plan, chunk),
                        error)) {
        relay_give_up(&shared->baton, chunk);
        return false;
    }
    run_advance(shared->job->options, 1);
    return scanner_read_chunk(shared->scanners[worker], chunk, error);
}

bool scan_chunks(scan *shared, size_t first, size_t end, shf_error *error) {
    shared->wave = first;
    shared->baton.turn = first;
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

static text name_of_term(const view_plan *view, size_t term) {
    return term < view->own_count ? column_set_name(&view->names, (uint32_t)term)
                                  : view->stated->definitions[term - view->own_count].name;
}

/* Fails at the first row before `limit` that brings a second decimal mark into its column. */
static bool check_marks(const table_job *job, uint64_t limit, shf_error *error) {
    bool ok = true;
    for (size_t i = 0; i < job->plan.source_count; i++) {
        const table_source *source = &job->plan.sources[i];
        const view_plan *view = &job->plan.views[source->view];
        for (size_t term = 0; term < view->term_count; term++) {
            uint64_t point = source->first_marks[2 * term] - 1;
            uint64_t comma = source->first_marks[2 * term + 1] - 1;
            uint64_t later = point > comma ? point : comma;
            if (later < limit) {
                limit = later;
                ok =
                    fail_input(error, position_at(job, later),
                               "the column \"%.*s\" has a decimal point on line %" PRIu64
                               " and a decimal comma on line %" PRIu64 "; set the view's "
                               "\"decimal\", and its \"thousands\" if the other mark groups digits",
                               TEXT_ARG(name_of_term(view, term)), line_in_segment(point),
                               line_in_segment(comma));
            }
        }
    }
    return ok;
}

static bool scan_alone(scan *shared, shf_error *error) {
    table_job *job = shared->job;
    for (size_t i = 0; i < job->plan.source_count; i++) {
        job->segments[i] = (segment){&job->plan.sources[i], 0};
    }
    run_expect(job->options, job->plan.chunk_count);
    bool ok = scan_chunks(shared, 0, job->plan.chunk_count, error);
    if (!ok && error->status != SHF_BAD_INPUT) {
        return false;
    }
    uint64_t failed_at = UINT64_MAX;
    for (size_t i = 0; i < job->threads; i++) {
        if (shared->scanners[i] != NULL && shared->scanners[i]->failed_at < failed_at) {
            failed_at = shared->scanners[i]->failed_at;
        }
    }
    return check_marks(job, failed_at, error) && ok && scan_flush_totals(shared, error);
}

static bool tally_source(table_job *job, const table_source *source, shf_error *error) {
    tally_set *tallies = &job->found->tallies;
    const source_counts *counts = &source->counts;
    uint64_t comments = counts->comment_lines;
    comments += job->options->part == 0 ? source->comments_above_header : 0;
    if (!tally_add(tallies, (tally_key){TALLY_ROWS, source->view, 0}, counts->rows, error) ||
        !tally_add(tallies, (tally_key){TALLY_DROPPED_ROWS, source->view, 0}, counts->dropped_rows,
                   error) ||
        !tally_add(tallies, (tally_key){TALLY_COMMENT_LINES, source->view, 0}, comments, error)) {
        return false;
    }
    if (counts->short_rows == 0) {
        return true;
    }
    position first = position_at(job, counts->first_short_row - 1);
    buffer example = {0};
    order_add_count(&example, origin_at((size_t)(source - job->plan.sources), first.line));
    buffer_format(&example, "%s:%" PRIu64, first.file, first.line);
    bool ok = tally_add_example(tallies, (tally_key){TALLY_SHORT_ROWS, source->view, 0},
                                counts->short_rows, &example, error);
    buffer_clear(&example);
    return ok;
}

static void forget_counts(table_plan *plan) {
    for (size_t i = 0; i < plan->source_count; i++) {
        table_source *source = &plan->sources[i];
        source->counts = (source_counts){0};
        for (size_t k = 0; k < 2 * plan->views[source->view].term_count; k++) {
            source->first_marks[k] = 0;
        }
    }
}

static bool scan_once(table_job *job, bool exchanges, bool *done, shf_error *error) {
    forget_counts(&job->plan);
    if (!job_lay_out(job, error)) {
        return false;
    }
    scan shared = {.job = job,
                   .exchanges = exchanges,
                   .baton = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, 0, 0, false},
                   .scanners = allocate(job->threads, sizeof(scanner *), error)};
    if (shared.scanners == NULL) {
        return false;
    }
    *done = !exchanges;
    run_expect(job->options, job_partition_work(job) << job->partition_bits);
    bool ok = make_scanner(&shared, 0, error) &&
              (exchanges ? scan_together(&shared, done, error) : scan_alone(&shared, error));
    for (size_t i = 0; i < job->threads; i++) {
        if (shared.scanners[i] != NULL) {
            ok = ok && store_flush(&shared.scanners[i]->writer, error);
            destroy_scanner(shared.scanners[i]);
        }
    }
    free(shared.scanners);
    /* Where every part reads every row, only the first counts them. */
    bool counts = *done && (exchanges || job->options->part == 0);
    for (size_t i = 0; ok && counts && i < job->plan.source_count; i++) {
        ok = tally_source(job, &job->plan.sources[i], error);
    }
    return ok;
}

bool job_scan(table_job *job, shf_error *error) {
    const run *options = job->options;
    uint64_t started = clock_nanoseconds();
    bool has_team = options->team != NULL && options->part_count > 1;
    job->segments = arena_allocate(&job->plan.pool,
                                   job->plan.source_count + (has_team ? options->part_count : 0),
                                   sizeof *job->segments);
    bool done = false;
    bool ok = arena_check(&job->plan.pool, error) &&
              (!has_team || scan_once(job, true, &done, error)) &&
              (done || scan_once(job, false, &done, error));
    uint64_t rows = 0;
    for (size_t i = 0; i < job->plan.source_count; i++) {
        rows += job->plan.sources[i].counts.rows + job->plan.sources[i].counts.dropped_rows;
    }
    timings_record(options->clock, STAGE_PARSE, started, rows);
    return ok;
}
