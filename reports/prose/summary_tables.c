#include "reports/prose/summary_tables.h"

#include "core/base/order.h"
#include "reports/prose/finding_text.h"
#include "reports/prose/headline.h"
#include "reports/prose/repair_text.h"

static prose_table *chain(prose_table *const *tables, size_t count) {
    prose_table *first = NULL;
    for (size_t i = count; i-- > 0;) {
        if (tables[i] != NULL) {
            tables[i]->next = first;
            first = tables[i];
        }
    }
    return first;
}

static prose_table *table_of(arena *pool, const report *done, const char *title, const char *field,
                             size_t most) {
    return prose_table_of_records(pool, text_of(title), datum_get(done->fields, field), most);
}

/* "Z^2 + Z/2". */
static text describe_group(arena *pool, const datum *group, text ring) {
    buffer out = {0};
    int64_t rank = datum_integer(datum_get(group, "rank"));
    if (rank == 1) {
        buffer_add(&out, ring);
    } else if (rank > 1) {
        buffer_format(&out, ring.length > 1 ? "(%s)^%lld" : "%s^%lld", ring.bytes, (long long)rank);
    }
    const datum *factor = datum_first(datum_get(group, "torsion"));
    while (factor != NULL) {
        const datum *first = factor;
        size_t repeats = 0;
        while (factor != NULL && text_equal(datum_text(factor), datum_text(first))) {
            factor = factor->next;
            repeats++;
        }
        buffer_add_string(&out, out.length > 0 ? " + " : "");
        if (repeats > 1) {
            buffer_format(&out, "(Z/%s)^%zu", phrase_value(pool, first).bytes, repeats);
        } else {
            buffer_format(&out, "Z/%s", phrase_value(pool, first).bytes);
        }
    }
    buffer_add_string(&out, out.length == 0 ? "0" : "");
    return phrase_keep(pool, &out);
}

static prose_table *cohomology_table(arena *pool, const report *done) {
    const datum *groups = datum_get(done->fields, "cohomology");
    prose_table *table = prose_table_new(pool, text_of("Groups"), 3, datum_count(groups));
    if (table == NULL) {
        return NULL;
    }
    text ring = phrase_plain(pool, datum_text(datum_get(done->fields, "ring")));
    table->headers[0] = text_of("degree");
    table->headers[1] = text_of("rank");
    table->headers[2] = text_of("group");
    table->styles[0] = CELL_NUMBER;
    table->styles[1] = CELL_NUMBER;
    size_t row = 0;
    for (const datum *group = datum_first(groups); group != NULL; group = group->next) {
        text *cells = prose_table_row(table, row++);
        cells[0] = phrase_value(pool, datum_get(group, "degree"));
        cells[1] = phrase_value(pool, datum_get(group, "rank"));
        cells[2] = describe_group(pool, group, ring.length > 0 ? ring : text_of("R"));
    }
    return table;
}

static prose_table *section_list(arena *pool, const report *done) {
    const datum *section = datum_get(done->fields, "section");
    prose_table *table =
        prose_table_new(pool, text_of("Global section"), 1, datum_first(section) != NULL);
    if (table != NULL) {
        table->headers = NULL;
        table->cells[0] = phrase_value(pool, section);
    }
    return table;
}

prose_table *summary_tables_answers(arena *pool, const report *done, size_t most) {
    prose_table *tables[] = {
        cohomology_table(pool, done),
        table_of(pool, done, "Generators", "generators", most),
        section_list(pool, done),
        repair_text_changes(pool, done, most),
        repair_text_assignment(pool, done, most),
        repair_text_filtration(pool, done, most),
        table_of(pool, done, "Settled by preference", "overridden", most),
    };
    return chain(tables, sizeof tables / sizeof(prose_table *));
}

