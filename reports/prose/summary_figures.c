/* The summary's tables: only what has findings, and the worst first. */
#include "core/base/order.h"
#include "reports/prose/selection.h"
#include "reports/prose/summary_tables.h"

#include <stdlib.h>

#define MOST_HISTOGRAMS 3
#define MOST_DECADES 6
#define WIDE_SPREAD 2 /* decades */

/* A field of the summary, and the heading of its column. */
typedef struct shown_field {
    const char *name;
    const char *heading;
} shown_field;

static const shown_field SUBJECT_FIELDS[] = {
    {"column", "column"},
    {"array", "array"},
    {"new", "new"},
    {"mismatches", "mismatches"},
    {"checked_overlaps", "of"},
    {"non_finite", "NaN or inf"},
    {"one_sided_nodata", "nodata"},
    {"max_gap", "max_gap"},
    {"max_relative_gap", "relative"},
    {"max_ulp_gap", "ULPs"},
    {"odd_view", "odd view"},
    {"boxes", "boxes"},
    {NULL, NULL},
};

static const shown_field VIEW_FIELDS[] = {
    {"view", "view"},
    {"rows", "rows"},
    {"mismatches", "mismatches"},
    {"missing_rows", "missing_rows"},
    {"missing_fields", "missing_fields"},
    {"duplicate_keys", "duplicate_keys"},
    {"unmatched_rows", "unmatched_rows"},
    {NULL, NULL},
};

static bool says_something(const datum *field) {
    if (field == NULL || field->type == SHF_FIELD_NULL) {
        return false;
    }
    bool is_figure = field->type == SHF_FIELD_NUMBER || strstr(field->name, "gap") != NULL;
    return !is_figure || !text_is(datum_text(field), "0");
}

/* It has the fields that say something in any of the rows. */
static prose_table *table_of_rows(arena *pool, text title, const datum *const *rows, size_t count,
                                  const shown_field *fields) {
    datum *records = datum_new_list(pool);
    for (size_t i = 0; i < count; i++) {
        datum_add_record(pool, records, NULL);
    }
    for (const shown_field *field = fields; field->name != NULL; field++) {
        bool is_wanted = false;
        for (size_t i = 0; i < count; i++) {
            is_wanted |= says_something(datum_get(rows[i], field->name));
        }
        datum *record = is_wanted ? datum_first(records) : NULL;
        for (size_t i = 0; i < count && record != NULL; i++, record = record->next) {
            datum_add_copy(pool, record, field->heading, datum_get(rows[i], field->name));
        }
    }
    return prose_table_of_records(pool, title, records, count);
}

static void note_cut(arena *pool, prose_table *table, size_t count, const char *noun) {
    if (table != NULL && table->rows < count) {
        text more = arena_format(pool, "more %s", noun);
        table->note = arena_format(pool, "The JSON report has %s with findings.",
                                   phrase_counted(pool, count - table->rows, more.bytes).bytes);
    }
}

/* "3 from 1e-7, 1 from 1e2": gaps of very different sizes are likely to have different causes. */
static text describe_decades(arena *pool, const datum *histogram) {
    int64_t least = datum_integer(datum_get(datum_first(histogram), "decade"));
    if (datum_count(histogram) < 2 ||
        datum_integer(datum_get(histogram->last, "decade")) - least < WIDE_SPREAD) {
        return NO_TEXT;
    }
    buffer out = {0};
    buffer_add_string(&out, "Gaps by decade:");
    size_t left = datum_count(histogram);
    for (const datum *bar = histogram->first; bar != NULL; bar = bar->next, left--) {
        if (left > MOST_DECADES) {
            continue;
        }
        buffer_format(
            &out, " %s from 1e%s%s",
            phrase_count(pool, (uint64_t)datum_integer(datum_get(bar, "mismatches"))).bytes,
            datum_text(datum_get(bar, "decade")).bytes, left > 1 ? "," : "");
    }
    buffer_add_string(&out,
                      datum_count(histogram) > MOST_DECADES ? "; the rest are smaller." : ".");
    return phrase_keep(pool, &out);
}

