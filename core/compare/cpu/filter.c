/* Who claims what in a block, and the rules for identical bytes, NaNs, infinities and bits. */
#include "core/compare/cpu/filter.h"

#include "core/compare/cpu/filter_gaps.h"

/* Counts to three at each place. */
typedef struct place_counter {
    place_set one;
    place_set two;
    place_set three;
} place_counter;

static void count_in(place_counter *restrict counter, const place_set *restrict places) {
    for (size_t group = 0; group < BLOCK_GROUPS; group++) {
        counter->three.words[group] |= counter->two.words[group] & places->words[group];
        counter->two.words[group] |= counter->one.words[group] & places->words[group];
        counter->one.words[group] |= places->words[group];
    }
}

static bool match_column(const cpu_filter *filter, size_t column, bit_pattern pattern,
                         place_set *out) {
    *out = NO_PLACES;
    return filter->kernel->match(filter->elements[column],
                                 dtype_size(filter->columns[column].dtype), filter->groups, pattern,
                                 out->words);
}

/* Adds the places at which the column claims NaN, or an infinity. */
static void add_class(const cpu_filter *filter, size_t column, element_class wanted,
                      place_set *to) {
    const shf_dtype dtype = filter->columns[column].dtype;
    uint64_t bits = 0;
    place_set matches;
    if (element_of_class(dtype, wanted, &bits) &&
        match_column(filter, column, pattern_of_value(dtype, bits), &matches)) {
        for (size_t group = 0; group < filter->groups; group++) {
            to->words[group] |= matches.words[group] & cpu_filter_valued(filter, column, group);
        }
    }
}

/* Leaves nodata out of each column's `held`, and finds where it faces a value. */
static void leave_out_voids(cpu_filter *filter, bool identical) {
    place_set valued = NO_PLACES;
    filter->one_sided = NO_PLACES;
    for (size_t column = 0; column < filter->column_count; column++) {
        cpu_filter_column *own = &filter->columns[column];
        own->held = filter->is_ragged ? own->present : filter->places;
        own->voids = own->has_nodata ? filter->columns[identical ? 0 : column].voids : NO_PLACES;
        place_set_intersect(&own->voids, &own->held);
        place_set_subtract(&own->held, &own->voids);
        place_set_unite(&valued, &own->held);
        place_set_unite(&filter->one_sided, &own->voids);
    }
    place_set_intersect(&filter->one_sided, &valued);
}

/* If there are any, it fills each column's `held` and `voids`. */
static bool find_voids(cpu_filter *filter, bool identical) {
    bool found = filter->is_ragged;
    for (size_t column = 0; column < (identical ? 1 : filter->column_count); column++) {
        cpu_filter_column *own = &filter->columns[column];
        found |= own->has_nodata && match_column(filter, column, own->nodata, &own->voids);
    }
    if (!found) {
        return false;
    }
    leave_out_voids(filter, identical);
    for (size_t column = 0; filter->rule.nodata_differs && column < filter->column_count;
         column++) {
        cpu_filter_column *own = &filter->columns[column];
        place_set_intersect(&own->voids, &filter->one_sided);
        place_set_unite(&own->held, &own->voids);
    }
    return true;
}

static bool has_nodata_claims(const cpu_filter *filter) {
    return filter->has_voids && filter->rule.nodata_differs &&
           !place_set_is_empty(&filter->one_sided);
}

static void find_overlaps(cpu_filter *filter, bool identical) {
    filter->has_voids = find_voids(filter, identical);
    filter->all_nan = NO_PLACES;
    filter->complete = filter->places;
    filter->overlap = filter->column_count > 1 ? filter->places : NO_PLACES;
    if (filter->has_voids) {
        place_counter claims = {0};
        for (size_t column = 0; column < filter->column_count; column++) {
            count_in(&claims, &filter->columns[column].held);
            place_set_intersect(&filter->complete, &filter->columns[column].held);
        }
        filter->overlap = claims.two;
    }
}

