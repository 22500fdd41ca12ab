/* Who claims what in a block, and the rules for identical bytes, NaNs, infinities and bits. */
#include "core/compare/screen.h"

#include "core/compare/screen_gaps.h"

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

static bool match_column(const screen *sieve, size_t column, bit_pattern pattern, place_set *out) {
    *out = NO_PLACES;
    return sieve->kernel->match(sieve->elements[column], dtype_size(sieve->columns[column].dtype),
                                sieve->groups, pattern, out->words);
}

/* Adds the places at which the column claims NaN, or an infinity. */
static void add_class(const screen *sieve, size_t column, element_class wanted, place_set *to) {
    const shf_dtype dtype = sieve->columns[column].dtype;
    uint64_t bits = 0;
    place_set matches;
    if (element_of_class(dtype, wanted, &bits) &&
        match_column(sieve, column, pattern_of_value(dtype, bits), &matches)) {
        place_set_intersect(&matches, screen_held(sieve, column));
        place_set_unite(to, &matches);
    }
}

/* If there are any, it fills each column's `held`. */
static bool find_voids(screen *sieve, bool identical) {
    bool found = false;
    for (size_t column = 0; column < (identical ? 1 : sieve->column_count); column++) {
        screen_column *own = &sieve->columns[column];
        found |= own->has_nodata && match_column(sieve, column, own->nodata, &own->held);
    }
    for (size_t column = 0; found && column < sieve->column_count; column++) {
        screen_column *own = &sieve->columns[column];
        place_set held = identical && column > 0 ? sieve->columns[0].held : sieve->places;
        if (own->has_nodata && !(identical && column > 0)) {
            place_set_subtract(&held, &own->held);
        }
        own->held = held;
    }
    return found;
}

static void find_overlaps(screen *sieve, bool identical) {
    sieve->has_voids = find_voids(sieve, identical);
    sieve->all_nan = NO_PLACES;
    sieve->complete = sieve->places;
    sieve->overlap = sieve->column_count > 1 ? sieve->places : NO_PLACES;
    if (sieve->has_voids) {
        place_counter claims = {0};
        for (size_t column = 0; column < sieve->column_count; column++) {
            count_in(&claims, &sieve->columns[column].held);
            place_set_intersect(&sieve->complete, &sieve->columns[column].held);
        }
        sieve->overlap = claims.two;
    }
}

static void start_block(screen *sieve, size_t count) {
    if (count == sieve->count) {
        return;
    }
    sieve->count = count;
    sieve->groups = (count + GROUP_PLACES - 1) / GROUP_PLACES;
    sieve->places = NO_PLACES;
    memset(sieve->places.words, UINT8_MAX, count / GROUP_PLACES * sizeof(uint64_t));
    if (count % GROUP_PLACES != 0) {
        sieve->places.words[sieve->groups - 1] = (UINT64_C(1) << count % GROUP_PLACES) - 1;
    }
}

static bool columns_are_identical(const screen *sieve, bool *has_nan) {
    const screen_column *first = &sieve->columns[0];
    for (size_t column = 1; column < sieve->column_count; column++) {
        const screen_column *own = &sieve->columns[column];
        if (own->dtype != first->dtype || own->has_nodata != first->has_nodata ||
            (own->has_nodata && memcmp(&own->nodata, &first->nodata, sizeof own->nodata) != 0)) {
            return false;
        }
    }
    return sieve->kernel->identical(sieve->elements, sieve->column_count, first->dtype,
                                    sieve->groups, has_nan);
}

static void leave_all_unsure(screen *sieve) {
    sieve->unsure = sieve->overlap;
    sieve->differ = NO_PLACES;
    for (size_t column = 0; column < sieve->column_count; column++) {
        sieve->columns[column].odd = NO_PLACES;
    }
}

/* Fills each column's `finite`, and tells whether that is every claim. */
static bool find_finite(screen *sieve) {
    bool all_finite = true;
    for (size_t column = 0; column < sieve->column_count; column++) {
        screen_column *own = &sieve->columns[column];
        place_set others;
        own->finite = *screen_held(sieve, column);
        if (dtype_is_float(own->dtype) &&
            match_column(sieve, column, pattern_of_non_finite(own->dtype), &others)) {
            place_set_intersect(&others, &own->finite);
            place_set_subtract(&own->finite, &others);
            all_finite &= place_set_is_empty(&others);
        }
    }
    return all_finite;
}

