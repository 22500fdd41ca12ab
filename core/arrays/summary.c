#include "core/arrays/summary.h"

#include "core/base/memory.h"
#include "core/result/finding.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_BOXES = 8,
    MOST_MAPS = 4,
    MOST_TILES = 20000, /* fragments, of which a tile that wraps has several */
    MOST_ODD_VIEWS = 8,
    MOST_NAMES = 5
};

typedef struct mismatch_box {
    int64_t low[ARRAY_MAX_RANK];
    int64_t high[ARRAY_MAX_RANK]; /* inclusive */
} mismatch_box;

bool count_waived_array(result *found, waiver rule, uint64_t uses, text name, shf_error *error) {
    if (uses == 0) {
        return true;
    }
    buffer example = {0};
    if (name.length > 0) {
        buffer_format(&example, "%s\"%.*s\"", rule == ALLOW_ONE_SIDED_NODATA ? "in " : "",
                      TEXT_ARG(name));
    }
    bool ok = buffer_check(&example, error) &&
              waiver_count(found, rule, uses, buffer_text(&example), error);
    buffer_clear(&example);
    return ok;
}

void datum_add_indices(arena *pool, datum *parent, const char *name, const int64_t *indices,
                       size_t count) {
    datum *list = datum_add_list(pool, parent, name);
    for (size_t axis = 0; axis < count; axis++) {
        datum_add_integer(pool, list, NULL, indices[axis]);
    }
}

void datum_add_place(arena *pool, datum *parent, const global_array *array, const int64_t *index) {
    datum *at = datum_add_record(pool, parent, "at");
    datum_add_text(pool, at, "array", array->name);
    if (index != NULL) {
        datum_add_indices(pool, at, "index", index, array->rank);
    }
}

/* A map shows the first two axes, and an array of rank 1 as one row. */
static void add_point(arena *pool, datum *parent, const char *name, const int64_t *index,
                      size_t rank, int64_t only_row, int64_t shift) {
    const int64_t point[] = {rank == 1 ? only_row : index[0] + shift,
                             index[rank == 1 ? 0 : 1] + shift};
    datum_add_indices(pool, parent, name, point, 2);
}

static void note_tiles(const array_plan *plan, const global_array *array, arena *pool,
                       datum *facts) {
    datum *tiles = datum_add_list(pool, facts, "tiles");
    for (size_t i = 0; i < array->fragment_count; i++) {
        const fragment *member = &plan->fragments[array->first_fragment + i];
        datum *tile = datum_add_record(pool, tiles, NULL);
        datum_add_text(pool, tile, "view", plan->model->view_names.names[member->piece->view]);
        add_point(pool, tile, "from", member->low, array->rank, 0, 0);
        add_point(pool, tile, "to", member->high, array->rank, 0, -1);
    }
}

static datum *list_facts(const array_plan *plan, arena *pool) {
    datum *list = datum_new_list(pool);
    size_t tiled = 0;
    for (size_t i = 0; i < plan->array_count; i++) {
        const global_array *array = &plan->arrays[i];
        datum *facts = datum_add_record(pool, list, NULL);
        datum_add_text(pool, facts, "array", array->name);
        datum_add_indices(pool, facts, "shape", array->shape, array->rank);
        if (array->misfit != NULL) {
            continue;
        }
        if (array->rank > 0) {
            add_point(pool, facts, "plane", array->shape, array->rank, 1, 0);
        }
        if (array->has_tiles && array->rank > 0 && array->fragment_count <= MOST_TILES &&
            tiled++ < MOST_MAPS) {
            note_tiles(plan, array, pool, facts);
        }
    }
    return list;
}

static bool keep_facts(array_plan *plan, shf_error *error) {
    shared_arena *shared = shared_arena_create(error);
    if (shared == NULL) {
        return false;
    }
    datum *facts = list_facts(plan, &shared->pool);
    if (!arena_check(&shared->pool, error)) {
        shared_arena_release(shared);
        return false;
    }
    plan->fact_pool = shared;
    plan->facts = facts;
    return true;
}

bool summary_note_facts(array_plan *plan, result *found, shf_error *error) {
    arena *pool = &found->pool;
    datum *list = datum_add_list(pool, found->facts, "arrays");
    if (!arena_check(pool, error) || (plan->facts == NULL && !keep_facts(plan, error))) {
        return false;
    }
    found->kept_facts = shared_arena_hold(plan->fact_pool);
    list->first = plan->facts->first;
    list->last = plan->facts->last;
    if (!allows(plan->problem->waived, ALLOW_UNCOMPARED_ARRAYS)) {
        datum_add_bool(pool, found->facts, "requires_overlaps", true);
    }
    bool is_ragged = false;
    for (size_t i = 0; i < plan->box_count; i++) {
        is_ragged |= plan->boxes[i].is_ragged;
    }
    return arena_check(pool, error) &&
           (!is_ragged || tally_add(&found->tallies, (tally_key){.topic = TOPIC_RAGGED}, 1, error));
}

