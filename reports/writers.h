/* One writer for each format. */
#ifndef REPORTS_WRITERS_H
#define REPORTS_WRITERS_H

#include "reports/prose/finding_text.h"
#include "reports/report_set.h"

/* Where a writer works. Both the buffer and the pool record failure, to be checked at the end. */
typedef struct report_page {
    buffer *out;
    arena pool;
    bool colour; /* for text */
} report_page;

/* Frees a pool that served one finding, and keeps its failure. */
static inline void page_release(report_page *page, arena *used) {
    page->pool.failed |= used->failed;
    arena_clear(used);
}

void write_json_report(report_page *page, const report_set *run);
void write_text_report(report_page *page, const report_set *run);
void write_markdown_report(report_page *page, const report_set *run);
void write_html_report(report_page *page, const report_set *run);
void write_junit_report(report_page *page, const report_set *run);

/* A value on one line, with a space after each comma and colon. */
void write_json_line(buffer *out, const datum *value);
/* The text report's two halves: all but the findings, and one finding. */
void write_text_summary(report_page *page, const report *done);
void write_text_finding(report_page *page, const datum *finding, const datum *above);

#endif
