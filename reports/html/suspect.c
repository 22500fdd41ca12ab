/* The tile that differs most from its neighbours, and the edges along which it does. */
#include "reports/html/tiling.h"
#include "reports/prose/headline.h"

#include <math.h>

/* An edge is named if it has at least this share of the worst edge's mismatches. */
#define NAMED_SHARE 3

enum {
    TOP,
    BOTTOM,
    LEFT,
    RIGHT,
    EDGE_COUNT
};

static const char *const EDGE_NAMES[EDGE_COUNT] = {"top", "bottom", "left", "right"};

/* What the suspect shares with one neighbour. */
typedef struct tile_contact {
    size_t neighbour;
    uint64_t mismatches;
    map_region at;
    int sides[2]; /* along each axis: the edge at which it lies, or -1 if it spans the tile */
} tile_contact;

static bool holds_mismatches(const tiling *tiles, map_region at) {
    for (size_t i = 0; i < tiles->box_count; i++) {
        if (!region_is_empty(region_shared(tiles->boxes[i].at, at))) {
            return true;
        }
    }
    return false;
}

/* Pairs are counted over all arrays, so only tiles that touch this one's mismatches are ranked. */
static void rank_tiles(arena *pool, const result *found, const tally_set *pairs, tiling *tiles) {
    uint64_t *sums = arena_allocate(pool, found->view_count, sizeof *sums);
    for (size_t i = 0; sums != NULL && i < pairs->count; i++) {
        const tally *pair = &pairs->tallies[i];
        sums[pair->key.subject] += pair->count;
        sums[pair->key.detail] += pair->key.detail == pair->key.subject ? 0 : pair->count;
    }
    size_t top = NO_TILE;
    size_t tied = NO_TILE;
    size_t tie_count = 0;
    for (size_t i = 0; sums != NULL && i < tiles->piece_count; i++) {
        size_t view = tiles->pieces[i].view;
        if (view == top || view == tied || view == found->reference || sums[view] == 0 ||
            (top != NO_TILE && sums[view] < sums[top]) ||
            !holds_mismatches(tiles, tiles->pieces[i].at)) {
            continue;
        }
        bool is_tie = top != NO_TILE && sums[view] == sums[top];
        tie_count = is_tie ? tie_count + 1 : 0;
        tied = is_tie ? view : NO_TILE;
        top = is_tie ? top : view;
    }
    if (tie_count <= 1) {
        tiles->suspects[0] = top;
        tiles->suspects[1] = tied;
    }
}

static int side_along(const tiling *tiles, map_region tile, map_region shared, size_t axis) {
    if (2 * region_extent(shared, axis) > region_extent(tile, axis)) {
        return -1;
    }
    /* A piece that wrapped around lies a whole period away. */
    double period = region_extent(tiles->whole, axis);
    double shift = (shared.low[axis] + shared.high[axis] - tile.low[axis] - tile.high[axis]) / 2;
    bool is_outside = shared.high[axis] <= tile.low[axis] || shared.low[axis] >= tile.high[axis];
    shift = is_outside ? remainder(shift, period) : shift;
    return (axis == 0 ? TOP : LEFT) + (shift > 0);
}

/* The largest region with mismatches that the two share. False if there is none. */
static bool find_contact(const tiling *tiles, tile_contact *contact) {
    size_t suspect = tiles->suspects[0];
    double largest = 0;
    for (size_t i = 0; i < tiles->piece_count; i++) {
        for (size_t j = 0; tiles->pieces[i].view == suspect && j < tiles->piece_count; j++) {
            if (tiles->pieces[j].view != contact->neighbour || i == j) {
                continue;
            }
            map_region shared = region_shared(tiles->pieces[i].at, tiles->pieces[j].at);
            double area = region_extent(shared, 0) * region_extent(shared, 1);
            if (!region_is_empty(shared) && area > largest && holds_mismatches(tiles, shared)) {
                largest = area;
                contact->at = shared;
            }
        }
    }
    map_region tile = tiles->pieces[tiles->main_piece[suspect]].at;
    contact->sides[0] = side_along(tiles, tile, contact->at, 0);
    contact->sides[1] = side_along(tiles, tile, contact->at, 1);
    return largest > 0;
}