static text title_of_kind(arena *pool, const report *done, const finding_group *first) {
    uint64_t total = report_new_count(done, first->kind);
    uint64_t shown = 0;
    size_t subjects = 0;
    size_t left_out = 0;
    for (const finding_group *group = first; group != NULL && group->kind == first->kind;
         group = group->next) {
        shown += selection_count(group->findings);
        subjects++;
        left_out += datum_first(group->findings) == NULL;
    }
    buffer out = {0};
    buffer_format(&out, "%s%s", done->has_baseline ? "New: " : "",
                  headline_count(pool, first->kind, total).bytes);
    if (shown < total && subjects > 1) {
        buffer_format(&out, "; the worst of each %s", first->subject->name);
        if (left_out > 0) {
            buffer_format(&out, ", for %zu of %zu", subjects - left_out, subjects);
        }
    } else if (shown < total) {
        buffer_add_string(&out, first->is_ranked ? "; the worst" : "; the first");
    }
    return phrase_keep(pool, &out);
}

static prose_table *table_of_kind(arena *pool, const report *done, const finding_group *first) {
    size_t rows = 0;
    for (const finding_group *group = first; group != NULL && group->kind == first->kind;
         group = group->next) {
        rows += datum_count(group->findings);
    }
    prose_table *table = prose_table_new(pool, title_of_kind(pool, done, first), 3, rows);
    if (table == NULL) {
        return NULL;
    }
    table->styles[1] = CELL_NUMBER;
    table->styles[2] = CELL_PROSE;
    table->headers[2] = text_of(first->kind == OBSTRUCTION_MISMATCH ? "who says what" : "what");
    text *cell = table->cells;
    for (const finding_group *group = first; group != NULL && group->kind == first->kind;
         group = group->next) {
        for (const datum *item = datum_first(group->findings); item != NULL; item = item->next) {
            finding_text told;
            finding_text_of(pool, item, NULL, &told);
            *cell++ = told.place;
            *cell++ = told.gap;
            *cell++ = finding_text_line_up(pool, &told);
            table->headers[0] = told.place.length > 0 ? text_of("at") : table->headers[0];
            table->headers[1] = told.gap.length > 0 ? text_of("gap") : table->headers[1];
            if (table->note.length == 0 && told.hint.length > 0) {
                table->note =
                    arena_format(pool, "hint%s%s: %s", told.place.length > 0 ? " for " : "",
                                 told.place.bytes, told.hint.bytes);
            }
        }
    }
    return table;
}

prose_table *summary_tables_selection(arena *pool, const report *done,
                                      const finding_group *groups) {
    prose_table *tables[OBSTRUCTION_KIND_COUNT] = {0};
    const finding_group *above = NULL;
    for (; groups != NULL; above = groups, groups = groups->next) {
        if (above == NULL || above->kind != groups->kind) {
            tables[groups->kind] = table_of_kind(pool, done, groups);
        }
    }
    return chain(tables, OBSTRUCTION_KIND_COUNT);
}

prose_table *summary_tables_stale(arena *pool, const report *done) {
    return summary_tables_some_stale(pool, done, SIZE_MAX);
}

prose_table *summary_tables_some_stale(arena *pool, const report *done, size_t most) {
    const datum *entries = datum_get(done->fields, "stale");
    prose_table *table = prose_table_new(pool, text_of("Stale baseline entries"), 3,
                                         smaller(datum_count(entries), most));
    if (table == NULL) {
        return NULL;
    }
    table->headers[0] = text_of("kind");
    table->headers[1] = text_of("at");
    table->headers[2] = text_of("recorded");
    size_t row = 0;
    for (const datum *item = datum_first(entries); row < table->rows; item = item->next) {
        finding_text told;
        finding_text_of(pool, item, NULL, &told);
        text *cells = prose_table_row(table, row++);
        cells[0] = told.kind;
        cells[1] = told.place;
        cells[2] = finding_text_line_up(pool, &told);
    }
    text cut = row < done->stale ? arena_format(pool, "Listed %zu of %s. ", row,
                                                phrase_count(pool, done->stale).bytes)
                                 : NO_TEXT;
    table->note =
        arena_format(pool, "%sThese no longer occur; --write-baseline drops them.", cut.bytes);
    return table;
}

prose_table *summary_tables_warnings(arena *pool, const report *done) {
    return prose_table_of_sentences(pool, text_of("Warnings"), datum_get(done->fields, "warnings"));
}

