/* The markup that the page and its pictures share. Phrases come from reports/prose. */
#ifndef REPORTS_HTML_ELEMENTS_H
#define REPORTS_HTML_ELEMENTS_H

#include "reports/markup.h"
#include "reports/prose/headline.h"
#include "reports/prose/table.h"

/* The class that colours an element. */
const char *html_tone(tone mood);

/*
 * A phrase as the content of an element, between two pieces of markup. Right-to-left words are
 * isolated, so that they cannot reorder the numbers and names around them. Attributes and SVG take
 * markup_add_between.
 */
void html_add(buffer *out, const char *before, text phrase, const char *after);
/* Writes nothing for an empty phrase. */
void html_add_if_any(buffer *out, const char *before, text phrase, const char *after);
void html_write_note(buffer *out, text phrase);
/* Lets a value that phrase_value would cut unfold in full; writes nothing for a shorter one. */
void html_write_whole_value(arena *pool, buffer *out, text title, const datum *value);

void html_open_figure(buffer *out, const char *name, text title);
void html_close_figure(buffer *out, text caption);
void html_write_tables(buffer *out, const prose_table *first);

/*
 * Cuts each phrase to about `most` characters, where it is like the others, so that what tells them
 * apart stays. The cost is quadratic in their number. NULL if the pool fails.
 */
text *html_short_labels(arena *pool, const text *phrases, size_t count, size_t most);

#endif
