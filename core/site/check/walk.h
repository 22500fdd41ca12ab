/* Finding the opens below or above others, with no recursion. The cost is that of what is found. */
#ifndef CORE_SITE_CHECK_WALK_H
#define CORE_SITE_CHECK_WALK_H

#include "core/site/model/site.h"

typedef struct site_walk {
    bool *has;         /* for each open, whether it was reached */
    uint32_t *reached; /* each open comes after all those that it leads to */
    size_t count;
    struct walk_step *trail;

    /* For site_walk_cover. It remembers the views of targets, as far as there is room. */
    uint32_t *views;
    size_t remembered;
    struct view_run *views_of; /* for each open */
} site_walk;

/* Call site_walk_clear afterwards, even if this fails. */
bool site_walk_init(site_walk *walk, const finite_site *site, shf_error *error);
/* Forgets what was reached. */
void site_walk_reset(site_walk *walk);
/* Also reaches `start` and all that it leads to. `edges` is a graph's `down` or `up`. */
void site_walk_extend(site_walk *walk, const site_edges *edges, uint32_t start);
/* Reaches only `start` and what it leads to. */
void site_walk_from(site_walk *walk, const site_edges *edges, uint32_t start);
/* Of the opens at or below `start`, also reaches at least those of a level up to `deepest`. */
void site_walk_extend_to_level(site_walk *walk, const finite_site *site, uint32_t start,
                               uint32_t deepest);
/*
 * Of the opens at or below a cover's target, reaches at least those that have a section or a level
 * up to `deepest`, in any order.
 */
void site_walk_to_views(site_walk *walk, const finite_site *site, size_t cover, uint32_t deepest);
/* Reaches the opens at or below a cover's views, or every open if the site has no cover. */
void site_walk_cover(site_walk *walk, const finite_site *site, size_t cover);
void site_walk_clear(site_walk *walk);

#endif