tally_run find_tally_run(const tally_set *set, array_topic topic, uint64_t array) {
    const size_t first = tally_set_seek(set, topic, array);
    size_t end = first;
    while (end < set->count && set->tallies[end].key.topic == topic &&
           set->tallies[end].key.subject == array) {
        end++;
    }
    return (tally_run){end == first ? NULL : &set->tallies[first], end - first};
}

static uint64_t total_of(tally_run figures) {
    uint64_t total = 0;
    for (size_t i = 0; i < figures.count; i++) {
        total += figures.first[i].count;
    }
    return total;
}

/* 1 or less if they touch. */
static int64_t distance_between(const mismatch_box *a, const mismatch_box *b, size_t rank) {
    int64_t widest = 0;
    for (size_t axis = 0; axis < rank; axis++) {
        int64_t before = b->low[axis] - a->high[axis];
        int64_t after = a->low[axis] - b->high[axis];
        widest = before > widest ? before : widest;
        widest = after > widest ? after : widest;
    }
    return widest;
}

/* Joins the nearest two boxes if they touch or there are too many; false if it joined none. */
static bool join_nearest(mismatch_box *boxes, size_t *count, size_t rank) {
    int64_t nearest = INT64_MAX;
    size_t kept = 0;
    size_t joined = 0;
    for (size_t i = 0; i < *count && nearest > 1; i++) {
        for (size_t j = i + 1; j < *count && nearest > 1; j++) {
            int64_t distance = distance_between(&boxes[i], &boxes[j], rank);
            if (distance < nearest) {
                nearest = distance;
                kept = i;
                joined = j;
            }
        }
    }
    if (nearest > 1 && *count <= MOST_BOXES) {
        return false;
    }
    for (size_t axis = 0; axis < rank; axis++) {
        int64_t *low = &boxes[kept].low[axis];
        int64_t *high = &boxes[kept].high[axis];
        *low = boxes[joined].low[axis] < *low ? boxes[joined].low[axis] : *low;
        *high = boxes[joined].high[axis] > *high ? boxes[joined].high[axis] : *high;
    }
    memmove(&boxes[joined], &boxes[joined + 1], (--*count - joined) * sizeof *boxes);
    return true;
}

static bool add_boxes(arena *pool, datum *row, tally_run cells, shf_error *error) {
    datum *list = datum_add_list(pool, row, "boxes");
    if (cells.count == 0) {
        return true;
    }
    mismatch_box *boxes = allocate(cells.count, sizeof *boxes, error);
    if (boxes == NULL) {
        return false;
    }
    const size_t rank = cells.first->rank;
    size_t count = 0;
    for (size_t i = 0; i < cells.count; i++) {
        const tally *cell = &cells.first[i];
        if (cell->box != NULL && cell->rank == rank && rank <= ARRAY_MAX_RANK) {
            memcpy(boxes[count].low, cell->box, rank * sizeof(int64_t));
            memcpy(boxes[count++].high, cell->box + rank, rank * sizeof(int64_t));
        }
    }
    while (join_nearest(boxes, &count, rank)) {
    }
    for (size_t i = 0; i < count; i++) {
        datum *box = datum_add_record(pool, list, NULL);
        datum_add_indices(pool, box, "from", boxes[i].low, rank);
        datum_add_indices(pool, box, "to", boxes[i].high, rank);
    }
    free(boxes);
    return true;
}

static bool is_odder(const tally *a, const tally *b) {
    return a->count != b->count ? a->count > b->count : a < b;
}

/* The oddest after `last`, which may be NULL. */
static const tally *next_odd_view(const result *found, tally_run views, const tally *last) {
    const tally *most = NULL;
    for (size_t i = 0; i < views.count; i++) {
        const tally *view = &views.first[i];
        if (view->key.detail < found->view_count && (last == NULL || is_odder(last, view)) &&
            (most == NULL || is_odder(view, most))) {
            most = view;
        }
    }
    return most;
}

