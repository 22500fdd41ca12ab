/* Measures gaps in the narrowest lanes that hold the values, and what those leave in wider ones. */
#include "core/compare/cpu/filter_gaps.h"

static shf_dtype choose_lanes(const cpu_filter *filter) {
    const shf_dtype first = filter->columns[0].dtype;
    bool one_type = true;
    bool fit_floats = true;
    for (size_t column = 0; column < filter->column_count; column++) {
        const shf_dtype dtype = filter->columns[column].dtype;
        one_type &= dtype == first;
        fit_floats &= dtype_size(dtype) <= sizeof(int16_t) || dtype == SHF_FLOAT32;
    }
    if (one_type && !dtype_is_float(first) && filter->rule.in_doubles.above.relative == 0) {
        return first == SHF_BOOL ? SHF_UINT8 : first;
    }
    return fit_floats ? SHF_FLOAT32 : SHF_FLOAT64;
}

static void widen_columns(cpu_filter *filter, shf_dtype type) {
    for (size_t column = 0; column < filter->column_count; column++) {
        const cpu_filter_column *own = &filter->columns[column];
        filter->values[column] = own->dtype == type ? filter->elements[column] : own->wide_room;
        if (own->dtype != type) {
            filter->kernel->widen(filter->elements[column], own->dtype, type, filter->groups,
                                  own->wide_room);
        }
    }
}

static void mark_outliers(cpu_filter *filter, shf_dtype type, block_answer *answer) {
    place_set_intersect(&answer->has_outlier, &answer->differ);
    if (place_set_is_empty(&answer->has_outlier)) {
        return;
    }
    for (size_t column = 0; column < filter->column_count; column++) {
        place_set holds = NO_PLACES;
        filter->kernel->equal(filter->values[column], answer->outliers, dtype_size(type),
                              filter->groups, holds.words);
        place_set_intersect(&holds, &answer->has_outlier);
        place_set_intersect(&holds, &filter->columns[column].finite);
        place_set_unite(&filter->columns[column].odd, &holds);
    }
}

static void measure_in(cpu_filter *filter, shf_dtype type, uint64_t first, const place_set *wanted,
                       bool has_all) {
    for (size_t column = 0; !has_all && column < filter->column_count; column++) {
        filter->present[column] = filter->columns[column].finite;
        place_set_intersect(&filter->present[column], wanted);
    }
    widen_columns(filter, type);
    const cpu_filter_rule *rule = &filter->rule;
    const block_request request = {.type = type,
                                   .groups = filter->groups,
                                   .operand_count = filter->column_count,
                                   .values = filter->values,
                                   .present = has_all ? NULL : filter->present,
                                   .bounds =
                                       type == SHF_FLOAT32 ? rule->in_floats : rule->in_doubles,
                                   .widest_must_agree = rule->widest_must_agree};
    block_answer answer;
    answer.agree = answer.differ = answer.has_outlier = NO_PLACES;
    filter->kernel->measure(&request, &answer);
    place_set_intersect(&answer.agree, wanted);
    place_set_intersect(&answer.differ, wanted);
    place_set_subtract(&filter->unsure, &answer.agree);
    place_set_subtract(&filter->unsure, &answer.differ);
    place_set_unite(&filter->differ, &answer.differ);
    mark_outliers(filter, type, &answer);
    if (split_gap_exceeds(answer.widest, filter->widest)) {
        filter->widest = answer.widest;
        filter->widest_place = first + answer.widest_place;
    }
}

static place_set find_large_integers(const cpu_filter *filter) {
    place_set large = NO_PLACES;
    for (size_t column = 0; column < filter->column_count; column++) {
        const shf_dtype dtype = filter->columns[column].dtype;
        const uint64_t last = dtype == SHF_INT64 ? 0 - WIDEN_LIMIT : UINT64_MAX;
        const bit_pattern pattern = {UINT64_MAX, WIDEN_LIMIT, last - WIDEN_LIMIT};
        place_set own = NO_PLACES;
        if ((dtype == SHF_INT64 || dtype == SHF_UINT64) &&
            filter->kernel->match(filter->elements[column], sizeof last, filter->groups, pattern,
                                  own.words)) {
            place_set_intersect(&own, &filter->columns[column].finite);
            place_set_unite(&large, &own);
        }
    }
    place_set_intersect(&large, &filter->unsure);
    return large;
}

void cpu_filter_measure_gaps(cpu_filter *filter, uint64_t first, bool has_all) {
    const shf_dtype type = choose_lanes(filter);
    place_set wanted = filter->unsure;
    if (type != SHF_FLOAT64) {
        measure_in(filter, type, first, &wanted, has_all);
        if (type != SHF_FLOAT32 || place_set_is_empty(&filter->unsure)) {
            return;
        }
        wanted = filter->unsure;
        has_all = false;
    }
    const place_set large = find_large_integers(filter);
    place_set_subtract(&wanted, &large);
    measure_in(filter, SHF_FLOAT64, first, &wanted, has_all && place_set_is_empty(&large));
    cpu_filter_measure_integers(filter, first, &large);
}
