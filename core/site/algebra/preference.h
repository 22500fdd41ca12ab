/*
 * What --prefer means on a site. The first listed view that has a claim at a mismatch wins it. A
 * view that differs from the winner there gives up the coordinates of its section on which the
 * differing values depend, and gluing has no equation for those.
 */
#ifndef CORE_SITE_ALGEBRA_PREFERENCE_H
#define CORE_SITE_ALGEBRA_PREFERENCE_H

#include "core/site/algebra/composites.h"

typedef struct site_preference {
    composites walk;
    uint32_t *priority; /* for each section: higher wins, and 0 never does */
    bool **given_up;    /* for each section: NULL, or a mark for each coordinate */
    size_t section_count;
} site_preference;

/* The sheaf has offsets. Call preference_clear afterwards, even if it fails. */
bool preference_init(site_preference *choice, const sheaf *values, const char *const *views,
                     size_t view_count, shf_error *error);
/* The `settle` of a site_settler whose `user` is the preference. */
bool preference_settle(void *user, uint32_t open, size_t count, const uint32_t *views,
                       const number *const *values, uint32_t *winner, shf_error *error);
bool preference_gives_up(const site_preference *choice, size_t section, size_t coordinate);
void preference_clear(site_preference *choice);

#endif
