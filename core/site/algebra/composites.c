#include "core/site/algebra/composites.h"

#include "core/base/memory.h"

#include <stdlib.h>

/* A longer path loses its middle in a message. */
#define SHOWN_OPENS 8

typedef struct product {
    matrix value;
    struct product *next;
} product;

bool composites_init(composites *walk, const sheaf *values, shf_error *error) {
    size_t count = values->site->open_count;
    *walk = (composites){.values = values};
    walk->steps = allocate(count, sizeof *walk->steps, error);
    walk->step_of = allocate(count, sizeof *walk->step_of, error);
    return walk->steps != NULL && walk->step_of != NULL;
}

const composites_step *composites_find(const composites *walk, uint32_t open) {
    uint32_t index = walk->step_of[open];
    return index < walk->step_count && walk->steps[index].open == open ? &walk->steps[index] : NULL;
}

static void forget_latest(composites *walk) {
    product *latest = walk->products;
    walk->products = latest->next;
    matrix_clear(&latest->value);
    free(latest);
}

void composites_forget(composites *walk) {
    while (walk->products != NULL) {
        forget_latest(walk);
    }
    walk->product_bytes = 0;
    walk->step_count = 0;
}

void composites_clear(composites *walk) {
    composites_forget(walk);
    free(walk->steps);
    free(walk->step_of);
    *walk = (composites){0};
}

/* The composite along the path of a step and one more edge. */
static bool compose(composites *walk, uint32_t step, site_edge edge, const matrix **composite,
                    shf_error *error) {
    const algebra *setting = &walk->values->setting;
    const matrix *first = walk->steps[step].composite;
    const matrix *second = sheaf_map(walk->values, edge.map);
    if (first == NULL || second == NULL) {
        *composite = first == NULL ? second : first;
        return true;
    }
    product *made = allocate(1, sizeof *made, error);
    if (made == NULL) {
        return false;
    }
    made->next = walk->products;
    walk->products = made;
    *composite = &made->value;
    bool ok = matrix_multiply(&made->value, second, first, setting, error);
    walk->product_bytes += sizeof *made + matrix_bytes(&made->value);
    return ok && algebra_check_fill(setting, walk->product_bytes, error);
}

static void begin(composites *walk, uint32_t source) {
    walk->steps[0] = (composites_step){.open = source};
    walk->step_of[source] = 0;
    walk->step_count = 1;
}

static bool extend(composites *walk, uint32_t step, site_edge edge, shf_error *error) {
    composites_step *added = &walk->steps[walk->step_count];
    *added = (composites_step){.open = edge.open, .parent = step};
    walk->step_of[edge.open] = (uint32_t)walk->step_count++;
    return compose(walk, step, edge, &added->composite, error);
}

bool composites_walk(composites *walk, uint32_t source, shf_error *error) {
    const site_edges *down = &walk->values->site->graph.down;
    begin(walk, source);
    bool ok = true;
    for (uint32_t step = 0; ok && step < walk->step_count; step++) {
        uint32_t open = walk->steps[step].open;
        for (uint32_t i = down->start[open]; ok && i < down->start[open + 1]; i++) {
            if (composites_find(walk, down->edges[i].open) == NULL) {
                ok = extend(walk, step, down->edges[i], error);
            }
        }
    }
    return ok;
}

static void write_name(buffer *out, const finite_site *site, uint32_t open, const char *before) {
    face_name room;
    text name = site_open_name(site, open, &room);
    buffer_format(out, "%s\"%.*s\"", before, TEXT_ARG(name));
}

/* Writes the path of a step, and then `last`. */
static void write_path(buffer *out, const composites *walk, uint32_t step, uint32_t last) {
    const finite_site *site = walk->values->site;
    uint32_t tail[SHOWN_OPENS] = {last};
    size_t count = 1;
    for (; step != 0 && count < SHOWN_OPENS; step = walk->steps[step].parent) {
        tail[count++] = walk->steps[step].open;
    }
    write_name(out, site, walk->steps[0].open, "");
    buffer_add_string(out, step == 0 ? "" : " -> ...");
    while (count > 0) {
        write_name(out, site, tail[--count], " -> ");
    }
}

