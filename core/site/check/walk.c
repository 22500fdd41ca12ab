#include "core/site/check/walk.h"

#include "core/base/memory.h"

#include <stdlib.h>

typedef struct walk_step {
    uint32_t open;
    uint32_t next_edge;
} walk_step;

/* A part of `views`. */
typedef struct view_run {
    bool is_known;
    uint32_t first;
    uint32_t count;
} view_run;

bool site_walk_init(site_walk *walk, const finite_site *site, shf_error *error) {
    *walk = (site_walk){
        .has = allocate(site->open_count, sizeof *walk->has, error),
        .reached = allocate(site->open_count, sizeof *walk->reached, error),
        .trail = allocate((size_t)site->graph.height + 1, sizeof *walk->trail, error),
        .views = allocate(site->open_count + site->section_count, sizeof *walk->views, error),
        .views_of = allocate(site->cover_count > 0 ? site->open_count : 0, sizeof(view_run), error),
    };
    return walk->has != NULL && walk->reached != NULL && walk->trail != NULL &&
           walk->views != NULL && walk->views_of != NULL;
}

void site_walk_reset(site_walk *walk) {
    while (walk->count > 0) {
        walk->has[walk->reached[--walk->count]] = false;
    }
}

/* It goes no further from an open whose level is `deepest` or more. `level` may be NULL. */
static inline void extend(site_walk *walk, const site_edges *edges, uint32_t start,
                          const uint32_t *level, uint32_t deepest) {
    if (walk->has[start]) {
        return;
    }
    size_t depth = 0;
    walk->has[start] = true;
    walk->trail[depth++] = (walk_step){start, edges->start[start]};
    while (depth > 0) {
        walk_step *step = &walk->trail[depth - 1];
        if (step->next_edge == edges->start[step->open + 1] ||
            (level != NULL && level[step->open] >= deepest)) {
            walk->reached[walk->count++] = step->open;
            depth--;
            continue;
        }
        uint32_t next = edges->edges[step->next_edge++].open;
        if (!walk->has[next]) {
            walk->has[next] = true;
            walk->trail[depth++] = (walk_step){next, edges->start[next]};
        }
    }
}

void site_walk_extend(site_walk *walk, const site_edges *edges, uint32_t start) {
    extend(walk, edges, start, NULL, 0);
}

void site_walk_extend_to_level(site_walk *walk, const finite_site *site, uint32_t start,
                               uint32_t deepest) {
    extend(walk, &site->graph.down, start, site->graph.level, deepest);
}

void site_walk_from(site_walk *walk, const site_edges *edges, uint32_t start) {
    site_walk_reset(walk);
    site_walk_extend(walk, edges, start);
}

static void reach(site_walk *walk, uint32_t open) {
    if (!walk->has[open]) {
        walk->has[open] = true;
        walk->reached[walk->count++] = open;
    }
}

static void reach_inner(site_walk *walk, const site_edges *down, uint32_t open) {
    for (uint32_t i = down->start[open]; i < down->start[open + 1]; i++) {
        reach(walk, down->edges[i].open);
    }
}

void site_walk_to_views(site_walk *walk, const finite_site *site, size_t cover, uint32_t deepest) {
    const site_graph *graph = &site->graph;
    site_walk_reset(walk);
    reach(walk, site->covers[cover].target);
    for (size_t next = 0; next < walk->count; next++) {
        uint32_t open = walk->reached[next];
        const site_shortcuts *shortcuts = &graph->shortcuts[open];
        if (shortcuts->count <= MOST_SHORTCUTS && graph->level[open] >= deepest) {
            for (uint32_t i = 0; i < shortcuts->count; i++) {
                reach(walk, shortcuts->opens[i]);
            }
        } else {
            reach_inner(walk, &graph->down, open);
        }
    }
}

/* Another cover may have the same target, so views that were costly to find are remembered. */
static view_run find_views(site_walk *walk, const finite_site *site, size_t cover) {
    view_run *known = &walk->views_of[site->covers[cover].target];
    if (known->is_known) {
        return *known;
    }
    site_walk_to_views(walk, site, cover, 0);
    view_run found = {.is_known = true, .first = (uint32_t)walk->remembered};
    for (size_t i = 0; i < walk->count; i++) {
        if (site_section_of(site, walk->reached[i]) != NULL) {
            walk->views[walk->remembered + found.count++] = walk->reached[i];
        }
    }
    if (walk->count / 2 > found.count && walk->remembered + found.count <= site->open_count) {
        walk->remembered += found.count;
        *known = found;
    }
    return found;
}

static void walk_below_views(site_walk *walk, const finite_site *site, size_t cover) {
    const view_run views = find_views(walk, site, cover);
    site_walk_reset(walk);
    for (size_t i = 0; i < views.count; i++) {
        site_walk_extend(walk, &site->graph.down, walk->views[views.first + i]);
    }
}

void site_walk_cover(site_walk *walk, const finite_site *site, size_t cover) {
    if (site->cover_count > 0) {
        walk_below_views(walk, site, cover);
        return;
    }
    walk->count = site->open_count;
    for (size_t i = 0; i < walk->count; i++) {
        walk->has[i] = true;
        walk->reached[i] = site->graph.order[walk->count - 1 - i];
    }
}

void site_walk_clear(site_walk *walk) {
    free(walk->has);
    free(walk->reached);
    free(walk->trail);
    free(walk->views);
    free(walk->views_of);
    *walk = (site_walk){0};
}
