#include "reports/prose/summary_tables.h"

#include "reports/prose/finding_text.h"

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
        table_of(pool, done, "Settled by preference", "overridden", most),
    };
    return chain(tables, sizeof tables / sizeof(prose_table *));
}

prose_table *summary_tables_summaries(arena *pool, const report *done, size_t most) {
    prose_table *first = NULL;
    prose_table **end = &first;
    for (const datum *list = datum_first(datum_get(done->fields, "summary")); list != NULL;
         list = list->next) {
        if (strcmp(list->name, "pairs") == 0 || strcmp(list->name, "worst") == 0) {
            continue;
        }
        text title = arena_format(pool, "Summary of %s", phrase_label(pool, list->name).bytes);
        *end = prose_table_of_records(pool, title, list, most);
        if (*end != NULL) {
            end = &(*end)->next;
        }
    }
    return first;
}

static text describe_recorded(arena *pool, const finding_text *told) {
    buffer out = {0};
    for (size_t i = 0; i < told->line_count; i++) {
        const finding_text_line *line = &told->lines[i];
        const char *separator = line->continues ? ", " : "; ";
        buffer_format(&out, "%s%s%s%s%s", i > 0 ? separator : "", line->value.bytes,
                      line->value.length > 0 ? " in " : "", line->view.bytes, line->remark.bytes);
    }
    for (size_t i = 0; i < told->note_count; i++) {
        buffer_format(&out, "%s%s", out.length > 0 ? "; " : "", told->notes[i].bytes);
    }
    return phrase_keep(pool, &out);
}

prose_table *summary_tables_stale(arena *pool, const report *done) {
    const datum *entries = datum_get(done->fields, "stale");
    prose_table *table =
        prose_table_new(pool, text_of("Stale baseline entries"), 3, datum_count(entries));
    if (table == NULL) {
        return NULL;
    }
    table->headers[0] = text_of("kind");
    table->headers[1] = text_of("at");
    table->headers[2] = text_of("recorded");
    size_t row = 0;
    for (const datum *item = datum_first(entries); item != NULL; item = item->next) {
        finding_text told;
        finding_text_of(pool, item, NULL, &told);
        text *cells = prose_table_row(table, row++);
        cells[0] = told.kind;
        cells[1] = told.place;
        cells[2] = describe_recorded(pool, &told);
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
