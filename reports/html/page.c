#include "reports/html/html.h"
#include "reports/prose/summary_tables.h"

#define MOST_ROWS 200

static void write_section(const html_article *article, const char *name,
                          const prose_table *tables) {
    if (tables != NULL) {
        buffer_format(article->page->out, "<section id=\"problem-%zu-%s\">\n", article->number,
                      name);
        html_write_tables(article->page->out, tables);
        buffer_add_string(article->page->out, "</section>\n");
    }
}

/* Its sentences are in view. Its tables say again what the pictures do, and so are folded. */
static void write_summary(report_page *page, const report *done) {
    prose_table *folded = NULL;
    prose_table **end = &folded;
    for (prose_table *table = summary_tables_summaries(&page->pool, done, MOST_ROWS), *next = NULL;
         table != NULL; table = next) {
        next = table->next;
        table->next = NULL;
        if (table->headers == NULL) {
            html_write_tables(page->out, table);
        } else {
            *end = table;
            end = &table->next;
        }
    }
    if (folded != NULL) {
        buffer_add_string(page->out, "<details class=\"counts\"><summary>All counts</summary>\n");
        html_write_tables(page->out, folded);
        buffer_add_string(page->out, "</details>\n");
    }
}

static void write_problem(report_page *page, const report_set *run, size_t index) {
    const report *done = run->reports[index];
    /* A pool of its own keeps a run of many problems from piling up. */
    report_page own = {.out = page->out};
    arena *pool = &own.pool;
    buffer *out = page->out;
    html_article article = {.page = &own, .done = done, .number = index + 1};
    html_listing_of(pool, done, &article.listed);
    buffer_format(out, "<article id=\"problem-%zu\">\n", article.number);
    html_write_opening(&article, is_several(run) ? 2 : 1, index == 0 || !report_passes(done));
    buffer_add_string(out, "<div class=\"figures\">\n");
    html_draw_site(&own, done);
    html_draw_bars(&own, done);
    html_draw_matrix(&own, done);
    html_draw_histogram(&own, done);
    html_draw_maps(&own, done);
    buffer_add_string(out, "</div>\n");
    html_write_tables(out, summary_tables_answers(pool, done, MOST_ROWS));
    html_write_whole_value(pool, out, text_of("The whole global section"),
                           datum_get(done->fields, "section"));
    if (result_obstructions(&done->found) - done->accepted > FEW_FINDINGS) {
        write_summary(&own, done);
    }
    html_write_findings(&article);
    write_section(&article, "stale", summary_tables_stale(pool, done));
    write_section(&article, "warnings", summary_tables_some_warnings(pool, done, MOST_ROWS));
    buffer_add_string(out, "<details><summary>Evidence</summary>\n");
    html_write_tables(out, summary_tables_evidence(pool, done, MOST_ROWS));
    buffer_add_string(out, "</details>\n</article>\n");
    page_release(page, pool);
}

/* "3 mismatches, 1 missing row", of what no baseline accepts. */
static text describe_new(arena *pool, const report *done) {
    result unaccepted = {0};
    for (obstruction_kind kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        unaccepted.by_kind[kind] = report_new_count(done, kind);
    }
    text counts = headline_tally(pool, &unaccepted);
    if (!done->has_baseline) {
        return counts;
    }
    return arena_format(pool, "%s%s", counts.length > 0 ? "new: " : "nothing new", counts.bytes);
}

static void write_entry(report_page *page, const report *done, size_t ordinal) {
    report_headline said;
    headline_of(&page->pool, done, &said);
    buffer_format(page->out, "<li class=\"%s\"><a href=\"#problem-%zu\">", html_tone(said.mood),
                  ordinal);
    html_add(page->out, "", said.name, "</a>: ");
    html_add(page->out, "<span class=\"verdict\">", said.verdict, "</span>");
    html_add_if_any(page->out, " (", describe_new(&page->pool, done), ")");
    html_add_if_any(page->out, "<small>", said.culprit, "</small>");
    buffer_add_string(page->out, "</li>\n");
}

/* Those that got no verdict come first, then those that failed. */
static void write_contents(report_page *page, const report_set *run) {
    buffer_add_string(page->out, "<nav class=\"contents\"><ul>\n");
    for (size_t i = 0; i < run->failure_count; i++) {
        const report *failed = run->failures[i];
        html_add(page->out, "<li class=\"bad\">", phrase_plain(&page->pool, text_of(failed->name)),
                 ": <span class=\"verdict\">could not be checked</span>");
        html_add(page->out, "<small>", phrase_plain(&page->pool, text_of(failed->failure)),
                 "</small></li>\n");
    }
    for (int passes = 0; passes < 2; passes++) {
        for (size_t i = 0; i < run->count; i++) {
            if (report_passes(run->reports[i]) == passes) {
                write_entry(page, run->reports[i], i + 1);
            }
        }
    }
    buffer_add_string(page->out, "</ul></nav>\n");
}

static void write_head(buffer *out, const report_headline *said) {
    buffer_add_string(out,
                      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                      "<meta http-equiv=\"Content-Security-Policy\" "
                      "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    markup_add_between(out, "<title>", said->name, ": ");
    markup_add_between(out, "", said->verdict, "</title>\n");
    html_write_style(out);
    buffer_add_string(out, "</head>\n<body>\n");
}

void write_html_report(report_page *page, const report_set *run) {
    report_headline said;
    if (!is_several(run)) {
        headline_of(&page->pool, run->reports[0], &said);
    } else {
        headline_of_all(&page->pool, run, &said);
    }
    write_head(page->out, &said);
    if (is_several(run)) {
        html_open_header(page->out, 1, &said);
        html_add_if_any(page->out, "<p><strong>", said.tally, ".</strong></p>\n");
        buffer_add_string(page->out, "</header>\n");
        write_contents(page, run);
    }
    for (size_t i = 0; i < run->count; i++) {
        write_problem(page, run, i);
    }
    buffer_add_string(page->out, "<footer>sheafcheck " SHF_VERSION "</footer>\n</body>\n</html>\n");
}
