/* Counts a block's mismatches into the summary: where, whose, how large, and the worst. */
#include "core/arrays/check/worker.h"

#include "core/compare/cpu/filter_gaps.h"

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
    const spread numbers = claims_spread(reader, NULL);
    const bool is_finite = numbers.count == reader->claim_count;
    judge_spread(&numbers, reader->allowed, &worker->gap);
    worker->non_finite += !is_finite;
    return (!is_finite || gap_figures_add_place(&worker->gaps, reader, &worker->gap, error)) &&
           worker_offer_worst(worker, at, error);
}

static bool measure_decided(array_worker *worker, place_set *finite, shf_error *error) {
    slab_reader *reader = &worker->reader;
    cpu_filter *filter = &reader->filter;
    place_set others = cpu_filter_non_finite(filter);
    place_set_intersect(&others, finite);
    place_set_subtract(finite, &others);
    cpu_filter_widen(filter, cpu_filter_real_lanes(filter));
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

/* Vectors measure what the filter could hold in floats, and exact numbers the rest. */
static bool measure_mismatches(array_worker *worker, shf_error *error) {
    slab_reader *reader = &worker->reader;
    const cpu_filter *filter = &reader->filter;
    place_set slow = filter->differ;
    if (!reader->has_expression) {
        slow = cpu_filter_large_integers(filter);
        place_set_unite(&slow, &filter->unsure);
        place_set_intersect(&slow, &filter->differ);
    }
    for (size_t at = place_set_next(&slow, 0, reader->count); at < reader->count;
         at = place_set_next(&slow, at + 1, reader->count)) {
        if (!measure_place(worker, at, error)) {
            return false;
        }
    }
    place_set decided = filter->differ;
    place_set_subtract(&decided, &slow);
    return place_set_is_empty(&decided) || measure_decided(worker, &decided, error);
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
    worker->found.by_kind[OBSTRUCTION_MISMATCH] += count;
    if (filter->has_voids && filter->rule.nodata_differs) {
        place_set faced = filter->one_sided;
        place_set_intersect(&faced, &filter->differ);
        worker->nodata_mismatches += cpu_filter_count(filter, &faced);
    }
    if (!pairs_count_block(&worker->pairs, &worker->reader, &worker->found, error)) {
        return false;
    }
    count_odd_views(worker);
    map_mismatches(worker);
    return measure_mismatches(worker, error) &&
           worker_list_mismatches(worker, &filter->differ, error);
}