/* The origin of the last restriction with a map on the path of a step and `last`, or 0. */
static size_t origin_on_path(const composites *walk, uint32_t step, uint32_t last) {
    const finite_site *site = walk->values->site;
    const site_edges *up = &site->graph.up;
    for (;; step = walk->steps[step].parent) {
        uint32_t open = walk->steps[step].open;
        for (uint32_t i = up->start[last]; i < up->start[last + 1]; i++) {
            if (up->edges[i].open == open && up->edges[i].map != IDENTITY_MAP) {
                return site_restriction_origin(site, open, last, up->edges[i].map);
            }
        }
        if (step == 0) {
            return 0;
        }
        last = open;
    }
}

static bool fail_paths(const composites *walk, uint32_t step, const composites_step *known,
                       shf_error *error) {
    buffer paths = {0};
    write_path(&paths, walk, known->parent, known->open);
    buffer_add_string(&paths, " and ");
    write_path(&paths, walk, step, known->open);
    size_t origin = origin_on_path(walk, step, known->open);
    origin = origin != 0 ? origin : origin_on_path(walk, known->parent, known->open);
    const char *shown = buffer_string(&paths);
    if (buffer_check(&paths, error)) {
        error_set_input(error, site_position(walk->values->site, origin),
                        "the maps do not commute: the paths %s give different maps; change a "
                        "restriction on one of them",
                        shown);
    }
    buffer_clear(&paths);
    return false;
}

static bool same_map(const matrix *a, const matrix *b) {
    if (a == NULL || b == NULL) {
        return a == b || matrix_has_identity_rows(a == NULL ? b : a);
    }
    return a == b || matrix_rows_equal(a, b);
}

/* Compares the path of a step and one more edge with the path that reached that open first. */
static bool compare_paths(composites *walk, uint32_t step, site_edge edge, shf_error *error) {
    const composites_step *known = composites_find(walk, edge.open);
    const product *latest = walk->products;
    uint64_t bytes = walk->product_bytes;
    const matrix *composite = NULL;
    bool ok = compose(walk, step, edge, &composite, error) &&
              (same_map(composite, known->composite) || fail_paths(walk, step, known, error));
    if (walk->products != latest) {
        forget_latest(walk);
        walk->product_bytes = bytes;
    }
    return ok;
}

/* In a complex, all paths agree if those of two steps do. */
static bool goes_on(const composites *walk, uint32_t step) {
    return !walk->values->is_cellular || walk->steps[step].parent == 0;
}

static bool check_from(composites *walk, uint32_t source, const bool *leads_to_join,
                       shf_error *error) {
    const site_edges *down = &walk->values->site->graph.down;
    composites_forget(walk);
    begin(walk, source);
    bool ok = true;
    uint32_t deepest = 0;
    for (uint32_t step = 0; ok && step < walk->step_count && goes_on(walk, step); step++) {
        uint32_t open = walk->steps[step].open;
        uint32_t level = walk->values->site->graph.level[open];
        if (step > 0 && step + 1 == walk->step_count && level >= deepest) {
            /* Every further path goes through this open, from which all are known to agree. */
            break;
        }
        deepest = level > deepest ? level : deepest;
        for (uint32_t i = down->start[open]; ok && i < down->start[open + 1]; i++) {
            site_edge edge = down->edges[i];
            if (composites_find(walk, edge.open) != NULL) {
                ok = compare_paths(walk, step, edge, error);
            } else if (leads_to_join[edge.open]) {
                ok = extend(walk, step, edge, error);
            }
        }
    }
    return ok;
}

/* Two paths part at an open with two edges down, and meet at one with two edges up. */
bool sheaf_check_commutes(const sheaf *values, shf_error *error) {
    if (!values->has_maps) {
        return true;
    }
    const finite_site *site = values->site;
    const site_graph *graph = &site->graph;
    composites walk;
    bool ok = composites_init(&walk, values, error);
    bool *leads_to_join = allocate(site->open_count, sizeof *leads_to_join, error);
    ok = ok && leads_to_join != NULL;
    /* From the bottom up, so that the paths in a message are short. */
    for (size_t i = site->open_count; ok && i-- > 0;) {
        uint32_t open = graph->order[i];
        size_t branches = 0;
        for (uint32_t edge = graph->down.start[open]; edge < graph->down.start[open + 1]; edge++) {
            branches += leads_to_join[graph->down.edges[edge].open];
        }
        leads_to_join[open] = branches > 0 || graph->up.start[open + 1] - graph->up.start[open] > 1;
        if (values->kept[open] && branches > 1) {
            ok = check_from(&walk, open, leads_to_join, error);
        }
    }
    free(leads_to_join);
    composites_clear(&walk);
    return ok;
}