static void add_odd_view(result *found, datum *row, tally_run views) {
    const tally *most = next_odd_view(found, views, NULL);
    if (most == NULL) {
        datum_add_null(&found->pool, row, "odd_view");
    } else {
        datum_add_text(&found->pool, row, "odd_view", found->view_names[most->key.detail]);
    }
    datum_add_count(&found->pool, row, "odd_view_count", most == NULL ? 0 : most->count);
}

/* The few that are most often odd, the most often first. */
static void add_odd_views(result *found, datum *row, tally_run views) {
    datum *list = datum_add_list(&found->pool, row, "odd_views");
    const tally *view = next_odd_view(found, views, NULL);
    for (size_t count = 0; view != NULL && count < MOST_ODD_VIEWS; count++) {
        datum *record = datum_add_record(&found->pool, list, NULL);
        datum_add_text(&found->pool, record, "view", found->view_names[view->key.detail]);
        datum_add_count(&found->pool, record, "mismatches", view->count);
        view = next_odd_view(found, views, view);
    }
}

static void add_largest(result *found, datum *row, const char *name, array_topic topic,
                        uint64_t array) {
    const tally *figure = find_tally_run(&found->tallies, topic, array).first;
    datum_add_exact(&found->pool, row, name, figure == NULL ? NULL : &figure->gap);
}

static void add_gap_figures(result *found, datum *row, uint64_t array) {
    arena *pool = &found->pool;
    const tally_run decades = find_tally_run(&found->tallies, TOPIC_DECADE, array);
    datum_add_count(pool, row, "non_finite",
                    total_of(find_tally_run(&found->tallies, TOPIC_NON_FINITE, array)));
    datum_add_count(pool, row, "one_sided_nodata",
                    total_of(find_tally_run(&found->tallies, TOPIC_NODATA, array)));
    add_largest(found, row, "max_relative_gap", TOPIC_RELATIVE_GAP, array);
    add_largest(found, row, "max_ulp_gap", TOPIC_ULP_GAP, array);
    datum *histogram = datum_add_list(pool, row, "histogram");
    for (size_t i = 0; i < decades.count; i++) {
        const int64_t decade = (int64_t)(decades.first[i].key.detail - DECADE_OFFSET);
        datum *bin = datum_add_record(pool, histogram, NULL);
        datum_add_integer(pool, bin, "decade", decade);
        datum_add_count(pool, bin, "mismatches", decades.first[i].count);
    }
}

static bool add_row(result *found, datum *rows, const datum *facts, uint64_t array,
                    shf_error *error) {
    arena *pool = &found->pool;
    const tally *overlaps = find_tally_run(&found->tallies, TOPIC_OVERLAPS, array).first;
    const tally_run cells = find_tally_run(&found->tallies, TOPIC_CELL, array);
    const number zero = {0};
    datum *row = datum_add_record(pool, rows, NULL);
    datum_add_text(pool, row, "array", datum_text(datum_get(facts, "array")));
    datum_add_copy(pool, row, "shape", datum_get(facts, "shape"));
    datum_add_count(pool, row, "checked_overlaps", overlaps == NULL ? 0 : overlaps->count);
    datum_add_count(pool, row, "mismatches", total_of(cells));
    datum_add_exact(pool, row, "max_gap", overlaps == NULL ? &zero : &overlaps->gap);
    add_odd_view(found, row, find_tally_run(&found->tallies, TOPIC_ODD_VIEW, array));
    if (!add_boxes(pool, row, cells, error)) {
        return false;
    }
    if (!found->from_version_1) {
        add_odd_views(found, row, find_tally_run(&found->tallies, TOPIC_ODD_VIEW, array));
        add_gap_figures(found, row, array);
    }
    mismatch_add_worst(found, array, row);
    return true;
}

static void add_map(result *found, datum *maps, const datum *facts, uint64_t array) {
    arena *pool = &found->pool;
    const tally_run cells = find_tally_run(&found->tallies, TOPIC_CELL, array);
    datum *map = datum_add_record(pool, maps, NULL);
    datum_add_text(pool, map, "array", datum_text(datum_get(facts, "array")));
    datum_add_copy(pool, map, "shape", datum_get(facts, "plane"));
    if (datum_get(facts, "tiles") != NULL) {
        datum_add_copy(pool, map, "tiles", datum_get(facts, "tiles"));
    }
    datum *boxes = datum_add_list(pool, map, "boxes");
    for (size_t i = 0; i < cells.count; i++) {
        const tally *cell = &cells.first[i];
        if (cell->box != NULL && cell->rank > 0) {
            datum *box = datum_add_record(pool, boxes, NULL);
            add_point(pool, box, "from", cell->box, cell->rank, 0, 0);
            add_point(pool, box, "to", cell->box + cell->rank, cell->rank, 0, 0);
            datum_add_count(pool, box, "mismatches", cell->count);
        }
    }
}

