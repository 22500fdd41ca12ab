#include "core/compare/screen.h"

#include "core/compare/screen_integers.h"

/* Counts to three at each place of a group. */
typedef struct place_counter {
    uint64_t one;
    uint64_t two;
    uint64_t three;
} place_counter;

static inline void count_in(place_counter *counter, uint64_t places) {
    counter->three |= counter->two & places;
    counter->two |= counter->one & places;
    counter->one |= places;
}

/* Where some column claims each sort of value. */
typedef struct block_census {
    place_set of_class[ELEMENT_MINUS_INFINITY + 1];
    place_set large; /* integers that a double cannot hold */
} block_census;

static inline uint64_t places_of_group(const screen *sieve, size_t group) {
    size_t rest = sieve->count - group * GROUP_PLACES;
    return rest >= GROUP_PLACES ? UINT64_MAX : (UINT64_C(1) << rest) - 1;
}

static inline uint64_t held_in_group(const screen *sieve, size_t column, size_t group) {
    return sieve->has_voids ? sieve->columns[column].held.words[group]
                            : places_of_group(sieve, group);
}

static bool match_column(const screen *sieve, size_t column, bit_pattern pattern, place_set *out) {
    return sieve->kernel->match(sieve->elements[column], dtype_size(sieve->columns[column].dtype),
                                sieve->groups, pattern, out->words);
}

static bool match_class(const screen *sieve, size_t column, element_class wanted, place_set *out) {
    shf_dtype dtype = sieve->columns[column].dtype;
    uint64_t bits = 0;
    return element_of_class(dtype, wanted, &bits) &&
           match_column(sieve, column, pattern_of_value(dtype, bits), out);
}

/* If there are any, it leaves in each column's `held` the places that the column does not hold. */
static bool find_voids(screen *sieve, bool identical) {
    bool found = false;
    for (size_t column = 0; column < (identical ? 1 : sieve->column_count); column++) {
        screen_column *own = &sieve->columns[column];
        found |= own->has_nodata && match_column(sieve, column, own->nodata, &own->held);
    }
    for (size_t column = 0; found && column < sieve->column_count; column++) {
        screen_column *own = &sieve->columns[column];
        if (!own->has_nodata) {
            own->held = (place_set){0};
        } else if (identical && column > 0) {
            own->held = sieve->columns[0].held;
        }
    }
    return found;
}

static void find_overlaps(screen *sieve, bool identical) {
    sieve->has_voids = find_voids(sieve, identical);
    memset(&sieve->complete, UINT8_MAX, sizeof sieve->complete);
    sieve->complete.words[sieve->groups - 1] = places_of_group(sieve, sieve->groups - 1);
    sieve->all_nan = (place_set){0};
    sieve->overlap = sieve->column_count > 1 ? sieve->complete : sieve->all_nan;
    for (size_t group = 0; sieve->has_voids && group < sieve->groups; group++) {
        const uint64_t places = sieve->complete.words[group];
        place_counter claims = {0};
        for (size_t column = 0; column < sieve->column_count; column++) {
            uint64_t *held = &sieve->columns[column].held.words[group];
            *held = places & ~*held;
            count_in(&claims, *held);
            sieve->complete.words[group] &= *held;
        }
        sieve->overlap.words[group] = claims.two;
    }
}

static void start_block(screen *sieve, size_t count) {
    sieve->count = count;
    sieve->groups = (count + GROUP_PLACES - 1) / GROUP_PLACES;
}

static bool columns_are_identical(const screen *sieve) {
    const screen_column *first = &sieve->columns[0];
    for (size_t column = 1; column < sieve->column_count; column++) {
        const screen_column *own = &sieve->columns[column];
        if (own->dtype != first->dtype || own->has_nodata != first->has_nodata ||
            (own->has_nodata && memcmp(&own->nodata, &first->nodata, sizeof own->nodata) != 0)) {
            return false;
        }
    }
    size_t length = sieve->groups * GROUP_PLACES * dtype_size(first->dtype);
    return sieve->kernel->identical(sieve->elements, sieve->column_count, length);
}

static void add_held(const screen *sieve, size_t column, const place_set *matches, place_set *to) {
    for (size_t group = 0; group < sieve->groups; group++) {
        to->words[group] |= matches->words[group] & held_in_group(sieve, column, group);
    }
}

