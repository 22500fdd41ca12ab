#include "core/arrays/check/mismatch_map.h"

#include "core/arrays/summary.h"
#include "core/base/memory.h"

#include <stdlib.h>

/* In a large array, a cell holds runs of at least this many places, so that few are looked at. */
#define SHORTEST_RUN 256
#define LARGE_ARRAY 0x1p16

bool mismatch_map_begin(mismatch_map *map, const array_plan *plan, uint32_t array,
                        shf_error *error) {
    const global_array *whole = &plan->arrays[array];
    /* Coarser where there are many arrays, to bound the tallies. */
    const int64_t side = plan->array_count <= 16 ? MAP_SIDE : plan->array_count <= 512 ? 4 : 1;
    double elements = 1;
    for (size_t axis = 0; axis < whole->rank; axis++) {
        elements *= (double)whole->shape[axis];
    }
    map->rank = whole->rank;
    double inner = elements;
    for (size_t axis = 0; axis < MAP_AXES && axis < whole->rank; axis++) {
        int64_t extent = (whole->shape[axis] + side - 1) / side;
        inner /= (double)whole->shape[axis];
        if (elements > LARGE_ARRAY && (double)extent * inner < SHORTEST_RUN) {
            extent = (int64_t)(SHORTEST_RUN / inner);
        }
        map->cell_extents[axis] = extent;
    }
    return reserve(&map->corners, &map->corner_capacity, 2 * map->rank * MAP_SIDE * MAP_SIDE + 1,
                   sizeof *map->corners, error);
}

static size_t cell_of(const mismatch_map *map, const int64_t *index) {
    size_t cell = 0;
    for (size_t axis = 0; axis < MAP_AXES && axis < map->rank; axis++) {
        cell = cell * MAP_SIDE + (size_t)(index[axis] / map->cell_extents[axis]);
    }
    return cell;
}

static void widen_cell(mismatch_map *map, size_t cell, const int64_t *index) {
    int64_t *least = map->corners + 2 * map->rank * cell;
    int64_t *greatest = least + map->rank;
    bool is_first = map->counts[cell] == 0;
    if (is_first) {
        map->filled[map->filled_count++] = (uint8_t)cell;
    }
    for (size_t axis = 0; axis < map->rank; axis++) {
        least[axis] = is_first || index[axis] < least[axis] ? index[axis] : least[axis];
        greatest[axis] = is_first || index[axis] > greatest[axis] ? index[axis] : greatest[axis];
    }
}

void mismatch_map_add(mismatch_map *map, const int64_t *index) {
    size_t cell = cell_of(map, index);
    widen_cell(map, cell, index);
    map->counts[cell]++;
}

/* How many places of the slab, from the one at `index` on, stay in its cell. */
static uint64_t places_left_in_cell(const mismatch_map *map, const slab *part,
                                    const int64_t *index) {
    uint64_t inner = 1;
    uint64_t passed = 0;
    for (size_t step = part->rank; step-- > 0;) {
        const size_t axis = slab_axis(part, step);
        const int64_t high = part->low[axis] + part->extents[axis];
        if (axis < MAP_AXES) {
            int64_t cell_low = index[axis] - index[axis] % map->cell_extents[axis];
            int64_t cell_high = cell_low + map->cell_extents[axis];
            if (cell_low > part->low[axis] || cell_high < high) {
                int64_t end = cell_high < high ? cell_high : high;
                return (uint64_t)(end - index[axis]) * inner - passed;
            }
        }
        passed += (uint64_t)(index[axis] - part->low[axis]) * inner;
        inner *= (uint64_t)part->extents[axis];
    }
    return inner - passed;
}

/* Whether the cell's box, which holds these two places, must hold all that lie between them. */
static bool covers_between(const mismatch_map *map, size_t cell, const slab *part,
                           const int64_t *first, const int64_t *last) {
    const int64_t *least = map->corners + 2 * map->rank * cell;
    const int64_t *greatest = least + map->rank;
    bool wraps = false;
    for (size_t step = 0; step < part->rank; step++) {
        const size_t axis = slab_axis(part, step);
        if (wraps && (least[axis] > part->low[axis] ||
                      greatest[axis] < part->low[axis] + part->extents[axis] - 1)) {
            return false;
        }
        wraps |= first[axis] != last[axis];
    }
    return true;
}

/* Counts the members after `start` and before `end`, and finds the last from `start` on. */
static uint64_t count_after(const place_set *set, size_t start, size_t end, size_t *last) {
    uint64_t count = 0;
    *last = start;
    for (size_t place = start + 1; place < end; place += GROUP_PLACES - place % GROUP_PLACES) {
        uint64_t word = set->words[place / GROUP_PLACES] >> (place % GROUP_PLACES);
        if (end - place < GROUP_PLACES) {
            word &= (UINT64_C(1) << (end - place)) - 1;
        }
        if (word != 0) {
            count += word == UINT64_MAX ? GROUP_PLACES : (uint64_t)__builtin_popcountll(word);
            *last = place + GROUP_PLACES - 1 - (size_t)__builtin_clzll(word);
        }
    }
    return count;
}

void mismatch_map_add_block(mismatch_map *map, const slab *part, uint64_t first,
                            const place_set *mismatches, size_t count) {
    int64_t index[ARRAY_MAX_RANK];
    int64_t last_index[ARRAY_MAX_RANK];
    size_t start = place_set_next(mismatches, 0, count);
    while (start < count) {
        slab_index(part, first + start, index);
        const size_t cell = cell_of(map, index);
        const uint64_t left = places_left_in_cell(map, part, index);
        const size_t end = left < count - start ? start + left : count;
        size_t last = start;
        widen_cell(map, cell, index);
        map->counts[cell] += 1 + count_after(mismatches, start, end, &last);
        slab_index(part, first + last, last_index);
        widen_cell(map, cell, last_index);
        if (!covers_between(map, cell, part, index, last_index)) {
            for (size_t at = start; at < last; at = place_set_next(mismatches, at + 1, last)) {
                slab_index(part, first + at, index);
                widen_cell(map, cell, index);
            }
        }
        start = place_set_next(mismatches, end, count);
    }
}

bool mismatch_map_flush(mismatch_map *map, uint32_t array, tally_set *tallies, shf_error *error) {
    while (map->filled_count > 0) {
        const size_t cell = map->filled[--map->filled_count];
        const int64_t *least = map->corners + 2 * map->rank * cell;
        tally *figure = tally_at(tallies, (tally_key){TOPIC_CELL, array, cell}, error);
        if (figure == NULL ||
            !tally_widen_box(figure, map->rank, least, least + map->rank, error)) {
            return false;
        }
        figure->count += map->counts[cell];
        map->counts[cell] = 0;
    }
    return true;
}

void mismatch_map_clear(mismatch_map *map) {
    free(map->corners);
    *map = (mismatch_map){0};
}
