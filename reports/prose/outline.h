/* What a report says about a whole run, in words. The texts live in the given pool. */
#ifndef REPORTS_PROSE_OUTLINE_H
#define REPORTS_PROSE_OUTLINE_H

#include "reports/prose/phrase.h"
#include "reports/report_set.h"

#define OUTLINE_MOST_SENTENCES 6

typedef enum tone {
    TONE_PLAIN, /* no verdict, as for cohomology */
    TONE_GOOD,
    TONE_ACCEPTED,
    TONE_BAD
} tone;

typedef struct outline {
    text name;
    text verdict; /* "compatible", "obstructed", "glued", ... */
    tone mood;
    text tally; /* "3 mismatches, 1 missing row"; may be empty */
    text sentences[OUTLINE_MOST_SENTENCES];
    size_t sentence_count;
    size_t listed; /* findings */
    text cut;      /* how many findings are not listed, and how to see them; empty if none */
} outline;

void outline_of(arena *pool, const report *done, outline *said);
/* The name, verdict, mood and tally of several problems together. */
void outline_of_all(arena *pool, const report_set *run, outline *said);

#endif
