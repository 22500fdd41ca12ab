/* What a report says about a whole run, in words. The texts live in the given pool. */
#ifndef REPORTS_PROSE_HEADLINE_H
#define REPORTS_PROSE_HEADLINE_H

#include "reports/prose/phrase.h"
#include "reports/report_set.h"

#define HEADLINE_MOST_SENTENCES 8
/* With more findings than this, a summary helps. */
#define FEW_FINDINGS 5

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
    text tally;   /* "3 mismatches, 1 missing row"; may be empty */
    text culprit; /* see culprit.h; both may be empty */
    text worst;
    text sentences[HEADLINE_MOST_SENTENCES];
    size_t sentence_count;
    size_t listed; /* findings */
    text cut;      /* how many findings are not listed, and how to see them; empty if none */
} report_headline;

void headline_of(arena *pool, const report *done, report_headline *said);
/* "3 missing rows". */
text headline_count(arena *pool, obstruction_kind kind, uint64_t count);
/* "3 mismatches, 1 missing row". */
text headline_tally(arena *pool, const result *found);
/* What was left out if `shown` obstructions were, and how to see it; empty if nothing was. */
text headline_cut(arena *pool, const report *done, uint64_t shown);
/* The name, verdict, mood and tally of several problems together. */
void headline_of_all(arena *pool, const report_set *run, report_headline *said);

#endif
