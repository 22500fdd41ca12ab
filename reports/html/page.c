/* One self-contained page: no scripts, and nothing to fetch. */
#include "reports/html/html.h"
#include "reports/prose/headline.h"
#include "reports/prose/summary_tables.h"

#define MOST_ROWS 200

static const char *const TONES[] = {
    [TONE_PLAIN] = "plain", [TONE_GOOD] = "good", [TONE_ACCEPTED] = "accepted", [TONE_BAD] = "bad"};

static void add_cell(buffer *out, cell_style style, text phrase) {
    if (style == CELL_CODE) {
        html_add_if_any(out, "<code>", phrase, "</code>");
    } else {
        markup_add_escaped(out, phrase);
    }
}

static void write_list(buffer *out, const prose_table *list) {
    buffer_add_string(out, "<ul>\n");
    for (size_t row = 0; row < list->rows; row++) {
        buffer_add_string(out, "<li>");
        add_cell(out, list->styles[0], prose_table_row(list, row)[0]);
        buffer_add_string(out, "</li>\n");
    }
    buffer_add_string(out, "</ul>\n");
}

static void write_table(buffer *out, const prose_table *table) {
    buffer_add_string(out, "<div class=\"scroll\"><table class=\"grid\">\n<tr>");
    for (size_t i = 0; i < table->columns; i++) {
        markup_add_between(out, table->styles[i] == CELL_NUMBER ? "<th class=\"number\">" : "<th>",
                           table->headers[i], "</th>");
    }
    for (size_t row = 0; row < table->rows; row++) {
        buffer_add_string(out, "</tr>\n<tr>");
        for (size_t i = 0; i < table->columns; i++) {
            buffer_add_string(out,
                              table->styles[i] == CELL_NUMBER ? "<td class=\"number\">" : "<td>");
            add_cell(out, table->styles[i], prose_table_row(table, row)[i]);
            buffer_add_string(out, "</td>");
        }
    }
    buffer_add_string(out, "</tr>\n</table></div>\n");
}

static void write_tables(buffer *out, const prose_table *table) {
    for (; table != NULL; table = table->next) {
        markup_add_between(out, "<h3>", table->title, "</h3>\n");
        if (table->headers == NULL) {
            write_list(out, table);
        } else {
            write_table(out, table);
        }
        html_write_note(out, table->note);
    }
}

static void write_claims(buffer *out, const finding_text *told) {
    buffer_add_string(out, told->line_count > 0 ? "<div class=\"claims\">" : "");
    for (size_t i = 0; i < told->line_count; i++) {
        const finding_text_line *line = &told->lines[i];
        markup_add_between(out, "<code>", line->value, "</code><span>");
        html_add_if_any(out, "", line->view, " ");
        html_add_if_any(out, line->view.length > 0 ? "<code class=\"source\">" : "<code>",
                        line->source, "</code> ");
        html_add_if_any(out, "<span class=\"note\">", line->remark, "</span>");
        buffer_add_string(out, "</span>");
    }
    buffer_add_string(out, told->line_count > 0 ? "</div>" : "");
}

static void write_finding(report_page *page, const datum *finding, const datum *above) {
    buffer *out = page->out;
    arena pool = {0};
    finding_text told;
    finding_text_of(&pool, finding, above, &told);
    buffer_format(out, "<tr class=\"%s\">", TONES[told.accepted ? TONE_ACCEPTED : TONE_BAD]);
    markup_add_between(out, "<td class=\"kind\">", told.kind,
                       told.accepted ? " (accepted)</td>" : "</td>");
    markup_add_between(out, "<td><code>", told.place, "</code></td><td>");
    html_add_if_any(out, "<p>", told.message, "</p>");
    write_claims(out, &told);
    for (size_t i = 0; i < told.note_count; i++) {
        html_write_note(out, told.notes[i]);
    }
    html_add_if_any(out, "<p class=\"hint\">Hint: ", told.hint, "</p>");
    markup_add_between(out, "</td><td class=\"number\">", told.gap, "</td></tr>\n");
    page_release(page, &pool);
}

static void write_findings(report_page *page, const report *done, const report_headline *said) {
    if (said->listed > 0) {
        buffer_add_string(
            page->out, "<h3>Findings</h3>\n<div class=\"scroll\"><table class=\"grid findings\">\n"
                       "<tr><th>finding</th><th>at</th><th>who says what</th>"
                       "<th class=\"number\">gap</th></tr>\n");
        const datum *above = NULL;
        for (const datum *finding = datum_first(datum_get(done->fields, "obstructions"));
             finding != NULL; finding = finding->next) {
            write_finding(page, finding, above);
            above = finding;
        }
        buffer_add_string(page->out, "</table></div>\n");
    }
    html_write_note(page->out, said->cut);
}

static void write_header(buffer *out, int level, const report_headline *said) {
    buffer_format(out, "<header class=\"%s\"><h%d>", TONES[said->mood], level);
    markup_add_between(out, "", said->name, ": ");
    markup_add_between(out, "<span class=\"verdict\">", said->verdict, "</span>");
    buffer_format(out, "</h%d>\n", level);
    html_add_if_any(out, "<p><strong>", said->tally, ".</strong></p>\n");
    for (size_t i = 0; i < said->sentence_count; i++) {
        html_add_if_any(out, "<p>", said->sentences[i], "</p>\n");
    }
    buffer_add_string(out, "</header>\n");
}

static void write_problem(report_page *page, const report *done, int level) {
    arena *pool = &page->pool;
    buffer *out = page->out;
    report_headline said;
    headline_of(pool, done, &said);
    write_header(out, level, &said);
    buffer_add_string(out, "<div class=\"figures\">\n");
    html_draw_site(page, done);
    html_draw_maps(page, done);
    html_draw_matrix(page, done);
    html_draw_bars(page, done);
    buffer_add_string(out, "</div>\n");
    write_tables(out, summary_tables_answers(pool, done, MOST_ROWS));
    write_findings(page, done, &said);
    write_tables(out, summary_tables_stale(pool, done));
    write_tables(out, summary_tables_warnings(pool, done));
    write_tables(out, summary_tables_summaries(pool, done, MOST_ROWS));
    buffer_add_string(out, "<details><summary>Evidence</summary>\n");
    write_tables(out, summary_tables_evidence(pool, done, MOST_ROWS));
    buffer_add_string(out, "</details>\n");
}

static void write_contents(report_page *page, const report_set *run) {
    buffer_add_string(page->out, "<nav><ol>\n");
    for (size_t i = 0; i < run->count; i++) {
        report_headline said;
        headline_of(&page->pool, run->reports[i], &said);
        buffer_format(page->out, "<li class=\"%s\"><a href=\"#problem-%zu\">", TONES[said.mood],
                      i + 1);
        markup_add_between(page->out, "", said.name, "</a>: ");
        markup_add_between(page->out, "<span class=\"verdict\">", said.verdict, "</span></li>\n");
    }
    buffer_add_string(page->out, "</ol></nav>\n");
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
        write_header(page->out, 1, &said);
        write_contents(page, run);
    }
    for (size_t i = 0; i < run->count; i++) {
        buffer_format(page->out, "<article id=\"problem-%zu\">\n", i + 1);
        write_problem(page, run->reports[i], is_several(run) ? 2 : 1);
        buffer_add_string(page->out, "</article>\n");
    }
    buffer_add_string(page->out, "<footer>sheafcheck " SHF_VERSION "</footer>\n</body>\n</html>\n");
}
