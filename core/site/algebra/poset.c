/*
 * Two kinds of open can be left out without changing the derived limits: one that has a least open
 * among those that hold it, and one that has a greatest open inside it and restricts to that by
 * the identity. The first kind is found before any pair is listed, since a long chain has many.
 */
#include "core/site/algebra/poset.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

typedef struct retraction {
    const sheaf *values;
    uint32_t *image;   /* for each open so far: itself if it stays, else the least that holds it */
    uint32_t *visitor; /* for each open: the last one whose search came here, plus 1 */
    uint32_t *pending;
} retraction;

/* Marks the opens that stay and hold `lowest`, down to those of the given level. */
static void mark_holders(retraction *state, uint32_t lowest, uint32_t least_level, uint32_t mark) {
    const site_graph *graph = &state->values->site->graph;
    size_t count = 0;
    state->pending[count++] = lowest;
    state->visitor[lowest] = mark;
    while (count > 0) {
        uint32_t open = state->pending[--count];
        for (uint32_t i = graph->up.start[open]; i < graph->up.start[open + 1]; i++) {
            uint32_t holder = state->image[graph->up.edges[i].open];
            if (holder != NO_OPEN && state->visitor[holder] != mark &&
                graph->level[holder] >= least_level) {
                state->visitor[holder] = mark;
                state->pending[count++] = holder;
            }
        }
    }
}

/* The least of the opens that stay and hold this one; the open itself if there is none. */
static uint32_t least_holder(retraction *state, uint32_t open) {
    const site_graph *graph = &state->values->site->graph;
    uint32_t lowest = NO_OPEN;
    uint32_t least_level = UINT32_MAX;
    for (uint32_t i = graph->up.start[open]; i < graph->up.start[open + 1]; i++) {
        uint32_t holder = state->image[graph->up.edges[i].open];
        if (holder != NO_OPEN) {
            uint32_t level = graph->level[holder];
            lowest = lowest == NO_OPEN || level > graph->level[lowest] ? holder : lowest;
            least_level = level < least_level ? level : least_level;
        }
    }
    if (lowest == NO_OPEN) {
        return open;
    }
    mark_holders(state, lowest, least_level, open + 1);
    for (uint32_t i = graph->up.start[open]; i < graph->up.start[open + 1]; i++) {
        uint32_t holder = state->image[graph->up.edges[i].open];
        if (holder != NO_OPEN && state->visitor[holder] != open + 1) {
            return open;
        }
    }
    return lowest;
}

/* Lists the elements, and gives each open its number or NO_OPEN. */
static bool choose_elements(poset *order, const sheaf *values, bool reduced, uint32_t *element_of,
                            shf_error *error) {
    const finite_site *site = values->site;
    retraction state = {values, allocate(site->open_count, sizeof *state.image, error),
                        allocate(site->open_count, sizeof *state.visitor, error),
                        allocate(site->open_count, sizeof *state.pending, error)};
    bool ok = state.image != NULL && state.visitor != NULL && state.pending != NULL;
    for (size_t i = 0; ok && i < site->open_count; i++) {
        uint32_t open = site->graph.order[i];
        state.image[open] = NO_OPEN;
        element_of[open] = NO_OPEN;
        if (values->kept[open]) {
            state.image[open] = reduced ? least_holder(&state, open) : open;
        }
        if (state.image[open] == open) {
            element_of[open] = (uint32_t)order->count;
            order->opens[order->count++] = open;
        }
    }
    free(state.image);
    free(state.visitor);
    free(state.pending);
    return ok;
}

static int compare_relations(const void *a, const void *b) {
    return compare_unsigned(((const relation *)a)->inner, ((const relation *)b)->inner);
}

static bool relate(poset *order, composites *walk, size_t element, const uint32_t *element_of,
                   shf_error *error) {
    size_t start = order->starts[element];
    size_t end = start;
    if (element + 1 < order->count) {
        if (!composites_walk(walk, order->opens[element], error) ||
            !algebra_check_fill(&walk->values->setting, start * sizeof(relation), error) ||
            !reserve(&order->relations, &order->relation_capacity, start + walk->step_count,
                     sizeof(relation), error)) {
            return false;
        }
        for (size_t i = 1; i < walk->step_count; i++) {
            const composites_step *step = &walk->steps[i];
            if (element_of[step->open] != NO_OPEN) {
                order->relations[end++] = (relation){element_of[step->open], step->composite};
            }
        }
        qsort(order->relations + start, end - start, sizeof(relation), compare_relations);
    }
    order->starts[element + 1] = end;
    return true;
}

static bool is_identity(const sheaf *values, uint32_t from, const matrix *map) {
    return map == NULL ||
           (map->row_count == sheaf_dimension(values, from) && matrix_has_identity_rows(map));
}

/* Sets `inside` to how many that stay lie inside each element, or to NO_OPEN if it goes. */
static void mark_copies(const poset *order, const sheaf *values, uint32_t *inside) {
    for (size_t element = order->count; element-- > 0;) {
        const relation *first = NULL;
        uint32_t count = 0;
        for (size_t i = order->starts[element]; i < order->starts[element + 1]; i++) {
            if (inside[order->relations[i].inner] != NO_OPEN) {
                first = first == NULL ? &order->relations[i] : first;
                count++;
            }
        }
        bool is_copy = first != NULL && inside[first->inner] == count - 1 &&
                       is_identity(values, order->opens[element], first->map);
        inside[element] = is_copy ? NO_OPEN : count;
    }
}

/* Drops the elements that restrict by the identity to the greatest one inside them. */
static void drop_copies(poset *order, const sheaf *values, uint32_t *new_number) {
    mark_copies(order, values, new_number);
    uint32_t count = 0;
    for (size_t element = 0; element < order->count; element++) {
        new_number[element] = new_number[element] == NO_OPEN ? NO_OPEN : count++;
    }
    size_t kept = 0;
    size_t next = 0;
    for (size_t element = 0; element < order->count; element++) {
        bool stays = new_number[element] != NO_OPEN;
        for (; next < order->starts[element + 1]; next++) {
            relation pair = order->relations[next];
            if (stays && new_number[pair.inner] != NO_OPEN) {
                order->relations[kept++] = (relation){new_number[pair.inner], pair.map};
            }
        }
        if (stays) {
            order->opens[new_number[element]] = order->opens[element];
            order->starts[new_number[element] + 1] = kept;
        }
    }
    order->count = count;
}

bool poset_of(poset *order, composites *walk, bool reduced, shf_error *error) {
    size_t open_count = walk->values->site->open_count;
    uint32_t *element_of = allocate(open_count, sizeof *element_of, error);
    order->opens = allocate(open_count, sizeof *order->opens, error);
    order->starts = allocate(open_count + 1, sizeof *order->starts, error);
    bool ok = element_of != NULL && order->opens != NULL && order->starts != NULL &&
              choose_elements(order, walk->values, reduced, element_of, error);
    for (size_t element = 0; ok && element < order->count; element++) {
        ok = relate(order, walk, element, element_of, error);
    }
    if (ok && reduced) {
        drop_copies(order, walk->values, element_of);
    }
    free(element_of);
    return ok;
}

size_t poset_place(const poset *order, uint32_t outer, uint32_t inner) {
    const relation key = {.inner = inner};
    const relation *first = order->relations + order->starts[outer];
    const relation *found = bsearch(&key, first, order->starts[outer + 1] - order->starts[outer],
                                    sizeof key, compare_relations);
    return (size_t)(found - first);
}

void poset_clear(poset *order) {
    free(order->opens);
    free(order->starts);
    free(order->relations);
    *order = (poset){0};
}