static void find_large_integers(const screen *sieve, size_t column, block_census *census) {
    bool is_signed = sieve->columns[column].dtype == SHF_INT64;
    uint64_t last = is_signed ? 0 - WIDEN_LIMIT : UINT64_MAX;
    bit_pattern large = {UINT64_MAX, WIDEN_LIMIT, last - WIDEN_LIMIT};
    place_set matches;
    if (match_column(sieve, column, large, &matches)) {
        add_held(sieve, column, &matches, &census->large);
    }
}

/* Fills the column's `finite`. */
static void survey_column(screen *sieve, size_t column, block_census *census) {
    screen_column *own = &sieve->columns[column];
    place_set matches = {0};
    if (own->dtype == SHF_INT64 || own->dtype == SHF_UINT64) {
        find_large_integers(sieve, column, census);
    } else if (dtype_is_float(own->dtype)) {
        match_column(sieve, column, pattern_of_non_finite(own->dtype), &matches);
    }
    uint64_t claims_other = 0;
    for (size_t group = 0; group < sieve->groups; group++) {
        uint64_t held = held_in_group(sieve, column, group);
        own->finite.words[group] = held & ~matches.words[group];
        census->of_class[ELEMENT_FINITE].words[group] |= own->finite.words[group];
        claims_other |= held & matches.words[group];
    }
    own->odd = (place_set){0};
    if (claims_other == 0) {
        return;
    }
    for (element_class other = ELEMENT_NAN; other <= ELEMENT_MINUS_INFINITY; other++) {
        if (match_class(sieve, column, other, &matches)) {
            add_held(sieve, column, &matches, &census->of_class[other]);
        }
    }
}

static void measure_group(screen *sieve, size_t group, uint64_t large, group_answer *answer) {
    uint64_t everywhere = UINT64_MAX;
    for (size_t column = 0; column < sieve->column_count; column++) {
        const screen_column *own = &sieve->columns[column];
        size_t offset = group * GROUP_PLACES * dtype_size(own->dtype);
        sieve->kernel->widen(sieve->elements[column] + offset, own->dtype,
                             sieve->values + column * GROUP_PLACES);
        sieve->present[column] = own->finite.words[group];
        everywhere &= own->finite.words[group];
    }
    group_question question = {.values = sieve->values,
                               .present = everywhere == UINT64_MAX ? NULL : sieve->present,
                               .operand_count = sieve->column_count,
                               .below = sieve->rule.below,
                               .above = sieve->rule.above,
                               .widest = sieve->widest};
    sieve->kernel->measure(&question, answer);
    if (large != 0) {
        measure_large_integers(sieve, group, large, answer);
    }
}

static void raise_widest(screen *sieve, uint64_t first, uint64_t wider,
                         const group_answer *answer) {
    /* From the last place down: on a rising ramp, that changes `widest` only once. */
    while (wider != 0) {
        size_t place = GROUP_PLACES - 1 - (size_t)__builtin_clzll(wider);
        split_gap gap = {answer->rounded[place], answer->rest[place]};
        if (gap.rounded > sieve->widest.rounded ||
            (gap.rounded == sieve->widest.rounded && gap.rest > sieve->widest.rest)) {
            sieve->widest = gap;
            sieve->widest_place = first + place;
        }
        wider ^= UINT64_C(1) << place;
    }
}

/* Among three claims or more, the only finite one or the only other one is the odd one out. */
static void mark_odd_class(screen *sieve, size_t group, uint64_t mixed) {
    place_counter claims = {0};
    place_counter finite = {0};
    place_counter other = {0};
    for (size_t column = 0; column < sieve->column_count; column++) {
        uint64_t held = held_in_group(sieve, column, group);
        count_in(&claims, held);
        count_in(&finite, sieve->present[column]);
        count_in(&other, held & ~sieve->present[column]);
    }
    for (size_t column = 0; column < sieve->column_count; column++) {
        uint64_t is_finite = sieve->present[column];
        uint64_t is_other = held_in_group(sieve, column, group) & ~is_finite;
        uint64_t alone = (is_finite & ~finite.two) | (is_other & ~other.two);
        uint64_t *odd = &sieve->columns[column].odd.words[group];
        *odd = (*odd & ~mixed) | (alone & claims.three & mixed);
    }
}

