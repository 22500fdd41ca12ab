/* The parts of the HTML report. A picture writes nothing if the report has nothing for it. */
#ifndef REPORTS_HTML_HTML_H
#define REPORTS_HTML_HTML_H

#include "reports/markup.h"
#include "reports/writers.h"

void html_write_style(buffer *out);

/* Like markup_add_between, but writes nothing for an empty phrase. */
void html_add_if_any(buffer *out, const char *before, text phrase, const char *after);
void html_open_figure(buffer *out, const char *name, text title);
void html_close_figure(buffer *out, text caption);
/* Writes nothing for an empty phrase. */
void html_write_note(buffer *out, text phrase);
/* A phrase cut to fit a picture. */
text html_short_label(arena *pool, text phrase, size_t characters);

/* Which views disagree with which. */
void html_draw_matrix(report_page *page, const report *done);
/* Mismatches for each column of a table, or each array. */
void html_draw_bars(report_page *page, const report *done);
/* A site's opens and restrictions. */
void html_draw_site(report_page *page, const report *done);
/* The tiles and mismatches of arrays. */
void html_draw_maps(report_page *page, const report *done);

#endif
