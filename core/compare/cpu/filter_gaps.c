/* Measures gaps in the narrowest lanes that hold the values, and what those leave in wider ones. */
#include "core/compare/cpu/filter_gaps.h"

#include <math.h>

static shf_dtype real_lanes(const cpu_filter *filter) {
    bool fit_floats = filter->values_type != SHF_FLOAT64;
    for (size_t column = 0; column < filter->column_count; column++) {
        const shf_dtype dtype = filter->columns[column].dtype;
        fit_floats &= dtype_size(dtype) <= sizeof(int16_t) || dtype == SHF_FLOAT32;
    }
    return fit_floats ? SHF_FLOAT32 : SHF_FLOAT64;
}

bool cpu_filter_has_one_dtype(const cpu_filter *filter) {
    size_t column = 1;
    while (column < filter->column_count &&
           filter->columns[column].dtype == filter->columns->dtype) {
        column++;
    }
    return column >= filter->column_count;
}

static shf_dtype choose_lanes(const cpu_filter *filter) {
    const shf_dtype first = filter->columns[0].dtype;
    if (!dtype_is_float(first) && filter->rule.in_doubles.above.relative == 0 &&
        cpu_filter_has_one_dtype(filter)) {
        return first == SHF_BOOL ? SHF_UINT8 : first;
    }
    return real_lanes(filter);
}

static void widen_columns(cpu_filter *filter, shf_dtype type) {
    if (filter->values_type == type) {
        return;
    }
    filter->values_type = type;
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
    return large;
}

static uint64_t bits_of(double value, shf_dtype type) {
    uint64_t wide = 0;
    if (type == SHF_FLOAT64) {
        memcpy(&wide, &value, sizeof wide);
        return wide;
    }
    const float rounded = (float)value;
    uint32_t narrow = 0;
    memcpy(&narrow, &rounded, sizeof narrow);
    return narrow;
}

static double real_at(const unsigned char *values, shf_dtype type, size_t place) {
    float narrow = 0;
    double wide = 0;
    if (type == SHF_FLOAT32) {
        memcpy(&narrow, values + place * sizeof narrow, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, values + place * sizeof wide, sizeof wide);
    return wide;
}

void cpu_filter_widen_reals(cpu_filter *filter) {
    widen_columns(filter, real_lanes(filter));
    filter->large = find_large_integers(filter);
}

bool cpu_filter_count_apart(const cpu_filter *filter, size_t first, size_t second,
                            uint64_t *count) {
    const unsigned char *values[] = {filter->values[first], filter->values[second]};
    const bool in_floats = filter->values_type == SHF_FLOAT32;
    const block_request request = {.type = filter->values_type,
                                   .groups = filter->groups,
                                   .values = values,
                                   .bounds = in_floats ? filter->rule.in_floats
                                                       : filter->rule.in_doubles};
    return filter->kernel->count_apart(&request, count);
}

place_set cpu_filter_gaps_between(const cpu_filter *filter, const block_spread *spread, double low,
                                  double high) {
    const size_t size = dtype_size(filter->values_type);
    const uint64_t first = bits_of(low, filter->values_type);
    const bit_pattern pattern = {UINT64_MAX, first, bits_of(high, filter->values_type) - first};
    place_set found = NO_PLACES;
    filter->kernel->match(spread->gaps, size, filter->groups, pattern, found.words);
    return found;
}

void cpu_filter_find_spread(cpu_filter *filter, const place_set *places, block_spread *spread) {
    for (size_t column = 0; filter->has_voids && column < filter->column_count; column++) {
        filter->present[column] = filter->columns[column].finite;
    }
    const block_request request = {.type = filter->values_type,
                                   .groups = filter->groups,
                                   .operand_count = filter->column_count,
                                   .values = filter->values,
                                   .present = filter->has_voids ? filter->present : NULL};
    place_set small = *places;
    place_set_subtract(&small, &filter->large);
    filter->kernel->spread(&request, &small, spread);
    place_set large = *places;
    place_set_subtract(&large, &small);
    for (size_t at = place_set_next(&large, 0, filter->count); at < filter->count;
         at = place_set_next(&large, at + 1, filter->count)) {
        const place_spread own = cpu_filter_spread_of_integers(filter, at);
        const uint64_t bits = bits_of(own.gap.rounded, SHF_FLOAT64);
        element_store(spread->gaps + at * sizeof bits, sizeof bits, bits - (own.gap.rest < 0));
        const double gap = real_at(spread->gaps, SHF_FLOAT64, at);
        const double relative = gap / own.magnitude;
        spread->narrowest = gap < spread->narrowest ? gap : spread->narrowest;
        spread->widest = gap > spread->widest ? gap : spread->widest;
        spread->relative = relative > spread->relative ? relative : spread->relative;
    }
}

double cpu_filter_below(const cpu_filter *filter, double value) {
    return filter->values_type == SHF_FLOAT32 ? float_below(value) : value;
}

place_set cpu_filter_non_finite(const cpu_filter *filter) {
    place_set found = NO_PLACES;
    for (size_t column = 0; column < filter->column_count; column++) {
        place_set own = *cpu_filter_held(filter, column);
        place_set_subtract(&own, &filter->columns[column].finite);
        place_set_unite(&found, &own);
    }
    return found;
}

place_spread cpu_filter_spread_at(const cpu_filter *filter, size_t place) {
    if (place_set_has(&filter->large, place)) {
        return cpu_filter_spread_of_integers(filter, place);
    }
    place_spread found = {0};
    double least = INFINITY;
    double greatest = -INFINITY;
    for (size_t column = 0; column < filter->column_count; column++) {
        if (place_set_has(&filter->columns[column].finite, place)) {
            const double value = real_at(filter->values[column], filter->values_type, place);
            least = value < least ? value : least;
            greatest = value > greatest ? value : greatest;
        }
    }
    if (greatest > least) {
        found.gap = greatest > -least ? split_sum(greatest, -least) : split_sum(-least, greatest);
        found.magnitude = greatest > -least ? greatest : -least;
    }
    return found;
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
    place_set large = find_large_integers(filter);
    place_set_intersect(&large, &filter->unsure);
    place_set_subtract(&wanted, &large);
    measure_in(filter, SHF_FLOAT64, first, &wanted, has_all && place_set_is_empty(&large));
    cpu_filter_measure_integers(filter, first, &large);
}
