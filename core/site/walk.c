#include "core/site/walk.h"

#include "core/base/memory.h"

#include <stdlib.h>

typedef struct walk_step {
    uint32_t open;
    uint32_t next_edge;
} walk_step;

bool site_walk_init(site_walk *walk, const site *space, shf_error *error) {
    *walk = (site_walk){
        .has = allocate(space->open_count, sizeof *walk->has, error),
        .reached = allocate(space->open_count, sizeof *walk->reached, error),
        .trail = allocate((size_t)space->shape.height + 1, sizeof *walk->trail, error),
        .views = allocate(space->section_count, sizeof *walk->views, error),
    };
    return walk->has != NULL && walk->reached != NULL && walk->trail != NULL && walk->views != NULL;
}

void site_walk_reset(site_walk *walk) {
    while (walk->count > 0) {
        walk->has[walk->reached[--walk->count]] = false;
    }
}

void site_walk_extend(site_walk *walk, const site_edges *edges, uint32_t start) {
    if (walk->has[start]) {
        return;
    }
    size_t depth = 0;
    walk->has[start] = true;
    walk->trail[depth++] = (walk_step){start, edges->start[start]};
    while (depth > 0) {
        walk_step *step = &walk->trail[depth - 1];
        if (step->next_edge == edges->start[step->open + 1]) {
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

void site_walk_to_level(site_walk *walk, const site *space, uint32_t start, uint32_t deepest) {
    site_walk_reset(walk);
    reach(walk, start);
    for (size_t next = 0; next < walk->count; next++) {
        if (space->shape.level[walk->reached[next]] < deepest) {
            reach_inner(walk, &space->shape.down, walk->reached[next]);
        }
    }
}

void site_walk_to_views(site_walk *walk, const site *space, size_t cover, uint32_t deepest) {
    const site_shape *shape = &space->shape;
    site_walk_reset(walk);
    reach(walk, space->covers[cover].target);
    for (size_t next = 0; next < walk->count; next++) {
        uint32_t open = walk->reached[next];
        const site_leads *leads = &shape->leads[open];
        if (leads->count <= MOST_LEADS && shape->level[open] >= deepest) {
            for (uint32_t i = 0; i < leads->count; i++) {
                reach(walk, leads->opens[i]);
            }
        } else {
            reach_inner(walk, &shape->down, open);
        }
    }
}

static void walk_below_views(site_walk *walk, const site *space, size_t cover) {
    site_walk_to_views(walk, space, cover, 0);
    size_t view_count = 0;
    for (size_t i = 0; i < walk->count; i++) {
        if (site_section_of(space, walk->reached[i]) != NULL) {
            walk->views[view_count++] = walk->reached[i];
        }
    }
    site_walk_reset(walk);
    for (size_t i = 0; i < view_count; i++) {
        site_walk_extend(walk, &space->shape.down, walk->views[i]);
    }
}

void site_walk_cover(site_walk *walk, const site *space, size_t cover) {
    if (space->cover_count > 0) {
        walk_below_views(walk, space, cover);
        return;
    }
    walk->count = space->open_count;
    for (size_t i = 0; i < walk->count; i++) {
        walk->has[i] = true;
        walk->reached[i] = space->shape.order[walk->count - 1 - i];
    }
}

void site_walk_clear(site_walk *walk) {
    free(walk->has);
    free(walk->reached);
    free(walk->trail);
    free(walk->views);
    *walk = (site_walk){0};
}
