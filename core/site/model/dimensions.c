/* Opens that identities join form a family with one dimension, on which all demands must agree. */
#include "core/site/model/dimensions.h"

#include "core/base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

typedef enum demand_cause {
    DEMAND_NONE,
    DEMAND_STATED,
    DEMAND_SECTION,
    DEMAND_OUTPUT,
    DEMAND_COLUMNS,
    DEMAND_READS /* the only one that a greater dimension also meets */
} demand_cause;

static const char *const CAUSES[] = {
    [DEMAND_STATED] = "by \"dims\"",
    [DEMAND_SECTION] = "by its section",
    [DEMAND_OUTPUT] = "by a map into it",
    [DEMAND_COLUMNS] = "by the columns of a matrix from it",
    [DEMAND_READS] = "or more by what a map from it reads",
};

typedef struct demand {
    demand_cause cause;
    uint32_t open;
    uint32_t dimension;
    size_t origin;
} demand;

typedef struct dimension_search {
    finite_site *site;
    uint32_t *family; /* leads to the open that stands for the family */
    uint32_t *fixer;  /* for that open: the number of its earliest exact demand, plus 1 */
} dimension_search;

static size_t count_demands(const finite_site *site) {
    return site->dim_count + site->section_count + 2 * site->restriction_count;
}

/* Numbers the demands: stated ones, sections, then both ends of each listed restriction. */
static demand demand_at(const finite_site *site, size_t index) {
    if (index < site->dim_count) {
        const stated_dimension *stated = &site->dims[index];
        return (demand){DEMAND_STATED, stated->open, stated->dimension, stated->origin};
    }
    index -= site->dim_count;
    if (index < site->section_count) {
        const site_section *section = &site->sections[index];
        return (demand){DEMAND_SECTION, section->open, section->length, section->origin};
    }
    index -= site->section_count;
    const site_restriction *listed = &site->restrictions[index / 2];
    if (listed->map == IDENTITY_MAP) {
        return (demand){DEMAND_NONE, 0, 0, 0};
    }
    const site_map *map = &site->maps[listed->map];
    if (index % 2 == 1) {
        return (demand){DEMAND_OUTPUT, listed->to, map->output_count, listed->origin};
    }
    if (map->kind == MAP_MATRIX && map->output_count == 0) {
        return (demand){DEMAND_NONE, 0, 0, 0};
    }
    return (demand){map->fixes_input ? DEMAND_COLUMNS : DEMAND_READS, listed->from,
                    map->input_count, listed->origin};
}

static uint32_t family_of(const dimension_search *state, uint32_t open) {
    while (state->family[open] != open) {
        state->family[open] = state->family[state->family[open]];
        open = state->family[open];
    }
    return open;
}

static void join_families(dimension_search *state) {
    const site_edges *up = &state->site->graph.up;
    for (uint32_t open = 0; open < state->site->open_count; open++) {
        state->family[open] = open;
    }
    for (uint32_t open = 0; open < state->site->open_count; open++) {
        for (uint32_t i = up->start[open]; i < up->start[open + 1]; i++) {
            if (up->edges[i].map == IDENTITY_MAP) {
                uint32_t a = family_of(state, open);
                uint32_t b = family_of(state, up->edges[i].open);
                state->family[a < b ? b : a] = a < b ? a : b;
            }
        }
    }
}

static void choose_dimensions(dimension_search *state) {
    const finite_site *site = state->site;
    const site_graph *graph = &site->graph;
    for (size_t i = 0; i < count_demands(site); i++) {
        demand next = demand_at(site, i);
        if (next.cause == DEMAND_NONE) {
            continue;
        }
        uint32_t family = family_of(state, next.open);
        uint32_t fixer = state->fixer[family];
        if (next.cause != DEMAND_READS) {
            if (fixer == 0 || next.origin < demand_at(site, fixer - 1).origin) {
                state->fixer[family] = (uint32_t)i + 1;
                graph->dimension[family] = next.dimension;
                graph->is_least[family] = false;
            }
        } else if (fixer == 0 && next.dimension >= graph->dimension[family]) {
            graph->dimension[family] = next.dimension;
            graph->is_least[family] = true;
        }
    }
    for (uint32_t open = 0; open < site->open_count; open++) {
        uint32_t family = family_of(state, open);
        bool is_free = state->fixer[family] == 0 && !graph->is_least[family];
        graph->dimension[open] = is_free ? 1 : graph->dimension[family];
        graph->is_least[open] = graph->is_least[family];
    }
}

static bool fail_conflict(const finite_site *site, demand later, demand earlier, shf_error *error) {
    face_name rooms[2];
    text name = site_open_name(site, later.open, &rooms[0]);
    text other = site_open_name(site, earlier.open, &rooms[1]);
    position at = site_position(site, later.origin);
    if (later.open == earlier.open) {
        return fail_input(error, at, "\"%.*s\" has dimension %" PRIu32 " %s, but %" PRIu32 " %s",
                          TEXT_ARG(name), later.dimension, CAUSES[later.cause], earlier.dimension,
                          CAUSES[earlier.cause]);
    }
    return fail_input(error, at,
                      "\"%.*s\" has dimension %" PRIu32 " %s, but \"%.*s\" has %" PRIu32
                      " %s, and restrictions without a map join them; make them equal, or give "
                      "such a restriction a \"map\"",
                      TEXT_ARG(name), later.dimension, CAUSES[later.cause], TEXT_ARG(other),
                      earlier.dimension, CAUSES[earlier.cause]);
}

/* Of several conflicts, the one that is complete earliest in the file is reported. */
static bool check_demands(const dimension_search *state, shf_error *error) {
    const finite_site *site = state->site;
    demand later = {DEMAND_NONE, 0, 0, 0};
    demand earlier = later;
    for (size_t i = 0; i < count_demands(site); i++) {
        demand next = demand_at(site, i);
        uint32_t chosen = site->graph.dimension[next.open];
        if (next.cause == DEMAND_NONE || next.dimension == chosen ||
            (next.cause == DEMAND_READS && next.dimension < chosen)) {
            continue;
        }
        demand fixed = demand_at(site, state->fixer[family_of(state, next.open)] - 1);
        bool fixed_is_later = fixed.origin > next.origin;
        demand last = fixed_is_later ? fixed : next;
        if (later.cause == DEMAND_NONE || last.origin < later.origin) {
            later = last;
            earlier = fixed_is_later ? next : fixed;
        }
    }
    return later.cause == DEMAND_NONE || fail_conflict(site, later, earlier, error);
}

bool site_settle_dimensions(finite_site *site, shf_error *error) {
    site_graph *graph = &site->graph;
    graph->dimension = allocate(site->open_count, sizeof *graph->dimension, error);
    graph->is_least = allocate(site->open_count, sizeof *graph->is_least, error);
    dimension_search state = {site, allocate(site->open_count, sizeof *state.family, error),
                              allocate(site->open_count, sizeof *state.fixer, error)};
    bool ok = graph->dimension != NULL && graph->is_least != NULL && state.family != NULL &&
              state.fixer != NULL;
    if (ok) {
        join_families(&state);
        choose_dimensions(&state);
        ok = check_demands(&state, error);
    }
    free(state.family);
    free(state.fixer);
    return ok;
}
