/* The first screen of a problem: the verdict, where to look, and what the words mean. */
#include "reports/html/html.h"

typedef struct glossary {
    const char *view;
    const char *overlap;
} glossary;

static glossary glossary_of(const report *done) {
    const datum *summary = datum_get(done->fields, "summary");
    if (done->traits.has_restrictions) {
        return (glossary){
            "an open (a region, or a quantity) for which a value, its section, is given",
            "an open that two or more views reach through the restrictions"};
    }
    if (datum_get(summary, "columns") != NULL) {
        bool has_key = done->found.from_version_1 || datum_first(datum_get(summary, "key")) != NULL;
        return (glossary){
            "one of the tables that were compared",
            has_key ? "a cell (one row's value in one column) that two or more views have"
                    : "a whole row that two or more views have, since no key names the rows"};
    }
    if (datum_get(summary, "arrays") != NULL) {
        return (glossary){"one of the copies or tiles that were compared, such as one rank's file",
                          "an element of an array that two or more views have"};
    }
    return (glossary){"one of the documents that were compared",
                      "a field that two or more views have"};
}

static void write_glossary(buffer *out, const report *done) {
    glossary terms = glossary_of(done);
    buffer_format(out,
                  "<p class=\"glossary\">A <dfn>view</dfn> is %s. An <dfn>overlap</dfn> is %s. The "
                  "check is <dfn>compatible</dfn> if it finds nothing wrong, and otherwise "
                  "<dfn>obstructed</dfn>.</p>\n",
                  terms.view, terms.overlap);
}

static void write_link(const html_article *article, tone mood, const char *section, text words) {
    buffer *out = article->page->out;
    buffer_format(out, "<li><a class=\"%s\" href=\"#problem-%zu-%s\">", html_tone(mood),
                  article->number, section);
    html_add(out, "", words, "</a></li>\n");
}

static void write_links(const html_article *article) {
    const report *done = article->done;
    arena *pool = &article->page->pool;
    size_t warnings = datum_count(datum_get(done->fields, "warnings"));
    if (result_obstructions(&done->found) + done->stale + warnings == 0) {
        return;
    }
    buffer_add_string(article->page->out, "<nav class=\"sections\"><ul>\n");
    for (obstruction_kind kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        uint64_t count = report_new_count(done, kind);
        if (count > 0) {
            write_link(article, report_passes(done) ? TONE_ACCEPTED : TONE_BAD,
                       OBSTRUCTION_NAMES[kind],
                       arena_format(pool, "%s%s", done->has_baseline ? "New: " : "",
                                    headline_count(pool, kind, count).bytes));
        }
    }
    if (done->accepted > 0) {
        write_link(article, TONE_ACCEPTED, "accepted",
                   arena_format(pool, "%s accepted", phrase_count(pool, done->accepted).bytes));
    }
    if (done->stale > 0) {
        write_link(article, TONE_PLAIN, "stale",
                   arena_format(pool, "%s stale", phrase_count(pool, done->stale).bytes));
    }
    if (warnings > 0) {
        write_link(article, TONE_PLAIN, "warnings", phrase_counted(pool, warnings, "warning"));
    }
    buffer_add_string(article->page->out, "</ul></nav>\n");
}

static void write_cut(const html_article *article) {
    arena *pool = &article->page->pool;
    buffer *out = article->page->out;
    uint64_t total = result_obstructions(&article->done->found);
    if (total == 0) {
        return;
    }
    buffer_add_string(out, "<p class=\"cut\">");
    if (article->listed.count < total) {
        buffer_format(out,
                      "<strong>This page lists %s of %s</strong>; its counts and charts cover all "
                      "%s. A run with <code>--report FILE.csv</code> lists every one. ",
                      phrase_count(pool, article->listed.count).bytes,
                      phrase_counted(pool, total, "finding").bytes,
                      article->done->accepted > 0 ? "that are new" : "of them");
    }
    html_write_download(article);
    buffer_add_string(out, "</p>\n");
}

/* Its line breaks are kept. */
static void write_description(arena *pool, buffer *out, text rest) {
    buffer_add_string(out, "<p class=\"description\">");
    for (const char *end = NULL; (end = memchr(rest.bytes, '\n', rest.length)) != NULL;) {
        text line = {rest.bytes, (size_t)(end - rest.bytes)};
        html_add(out, "", phrase_plain(pool, line), "<br>");
        rest = text_after(rest, line.length + 1);
    }
    html_add(out, "", phrase_plain(pool, rest), "</p>\n");
}

/* Where no view is blamed, the first finding says where to look. */
static text first_message(arena *pool, const html_listing *listed) {
    for (size_t kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        if (listed->fresh[kind] != NULL) {
            return phrase_plain(pool,
                                datum_text(datum_get(datum_first(listed->fresh[kind]), "message")));
        }
    }
    return NO_TEXT;
}

void html_open_header(buffer *out, int level, const report_headline *said) {
    buffer_format(out, "<header class=\"%s\"><h%d>", html_tone(said->mood), level);
    html_add(out, "", said->name, ": ");
    html_add(out, "<span class=\"verdict\">", said->verdict, "</span>");
    buffer_format(out, "</h%d>\n", level);
}

void html_write_opening(const html_article *article, int level, bool explains_terms) {
    const report *done = article->done;
    arena *pool = &article->page->pool;
    buffer *out = article->page->out;
    report_headline said;
    headline_of(pool, done, &said);
    html_open_header(out, level, &said);
    if (done->description != NULL) {
        write_description(pool, out, text_of(done->description));
    }
    text lead = said.culprit.length > 0 ? said.culprit : first_message(pool, &article->listed);
    html_add_if_any(out, "<p class=\"culprit\">", lead, "</p>\n");
    html_add_if_any(out, "<p class=\"worst\">", said.worst, "</p>\n");
    buffer_add_string(out, "<p>");
    for (size_t i = 0; i < said.sentence_count; i++) {
        html_add_if_any(out, "", said.sentences[i], " ");
    }
    html_add(out, "", phrase_plain(pool, datum_text(datum_get(done->found.figure, "scope"))),
             "</p>\n");
    write_links(article);
    write_cut(article);
    buffer_add_string(out, "</header>\n");
    if (explains_terms && done->found.view_count > 0) {
        write_glossary(out, done);
    }
}
