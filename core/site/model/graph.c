/* What site_prepare derives: the edges of a site, their order, and shortcuts to sections. */
#include "core/site/model/site.h"

#include "core/base/memory.h"
#include "core/problem/first_error.h"
#include "core/site/model/dimensions.h"

#include <stdlib.h>

enum {
    LONGEST_CYCLE_SHOWN = 8
};

static uint32_t facet_count_of(const finite_site *site, size_t open) {
    uint32_t vertices = site->opens[open].vertex_count;
    return vertices > 1 ? vertices : 0;
}

/* Marks each item of `facets` whose identity restriction a listed one replaces. */
static void mark_replaced(const finite_site *site, bool *replaced) {
    for (size_t i = 0; i < site->restriction_count; i++) {
        const site_restriction *listed = &site->restrictions[i];
        for (uint32_t facet = 0; facet < facet_count_of(site, listed->to); facet++) {
            if (site_facets(site, listed->to)[facet] == listed->from) {
                replaced[site->opens[listed->to].index + facet] = true;
            }
        }
    }
}

/* Edges are filed by counting: first every count, then every edge, from the last to the first. */
static void file_edge(site_edges *list, uint32_t owner, site_edge edge) {
    if (list->edges == NULL) {
        list->start[owner]++;
    } else {
        list->edges[--list->start[owner]] = edge;
    }
}

static void file_both_ends(site_graph *graph, uint32_t from, uint32_t to, uint32_t map) {
    file_edge(&graph->down, from, (site_edge){to, map});
    file_edge(&graph->up, to, (site_edge){from, map});
}

static void file_edges(finite_site *site, const bool *replaced) {
    for (size_t i = site->restriction_count; i-- > 0;) {
        const site_restriction *listed = &site->restrictions[i];
        file_both_ends(&site->graph, listed->from, listed->to, listed->map);
    }
    for (size_t open = site->open_count; open-- > 0;) {
        for (uint32_t facet = facet_count_of(site, open); facet-- > 0;) {
            size_t index = site->opens[open].index + facet;
            if (!replaced[index]) {
                file_both_ends(&site->graph, site->facets[index], (uint32_t)open, IDENTITY_MAP);
            }
        }
    }
}

static bool make_room_for_edges(site_edges *list, size_t open_count, shf_error *error) {
    for (size_t open = 1; open <= open_count; open++) {
        list->start[open] += list->start[open - 1];
    }
    list->edges = allocate(list->start[open_count], sizeof *list->edges, error);
    return list->edges != NULL;
}

static bool build_edges(finite_site *site, shf_error *error) {
    site_graph *graph = &site->graph;
    if (site->facet_count + site->restriction_count >= UINT32_MAX) {
        return fail_input(error, site_position(site, 0),
                          "the site is past the limit of 2^32 restrictions");
    }
    graph->down.start = allocate(site->open_count + 1, sizeof(uint32_t), error);
    graph->up.start = allocate(site->open_count + 1, sizeof(uint32_t), error);
    bool *replaced = allocate(site->facet_count, sizeof *replaced, error);
    bool ok = graph->down.start != NULL && graph->up.start != NULL && replaced != NULL;
    if (ok) {
        mark_replaced(site, replaced);
        file_edges(site, replaced);
        ok = make_room_for_edges(&graph->down, site->open_count, error) &&
             make_room_for_edges(&graph->up, site->open_count, error);
    }
    if (ok) {
        file_edges(site, replaced);
    }
    free(replaced);
    return ok;
}

/* Follows opens that could not be ordered upwards, until one comes again. Gives that one. */
static uint32_t trace_cycle(const finite_site *site, const uint32_t *waiting, uint32_t *inside) {
    const site_edges *up = &site->graph.up;
    uint32_t open = 0;
    while (waiting[open] == 0) {
        open++;
    }
    memset(inside, 0xff, site->open_count * sizeof *inside);
    for (;;) {
        const site_edge *edge = &up->edges[up->start[open]];
        while (waiting[edge->open] == 0) {
            edge++;
        }
        bool seen = inside[edge->open] != NO_OPEN;
        inside[edge->open] = open;
        open = edge->open;
        if (seen) {
            return open;
        }
    }
}

/* The error stands at the last listed restriction of the cycle, which closes it. */
static bool fail_cycle(finite_site *site, uint32_t *waiting, shf_error *error) {
    uint32_t *inside = site->graph.level;
    uint32_t first = trace_cycle(site, waiting, inside);
    memset(waiting, 0, site->open_count * sizeof *waiting);
    buffer shown = {0};
    face_name room;
    size_t length = 0;
    for (uint32_t open = first; waiting[open] == 0; open = inside[open]) {
        waiting[open] = 1;
        if (length++ < LONGEST_CYCLE_SHOWN) {
            text name = site_open_name(site, open, &room);
            buffer_format(&shown, "\"%.*s\" -> ", TEXT_ARG(name));
        }
    }
    size_t origin = 0;
    for (size_t i = 0; i < site->restriction_count; i++) {
        const site_restriction *listed = &site->restrictions[i];
        if (waiting[listed->from] != 0 && inside[listed->from] == listed->to) {
            origin = listed->origin;
        }
    }
    text name = site_open_name(site, first, &room);
    if (buffer_check(&shown, error)) {
        error_set_input(error, site_position(site, origin),
                        "the restrictions form a cycle: %s%s\"%.*s\"; each must lead \"from\" an "
                        "open \"to\" a smaller one",
                        buffer_string(&shown), length > LONGEST_CYCLE_SHOWN ? "... -> " : "",
                        TEXT_ARG(name));
    }
    buffer_clear(&shown);
    return false;
}