static void start_block(cpu_filter *filter, size_t count) {
    filter->values_type = SHF_BOOL;
    if (count == filter->count) {
        return;
    }
    filter->count = count;
    filter->groups = (count + GROUP_PLACES - 1) / GROUP_PLACES;
    filter->places = NO_PLACES;
    memset(filter->places.words, UINT8_MAX, count / GROUP_PLACES * sizeof(uint64_t));
    if (count % GROUP_PLACES != 0) {
        filter->places.words[filter->groups - 1] = (UINT64_C(1) << count % GROUP_PLACES) - 1;
    }
}

static bool columns_are_identical(const cpu_filter *filter, bool *has_nan) {
    const cpu_filter_column *first = &filter->columns[0];
    if (filter->is_ragged) {
        return false;
    }
    for (size_t column = 1; column < filter->column_count; column++) {
        const cpu_filter_column *own = &filter->columns[column];
        if (own->dtype != first->dtype || own->has_nodata != first->has_nodata ||
            (own->has_nodata && memcmp(&own->nodata, &first->nodata, sizeof own->nodata) != 0)) {
            return false;
        }
    }
    return filter->kernel->identical(filter->elements, filter->column_count, first->dtype,
                                     filter->groups, has_nan) &&
           !(*has_nan && filter->rule.nan_differs && filter->column_count > 1);
}

static void leave_all_unsure(cpu_filter *filter) {
    filter->unsure = filter->overlap;
    filter->differ = NO_PLACES;
    for (size_t column = 0; column < filter->column_count; column++) {
        filter->columns[column].odd = NO_PLACES;
    }
}

/* Fills each column's `finite`, and tells whether that is every claim. */
static bool find_finite(cpu_filter *filter) {
    bool all_finite = !has_nodata_claims(filter);
    for (size_t column = 0; column < filter->column_count; column++) {
        cpu_filter_column *own = &filter->columns[column];
        place_set others;
        own->finite = *cpu_filter_held(filter, column);
        if (filter->has_voids) {
            place_set_subtract(&own->finite, &own->voids);
        }
        if (dtype_is_float(own->dtype) &&
            match_column(filter, column, pattern_of_non_finite(own->dtype), &others)) {
            place_set_intersect(&others, &own->finite);
            place_set_subtract(&own->finite, &others);
            all_finite &= place_set_is_empty(&others);
        }
    }
    return all_finite;
}

/* Among three claims or more, the only finite one or the only other one is the odd one out. */
static void mark_odd_class(cpu_filter *filter, const place_set *mixed,
                           const place_set *several_finite) {
    place_counter claims = {0};
    place_counter others = {0};
    for (size_t column = 0; column < filter->column_count; column++) {
        place_set other = *cpu_filter_held(filter, column);
        count_in(&claims, &other);
        place_set_subtract(&other, &filter->columns[column].finite);
        count_in(&others, &other);
    }
    for (size_t column = 0; column < filter->column_count; column++) {
        cpu_filter_column *own = &filter->columns[column];
        for (size_t group = 0; group < filter->groups; group++) {
            const uint64_t finite = own->finite.words[group];
            const uint64_t other = cpu_filter_held(filter, column)->words[group] & ~finite;
            const uint64_t alone =
                (finite & ~several_finite->words[group]) | (other & ~others.two.words[group]);
            own->odd.words[group] &= ~mixed->words[group];
            own->odd.words[group] |= alone & claims.three.words[group] & mixed->words[group];
        }
    }
}

