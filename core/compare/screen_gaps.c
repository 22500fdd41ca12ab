/* Measures gaps in the narrowest lanes that hold the values, and what those leave in wider ones. */
#include "core/compare/screen_gaps.h"

static shf_dtype choose_lanes(const screen *sieve) {
    const shf_dtype first = sieve->columns[0].dtype;
    bool one_type = true;
    bool fit_floats = true;
    for (size_t column = 0; column < sieve->column_count; column++) {
        const shf_dtype dtype = sieve->columns[column].dtype;
        one_type &= dtype == first;
        fit_floats &= dtype_size(dtype) <= sizeof(int16_t) || dtype == SHF_FLOAT32;
    }
    if (one_type && !dtype_is_float(first) && sieve->rule.in_doubles.above.relative == 0) {
        return first == SHF_BOOL ? SHF_UINT8 : first;
    }
    return fit_floats ? SHF_FLOAT32 : SHF_FLOAT64;
}

static void widen_columns(screen *sieve, shf_dtype type) {
    for (size_t column = 0; column < sieve->column_count; column++) {
        const screen_column *own = &sieve->columns[column];
        sieve->values[column] = own->dtype == type ? sieve->elements[column] : own->wide_room;
        if (own->dtype != type) {
            sieve->kernel->widen(sieve->elements[column], own->dtype, type, sieve->groups,
                                 own->wide_room);
        }
    }
}

static void mark_outliers(screen *sieve, shf_dtype type, block_answer *answer) {
    place_set_intersect(&answer->has_outlier, &answer->differ);
    if (place_set_is_empty(&answer->has_outlier)) {
        return;
    }
    for (size_t column = 0; column < sieve->column_count; column++) {
        place_set holds = NO_PLACES;
        sieve->kernel->equal(sieve->values[column], answer->outliers, dtype_size(type),
                             sieve->groups, holds.words);
        place_set_intersect(&holds, &answer->has_outlier);
        place_set_intersect(&holds, &sieve->columns[column].finite);
        place_set_unite(&sieve->columns[column].odd, &holds);
    }
}

static void measure_in(screen *sieve, shf_dtype type, uint64_t first, const place_set *wanted,
                       bool has_all) {
    for (size_t column = 0; !has_all && column < sieve->column_count; column++) {
        sieve->present[column] = sieve->columns[column].finite;
        place_set_intersect(&sieve->present[column], wanted);
    }
    widen_columns(sieve, type);
    const screen_rule *rule = &sieve->rule;
    const block_question question = {.type = type,
                                     .groups = sieve->groups,
                                     .operand_count = sieve->column_count,
                                     .values = sieve->values,
                                     .present = has_all ? NULL : sieve->present,
                                     .bounds =
                                         type == SHF_FLOAT32 ? rule->in_floats : rule->in_doubles,
                                     .widest_must_agree = rule->widest_must_agree};
    block_answer answer;
    answer.agree = answer.differ = answer.has_outlier = NO_PLACES;
    sieve->kernel->measure(&question, &answer);
    place_set_intersect(&answer.agree, wanted);
    place_set_intersect(&answer.differ, wanted);
    place_set_subtract(&sieve->unsure, &answer.agree);
    place_set_subtract(&sieve->unsure, &answer.differ);
    place_set_unite(&sieve->differ, &answer.differ);
    mark_outliers(sieve, type, &answer);
    if (split_gap_exceeds(answer.widest, sieve->widest)) {
        sieve->widest = answer.widest;
        sieve->widest_place = first + answer.widest_place;
    }
}

static place_set find_large_integers(const screen *sieve) {
    place_set large = NO_PLACES;
    for (size_t column = 0; column < sieve->column_count; column++) {
        const shf_dtype dtype = sieve->columns[column].dtype;
        const uint64_t last = dtype == SHF_INT64 ? 0 - WIDEN_LIMIT : UINT64_MAX;
        const bit_pattern pattern = {UINT64_MAX, WIDEN_LIMIT, last - WIDEN_LIMIT};
        place_set own = NO_PLACES;
        if ((dtype == SHF_INT64 || dtype == SHF_UINT64) &&
            sieve->kernel->match(sieve->elements[column], sizeof last, sieve->groups, pattern,
                                 own.words)) {
            place_set_intersect(&own, &sieve->columns[column].finite);
            place_set_unite(&large, &own);
        }
    }
    place_set_intersect(&large, &sieve->unsure);
    return large;
}

void screen_measure_gaps(screen *sieve, uint64_t first, bool has_all) {
    const shf_dtype type = choose_lanes(sieve);
    place_set wanted = sieve->unsure;
    if (type != SHF_FLOAT64) {
        measure_in(sieve, type, first, &wanted, has_all);
        if (type != SHF_FLOAT32 || place_set_is_empty(&sieve->unsure)) {
            return;
        }
        wanted = sieve->unsure;
        has_all = false;
    }
    const place_set large = find_large_integers(sieve);
    place_set_subtract(&wanted, &large);
    measure_in(sieve, SHF_FLOAT64, first, &wanted, has_all && place_set_is_empty(&large));
    screen_measure_integers(sieve, first, &large);
}
