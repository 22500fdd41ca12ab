/* A bar for the mismatches of each column or array, from the whole counts of the summary. */
#include "reports/html/html.h"

#define MOST_BARS 12
#define LONGEST_LABEL 32

static uint64_t count_in(const datum *record, const char *name) {
    return (uint64_t)datum_integer(datum_get(record, name));
}

/* The records with the most mismatches come first; equals keep their order. */
static size_t rank_records(const datum *records, const datum **ranked) {
    size_t count = 0;
    for (const datum *record = datum_first(records); record != NULL; record = record->next) {
        size_t place = count;
        while (place > 0 &&
               count_in(ranked[place - 1], "mismatches") < count_in(record, "mismatches")) {
            ranked[place] = ranked[place - 1];
            place--;
        }
        ranked[place] = record;
        count += count < MOST_BARS;
    }
    return count;
}

static void write_bar(report_page *page, const datum *record, const char *subject,
                      uint64_t longest) {
    arena *pool = &page->pool;
    text name = phrase_value(pool, datum_get(record, subject));
    uint64_t mismatches = count_in(record, "mismatches");
    markup_add_between(page->out, "<tr><th title=\"", name, "\">");
    markup_add_between(page->out, "<code>", html_short_label(pool, name, LONGEST_LABEL),
                       "</code></th><td class=\"track\">");
    if (mismatches > 0) {
        buffer_format(page->out, "<div class=\"bar\" style=\"width:%d%%\"></div>",
                      (int)(100.0 * (double)mismatches / (double)longest));
    }
    buffer_format(page->out,
                  "</td><td class=\"number\">%s</td><td class=\"note\">of %s</td></tr>\n",
                  phrase_count(pool, mismatches).bytes,
                  phrase_count(pool, count_in(record, "checked_overlaps")).bytes);
}

static void draw_chart(report_page *page, const datum *records, const char *subject) {
    /* The last place takes the record that falls off the end. */
    const datum *ranked[MOST_BARS + 1];
    size_t count = rank_records(records, ranked);
    uint64_t longest = count > 0 ? count_in(ranked[0], "mismatches") : 0;
    if (longest == 0) {
        return;
    }
    arena *pool = &page->pool;
    html_open_figure(page->out, "bars", arena_format(pool, "Mismatches by %s", subject));
    buffer_add_string(page->out, "<table>\n");
    for (size_t i = 0; i < count; i++) {
        write_bar(page, ranked[i], subject, longest);
    }
    buffer_add_string(page->out, "</table>\n");
    size_t total = datum_count(records);
    text cut = count < total ? arena_format(pool, " Of %s, these %zu have the most.",
                                            phrase_counted(pool, total, subject).bytes, count)
                             : NO_TEXT;
    html_close_figure(page->out,
                      arena_format(pool, "All mismatches, of the overlaps checked.%s", cut.bytes));
}

void html_draw_bars(report_page *page, const report *done) {
    const datum *summary = datum_get(done->fields, "summary");
    draw_chart(page, datum_get(summary, "columns"), "column");
    if (datum_count(datum_get(summary, "arrays")) > 1) {
        draw_chart(page, datum_get(summary, "arrays"), "array");
    }
}