prose_table *summary_tables_some_warnings(arena *pool, const report *done, size_t most) {
    const datum *all = datum_get(done->fields, "warnings");
    size_t spare = most;
    const datum *above = NULL;
    /* They are sorted by kind. */
    for (const datum *warning = datum_first(all); warning != NULL; warning = warning->next) {
        spare -= spare > 0 && !datum_equal(datum_get(warning, "kind"), datum_get(above, "kind"));
        above = warning;
    }
    datum *kept = datum_new_list(pool);
    above = NULL;
    for (const datum *warning = datum_first(all); warning != NULL; warning = warning->next) {
        bool repeats_kind = datum_equal(datum_get(warning, "kind"), datum_get(above, "kind"));
        if (!repeats_kind || spare > 0) {
            datum_add_copy(pool, kept, NULL, warning);
            spare -= repeats_kind;
        }
        above = warning;
    }
    prose_table *table = prose_table_of_sentences(pool, text_of("Warnings"), kept);
    if (table != NULL && table->rows < datum_count(all)) {
        table->note = arena_format(
            pool, "The JSON report has %s of these kinds.",
            phrase_counted(pool, datum_count(all) - table->rows, "more warning").bytes);
    }
    return table;
}

static text name_with_file(arena *pool, const report *done) {
    text name = phrase_plain(pool, text_of(done->name));
    if (done->problem_file == NULL || strcmp(done->problem_file, done->name) == 0) {
        return name;
    }
    return arena_format(pool, "%s (%s)", name.bytes,
                        phrase_plain(pool, text_of(done->problem_file)).bytes);
}

prose_table *summary_tables_failures(arena *pool, const report_set *run) {
    size_t count = run->failure_count;
    for (size_t i = 0; i < run->count; i++) {
        count += !report_passes(run->reports[i]);
    }
    prose_table *table = prose_table_new(pool, text_of("Failed"), 2, count);
    if (table == NULL) {
        return NULL;
    }
    table->headers[0] = text_of("problem");
    table->headers[1] = text_of("why");
    table->styles[1] = CELL_PROSE;
    text *cell = table->cells;
    for (size_t i = 0; i < run->failure_count; i++) {
        *cell++ = name_with_file(pool, run->failures[i]);
        *cell++ = arena_format(pool, "could not be checked: %s",
                               phrase_plain(pool, text_of(run->failures[i]->failure)).bytes);
    }
    for (size_t i = 0; i < run->count; i++) {
        if (!report_passes(run->reports[i])) {
            *cell++ = name_with_file(pool, run->reports[i]);
            *cell++ = headline_tally(pool, &run->reports[i]->found);
        }
    }
    return table;
}

prose_table *summary_tables_timings(arena *pool, const report *done) {
    return table_of(pool, done, "Timings", "timings", SIZE_MAX);
}

static prose_table *witness_table(arena *pool, const report *done) {
    prose_table *table = table_of(pool, done, "Witnesses", "witnesses", SIZE_MAX);
    if (table != NULL && table->rows < done->found.restriction_witnesses) {
        table->note = arena_format(pool, "Listed %s of %s; --witnesses all lists every one.",
                                   phrase_count(pool, table->rows).bytes,
                                   phrase_count(pool, done->found.restriction_witnesses).bytes);
    }
    return table;
}

prose_table *summary_tables_evidence(arena *pool, const report *done, size_t most) {
    const datum *fields = done->fields;
    prose_table *tables[] = {
        prose_table_of_sentences(pool, text_of("What this run did"), datum_get(fields, "evidence")),
        prose_table_of_sentences(pool, text_of("What it does not claim"),
                                 datum_get(fields, "non_claims")),
        table_of(pool, done, "Coverage", "coverage", most),
        table_of(pool, done, "Inputs", "inputs", most),
        prose_table_of_fields(pool, text_of("Back end"), datum_get(fields, "backend")),
        table_of(pool, done, "Theorems", "theorems", SIZE_MAX),
        witness_table(pool, done),
        summary_tables_timings(pool, done),
    };
    return chain(tables, sizeof tables / sizeof(prose_table *));
}
