/* Runs the scan: alone or on ranks, its first error, and what it counted. */
#include "core/tables/scan/scan.h"

#include "core/base/memory.h"
#include "core/tables/summary.h"

#include <inttypes.h>
#include <stdlib.h>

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
    return marks_refuse_both(job, failed_at, error) && ok && scan_flush_totals(shared, error);
}

static bool tally_if_any(tally_set *tallies, table_topic topic, const table_source *source,
                         uint64_t count, shf_error *error) {
    return count == 0 || tally_add(tallies, (tally_key){topic, source->view, 0}, count, error);
}

static bool tally_source(table_job *job, const table_source *source, shf_error *error) {
    tally_set *tallies = &job->found->tallies;
    const source_counts *counts = &source->counts;
    const text shown = job->found->view_names[source->view];
    uint64_t comments = counts->comment_lines;
    comments += job->options->part == 0 ? source->comments_above_header : 0;
    if (!tally_add(tallies, (tally_key){TALLY_ROWS, source->view, 0}, counts->rows, error) ||
        !tally_add(tallies, (tally_key){TALLY_DROPPED_ROWS, source->view, 0}, counts->dropped_rows,
                   error) ||
        !tally_add(tallies, (tally_key){TALLY_COMMENT_LINES, source->view, 0}, comments, error) ||
        !tally_if_any(tallies, TALLY_DELIMITER_LINES, source, counts->delimiter_lines, error) ||
        !tally_if_any(tallies, TALLY_EMPTY_KEYS, source, counts->empty_keys, error) ||
        !waiver_count(job->found, ALLOW_EMPTY_AS_BLANK, counts->empty_as_blank, shown, error) ||
        !waiver_count(job->found, ALLOW_CODE_SPELLINGS, counts->codes_as_numbers, shown, error) ||
        !waiver_count(job->found, ALLOW_BLANK_TERMS, counts->blank_term_rows, shown, error)) {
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
        for (size_t k = 0; k < source->mark_count; k++) {
            source->first_marks[k] = 0;
        }
    }
}

/* Keys drop their currencies, so that $5 finds 5. True if that has now proved to lose something. */
static bool keep_mixed_currencies(const scan *shared) {
    table_plan *plan = &shared->job->plan;
    bool changed = false;
    for (size_t i = 0; i < plan->column_count; i++) {
        if (shared->key_currencies[i] == MIXED_CURRENCIES && !plan->columns[i].keeps_currency) {
            plan->columns[i].keeps_currency = changed = true;
        }
    }
    return changed;
}

static bool warn_of_dropped_currencies(const scan *shared, shf_error *error) {
    const table_plan *plan = &shared->job->plan;
    bool ok = true;
    for (size_t i = 0; ok && i < plan->column_count; i++) {
        if (shared->key_currencies[i] != NO_CURRENCY && !plan->columns[i].keeps_currency) {
            buffer unit = {0};
            currency_write(&unit, shared->key_currencies[i]);
            const char *spelling = buffer_string(&unit);
            ok = buffer_check(&unit, error) &&
                 result_warn(shared->job->found, error, "dropped_currency",
                             "The column \"%.*s\" is written without its one currency,%s.",
                             TEXT_ARG(plan->columns[i].name), spelling);
            buffer_clear(&unit);
        }
    }
    return ok;
}

static bool scan_once(table_job *job, bool exchanges, bool *done, shf_error *error) {
    forget_counts(&job->plan);
    if (!job_lay_out(job, error)) {
        return false;
    }
    scan shared = {
        .job = job,
        .exchanges = exchanges,
        .passed_on = {.lock = PTHREAD_MUTEX_INITIALIZER, .passed = PTHREAD_COND_INITIALIZER},
        .scanners = allocate(job->threads, sizeof(scanner *), error)};
    shared.key_currencies =
        arena_allocate(&job->plan.pool, job->plan.column_count, sizeof *shared.key_currencies);
    if (shared.scanners == NULL || !arena_check(&job->plan.pool, error)) {
        free(shared.scanners);
        return false;
    }
    *done = !exchanges;
    run_expect(job->options, job_partition_work(job) << job->partition_bits);
    bool ok = scanner_create(&shared, 0, error) &&
              (exchanges ? scan_together(&shared, done, error) : scan_alone(&shared, error));
    *done = *done && !keep_mixed_currencies(&shared);
    ok = ok && (!*done || !job->plan.gluing || warn_of_dropped_currencies(&shared, error));
    /* Where every part reads every row, only the first counts them. */
    bool counts = *done && (exchanges || job->options->part == 0);
    for (size_t i = 0; i < job->threads; i++) {
        if (shared.scanners[i] != NULL) {
            ok = ok && store_flush(&shared.scanners[i]->writer, error) &&
                 (!counts ||
                  tally_set_merge(&job->found->tallies, &shared.scanners[i]->tallies, error));
            scanner_destroy(shared.scanners[i]);
        }
    }
    free(shared.scanners);
    for (size_t i = 0; ok && counts && i < job->plan.source_count; i++) {
        ok = tally_source(job, &job->plan.sources[i], error);
    }
    return ok;
}

bool job_scan(table_job *job, shf_error *error) {
    const run *options = job->options;
    uint64_t started = clock_nanoseconds();
    bool has_team = options->team != NULL && options->part_count > 1;
    /* Each rank reads a database for itself, so that all have its digest. */
    has_team = has_team && !problem_reads_database(job->problem);
    /* A row's number depends on all the rows before it. */
    for (size_t i = 0; i < job->plan.view_count; i++) {
        has_team = has_team && !job->plan.views[i].numbers_rows;
    }
    job->segments = arena_allocate(&job->plan.pool,
                                   job->plan.source_count + (has_team ? options->part_count : 0),
                                   sizeof *job->segments);
    bool done = false;
    bool ok =
        arena_check(&job->plan.pool, error) && (!has_team || scan_once(job, true, &done, error));
    while (ok && !done) {
        ok = scan_once(job, false, &done, error);
    }
    ok = ok && marks_report_doubts(job, error);
    uint64_t rows = 0;
    for (size_t i = 0; i < job->plan.source_count; i++) {
        rows += job->plan.sources[i].counts.rows + job->plan.sources[i].counts.dropped_rows;
    }
    timings_record(options->clock, STAGE_PARSE, started, rows);
    return ok && waiver_count_contents(job->problem, job->found, rows, error);
}
