/* The columns or arrays that have mismatches, the worst first: a bar of their count, or their gap.
 */
#include "core/base/order.h"
#include "reports/html/html.h"
#include "reports/prose/selection.h"

#include <float.h>
#include <math.h>

#define MOST_BARS 12
#define LONGEST_LABEL 40
#define LONGEST_VIEW 24

typedef struct bar_chart {
    bool shows_gaps; /* for arrays, where a drift matters more than how many elements it touches */
    const ranked_subject *subjects;
    size_t count;
    text names[MOST_BARS];
    text odd_views[MOST_BARS];
    bool has_odd_view;
    double sizes[MOST_BARS];
    double least;
    double greatest;
} bar_chart;

static text gap_of(const ranked_subject *subject) {
    return datum_text(datum_get(datum_first(subject->worst), "gap"));
}

/* The summary's choice counts accepted mismatches too; then the worst new one tells. */
static text find_odd_view(const ranked_subject *subject) {
    if (subject->mismatches == (uint64_t)datum_integer(datum_get(subject->row, "mismatches"))) {
        return datum_text(datum_get(subject->row, "odd_view"));
    }
    const datum *groups = datum_get(datum_first(subject->worst), "values");
    const datum *first = datum_get(datum_first(groups), "views");
    const datum *second = datum_get(datum_next(datum_first(groups)), "views");
    if (datum_count(groups) != 2 || (datum_count(first) == 1) == (datum_count(second) == 1)) {
        return NO_TEXT;
    }
    return datum_text(datum_first(datum_count(first) == 1 ? first : second));
}

/* A gap counts by its decade. A NaN's bar is the longest. */
static double size_of(const bar_chart *chart, const ranked_subject *subject) {
    if (!chart->shows_gaps) {
        return (double)subject->mismatches;
    }
    if (subject->non_finite) {
        return INFINITY;
    }
    number exact = {0};
    shf_error ignored;
    double gap = number_parse(&exact, gap_of(subject), &ignored) ? number_round_down(&exact) : 0;
    number_clear(&exact);
    return gap > 0 ? log10(fmin(gap, DBL_MAX)) : -INFINITY;
}

static void measure(arena *pool, bar_chart *chart) {
    chart->least = DBL_MAX;
    chart->greatest = -DBL_MAX;
    for (size_t i = 0; i < chart->count; i++) {
        const ranked_subject *subject = &chart->subjects[i];
        chart->names[i] = phrase_plain(pool, datum_text(place_subject(subject->row)));
        chart->odd_views[i] =
            chart->shows_gaps ? phrase_plain(pool, find_odd_view(subject)) : NO_TEXT;
        chart->has_odd_view |= chart->odd_views[i].length > 0;
        chart->sizes[i] = size_of(chart, subject);
        if (isfinite(chart->sizes[i])) {
            chart->least = fmin(chart->least, chart->sizes[i]);
            chart->greatest = fmax(chart->greatest, chart->sizes[i]);
        }
    }
    chart->least = chart->shows_gaps ? chart->least - 1 : 0;
}

static int percent_of(const bar_chart *chart, double size) {
    if (!isfinite(size)) {
        return size > 0 ? 100 : 0;
    }
    return (int)(100 * (size - chart->least) / (chart->greatest - chart->least));
}

static void write_bar(report_page *page, const bar_chart *chart, size_t index, text label,
                      text odd_view) {
    arena *pool = &page->pool;
    buffer *out = page->out;
    const ranked_subject *subject = &chart->subjects[index];
    markup_add_between(out, "<tr><th title=\"", chart->names[index], "\">");
    html_add(out, "<code>", label, "</code></th>");
    buffer_format(out, "<td class=\"track\"><div class=\"bar\" style=\"width:%d%%\"></div></td>",
                  percent_of(chart, chart->sizes[index]));
    buffer_format(
        out, "<td class=\"number\">%s <span class=\"note\">of %s</span></td>",
        phrase_count(pool, subject->mismatches).bytes,
        phrase_count(pool, (uint64_t)datum_integer(datum_get(subject->row, "checked_overlaps")))
            .bytes);
    html_add(out, "<td class=\"number gap\">",
             subject->non_finite ? text_of("NaN or inf") : phrase_magnitude(pool, gap_of(subject)),
             "</td>");
    if (chart->has_odd_view) {
        markup_add_between(out, "<td title=\"", chart->odd_views[index], "\">");
        html_add(out, "", odd_view, "</td>");
    }
    buffer_add_string(out, "</tr>\n");
}

static text describe_chart(arena *pool, const bar_chart *chart, size_t affected, const datum *all,
                           const char *noun) {
    buffer out = {0};
    buffer_format(&out, "%s of %s, the largest gap first", phrase_count(pool, affected).bytes,
                  phrase_counted(pool, datum_count(all), noun).bytes);
    if (chart->count < affected) {
        buffer_format(&out, "; these are the worst %zu", chart->count);
    }
    buffer_add_string(&out, chart->shows_gaps ? ". Bars show the gap, on a logarithmic scale."
                                              : ". Bars show the number of mismatches.");
    buffer_add_string(&out, chart->has_odd_view
                                ? " The odd one out is the view that most often stands alone."
                                : "");
    return phrase_keep(pool, &out);
}

void html_draw_bars(report_page *page, const report *done) {
    arena *pool = &page->pool;
    const datum *all = summary_subjects(datum_get(done->fields, "summary"));
    ranked_subject *ranked = NULL;
    size_t affected = datum_count(all) > 1 ? selection_rank_subjects(pool, done, &ranked) : 0;
    if (affected == 0) {
        return;
    }
    bar_chart chart = {.shows_gaps = strcmp(all->name, "arrays") == 0,
                       .subjects = ranked,
                       .count = smaller(affected, MOST_BARS)};
    measure(pool, &chart);
    const text *labels = html_short_labels(pool, chart.names, chart.count, LONGEST_LABEL);
    const text *views = html_short_labels(pool, chart.odd_views, chart.count, LONGEST_VIEW);
    if (labels == NULL || views == NULL) {
        return;
    }
    const char *noun = chart.shows_gaps ? "array" : "column";
    html_open_figure(
        page->out, "bars",
        arena_format(pool, "%s by %s", done->has_baseline ? "New mismatches" : "Mismatches", noun));
    buffer_format(page->out,
                  "<table><thead><tr><th>%s</th><th></th><th class=\"number\">mismatches</th>"
                  "<th class=\"number\">largest gap</th>%s</tr></thead>\n",
                  noun, chart.has_odd_view ? "<th>odd one out</th>" : "");
    for (size_t i = 0; i < chart.count; i++) {
        write_bar(page, &chart, i, labels[i], views[i]);
    }
    buffer_add_string(page->out, "</table>\n");
    html_close_figure(page->out, describe_chart(pool, &chart, affected, all, noun));
}
