#include "core/result/report.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/result/evidence.h"
#include "core/result/finding.h"

#include <stdlib.h>

report *report_create(const command_traits *command, size_t max_findings, size_t max_witnesses,
                      shf_error *error) {
    report *done = allocate(1, sizeof *done, error);
    if (done == NULL) {
        return NULL;
    }
    bool ok = result_init(&done->found, max_findings, max_witnesses, error);
    arena *pool = &done->found.pool;
    pthread_mutex_init(&done->filling_lock, NULL);
    done->command = command;
    done->max_findings = max_findings;
    done->max_witnesses = max_witnesses;
    done->tolerance = datum_new_record(pool);
    done->inputs = datum_new_list(pool);
    done->backend = datum_new_record(pool);
    done->theorems = datum_new_list(pool);
    if (!ok || !arena_check(pool, error)) {
        report_destroy(done);
        return NULL;
    }
    return done;
}

report *report_create_unchecked(const char *name, const shf_error *cause, shf_error *error) {
    report *done = report_create(&CHECK_COMMAND, 0, 0, error);
    if (done == NULL) {
        return NULL;
    }
    arena *pool = &done->found.pool;
    text message = {cause->message, strnlen(cause->message, sizeof cause->message)};
    done->name = arena_copy(pool, text_of(name)).bytes;
    done->failure = arena_copy(pool, message).bytes;
    done->fields = datum_new_record(pool);
    datum_add_string(pool, done->fields, "name", name);
    datum_add_integer(pool, done->fields, "status", cause->status);
    datum_add_text(pool, done->fields, "error", message);
    if (!arena_check(pool, error)) {
        report_destroy(done);
        return NULL;
    }
    return done;
}

void report_destroy(report *done) {
    if (done != NULL) {
        csv_sink_destroy(done->found.csv.sink);
        result_clear(&done->found);
        pthread_mutex_destroy(&done->filling_lock);
        free(done);
    }
}

bool report_passes(const report *done) {
    return done->failure == NULL &&
           (done->within_budget || result_obstructions(&done->found) == done->accepted);
}

uint64_t report_new_count(const report *done, obstruction_kind kind) {
    return done->found.by_kind[kind] - done->accepted_by_kind[kind];
}

datum *summary_subjects(const datum *summary) {
    datum *columns = datum_get(summary, "columns");
    return columns != NULL ? columns : datum_get(summary, "arrays");
}

uint64_t summary_new_mismatches(const datum *row) {
    const datum *count = datum_get(row, "new");
    return (uint64_t)datum_integer(count != NULL ? count : datum_get(row, "mismatches"));
}

const datum *place_subject(const datum *record) {
    const datum *column = datum_get(record, "column");
    return column != NULL ? column : datum_get(record, "array");
}

static void add_counts(report *done) {
    result *found = &done->found;
    arena *pool = &found->pool;
    datum *counts = datum_add_record(pool, done->fields, "counts");
    datum_add_count(pool, counts, "views", found->view_count);
    datum_add_count(pool, counts, "checked_overlaps", found->checked_overlaps);
    datum_add_count(pool, counts, "restriction_witnesses", found->restriction_witnesses);
    datum_add_count(pool, counts, "obstructions", result_obstructions(found));
    if (done->has_baseline) {
        datum_add_count(pool, counts, "accepted", done->accepted);
        datum_add_count(pool, counts, "stale", done->stale);
    }
    datum *by_kind = datum_add_record(pool, counts, "by_kind");
    for (size_t kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        if (found->by_kind[kind] > 0) {
            datum_add_count(pool, by_kind, OBSTRUCTION_NAMES[kind], found->by_kind[kind]);
        }
    }
}

static void add_gaps(report *done) {
    result *found = &done->found;
    datum_add_exact(&found->pool, done->fields, "max_gap",
                    found->without_gaps ? NULL : &found->max_gap);
    if (done->traits.has_restrictions) {
        bool has_radius = found->has_radius && !found->without_gaps;
        datum_add_exact(&found->pool, done->fields, "consistency_radius",
                        has_radius ? &found->radius : NULL);
    }
}

static void add_limit(arena *pool, datum *limits, const char *name, size_t limit) {
    if (limit == SHF_ALL) {
        datum_add_string(pool, limits, name, "all");
    } else {
        datum_add_count(pool, limits, name, limit);
    }
}

static void add_overridden(report *done) {
    result *found = &done->found;
    if (found->lists_overridden || found->overridden_count > 0) {
        listing_sort(&found->overridden);
        listing_unpack(&found->overridden, done->max_findings, &found->pool,
                       datum_add_list(&found->pool, done->fields, "overridden"));
        datum_add_count(&found->pool, done->fields, "overridden_count", found->overridden_count);
    }
}

