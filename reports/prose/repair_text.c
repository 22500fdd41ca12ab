#include "reports/prose/repair_text.h"

#include "core/algebra/fit/digits.h"
#include "core/algebra/fit/fit.h"
#include "core/base/order.h"

#include <math.h>

enum {
    MOST_ROWS = 40,
    MOST_COORDINATES = 16,
    LONGEST_EXACT = 14,
    LONGEST_FRACTION = 4
};

static const datum *repair_field(const report *done, const char *name) {
    return datum_get(datum_get(done->fields, "repair"), name);
}

/* Measurements read best as decimals, so a fraction gets one unless it is very short. */
static text phrase_measure(arena *pool, text exact) {
    bool is_fraction = memchr(exact.bytes, '/', exact.length) != NULL;
    number value = {0};
    shf_error unused;
    if (exact.length <= (is_fraction ? LONGEST_FRACTION : LONGEST_EXACT) ||
        !number_parse(&value, exact, &unused)) {
        return phrase_magnitude(pool, exact);
    }
    double estimate = number_estimate(&value);
    number_clear(&value);
    if (!(fabs(estimate) >= 1e-8 && fabs(estimate) < 1e9)) {
        return phrase_magnitude(pool, exact);
    }
    /* Not by printf, whose decimal mark follows the caller's locale. */
    int32_t places = 8 - (int32_t)floor(log10(fabs(estimate)));
    value = number_decimal(llround(estimate * (double)POWERS_OF_TEN[places]), places);
    buffer out = {0};
    buffer_add_string(&out, "≈");
    number_write(&out, &value);
    return phrase_keep(pool, &out);
}

bool repair_text_is_wanted(const report *done) {
    return repair_field(done, "cost") != NULL;
}

text repair_text_extent(arena *pool, const report *done) {
    size_t moved = datum_count(repair_field(done, "changes"));
    const datum *fixed = repair_field(done, "fixed");
    if (moved == 0) {
        return text_of("No view moves: they have a global section as they are.");
    }
    return arena_format(pool, "%s of %s move%s.%s%s%s", phrase_count(pool, moved).bytes,
                        phrase_counted(pool, done->found.view_count, "view").bytes,
                        moved == 1 ? "s" : "", datum_first(fixed) != NULL ? " Fixed: " : "",
                        phrase_names(pool, fixed).bytes, datum_first(fixed) != NULL ? "." : "");
}

static bool is_nearly_optimal(text cost, text bound) {
    number values[2] = {0};
    shf_error unused;
    bool is_near = number_parse(&values[0], cost, &unused) &&
                   number_parse(&values[1], bound, &unused) &&
                   fit_gap_is_small(&values[0], &values[1]);
    number_clear(&values[0]);
    number_clear(&values[1]);
    return is_near;
}

text repair_text_cost(arena *pool, const report *done) {
    text cost = datum_text(repair_field(done, "cost"));
    text bound = datum_text(repair_field(done, "lower_bound"));
    text standing = text_of("which is proved optimal");
    if (!text_equal(cost, bound)) {
        standing = is_nearly_optimal(cost, bound)
                       ? text_of("which is proved within 10^-12 of the optimum, relatively")
                       : arena_format(pool, "which is not proved optimal; none costs less than %s",
                                      phrase_measure(pool, bound).bytes);
    }
    return arena_format(pool, "The cost in the norm \"%s\" is %s, %s.",
                        datum_text(repair_field(done, "norm")).bytes,
                        phrase_measure(pool, cost).bytes, standing.bytes);
}

/* A table of at most `most` of the `count` rows, whose first column holds names. */
static prose_table *begin_table(arena *pool, const char *title, const char *const *headers,
                                size_t count, size_t most) {
    size_t columns = 0;
    while (headers[columns] != NULL) {
        columns++;
    }
    prose_table *table =
        prose_table_new(pool, text_of(title), columns, smaller(count, smaller(most, MOST_ROWS)));
    for (size_t i = 0; table != NULL && i < columns; i++) {
        table->headers[i] = text_of(headers[i]);
        table->styles[i] = i > 0 && columns > 2 ? CELL_NUMBER : CELL_CODE;
    }
    if (table != NULL && table->rows < count) {
        table->note = arena_format(pool, "Listed %zu of %s; the JSON report has every one.",
                                   table->rows, phrase_count(pool, count).bytes);
    }
    return table;
}

