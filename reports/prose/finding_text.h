/* One finding in words: who says what, by how much they differ, and where in their files. */
#ifndef REPORTS_PROSE_FINDING_TEXT_H
#define REPORTS_PROSE_FINDING_TEXT_H

#include "reports/prose/phrase.h"

#define FINDING_MOST_LINES 40
#define FINDING_MOST_NOTES 8
/* On a finding that stands for several: how many more. See selection.h. */
#define FOLDED_FIELD "folded"

/* Any of these may be empty. */
typedef struct finding_text_line {
    text value; /* only on the first line of the views that hold it */
    text view;  /* empty if `source` starts with the view's name */
    text source;
    text remark;    /* its spelling, the rows of a roll-up, a path, or how many were left out */
    size_t holders; /* of `value` */
    bool continues; /* whether it holds the value of the line above */
} finding_text_line;

typedef struct finding_text {
    text kind;
    text place;
    text gap;
    text message; /* empty where the lines say the same */
    text hint;
    bool accepted;
    finding_text_line lines[FINDING_MOST_LINES];
    size_t line_count;
    text notes[FINDING_MOST_NOTES]; /* "name: value" for each further field */
    size_t note_count;
} finding_text;

/*
 * `finding` may also be a baseline's entry, which can hold anything. `above` is NULL, or the
 * finding shown before it, whose hint is not given again. The texts live in `pool`.
 */
void finding_text_of(arena *pool, const datum *finding, const datum *above, finding_text *told);

/* Fills the view, source and remark of a line from an item of "provenance". `value` may be NULL. */
void finding_text_source(arena *pool, const datum *finding, const datum *source, const datum *value,
                         finding_text_line *line);

/* All but its kind, place, gap and hint, on one line: "150 in a.csv:3; 149 in b.csv:2". */
text finding_text_line_up(arena *pool, const finding_text *told);
/* "mismatch at /db/port". */
text finding_text_title(arena *pool, const finding_text *told);

#endif