static void mark_outliers(screen *sieve, size_t group, uint64_t differ, const double *outlier) {
    for (size_t column = 0; column < sieve->column_count; column++) {
        uint64_t same = sieve->kernel->equal(sieve->values + column * GROUP_PLACES, outlier);
        sieve->columns[column].odd.words[group] |= same & sieve->present[column] & differ;
    }
}

/* Equal values can differ in their bits: zeros in sign, NaNs in payload, and bools. */
static uint64_t find_uneven_bits(const screen *sieve, size_t group, uint64_t places) {
    uint64_t uneven = 0;
    for (; places != 0; places &= places - 1) {
        size_t place = group * GROUP_PLACES + (size_t)__builtin_ctzll(places);
        uint64_t in_all = UINT64_MAX;
        uint64_t in_any = 0;
        for (size_t column = 0; column < sieve->column_count; column++) {
            if (screen_holds(sieve, column, place)) {
                in_all &= screen_element(sieve, column, place);
                in_any |= screen_element(sieve, column, place);
            }
        }
        uneven |= (uint64_t)(in_all != in_any) << (place % GROUP_PLACES);
    }
    return uneven;
}

static void decide_group(screen *sieve, uint64_t first, size_t group, const block_census *census) {
    uint64_t overlap = sieve->overlap.words[group];
    uint64_t finite = census->of_class[ELEMENT_FINITE].words[group];
    place_counter classes = {0};
    for (element_class sort = ELEMENT_FINITE; sort <= ELEMENT_MINUS_INFINITY; sort++) {
        count_in(&classes, census->of_class[sort].words[group]);
    }
    group_answer answer;
    measure_group(sieve, group, census->large.words[group] & overlap, &answer);

    /* Where the finite values are left to the judge, so is their gap, and so the whole place. */
    uint64_t unsure = overlap & finite & ~(answer.agree | answer.differ);
    uint64_t differ = overlap & ~unsure & (classes.two | (finite & answer.differ));
    uint64_t agree = overlap & ~(unsure | differ);
    if (sieve->rule.by_bits) {
        uint64_t uneven = find_uneven_bits(sieve, group, agree);
        unsure |= uneven;
        agree &= ~uneven;
    }
    sieve->unsure.words[group] = unsure;
    sieve->differ.words[group] = differ;
    sieve->all_nan.words[group] = agree & census->of_class[ELEMENT_NAN].words[group];

    uint64_t measured =
        sieve->rule.widest_must_agree ? agree & sieve->complete.words[group] : agree | differ;
    raise_widest(sieve, first + group * GROUP_PLACES, answer.wider & finite & measured, &answer);
    if (sieve->column_count > 2 && (differ & ~classes.two) != 0) {
        mark_outliers(sieve, group, differ, answer.outlier);
    }
    if (sieve->column_count > 2 && (differ & classes.two) != 0) {
        mark_odd_class(sieve, group, differ & classes.two);
    }
}

void screen_claims(screen *sieve, size_t count) {
    start_block(sieve, count);
    find_overlaps(sieve, false);
    sieve->all_agree = false;
    sieve->unsure = sieve->overlap;
    sieve->differ = (place_set){0};
    for (size_t column = 0; column < sieve->column_count; column++) {
        sieve->columns[column].odd = (place_set){0};
    }
}

void screen_block(screen *sieve, uint64_t first, size_t count) {
    start_block(sieve, count);
    sieve->all_agree = columns_are_identical(sieve);
    find_overlaps(sieve, sieve->all_agree);
    if (sieve->all_agree) {
        if (match_class(sieve, 0, ELEMENT_NAN, &sieve->all_nan)) {
            for (size_t group = 0; group < sieve->groups; group++) {
                sieve->all_nan.words[group] &= sieve->overlap.words[group];
            }
        }
        return;
    }
    block_census census = {0};
    for (size_t column = 0; column < sieve->column_count; column++) {
        survey_column(sieve, column, &census);
    }
    for (size_t group = 0; group < sieve->groups; group++) {
        decide_group(sieve, first, group, &census);
    }
}