static bool has_worse_mismatch(const worst_set *set, uint64_t array, uint64_t other) {
    if (array >= set->count || set->subjects[array].count == 0 || set->subjects[other].count == 0) {
        return false;
    }
    const worst_mismatch *a = set->subjects[array].items;
    const worst_mismatch *b = set->subjects[other].items;
    return a->non_finite != b->non_finite ? a->non_finite : number_compare(&a->gap, &b->gap) > 0;
}

/* The arrays with the worst mismatches, or the tiled ones if there are none. */
static void add_maps(result *found, const datum *arrays) {
    struct {
        const datum *facts;
        uint64_t array;
    } chosen[MOST_MAPS + 1];
    const bool any_mismatch = found->by_kind[OBSTRUCTION_MISMATCH] > 0;
    size_t count = 0;
    uint64_t array = 0;
    for (const datum *facts = datum_first(arrays); facts != NULL; facts = facts->next, array++) {
        bool is_wanted = any_mismatch ? find_tally_run(&found->tallies, TOPIC_CELL, array).count > 0
                                      : datum_get(facts, "tiles") != NULL;
        if (!is_wanted || datum_get(facts, "plane") == NULL) {
            continue;
        }
        size_t rank = count;
        for (; rank > 0 && has_worse_mismatch(&found->worst, array, chosen[rank - 1].array);
             rank--) {
            chosen[rank] = chosen[rank - 1];
        }
        chosen[rank].facts = facts;
        chosen[rank].array = array;
        count += count < MOST_MAPS;
    }
    datum *maps = datum_add_list(&found->pool, found->figure, "maps");
    for (size_t i = 0; i < count; i++) {
        add_map(found, maps, chosen[i].facts, chosen[i].array);
    }
}

bool summary_fill(result *found, datum *summary, shf_error *error) {
    const datum *arrays = datum_get(found->facts, "arrays");
    datum *rows = datum_get(summary, "arrays");
    uint64_t array = 0;
    tally_set_sort(&found->tallies);
    for (const datum *facts = datum_first(arrays); facts != NULL; facts = facts->next) {
        if (!add_row(found, rows, facts, array++, error)) {
            return false;
        }
    }
    add_maps(found, arrays);
    return arena_check(&found->pool, error);
}

static bool warn_of_nans(result *found, shf_error *error) {
    const uint64_t count = tally_topic_count(&found->tallies, TOPIC_NAN);
    return count == 0 ||
           result_warn(found, error, "nan_agreement",
                       "Overlaps at which every view holds NaN, which counts as agreement: %" PRIu64
                       ".",
                       count);
}

static bool warn_of_lone_arrays(result *found, shf_error *error) {
    buffer names = {0};
    size_t count = 0;
    uint64_t array = 0;
    for (const datum *facts = datum_first(datum_get(found->facts, "arrays")); facts != NULL;
         facts = facts->next, array++) {
        if (tally_count(&found->tallies, (tally_key){TOPIC_OVERLAPS, array, 0}) == 0 &&
            count++ < MOST_NAMES) {
            buffer_format(&names, "%s\"%.*s\"", count > 1 ? ", " : "",
                          TEXT_ARG(datum_text(datum_get(facts, "array"))));
        }
    }
    const char *listed = buffer_string(&names);
    bool is_only_one_unnamed = array == 1 && strcmp(listed, "\"\"") == 0;
    bool ok = buffer_check(&names, error) &&
              (count == 0 || is_only_one_unnamed ||
               result_warn(found, error, "uncompared_arrays",
                           "Arrays of which no element was compared: %zu (%s%s).", count, listed,
                           count > MOST_NAMES ? ", ..." : ""));
    buffer_clear(&names);
    return ok;
}

bool summary_finish(result *found, shf_error *error) {
    if (found->from_version_1 &&
        tally_count(&found->tallies, (tally_key){.topic = TOPIC_RAGGED}) > 0) {
        return fail_input(error, NOWHERE,
                          "these parts come from two releases that divide piled-up tiles "
                          "differently; check all of them with one release");
    }
    arena *pool = &found->pool;
    datum_add_list(pool, datum_add_record(pool, found->sections, "summary"), "arrays");
    return arena_check(pool, error) && warn_of_nans(found, error) &&
           (datum_get(found->facts, "requires_overlaps") != NULL ||
            warn_of_lone_arrays(found, error));
}
