/* The tolerance in units in the last place, for the places that differ without it. */
#include "core/compare/cpu/filter_gaps.h"

/* Covers the rounding of a gap to a float. */
#define GAP_SLACK 0x1p-20

static double find_within(const cpu_filter *filter, size_t first, size_t second,
                          place_set *within) {
    const step_request request = {
        .type = filter->values_type,
        .coarse = dtype_coarser(filter->columns[first].dtype, filter->columns[second].dtype),
        .groups = filter->groups,
        .first = filter->values[first],
        .second = filter->values[second]};
    return filter->kernel->steps_within(&request, filter->rule.ulp, within->words);
}

bool cpu_filter_is_cast(const cpu_filter *filter) {
    const size_t wide = filter->columns[0].dtype == SHF_FLOAT32 ? 0 : 1;
    if (filter->column_count != 2 || filter->has_voids ||
        filter->columns[wide].dtype != SHF_FLOAT32 ||
        filter->columns[1 - wide].dtype != SHF_BFLOAT16) {
        return false;
    }
    const double widest = filter->kernel->cast_gap(filter->elements[wide],
                                                   filter->elements[1 - wide], filter->groups);
    return widest * (1 + GAP_SLACK) < filter->known_gap;
}

/* Nearly every block of any other cast ends here, and its gaps need not be found exactly. */
bool cpu_filter_is_near(cpu_filter *filter) {
    if (filter->column_count != 2 || filter->has_voids || filter->known_gap == 0 ||
        !dtype_is_float(filter->columns[0].dtype) || !dtype_is_float(filter->columns[1].dtype)) {
        return false;
    }
    place_set within = NO_PLACES;
    place_set far = filter->places;
    cpu_filter_widen_reals(filter);
    const double widest = find_within(filter, 0, 1, &within);
    place_set_subtract(&far, &within);
    return place_set_is_empty(&far) && widest * (1 + GAP_SLACK) < filter->known_gap;
}

/* Takes out of `near` the places at which both columns claim, and are too many steps apart. */
static void keep_near(const cpu_filter *filter, size_t first, size_t second, place_set *near) {
    const cpu_filter_column *a = &filter->columns[first];
    const cpu_filter_column *b = &filter->columns[second];
    place_set far = a->finite;
    place_set_intersect(&far, &b->finite);
    if (dtype_is_float(a->dtype) && dtype_is_float(b->dtype)) {
        place_set within = NO_PLACES;
        find_within(filter, first, second, &within);
        place_set_subtract(&far, &within);
    }
    place_set_subtract(near, &far);
}

/*
 * Whether a place differs if it fails the rest of the tolerance and has two claims that are too
 * many steps apart. Among unlike types, those two may pass by the one and all others by the other.
 */
static bool failing_both_decides(const cpu_filter *filter) {
    const gap_bound *rest = &filter->rule.in_doubles.above;
    bool all_floats = true;
    for (size_t column = 0; column < filter->column_count; column++) {
        all_floats &= dtype_is_float(filter->columns[column].dtype);
    }
    return filter->column_count == 2 || cpu_filter_has_one_dtype(filter) ||
           (all_floats && rest->absolute == 0 && rest->relative == 0);
}

void cpu_filter_allow_steps(cpu_filter *filter) {
    const place_set non_finite = cpu_filter_non_finite(filter);
    place_set tried = filter->differ;
    place_set_subtract(&tried, &non_finite);
    if (place_set_is_empty(&tried)) {
        return;
    }
    cpu_filter_widen_reals(filter);
    place_set near = tried;
    for (size_t second = 1; second < filter->column_count; second++) {
        for (size_t first = 0; first < second && !place_set_is_empty(&near); first++) {
            keep_near(filter, first, second, &near);
        }
    }
    if (failing_both_decides(filter)) {
        place_set_subtract(&filter->differ, &near);
        return;
    }
    place_set_subtract(&filter->differ, &tried);
    place_set_subtract(&tried, &near);
    place_set_unite(&filter->unsure, &tried);
    for (size_t column = 0; column < filter->column_count; column++) {
        place_set_subtract(&filter->columns[column].odd, &tried);
    }
}
