/* Which members lie inside their cover's target. One walk serves all the covers of a target. */
#ifndef CORE_SITE_CHECK_CONTAINMENT_H
#define CORE_SITE_CHECK_CONTAINMENT_H

#include "core/site/check/walk.h"

typedef struct containment {
    bool **of_cover; /* for each cover, one answer for each of its members */
    arena pool;
} containment;

/* `walk` is working space. Call containment_clear afterwards, even if this fails. */
bool containment_find(containment *found, const finite_site *site, site_walk *walk,
                      shf_error *error);
void containment_clear(containment *found);

#endif