static const char *name_of(arena *pool, const result *found, size_t view) {
    return phrase_plain(pool, found->view_names[view]).bytes;
}

static void write_edge(arena *pool, buffer *out, const result *found, const tile_contact *contact,
                       int edge) {
    size_t axis = edge >= LEFT;
    bool is_wide = region_extent(contact->at, axis) > 1;
    buffer_format(out, "its %s edge (%s%s %.0f", EDGE_NAMES[edge], axis == 0 ? "row" : "column",
                  is_wide ? "s" : "", contact->at.low[axis]);
    if (is_wide) {
        buffer_format(out, " to %.0f", contact->at.high[axis] - 1);
    }
    buffer_format(out, ": %s with %s)",
                  headline_count(pool, OBSTRUCTION_MISMATCH, contact->mismatches).bytes,
                  name_of(pool, found, contact->neighbour));
}

/* `edges` gets the worst contact along each edge, and then the worst at a corner. */
static void find_edges(const tiling *tiles, const tally_set *pairs, tile_contact *edges) {
    size_t suspect = tiles->suspects[0];
    for (size_t i = 0; i < pairs->count; i++) {
        tally_key key = pairs->tallies[i].key;
        tile_contact contact = {.neighbour = key.subject == suspect ? key.detail : key.subject,
                                .mismatches = pairs->tallies[i].count};
        if ((key.subject != suspect && key.detail != suspect) || !find_contact(tiles, &contact) ||
            (contact.sides[0] < 0 && contact.sides[1] < 0)) {
            continue;
        }
        int edge = contact.sides[contact.sides[0] < 0];
        edge = contact.sides[0] >= 0 && contact.sides[1] >= 0 ? EDGE_COUNT : edge;
        edges[edge] = contact.mismatches > edges[edge].mismatches ? contact : edges[edge];
    }
}

static void write_edges(arena *pool, buffer *out, const result *found, const tile_contact *edges) {
    uint64_t most = 0;
    for (int edge = 0; edge < EDGE_COUNT; edge++) {
        most = edges[edge].mismatches > most ? edges[edge].mismatches : most;
    }
    const tile_contact *corner = &edges[EDGE_COUNT];
    if (corner->mismatches > 0 && corner->mismatches >= most) {
        buffer_format(out, " at its %s %s corner", EDGE_NAMES[corner->sides[0]],
                      EDGE_NAMES[corner->sides[1]]);
        return;
    }
    const char *separator = " along ";
    for (int edge = 0; most > 0 && edge < EDGE_COUNT; edge++) {
        if (edges[edge].mismatches * NAMED_SHARE >= most) {
            buffer_add_string(out, separator);
            write_edge(pool, out, found, &edges[edge], edge);
            separator = " and ";
        }
    }
}

void tiling_find_suspect(arena *pool, const report *done, const tally_set *pairs, tiling *tiles) {
    const result *found = &done->found;
    rank_tiles(pool, found, pairs, tiles);
    if (tiles->suspects[0] == NO_TILE) {
        return;
    }
    buffer out = {0};
    const char *name = name_of(pool, found, tiles->suspects[0]);
    if (tiles->suspects[1] == NO_TILE) {
        buffer_format(&out, "The suspect tile, outlined, is %s. It disagrees", name);
    } else {
        buffer_format(&out,
                      "Two tiles, outlined, are equally suspect: %s and %s. The first disagrees",
                      name, name_of(pool, found, tiles->suspects[1]));
    }
    tile_contact edges[EDGE_COUNT + 1] = {0};
    find_edges(tiles, pairs, edges);
    size_t opened = out.length;
    write_edges(pool, &out, found, edges);
    buffer_add_string(&out, out.length == opened ? " with the tiles that it overlaps." : ".");
    tiles->verdict = phrase_keep(pool, &out);
}
