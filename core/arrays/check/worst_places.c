#include "core/arrays/check/worst_places.h"

#include "core/compare/cpu/filter_gaps.h"

#include <math.h>

/* Of the first place in C order from `first` to `last`, or of one before it. */
static uint64_t least_order(const slab *part, uint64_t first, uint64_t last) {
    if (!part->reversed) {
        return first;
    }
    int64_t index[ARRAY_MAX_RANK];
    int64_t order = 0;
    slab_least_index(part, first, last, index);
    for (size_t axis = 0; axis < part->rank; axis++) {
        order = order * part->extents[axis] + (index[axis] - part->low[axis]);
    }
    return (uint64_t)order;
}

static bool is_worse(const worst_place *a, const worst_place *b) {
    if (a->severity != b->severity) {
        return a->severity > b->severity;
    }
    return split_gap_exceeds(a->gap, b->gap) ||
           (!split_gap_exceeds(b->gap, a->gap) && a->order < b->order);
}

static bool is_wanted(const worst_places *worst, const worst_place *offered) {
    return worst->count < WORST_COUNT || is_worse(offered, &worst->items[WORST_COUNT - 1]);
}

static bool block_may_be_wanted(const worst_places *worst, const slab_reader *reader,
                                mismatch_severity severity) {
    const worst_place bound = {.severity = severity,
                               .gap = severity == SEVERITY_NON_FINITE ? (split_gap){0, 0}
                                                                      : reader->filter.widest,
                               .order = least_order(&reader->part, reader_place(reader, 0),
                                                    reader_place(reader, reader->count - 1))};
    return is_wanted(worst, &bound);
}

static void offer_places(worst_places *worst, const slab_reader *reader, const place_set *places,
                         size_t from, size_t to, mismatch_severity severity) {
    for (size_t at = place_set_next(places, from, to); at < to;
         at = place_set_next(places, at + 1, to)) {
        const uint64_t place = reader_place(reader, at);
        const worst_place offered = {severity,
                                     cpu_filter_spread_at(&reader->filter, at).gap,
                                     least_order(&reader->part, place, place),
                                     place,
                                     at,
                                     false};
        if (!is_wanted(worst, &offered)) {
            continue;
        }
        worst->count += worst->count < WORST_COUNT;
        size_t slot = worst->count - 1;
        for (; slot > 0 && is_worse(&offered, &worst->items[slot - 1]); slot--) {
            worst->items[slot] = worst->items[slot - 1];
        }
        worst->items[slot] = offered;
    }
}

void worst_places_add_finite(worst_places *worst, const slab_reader *reader,
                             const place_set *places, const block_spread *gaps) {
    const cpu_filter *filter = &reader->filter;
    if (!block_may_be_wanted(worst, reader, SEVERITY_FINITE)) {
        return;
    }
    /* Where gaps grow along the block, its last few rule out all the others. */
    const size_t tail = reader->count > WORST_COUNT ? reader->count - WORST_COUNT : 0;
    offer_places(worst, reader, places, tail, reader->count, SEVERITY_FINITE);
    place_set rest = *places;
    if (worst->count == WORST_COUNT) {
        const double least = nextafter(worst->items[WORST_COUNT - 1].gap.rounded, 0);
        const place_set wide =
            cpu_filter_gaps_between(filter, gaps, cpu_filter_below(filter, least), INFINITY);
        place_set_intersect(&rest, &wide);
    }
    offer_places(worst, reader, &rest, 0, tail, SEVERITY_FINITE);
}

void worst_places_add_non_finite(worst_places *worst, const slab_reader *reader,
                                 const place_set *places) {
    const cpu_filter *filter = &reader->filter;
    place_set one = NO_PLACES;
    place_set with_gap = NO_PLACES;
    for (size_t column = 0; column < filter->column_count; column++) {
        for (size_t group = 0; group < filter->groups; group++) {
            const uint64_t finite =
                filter->columns[column].finite.words[group] & places->words[group];
            with_gap.words[group] |= one.words[group] & finite;
            one.words[group] |= finite;
        }
    }
    place_set without_gap = *places;
    place_set_subtract(&without_gap, &with_gap);
    if (block_may_be_wanted(worst, reader, SEVERITY_NON_FINITE_WITH_GAP)) {
        offer_places(worst, reader, &with_gap, 0, reader->count, SEVERITY_NON_FINITE_WITH_GAP);
    }
    if (block_may_be_wanted(worst, reader, SEVERITY_NON_FINITE)) {
        offer_places(worst, reader, &without_gap, 0, reader->count, SEVERITY_NON_FINITE);
    }
}