void report_start_summary(report *done) {
    result *found = &done->found;
    if (datum_get(found->sections, "summary") == NULL && found->pairs.count > 0 &&
        !found->from_version_1) {
        mismatch_add_worst(found, 0, datum_add_record(&found->pool, found->sections, "summary"));
    }
}

static void add_pairs(result *found) {
    arena *pool = &found->pool;
    datum *summary = datum_get(found->sections, "summary");
    bool are_counted = found->pairs.count > 0 || found->by_kind[OBSTRUCTION_MISMATCH] == 0;
    if (found->from_version_1 || !are_counted || summary == NULL) {
        return;
    }
    tally_set_sort(&found->pairs);
    datum *list = datum_add_list(pool, summary, "pairs");
    for (size_t i = 0; i < found->pairs.count; i++) {
        const tally *pair = &found->pairs.tallies[i];
        datum *record = datum_add_record(pool, list, NULL);
        datum *views = datum_add_list(pool, record, "views");
        datum_add_text(pool, views, NULL, found->view_names[pair->key.subject]);
        datum_add_text(pool, views, NULL, found->view_names[pair->key.detail]);
        datum_add_count(pool, record, "mismatches", pair->count);
    }
}

static void add_sections(report *done) {
    datum *section = datum_first(done->found.sections);
    while (section != NULL) {
        datum *next = section->next;
        datum_attach(done->fields, section->name, section);
        section = next;
    }
    done->found.sections = NULL;
}

static void add_warnings(report *done) {
    arena *pool = &done->found.pool;
    const name_table *warnings = &done->found.warnings;
    datum *list = datum_add_list(pool, done->fields, "warnings");
    text *sorted = arena_allocate(pool, warnings->count, sizeof *sorted);
    if (sorted == NULL || warnings->count == 0) {
        return;
    }
    memcpy(sorted, warnings->names, warnings->count * sizeof *sorted);
    qsort(sorted, warnings->count, sizeof *sorted, compare_texts);
    for (size_t i = 0; i < warnings->count; i++) {
        text kind = text_of(sorted[i].bytes);
        datum *warning = datum_add_record(pool, list, NULL);
        datum_add_text(pool, warning, "kind", kind);
        datum_add_text(pool, warning, "message", text_after(sorted[i], kind.length + 1));
    }
}

bool report_assemble(report *done, shf_error *error) {
    result *found = &done->found;
    arena *pool = &found->pool;
    report_start_summary(done);
    add_pairs(found);
    datum *fields = done->fields = datum_new_record(pool);
    datum_add_integer(pool, fields, "sheafcheck_report", REPORT_FORMAT_VERSION);
    datum_add_string(pool, fields, "version", SHF_VERSION);
    datum_add_string(pool, fields, "command", done->command->name);
    datum_add_string(pool, fields, "kind", done->kind);
    datum_add_string(pool, fields, "name", done->name);
    if (done->description != NULL) {
        datum_add_string(pool, fields, "description", done->description);
    }
    datum_add_string(pool, fields, "problem", done->problem_file);
    datum_add_string(pool, fields, "verdict",
                     result_obstructions(found) == 0 ? "compatible" : "obstructed");
    add_counts(done);
    add_gaps(done);
    datum_attach(fields, "tolerance", done->tolerance);
    if (found->reference != NO_REFERENCE) {
        datum_add_text(pool, fields, "reference", found->view_names[found->reference]);
    }
    datum *limits = datum_add_record(pool, fields, "limits");
    add_limit(pool, limits, "findings", done->max_findings);
    add_limit(pool, limits, "witnesses", done->max_witnesses);
    if (done->budget != NULL) {
        datum *budget = datum_add_record(pool, fields, "max_mismatches");
        datum_add_string(pool, budget, "limit", done->budget);
        datum_add_bool(pool, budget, "met", done->within_budget);
    }
    datum_add_list(pool, fields, "obstructions");
    add_overridden(done);
    add_sections(done);
    datum_add_list(pool, fields, "witnesses");
    add_warnings(done);
    datum_add_list(pool, fields, "coverage");
    datum_attach(fields, "inputs", done->inputs);
    datum_attach(fields, "backend", done->backend);
    datum_attach(fields, "theorems", done->theorems);
    evidence_state(done);
    datum_attach(fields, "timings", done->timings);
    return arena_check(pool, error) && buffer_check(&found->scratch, error);
}