/* Gives how many opens it could order. `waiting` counts each open's edges from unordered opens. */
static size_t order_opens(finite_site *site, uint32_t *waiting) {
    site_graph *graph = &site->graph;
    size_t ordered = 0;
    for (uint32_t open = 0; open < site->open_count; open++) {
        waiting[open] = graph->up.start[open + 1] - graph->up.start[open];
        if (waiting[open] == 0) {
            graph->order[ordered++] = open;
        }
    }
    for (size_t next = 0; next < ordered; next++) {
        uint32_t open = graph->order[next];
        graph->height = graph->level[open];
        for (uint32_t i = graph->down.start[open]; i < graph->down.start[open + 1]; i++) {
            uint32_t inner = graph->down.edges[i].open;
            if (--waiting[inner] == 0) {
                graph->level[inner] = graph->level[open] + 1;
                graph->order[ordered++] = inner;
            }
        }
    }
    return ordered;
}

static bool build_order(finite_site *site, shf_error *error) {
    site_graph *graph = &site->graph;
    graph->order = allocate(site->open_count, sizeof *graph->order, error);
    graph->level = allocate(site->open_count, sizeof *graph->level, error);
    uint32_t *waiting = allocate(site->open_count, sizeof *waiting, error);
    bool ok = graph->order != NULL && graph->level != NULL && waiting != NULL &&
              (order_opens(site, waiting) == site->open_count || fail_cycle(site, waiting, error));
    free(waiting);
    return ok;
}

static void add_shortcut(site_shortcuts *shortcuts, uint32_t open) {
    if (shortcuts->count > MOST_SHORTCUTS) {
        return;
    }
    for (uint32_t i = 0; i < shortcuts->count; i++) {
        if (shortcuts->opens[i] == open) {
            return;
        }
    }
    if (shortcuts->count < MOST_SHORTCUTS) {
        shortcuts->opens[shortcuts->count] = open;
    }
    shortcuts->count++;
}

static void add_shortcuts_through(const finite_site *site, site_shortcuts *shortcuts,
                                  uint32_t inner) {
    const site_shortcuts *further = &site->graph.shortcuts[inner];
    if (site_section_of(site, inner) != NULL || further->count > MOST_SHORTCUTS) {
        add_shortcut(shortcuts, inner);
        return;
    }
    for (uint32_t i = 0; i < further->count; i++) {
        add_shortcut(shortcuts, further->opens[i]);
    }
}

/* They lead past opens that have no section, so that a cover does not pay for those. */
static bool find_shortcuts(finite_site *site, shf_error *error) {
    site_graph *graph = &site->graph;
    if (site->cover_count == 0) {
        return true;
    }
    graph->shortcuts = allocate(site->open_count, sizeof *graph->shortcuts, error);
    if (graph->shortcuts == NULL) {
        return false;
    }
    for (size_t i = site->open_count; i-- > 0;) {
        uint32_t open = graph->order[i];
        for (uint32_t edge = graph->down.start[open]; edge < graph->down.start[open + 1]; edge++) {
            add_shortcuts_through(site, &graph->shortcuts[open], graph->down.edges[edge].open);
        }
    }
    return true;
}

/* Only a builder can do this: the loader reads the complex first. */
static bool check_names_are_not_faces(const finite_site *site, shf_error *error) {
    for (size_t i = 0; site->face_count > 0 && i < site->names.count; i++) {
        text name = site->names.names[i];
        if (site_find_face(site, name) != NO_OPEN) {
            return fail_input(error, NOWHERE,
                              "the open \"%.*s\" was added before the face of that name; add the "
                              "simplices first",
                              TEXT_ARG(name));
        }
    }
    return true;
}

/* Neither step needs the other, so each may find the first error in the file. */
static bool order_and_settle(finite_site *site, shf_error *error) {
    if (build_order(site, error)) {
        return site_settle_dimensions(site, error);
    }
    shf_error conflict;
    if (!site_settle_dimensions(site, &conflict)) {
        keep_first_error(error, &conflict, site_position(site, 0).file);
    }
    return false;
}

bool site_prepare(finite_site *site, shf_error *error) {
    if (!site->prepared) {
        site_graph_clear(&site->graph);
        site->prepared = check_names_are_not_faces(site, error) && build_edges(site, error) &&
                         order_and_settle(site, error) && site_settle_annotations(site, error) &&
                         find_shortcuts(site, error);
    }
    return site->prepared;
}