/* A place with two of these differs: finite values, nodata, NaN, and each infinity. */
static void decide_with_classes(cpu_filter *filter, uint64_t first) {
    place_counter finite = {0};
    place_counter classes = {0};
    for (size_t column = 0; column < filter->column_count; column++) {
        count_in(&finite, &filter->columns[column].finite);
    }
    count_in(&classes, &finite.one);
    if (has_nodata_claims(filter)) {
        count_in(&classes, &filter->one_sided);
    }
    for (element_class sort = ELEMENT_NAN; sort <= ELEMENT_MINUS_INFINITY; sort++) {
        place_set claimed = NO_PLACES;
        for (size_t column = 0; column < filter->column_count; column++) {
            add_class(filter, column, sort, &claimed);
        }
        count_in(&classes, &claimed);
        if (sort == ELEMENT_NAN) {
            filter->all_nan = claimed;
        }
    }
    place_set *mixed = &classes.two;
    place_set_intersect(&filter->all_nan, &filter->overlap);
    if (filter->rule.nan_differs) {
        place_set_unite(mixed, &filter->all_nan);
    }
    place_set_subtract(&filter->all_nan, mixed);

    /* The finite values still have a gap. Where the judge must find it, it gets the whole place. */
    place_set_intersect(&filter->unsure, &finite.two);
    if (filter->rule.widest_must_agree) {
        place_set_subtract(&filter->unsure, mixed);
    }
    if (!place_set_is_empty(&filter->unsure)) {
        cpu_filter_measure_gaps(filter, first, false);
    }
    place_set_subtract(mixed, &filter->unsure);
    place_set_unite(&filter->differ, mixed);
    if (filter->column_count > 2) {
        mark_odd_class(filter, mixed, &finite.two);
    }
}

/* Equal values can differ in their bits: zeros in sign, and NaNs in payload. */
static void doubt_uneven_bits(cpu_filter *filter) {
    const size_t size = dtype_size(filter->columns[0].dtype);
    place_set even = filter->complete;
    for (size_t column = 1; column < filter->column_count; column++) {
        place_set same = NO_PLACES;
        filter->kernel->equal(filter->elements[0], filter->elements[column], size, filter->groups,
                              same.words);
        place_set_intersect(&even, &same);
    }
    place_set doubted = filter->overlap;
    place_set_subtract(&doubted, &even);
    place_set_subtract(&doubted, &filter->differ);
    place_set_unite(&filter->unsure, &doubted);
    place_set_subtract(&filter->all_nan, &doubted);
}

void cpu_filter_claims(cpu_filter *filter, size_t count) {
    start_block(filter, count);
    filter->all_agree = false;
    find_overlaps(filter, false);
    leave_all_unsure(filter);
}

void cpu_filter_block(cpu_filter *filter, uint64_t first, size_t count) {
    start_block(filter, count);
    bool has_nan = false;
    filter->all_agree = columns_are_identical(filter, &has_nan);
    find_overlaps(filter, filter->all_agree);
    if (filter->all_agree) {
        if (has_nan && filter->column_count > 1) {
            add_class(filter, 0, ELEMENT_NAN, &filter->all_nan);
        }
        return;
    }
    leave_all_unsure(filter);
    if (filter->rule.has_ulp && cpu_filter_is_cast(filter)) {
        filter->unsure = NO_PLACES;
        return;
    }
    if (filter->rule.widest_must_agree) {
        place_set_intersect(&filter->unsure, &filter->complete);
    }
    if (find_finite(filter)) {
        if (filter->rule.has_ulp && cpu_filter_is_near(filter)) {
            filter->unsure = NO_PLACES;
            return;
        }
        cpu_filter_measure_gaps(filter, first, !filter->has_voids);
    } else {
        decide_with_classes(filter, first);
    }
    if (filter->rule.by_bits && dtype_is_float(filter->columns[0].dtype)) {
        doubt_uneven_bits(filter);
    }
    if (filter->rule.has_ulp) {
        cpu_filter_allow_steps(filter);
    }
}

uint64_t cpu_filter_skip_identical(cpu_filter *filter, uint64_t rest) {
    if (!filter->all_agree || filter->columns[0].has_nodata ||
        !place_set_is_empty(&filter->all_nan)) {
        return 0;
    }
    const shf_dtype dtype = filter->columns[0].dtype;
    const size_t block_bytes = filter->count * dtype_size(dtype);
    uint64_t skipped = 0;
    for (; rest - skipped >= filter->count; skipped += filter->count) {
        for (size_t column = 0; column < filter->column_count; column++) {
            filter->elements[column] += block_bytes;
        }
        bool has_nan = false;
        if (!filter->kernel->identical(filter->elements, filter->column_count, dtype,
                                       filter->groups, &has_nan) ||
            has_nan) {
            break;
        }
    }
    return skipped;
}