static bool moves(const datum *by) {
    return datum_text(by).length > 0 && !text_is(datum_text(by), "0");
}

/* Fills a row for each coordinate that moves, as far as there are rows, and counts them all. */
static size_t list_changes(arena *pool, const datum *changes, prose_table *table) {
    size_t row = 0;
    for (const datum *change = datum_first(changes); change != NULL; change = change->next) {
        const datum *from = datum_first(datum_get(change, "from"));
        const datum *to = datum_first(datum_get(change, "to"));
        const datum *by = datum_first(datum_get(change, "by"));
        for (size_t i = 0; by != NULL; i++, from = from->next, to = to->next, by = by->next) {
            if (moves(by) && table != NULL && row < table->rows) {
                text *cells = prose_table_row(table, row);
                text view = phrase_value(pool, datum_get(change, "view"));
                bool is_alone = i == 0 && by->next == NULL;
                cells[0] = is_alone ? view : arena_format(pool, "%s[%zu]", view.bytes, i);
                cells[1] = phrase_measure(pool, datum_text(from));
                cells[2] = phrase_measure(pool, datum_text(to));
                cells[3] = phrase_measure(pool, datum_text(by));
            }
            row += moves(by);
        }
    }
    return row;
}

prose_table *repair_text_changes(arena *pool, const report *done, size_t most) {
    static const char *const HEADERS[] = {"view", "from", "to", "by", NULL};
    const datum *changes = repair_field(done, "changes");
    size_t count = list_changes(pool, changes, NULL);
    prose_table *table = begin_table(pool, "Changes, the largest first", HEADERS, count, most);
    list_changes(pool, changes, table);
    return table;
}

static text phrase_measures(arena *pool, const datum *values) {
    if (values->type != SHF_FIELD_LIST) {
        return values->type == SHF_FIELD_NULL ? text_of("none")
                                              : phrase_measure(pool, datum_text(values));
    }
    const datum *value = datum_first(values);
    if (value != NULL && value->next == NULL) {
        return phrase_measure(pool, datum_text(value));
    }
    buffer out = {0};
    buffer_add_char(&out, '[');
    for (size_t i = 0; value != NULL && i < MOST_COORDINATES; i++, value = value->next) {
        buffer_format(&out, "%s%s", i > 0 ? ", " : "",
                      phrase_measure(pool, datum_text(value)).bytes);
    }
    buffer_add_string(&out, value != NULL ? ", " ELLIPSIS "]" : "]");
    return phrase_keep(pool, &out);
}

static prose_table *table_by_open(arena *pool, const char *title, const char *header,
                                  const datum *record, size_t most) {
    const char *const headers[] = {"open", header, NULL};
    prose_table *table = begin_table(pool, title, headers, datum_count(record), most);
    const datum *member = datum_first(record);
    for (size_t row = 0; table != NULL && row < table->rows; row++, member = member->next) {
        text *cells = prose_table_row(table, row);
        cells[0] = phrase_plain(pool, text_of(member->name));
        cells[1] = phrase_measures(pool, member);
    }
    return table;
}

prose_table *repair_text_assignment(arena *pool, const report *done, size_t most) {
    const datum *repaired = repair_field(done, "assignment");
    return table_by_open(pool, "Global section", "value",
                         repaired != NULL ? repaired : datum_get(done->fields, "assignment"), most);
}

prose_table *repair_text_filtration(arena *pool, const report *done, size_t most) {
    return table_by_open(pool, "Filtration", "radius at or below",
                         datum_get(done->fields, "filtration"), most);
}
