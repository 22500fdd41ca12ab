/*
 * Which of some opens lie above each other open. One walk serves a whole group of them, with a bit
 * for each, so what they share is visited once.
 */
#ifndef CORE_SITE_CHECK_REACH_H
#define CORE_SITE_CHECK_REACH_H

#include "core/site/check/walk.h"

#define REACH_WORDS 4
#define REACH_WORD_BITS 64
#define REACH_GROUP ((size_t)REACH_WORDS * REACH_WORD_BITS)

/* Bit i stands for open i of the group. */
typedef struct reach_set {
    uint64_t words[REACH_WORDS];
} reach_set;

typedef struct site_reach {
    const finite_site *site;
    site_walk walk;
    reach_set *sets; /* for each open; empty unless the walk has reached it */
} site_reach;

/* Call site_reach_clear afterwards, even if this fails. */
bool site_reach_init(site_reach *reach, const finite_site *site, shf_error *error);
void site_reach_clear(site_reach *reach);

/*
 * Starts on a group of at most REACH_GROUP opens. Each open of a level up to `deepest` gets the set
 * of those in the group that lie at or above it.
 */
void site_reach_from(site_reach *reach, const uint32_t *group, size_t count, uint32_t deepest);
/* Has site_reach_widen answer for this open too, though none of the group may lie above it. */
void site_reach_add(site_reach *reach, uint32_t open);
/*
 * After site_reach_from to the site's height: each open that was reached or added gets the set of
 * those in the group with which it shares an open.
 */
void site_reach_widen(site_reach *reach);

static inline bool reach_set_has(const reach_set *set, size_t index) {
    return (set->words[index / REACH_WORD_BITS] >> index % REACH_WORD_BITS & 1) != 0;
}

uint32_t reach_set_size(const reach_set *set);

/* For each open of a group, how many sets have held it. Start it zeroed. */
typedef struct reach_tally {
    reach_set digits[32]; /* digits[k] has bit k of every count, so that they all add at once */
    size_t digit_count;
} reach_tally;

void reach_tally_add(reach_tally *counts, const reach_set *set);
uint32_t reach_tally_get(const reach_tally *counts, size_t index);

#endif
