/*
 * The HTML report: one page with no scripts and nothing to fetch, for a reader who did not run the
 * check. For each problem, page.c calls in turn:
 *
 *   html_listing_of        chooses the findings, of each kind and with the worst first
 *   html_write_opening     the verdict, the likely culprit, what was cut, links and a glossary
 *   html_draw_...          the pictures; each writes nothing if the report has nothing for it
 *   html_write_findings    a section for each kind; findings_table.c lays out its rows
 *   html_write_tables      the summary, warnings and evidence, as reports/prose words them
 */
#ifndef REPORTS_HTML_HTML_H
#define REPORTS_HTML_HTML_H

#include "reports/html/elements.h"
#include "reports/prose/headline.h"
#include "reports/writers.h"

/* The findings on the page. Each list is NULL or not empty. */
typedef struct html_listing {
    datum *fresh[OBSTRUCTION_KIND_COUNT]; /* those that no baseline accepts */
    datum *accepted[OBSTRUCTION_KIND_COUNT];
    bool worst_first;
    uint64_t count; /* of the obstructions that they stand for */
} html_listing;

/* One problem's part of the page. */
typedef struct html_article {
    report_page *page;
    const report *done;
    size_t number; /* from 1, for the names of its sections */
    html_listing listed;
} html_article;

void html_write_style(buffer *out);
void html_listing_of(arena *pool, const report *done, html_listing *listed);

/* Opens a header with a heading of that level. */
void html_open_header(buffer *out, int level, const report_headline *said);
void html_write_opening(const html_article *article, int level, bool explains_terms);
/* A link that saves the listed findings as CSV. */
void html_write_download(const html_article *article);
void html_write_findings(const html_article *article);
/* The findings are of one kind. */
void html_write_findings_table(const html_article *article, obstruction_kind kind,
                               const datum *findings);

/* Which views disagree with which. */
void html_draw_matrix(report_page *page, const report *done);
/* The columns of a table, or the arrays, that have mismatches. */
void html_draw_bars(report_page *page, const report *done);
/* The gaps of all arrays, by decade. */
void html_draw_histogram(report_page *page, const report *done);
/* A site's opens and restrictions. */
void html_draw_site(report_page *page, const report *done);
/* The false equation behind a no_gluing. */
void html_write_equation(report_page *page, const report *done);
/* The tiles and mismatches of arrays. */
void html_draw_maps(report_page *page, const report *done);

#endif
