#include "reports/html/site_layout.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    SPACING = 14,
    MOST_LINKS = 5000,
    SWEEPS = 5 /* down and up in turn, ending downwards */
};

/* A node of the row in hand. */
typedef struct row_slot {
    diagram_node *node;
    double wanted;
    double offset; /* of its middle, if the row were packed tight */
} row_slot;

/* Neighbours that have been pushed together, and where their offsets start. */
typedef struct slot_block {
    size_t count;
    double start;
} slot_block;

typedef struct layout_space {
    row_slot *slots;
    slot_block *blocks;
    double *sums; /* for each node: of its neighbours' places, and their number */
    size_t *counts;
} layout_space;

static size_t end_of(const datum *edge, bool is_lower) {
    const datum *upper = datum_first(edge);
    return (size_t)datum_integer(is_lower ? datum_next(upper) : upper);
}

/* The graph may come from a part file, so its numbers are checked before they index anything. */
static bool read_graph(arena *pool, const datum *graph, const int *widths, diagram *drawn) {
    const datum *opens = datum_get(graph, "nodes");
    *drawn = (diagram){.open_count = datum_count(opens)};
    drawn->nodes = arena_allocate(pool, drawn->open_count + MOST_LINKS, sizeof *drawn->nodes);
    drawn->links = arena_allocate(pool, MOST_LINKS, sizeof *drawn->links);
    if (drawn->nodes == NULL || drawn->links == NULL) {
        return false;
    }
    for (const datum *open = datum_first(opens); open != NULL; open = open->next) {
        uint64_t level = (uint64_t)datum_integer(datum_get(open, "level"));
        if (level >= drawn->open_count) {
            return false;
        }
        drawn->nodes[drawn->node_count] = (diagram_node){(int)level, widths[drawn->node_count], 0};
        drawn->node_count++;
        drawn->levels = (int)level < drawn->levels ? drawn->levels : (int)level + 1;
    }
    for (const datum *edge = datum_first(datum_get(graph, "edges")); edge != NULL;
         edge = edge->next) {
        size_t upper = end_of(edge, false);
        size_t lower = end_of(edge, true);
        if (upper >= drawn->open_count || lower >= drawn->open_count) {
            return false;
        }
        for (int level = drawn->nodes[upper].level + 1; level <= drawn->nodes[lower].level;
             level++) {
            if (drawn->link_count == MOST_LINKS) {
                return false;
            }
            size_t next = level == drawn->nodes[lower].level ? lower : drawn->node_count++;
            drawn->nodes[next].level = level;
            drawn->links[drawn->link_count++] = (diagram_link){upper, next};
            upper = next;
        }
    }
    return true;
}

static int compare_slots(const void *left, const void *right) {
    const row_slot *a = left;
    const row_slot *b = right;
    if (a->wanted != b->wanted) {
        return a->wanted < b->wanted ? -1 : 1;
    }
    return (a->node > b->node) - (a->node < b->node);
}

/* As near to the wanted places as their widths allow, by pooling neighbours that collide. */
static void place_slots(const layout_space *space, size_t count) {
    size_t block_count = 0;
    double used = 0;
    for (size_t i = 0; i < count; i++) {
        row_slot *slot = &space->slots[i];
        slot->offset = used + slot->node->width / 2.0;
        used += slot->node->width + SPACING;
        slot_block block = {1, slot->wanted - slot->offset};
        while (block_count > 0 && space->blocks[block_count - 1].start > block.start) {
            slot_block left = space->blocks[--block_count];
            double sum = left.start * (double)left.count + block.start * (double)block.count;
            block.count += left.count;
            block.start = sum / (double)block.count;
        }
        space->blocks[block_count++] = block;
    }
    const row_slot *slot = space->slots;
    for (size_t block = 0; block < block_count; block++) {
        for (size_t i = 0; i < space->blocks[block].count; i++, slot++) {
            slot->node->x = space->blocks[block].start + slot->offset;
        }
    }
}

/* A node under the middle of its neighbours keeps lines short and crossings few. */
static void place_row(diagram *drawn, const layout_space *space, int level, bool downwards) {
    memset(space->sums, 0, drawn->node_count * sizeof *space->sums);
    memset(space->counts, 0, drawn->node_count * sizeof *space->counts);
    for (size_t i = 0; i < drawn->link_count; i++) {
        const diagram_link *link = &drawn->links[i];
        size_t own = downwards ? link->lower : link->upper;
        space->sums[own] += drawn->nodes[downwards ? link->upper : link->lower].x;
        space->counts[own]++;
    }
    size_t count = 0;
    for (size_t i = 0; i < drawn->node_count; i++) {
        diagram_node *node = &drawn->nodes[i];
        if (node->level == level) {
            double wanted =
                space->counts[i] == 0 ? node->x : space->sums[i] / (double)space->counts[i];
            space->slots[count++] = (row_slot){node, wanted, 0};
        }
    }
    qsort(space->slots, count, sizeof *space->slots, compare_slots);
    place_slots(space, count);
}

static void start_at_zero(diagram *drawn) {
    double left = DBL_MAX;
    for (size_t i = 0; i < drawn->node_count; i++) {
        left = fmin(left, drawn->nodes[i].x - drawn->nodes[i].width / 2.0);
    }
    for (size_t i = 0; i < drawn->node_count; i++) {
        diagram_node *node = &drawn->nodes[i];
        node->x = round(node->x - left);
        drawn->width = (int)fmax(drawn->width, ceil(node->x + node->width / 2.0));
    }
}

bool diagram_lay_out(arena *pool, const datum *graph, const int *widths, diagram *drawn) {
    if (!read_graph(pool, graph, widths, drawn)) {
        return false;
    }
    const layout_space space = {arena_allocate(pool, drawn->node_count, sizeof *space.slots),
                                arena_allocate(pool, drawn->node_count, sizeof *space.blocks),
                                arena_allocate(pool, drawn->node_count, sizeof *space.sums),
                                arena_allocate(pool, drawn->node_count, sizeof *space.counts)};
    if (pool->failed) {
        return false;
    }
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        bool downwards = sweep % 2 == 0;
        for (int step = 0; step < drawn->levels; step++) {
            place_row(drawn, &space, downwards ? step : drawn->levels - 1 - step, downwards);
        }
    }
    start_at_zero(drawn);
    return true;
}