static prose_table *pattern_list(arena *pool, const datum *const *rows, size_t count) {
    datum *sentences = datum_new_list(pool);
    for (size_t i = 0; i < count; i++) {
        text message = datum_text(datum_get(datum_get(rows[i], "pattern"), "message"));
        if (i < MOST_HISTOGRAMS && message.length == 0) {
            message = describe_decades(pool, datum_get(rows[i], "histogram"));
        }
        if (message.length > 0) {
            const datum *subject = place_subject(rows[i]);
            text name = datum_text(subject);
            text label = name.length == 0
                             ? NO_TEXT
                             : arena_format(pool, "%s \"%.*s\": ", subject->name, TEXT_ARG(name));
            datum_add_format(pool, sentences, NULL, "%s%s", label.bytes, message.bytes);
        }
    }
    return prose_table_of_sentences(pool, text_of("Patterns"), sentences);
}

static prose_table *subject_tables(arena *pool, const report *done, size_t most) {
    ranked_subject *ranked = NULL;
    size_t count = selection_rank_subjects(pool, done, &ranked);
    size_t shown = smaller(count, most);
    const datum **rows = arena_allocate(pool, shown, sizeof(const datum *));
    if (rows == NULL || shown == 0) {
        return NULL;
    }
    for (size_t i = 0; i < shown; i++) {
        rows[i] = ranked[i].row;
    }
    const datum *all = summary_subjects(datum_get(done->fields, "summary"));
    const char *noun = strcmp(all->name, "columns") == 0 ? "column" : "array";
    text title =
        arena_format(pool, "Summary of %ss: %s in %s of %s", noun,
                     done->has_baseline ? "new mismatches" : "mismatches",
                     phrase_count(pool, count).bytes, phrase_count(pool, datum_count(all)).bytes);
    prose_table *table = table_of_rows(pool, title, rows, shown, SUBJECT_FIELDS);
    note_cut(pool, table, count, noun);
    if (table != NULL) {
        table->next = pattern_list(pool, rows, shown);
    }
    return table;
}

typedef struct ranked_view {
    const datum *row;
    uint64_t findings;
    size_t position;
} ranked_view;

static int compare_views(const void *left, const void *right) {
    const ranked_view *a = left;
    const ranked_view *b = right;
    int order = compare_unsigned(b->findings, a->findings);
    return order != 0 ? order : compare_unsigned(a->position, b->position);
}

static uint64_t findings_of_view(const datum *row) {
    uint64_t count = 0;
    for (const shown_field *field = VIEW_FIELDS; field->name != NULL; field++) {
        if (strcmp(field->name, "rows") != 0) {
            count += (uint64_t)datum_integer(datum_get(row, field->name));
        }
    }
    return count;
}

static prose_table *view_table(arena *pool, const report *done, size_t most) {
    const datum *all = datum_get(datum_get(done->fields, "summary"), "views");
    ranked_view *ranked = arena_allocate(pool, datum_count(all), sizeof *ranked);
    const datum **rows = arena_allocate(pool, datum_count(all), sizeof(const datum *));
    if (ranked == NULL || rows == NULL) {
        return NULL;
    }
    size_t count = 0;
    for (const datum *row = datum_first(all); row != NULL; row = row->next) {
        ranked[count] = (ranked_view){row, findings_of_view(row), count};
        count += ranked[count].findings > 0;
    }
    qsort(ranked, count, sizeof *ranked, compare_views);
    for (size_t i = 0; i < count; i++) {
        rows[i] = ranked[i].row;
    }
    text title = text_of(done->accepted > 0 ? "Summary of views, with accepted findings"
                                            : "Summary of views");
    prose_table *table = table_of_rows(pool, title, rows, smaller(count, most), VIEW_FIELDS);
    note_cut(pool, table, count, "view");
    return table;
}

prose_table *summary_tables_summaries(arena *pool, const report *done, size_t most) {
    prose_table *first = subject_tables(pool, done, most);
    prose_table **end = &first;
    while (*end != NULL) {
        end = &(*end)->next;
    }
    if (result_obstructions(&done->found) > done->accepted) {
        *end = view_table(pool, done, most);
    }
    return first;
}
