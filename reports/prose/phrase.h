/*
 * A report's values in words. Every text that these give is valid UTF-8 on one line and cannot
 * steer a terminal, so a writer only escapes its own markup. They live in `pool`, which records
 * failure.
 */
#ifndef REPORTS_PROSE_PHRASE_H
#define REPORTS_PROSE_PHRASE_H

#include "core/result/datum.h"

#define NO_TEXT ((text){"", 0})
#define ELLIPSIS "\xe2\x80\xa6"

/* Moves the buffer's text, or its failure, into the pool, and clears the buffer. */
text phrase_keep(arena *pool, buffer *written);

/* The width in a terminal's columns. */
size_t phrase_width(text value);
/* At most `characters` of them, and an ellipsis if there were more. */
void phrase_add_shortened(buffer *out, text value, size_t characters);

/* "4680", "12,345". */
text phrase_count(arena *pool, uint64_t count);
/* "1 view", "2 views". */
text phrase_counted(arena *pool, uint64_t count, const char *noun);
/* An exact number as it is, or "≈1.19209e-7" if it is long. */
text phrase_magnitude(arena *pool, text exact);

/* A sentence or name, with whatever is invisible escaped. */
text phrase_plain(arena *pool, text value);
/*
 * A user's value, in quotes if its ends would not show. With `ascii`, every other character is
 * escaped.
 */
void phrase_add_text(buffer *out, text value, bool ascii);
/* Any datum, shortened. A list of one item reads as that item, and null as "(blank)". */
text phrase_value(arena *pool, const datum *value);
/* "a, b, c and 7 more". */
text phrase_names(arena *pool, const datum *names);
/* A field's name with spaces for underscores. */
text phrase_label(arena *pool, const char *name);

/* "key 2020-02-25, column beds", "/db/port", "w[3, 7]" or "open UV"; "" for NULL. */
text phrase_place(arena *pool, const datum *at);
/* The opens of a path, with arrows. */
text phrase_path(arena *pool, const datum *path);

#endif
