/* Counts a block's mismatches into the summary: where, whose, how large, and the worst. */
#include "core/arrays/check/worker.h"

#include "core/compare/cpu/filter_gaps.h"

#include <math.h>

static void map_mismatches(array_worker *worker) {
    const slab_reader *reader = &worker->reader;
    const place_set *differ = &reader->filter.differ;
    if (reader->listed == NULL) {
        mismatch_map_add_block(&worker->map, &reader->part, reader->first, differ, reader->count);
        return;
    }
    for (size_t at = place_set_next(differ, 0, reader->count); at < reader->count;
         at = place_set_next(differ, at + 1, reader->count)) {
        int64_t index[ARRAY_MAX_RANK];
        slab_index(&reader->part, reader->listed[at], index);
        mismatch_map_add(&worker->map, index);
    }
}

static void count_odd_views(array_worker *worker) {
    cpu_filter *filter = &worker->reader.filter;
    for (size_t column = 0; column < filter->column_count; column++) {
        place_set *odd = &filter->columns[column].odd;
        place_set_intersect(odd, &filter->differ);
        worker->odd_counts[column] += cpu_filter_count(filter, odd);
    }
}

static bool measure_place(array_worker *worker, size_t at, shf_error *error) {
    slab_reader *reader = &worker->reader;
    if (!reader_claims(reader, at, error)) {
        return false;
    }
    const bool is_finite = claims_are_finite(reader);
    const slab_reader *part = claims_wider_part(reader, &worker->gap);
    worker->non_finite += !is_finite && !reader->has_symbols;
    return (!is_finite || gap_figures_add_place(&worker->gaps, part, &worker->gap, error)) &&
           worker_offer_worst(worker, at, error);
}

static bool measure_decided(array_worker *worker, place_set *finite, shf_error *error) {
    slab_reader *reader = &worker->reader;
    cpu_filter *filter = &reader->filter;
    place_set others = cpu_filter_non_finite(filter);
    place_set_intersect(&others, finite);
    place_set_subtract(finite, &others);
    if (!place_set_is_empty(&others)) {
        worker->non_finite += cpu_filter_count(filter, &others);
        worst_places_add_non_finite(&worker->worst, reader, &others);
    }
    if (place_set_is_empty(finite)) {
        return true;
    }
    block_spread gaps;
    cpu_filter_find_spread(filter, finite, &gaps);
    worst_places_add_finite(&worker->worst, reader, finite, &gaps);
    return gap_figures_add_block(&worker->gaps, reader, finite, &gaps, error);
}

/* No mismatch with a smaller gap, and only finite claims, can be among the array's worst. */
static double find_worst_floor(const array_worker *worker) {
    const worst_mismatch *last = worst_to_beat(&worker->found.worst, worker->array);
    if (last == NULL || last->non_finite) {
        return last == NULL ? 0 : INFINITY;
    }
    return number_round_down(&last->gap);
}

/* Most need no more than the bounds that expr_filter_block left. */
static bool measure_estimated(array_worker *worker, const place_set *places, shf_error *error) {
    const gap_estimates *gaps = &worker->estimates;
    const size_t count = worker->reader.count;
    double worst_floor = find_worst_floor(worker);
    for (size_t at = place_set_next(places, 0, count); at < count;
         at = place_set_next(places, at + 1, count)) {
        if (gaps->high[at] < worst_floor &&
            gap_figures_add_estimate(&worker->gaps, gaps->low[at], gaps->high[at],
                                     gaps->least_size[at])) {
            continue;
        }
        if (!measure_place(worker, at, error)) {
            return false;
        }
        worst_floor = gaps->high[at] < worst_floor ? worst_floor : find_worst_floor(worker);
    }
    return true;
}

/* What needed the judge is measured in exact numbers too. */
static bool measure_mismatches(array_worker *worker, shf_error *error) {
    const slab_reader *reader = &worker->reader;
    place_set judged = reader->filter.differ;
    place_set_intersect(&judged, &reader->filter.unsure);
    for (size_t at = place_set_next(&judged, 0, reader->count); at < reader->count;
         at = place_set_next(&judged, at + 1, reader->count)) {
        if (!measure_place(worker, at, error)) {
            return false;
        }
    }
    place_set decided = reader->filter.differ;
    place_set_subtract(&decided, &judged);
    if (place_set_is_empty(&decided)) {
        return true;
    }
    return reader->has_expression ? measure_estimated(worker, &decided, error)
                                  : measure_decided(worker, &decided, error);
}

static bool begin_figures(array_worker *worker, shf_error *error) {
    const array_plan *plan = worker->reader.plan;
    worker->has_mismatch = true;
    gap_figures_begin(&worker->gaps, plan, worker->array, &worker->found.tallies);
    return mismatch_map_begin(&worker->map, plan, worker->array, error);
}

bool worker_record_mismatches(array_worker *worker, shf_error *error) {
    cpu_filter *filter = &worker->reader.filter;
    if (worker->standing != NULL && !worker_settle(worker, &filter->differ, error)) {
        return false;
    }
    const uint64_t count = cpu_filter_count(filter, &filter->differ);
    if (count == 0) {
        return true;
    }
    if (!worker->has_mismatch && !begin_figures(worker, error)) {
        return false;
    }
    worker->found.by_kind[OBSTRUCTION_MISMATCH] += count;
    if (filter->has_voids && filter->rule.nodata_differs) {
        place_set faced = filter->one_sided;
        place_set_intersect(&faced, &filter->differ);
        worker->nodata_mismatches += cpu_filter_count(filter, &faced);
    }
    if (!worker->reader.has_expression && worker->reader.has_only_numbers) {
        cpu_filter_widen_reals(filter);
    }
    if (!pairs_count_block(&worker->pairs, &worker->reader, worker->standing == NULL,
                           &worker->found, error)) {
        return false;
    }
    count_odd_views(worker);
    map_mismatches(worker);
    return measure_mismatches(worker, error) &&
           worker_list_mismatches(worker, &filter->differ, error);
}