/* Among three claims or more, the only finite one or the only other one is the odd one out. */
static void mark_odd_class(screen *sieve, const place_set *mixed, const place_set *several_finite) {
    place_counter claims = {0};
    place_counter others = {0};
    for (size_t column = 0; column < sieve->column_count; column++) {
        place_set other = *screen_held(sieve, column);
        count_in(&claims, &other);
        place_set_subtract(&other, &sieve->columns[column].finite);
        count_in(&others, &other);
    }
    for (size_t column = 0; column < sieve->column_count; column++) {
        screen_column *own = &sieve->columns[column];
        for (size_t group = 0; group < sieve->groups; group++) {
            const uint64_t finite = own->finite.words[group];
            const uint64_t other = screen_held(sieve, column)->words[group] & ~finite;
            const uint64_t alone =
                (finite & ~several_finite->words[group]) | (other & ~others.two.words[group]);
            own->odd.words[group] &= ~mixed->words[group];
            own->odd.words[group] |= alone & claims.three.words[group] & mixed->words[group];
        }
    }
}

/* A place with two of these differs: finite values, NaN, and each of the infinities. */
static void decide_with_classes(screen *sieve, uint64_t first) {
    place_counter finite = {0};
    place_counter classes = {0};
    for (size_t column = 0; column < sieve->column_count; column++) {
        count_in(&finite, &sieve->columns[column].finite);
    }
    count_in(&classes, &finite.one);
    for (element_class sort = ELEMENT_NAN; sort <= ELEMENT_MINUS_INFINITY; sort++) {
        place_set claimed = NO_PLACES;
        for (size_t column = 0; column < sieve->column_count; column++) {
            add_class(sieve, column, sort, &claimed);
        }
        count_in(&classes, &claimed);
        if (sort == ELEMENT_NAN) {
            sieve->all_nan = claimed;
        }
    }
    place_set *mixed = &classes.two;
    place_set_intersect(&sieve->all_nan, &sieve->overlap);
    place_set_subtract(&sieve->all_nan, mixed);

    /* The finite values still have a gap. Where the judge must find it, it gets the whole place. */
    place_set_intersect(&sieve->unsure, &finite.two);
    if (sieve->rule.widest_must_agree) {
        place_set_subtract(&sieve->unsure, mixed);
    }
    if (!place_set_is_empty(&sieve->unsure)) {
        screen_measure_gaps(sieve, first, false);
    }
    place_set_subtract(mixed, &sieve->unsure);
    place_set_unite(&sieve->differ, mixed);
    if (sieve->column_count > 2) {
        mark_odd_class(sieve, mixed, &finite.two);
    }
}

/* Equal values can differ in their bits: zeros in sign, and NaNs in payload. */
static void doubt_uneven_bits(screen *sieve) {
    const size_t size = dtype_size(sieve->columns[0].dtype);
    place_set even = sieve->complete;
    for (size_t column = 1; column < sieve->column_count; column++) {
        place_set same = NO_PLACES;
        sieve->kernel->equal(sieve->elements[0], sieve->elements[column], size, sieve->groups,
                             same.words);
        place_set_intersect(&even, &same);
    }
    place_set doubted = sieve->overlap;
    place_set_subtract(&doubted, &even);
    place_set_subtract(&doubted, &sieve->differ);
    place_set_unite(&sieve->unsure, &doubted);
    place_set_subtract(&sieve->all_nan, &doubted);
}

void screen_claims(screen *sieve, size_t count) {
    start_block(sieve, count);
    sieve->all_agree = false;
    find_overlaps(sieve, false);
    leave_all_unsure(sieve);
}

void screen_block(screen *sieve, uint64_t first, size_t count) {
    start_block(sieve, count);
    bool has_nan = false;
    sieve->all_agree = columns_are_identical(sieve, &has_nan);
    find_overlaps(sieve, sieve->all_agree);
    if (sieve->all_agree) {
        if (has_nan && sieve->column_count > 1) {
            add_class(sieve, 0, ELEMENT_NAN, &sieve->all_nan);
        }
        return;
    }
    leave_all_unsure(sieve);
    if (sieve->rule.widest_must_agree) {
        place_set_intersect(&sieve->unsure, &sieve->complete);
    }
    if (find_finite(sieve)) {
        screen_measure_gaps(sieve, first, !sieve->has_voids);
    } else {
        decide_with_classes(sieve, first);
    }
    if (sieve->rule.by_bits && dtype_is_float(sieve->columns[0].dtype)) {
        doubt_uneven_bits(sieve);
    }
}

uint64_t screen_skip_identical(screen *sieve, uint64_t rest) {
    if (!sieve->all_agree || sieve->columns[0].has_nodata || !place_set_is_empty(&sieve->all_nan)) {
        return 0;
    }
    const shf_dtype dtype = sieve->columns[0].dtype;
    const size_t block_bytes = sieve->count * dtype_size(dtype);
    uint64_t skipped = 0;
    for (; rest - skipped >= sieve->count; skipped += sieve->count) {
        for (size_t column = 0; column < sieve->column_count; column++) {
            sieve->elements[column] += block_bytes;
        }
        bool has_nan = false;
        if (!sieve->kernel->identical(sieve->elements, sieve->column_count, dtype, sieve->groups,
                                      &has_nan) ||
            has_nan) {
            break;
        }
    }
    return skipped;
}
