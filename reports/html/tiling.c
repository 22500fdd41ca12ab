#include "reports/html/tiling.h"

#include "core/result/finding.h"

#include <math.h>

#define MOST_POINTS 2000

map_region region_shared(map_region a, map_region b) {
    return (map_region){{fmax(a.low[0], b.low[0]), fmax(a.low[1], b.low[1])},
                        {fmin(a.high[0], b.high[0]), fmin(a.high[1], b.high[1])}};
}

static double part_of(const datum *point, size_t axis) {
    const datum *first = datum_first(point);
    return (double)datum_integer(axis == 0 ? first : datum_next(first));
}

static map_region read_region(const datum *corners) {
    const datum *from = datum_get(corners, "from");
    const datum *to = datum_get(corners, "to");
    return (map_region){{part_of(from, 0), part_of(from, 1)},
                        {part_of(to, 0) + 1, part_of(to, 1) + 1}};
}

static double area_of(map_region at) {
    return region_extent(at, 0) * region_extent(at, 1);
}

static void read_pieces(arena *pool, const result *found, const datum *list, tiling *tiles) {
    name_table views = {0};
    for (size_t view = 0; view < found->view_count; view++) {
        uint32_t id = 0;
        shf_error ignored;
        pool->failed |= !name_table_add(&views, found->view_names[view], &id, &ignored);
        tiles->main_piece[view] = NO_TILE;
    }
    for (const datum *item = datum_first(list); item != NULL; item = item->next) {
        tile_piece piece = {read_region(item),
                            name_table_find(&views, datum_text(datum_get(item, "view")))};
        if (piece.view == NO_NAME || region_is_empty(piece.at)) {
            continue;
        }
        size_t *main = &tiles->main_piece[piece.view];
        tiles->tile_count += *main == NO_TILE;
        if (*main == NO_TILE || area_of(piece.at) > area_of(tiles->pieces[*main].at)) {
            *main = tiles->piece_count;
        }
        tiles->pieces[tiles->piece_count++] = piece;
    }
    name_table_clear(&views);
}

/* The figure's boxes hold accepted mismatches too, so the new ones are marked one by one. */
static void read_new_mismatches(arena *pool, const report *done, const datum *array,
                                tiling *tiles) {
    const listing *findings = &done->found.findings;
    size_t count = findings->count - done->accepted;
    size_t step = count / MOST_POINTS + 1;
    for (size_t i = 0; i < count; i += step) {
        const datum *at = datum_get(packed_record(&findings->entries[i], pool), "at");
        const datum *index = datum_get(at, "index");
        if (finding_kind(packed_order(&findings->entries[i])) == OBSTRUCTION_MISMATCH &&
            datum_equal(datum_get(at, "array"), array)) {
            bool is_row = datum_count(index) == 1;
            double row = is_row ? 0 : part_of(index, 0);
            double column = part_of(index, is_row ? 0 : 1);
            tiles->boxes[tiles->box_count++] =
                (mismatch_region){{{row, column}, {row + 1, column + 1}}, 1};
        }
    }
}

bool tiling_read(arena *pool, const report *done, const datum *map, tiling *tiles) {
    const datum *shape = datum_get(map, "shape");
    const datum *pieces = datum_get(map, "tiles");
    const datum *boxes = datum_get(map, "boxes");
    *tiles = (tiling){
        .whole.high = {part_of(shape, 0), part_of(shape, 1)},
        .pieces = arena_allocate(pool, datum_count(pieces) + 1, sizeof *tiles->pieces),
        .main_piece = arena_allocate(pool, done->found.view_count + 1, sizeof *tiles->main_piece),
        .boxes = arena_allocate(pool, datum_count(boxes) + MOST_POINTS, sizeof *tiles->boxes),
        .suspects = {NO_TILE, NO_TILE},
        .verdict = {"", 0}};
    if (pool->failed || region_is_empty(tiles->whole)) {
        return false;
    }
    read_pieces(pool, &done->found, pieces, tiles);
    if (done->accepted_by_kind[OBSTRUCTION_MISMATCH] > 0) {
        read_new_mismatches(pool, done, datum_get(map, "array"), tiles);
        return !pool->failed;
    }
    for (const datum *box = datum_first(boxes); box != NULL; box = box->next) {
        tiles->boxes[tiles->box_count++] = (mismatch_region){
            read_region(box), (uint64_t)datum_integer(datum_get(box, "mismatches"))};
    }
    return !pool->failed;
}
