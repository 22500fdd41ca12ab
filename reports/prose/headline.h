/* What a report says about a whole run, in words. The texts live in the given pool. */
#ifndef REPORTS_PROSE_HEADLINE_H
#define REPORTS_PROSE_HEADLINE_H

#include "reports/prose/phrase.h"
#include "reports/report_set.h"

#define HEADLINE_MOST_SENTENCES 6

typedef enum tone {
    TONE_PLAIN, /* no verdict, as for cohomology */
    TONE_GOOD,
    TONE_ACCEPTED,
    TONE_BAD
} tone;

typedef struct report_headline {
    text name;
    text verdict; /* "compatible", "obstructed", "glued", ... */
    tone mood;
    text tally; /* "3 mismatches, 1 missing row"; may be empty */
    text sentences[HEADLINE_MOST_SENTENCES];
    size_t sentence_count;
    size_t listed; /* findings */
    text cut;      /* how many findings are not listed, and how to see them; empty if none */
} report_headline;

void headline_of(arena *pool, const report *done, report_headline *said);
/* The name, verdict, mood and tally of several problems together. */
void headline_of_all(arena *pool, const report_set *run, report_headline *said);

#endif
