/* One writer for each format. */
#ifndef REPORTS_WRITERS_H
#define REPORTS_WRITERS_H

#include "reports/prose/story.h"
#include "reports/report_set.h"

/* Where a writer works. Both the buffer and the pool record failure, to be checked at the end. */
typedef struct page {
    buffer *out;
    arena pool;
    bool colour; /* for text */
} page;

/* Frees a pool that served one finding, and keeps its failure. */
void page_release(page *sheet, arena *used);

void write_json_report(page *sheet, const report_set *run);
void write_text_report(page *sheet, const report_set *run);
void write_markdown_report(page *sheet, const report_set *run);
void write_html_report(page *sheet, const report_set *run);
void write_junit_report(page *sheet, const report_set *run);

/* A value on one line, with a space after each comma and colon. */
void write_json_line(buffer *out, const datum *value);
/* The text report's two halves: all but the findings, and one finding. */
void write_text_summary(page *sheet, const report *done);
void write_text_finding(page *sheet, const datum *finding, const datum *above);

#endif
