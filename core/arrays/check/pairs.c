#include "core/arrays/check/pairs.h"

#include "core/arrays/check/claims.h"
#include "core/base/memory.h"
#include "core/compare/cpu/filter_gaps.h"

#include <stdlib.h>

/* The columns of one view, of which it has several where it overlaps itself. */
typedef struct view_columns {
    size_t first;
    size_t end;
    size_t twin;       /* the first view with the very same claims throughout the block */
    place_set telling; /* where its first column differs from any other bits of its dtype */
} view_columns;

void pair_counter_clear(pair_counter *pairs) {
    cpu_filter_clear(&pairs->filter);
    free(pairs->views);
}

static bool are_read_alike(const slab_reader *reader, size_t a, size_t b) {
    const operand *first = &reader->operands[a];
    const operand *second = &reader->operands[b];
    return reader->has_only_numbers && first->dtype == second->dtype &&
           first->has_nodata == second->has_nodata && first->nodata_bits == second->nodata_bits &&
           reader->columns[a].expression == reader->columns[b].expression;
}

static bool are_twins(const slab_reader *reader, const view_columns *a, const view_columns *b) {
    const cpu_filter *filter = &reader->filter;
    const unsigned char *runs[] = {filter->elements[a->first], filter->elements[b->first]};
    bool has_nan = false;
    return a->end - a->first == 1 && b->end - b->first == 1 &&
           are_read_alike(reader, a->first, b->first) &&
           filter->kernel->identical(runs, 2, reader->operands[a->first].dtype, filter->groups,
                                     &has_nan) &&
           !(has_nan && filter->rule.nan_differs) &&
           (!filter->has_voids || memcmp(&filter->columns[a->first].held,
                                         &filter->columns[b->first].held, sizeof(place_set)) == 0);
}

/* With no tolerance, a finite value other than 0 has only its own bits. */
static place_set find_telling(const slab_reader *reader, size_t column) {
    const cpu_filter *filter = &reader->filter;
    const shf_dtype dtype = reader->operands[column].dtype;
    if (reader->has_expression || !reader->has_only_numbers || dtype == SHF_BOOL ||
        !tolerance_is_zero(reader->allowed)) {
        return NO_PLACES;
    }
    place_set telling = filter->columns[column].finite;
    place_set zeros = NO_PLACES;
    if (dtype_is_float(dtype) &&
        filter->kernel->match(filter->elements[column], dtype_size(dtype), filter->groups,
                              pattern_of_value(dtype, 0), zeros.words)) {
        place_set_subtract(&telling, &zeros);
    }
    return telling;
}

static size_t list_views(pair_counter *pairs, const slab_reader *reader) {
    size_t count = 0;
    for (size_t column = 0; column < reader->work.operand_count; column++) {
        if (column == 0 || reader_view(reader, column) != reader_view(reader, column - 1)) {
            pairs->views[count++].first = column;
        }
        pairs->views[count - 1].end = column + 1;
    }
    for (size_t i = 0; i < count; i++) {
        view_columns *own = &pairs->views[i];
        own->twin = 0;
        while (own->twin < i && (pairs->views[own->twin].twin != own->twin ||
                                 !are_twins(reader, &pairs->views[own->twin], own))) {
            own->twin++;
        }
        own->telling =
            own->twin == 0 || pairs->is_plain ? NO_PLACES : find_telling(reader, own->first);
    }
    return count;
}

/* Moves to `differ` what bits alone decide, and drops from `unsure` what they clear. */
static void compare_bits(const cpu_filter *filter, size_t a, size_t b, const place_set *telling,
                         place_set *unsure, place_set *differ) {
    place_set same = NO_PLACES;
    filter->kernel->equal(filter->elements[a], filter->elements[b],
                          dtype_size(filter->columns[a].dtype), filter->groups, same.words);
    for (size_t group = 0; group < filter->groups; group++) {
        const uint64_t may_clear = filter->rule.nan_differs ? telling->words[group] : UINT64_MAX;
        differ->words[group] |= unsure->words[group] & ~same.words[group] & telling->words[group];
        unsure->words[group] &= ~(telling->words[group] | (same.words[group] & may_clear));
    }
}

static bool filter_pair(cpu_filter *pair, const slab_reader *reader, const size_t *columns,
                        place_set *unsure, place_set *differ, shf_error *error) {
    if (!cpu_filter_begin(pair, reader->filter.kernel, reader->rule, 2, error)) {
        return false;
    }
    for (size_t side = 0; side < 2; side++) {
        cpu_filter_set_column(pair, side, &reader->operands[columns[side]]);
        pair->elements[side] = reader->filter.elements[columns[side]];
    }
    cpu_filter_block(pair, 0, reader->count);
    for (size_t group = 0; group < pair->groups; group++) {
        unsure->words[group] &= pair->all_agree ? 0 : UINT64_MAX;
        differ->words[group] |= unsure->words[group] & pair->differ.words[group];
        unsure->words[group] &= pair->unsure.words[group];
    }
    return true;
}

/* Adds to `differ` the mismatches at which two columns differ. */
static bool compare_columns(pair_counter *pairs, slab_reader *reader, size_t a, size_t b,
                            const place_set *telling, place_set *differ, shf_error *error) {
    const cpu_filter *filter = &reader->filter;
    place_set unsure = filter->differ;
    place_set_intersect(&unsure, cpu_filter_held(filter, a));
    place_set_intersect(&unsure, cpu_filter_held(filter, b));
    if (!place_set_is_empty(&unsure) && are_read_alike(reader, a, b)) {
        compare_bits(filter, a, b, telling, &unsure, differ);
    }
    const size_t columns[] = {a, b};
    const bool are_plain = reader->has_only_numbers && reader->columns[a].expression == 0 &&
                           reader->columns[b].expression == 0;
    if (!place_set_is_empty(&unsure) && are_plain &&
        !filter_pair(&pairs->filter, reader, columns, &unsure, differ, error)) {
        return false;
    }
    for (size_t at = place_set_next(&unsure, 0, reader->count); at < reader->count;
         at = place_set_next(&unsure, at + 1, reader->count)) {
        if (!reader_claim(reader, a, at, &reader->claims[0], error) ||
            !reader_claim(reader, b, at, &reader->claims[1], error)) {
            return false;
        }
        if (!claims_pair_agrees(reader, &reader->claims[0], &reader->claims[1])) {
            place_set_add(differ, at);
        }
    }
    return true;
}

static bool count_pair(slab_reader *reader, size_t a, size_t b, const place_set *differ,
                       result *found, shf_error *error) {
    cpu_filter *filter = &reader->filter;
    const uint32_t first = reader_view(reader, a);
    const uint32_t second = reader_view(reader, b);
    const uint64_t count = cpu_filter_count(filter, differ);
    if (count == 0 || first == second) {
        return true;
    }
    if (first == found->reference || second == found->reference) {
        place_set_unite(&filter->columns[first == found->reference ? b : a].odd, differ);
    }
    return result_count_pair(found, first, second, count, error);
}

static bool compare_views(pair_counter *pairs, slab_reader *reader, const view_columns *own,
                          const view_columns *other, result *found, shf_error *error) {
    const uint32_t first = reader_view(reader, own->first);
    const uint32_t second = reader_view(reader, other->first);
    uint64_t count = 0;
    /* Blame needs the places, and not only their number. */
    if (pairs->is_plain && first != found->reference && second != found->reference &&
        own->end - own->first == 1 && other->end - other->first == 1 &&
        cpu_filter_count_apart(&reader->filter, own->first, other->first, &count)) {
        return count == 0 || result_count_pair(found, first, second, count, error);
    }
    place_set differ = NO_PLACES;
    for (size_t a = own->first; a < own->end; a++) {
        for (size_t b = other->first; b < other->end; b++) {
            const place_set *telling = a == own->first ? &own->telling : &NO_PLACES;
            if (!compare_columns(pairs, reader, a, b, telling, &differ, error)) {
                return false;
            }
        }
    }
    return count_pair(reader, own->first, other->first, &differ, found, error);
}

static void forget_odd_at_reference(slab_reader *reader, size_t reference) {
    cpu_filter *filter = &reader->filter;
    for (size_t own = 0; reference != NO_REFERENCE && own < filter->column_count; own++) {
        for (size_t column = 0;
             reader_view(reader, own) == reference && column < filter->column_count; column++) {
            place_set_subtract(&filter->columns[column].odd, cpu_filter_held(filter, own));
        }
    }
}

static bool is_plain(const slab_reader *reader) {
    const cpu_filter *filter = &reader->filter;
    if (reader->has_expression || !reader->has_only_numbers || filter->has_voids ||
        filter->rule.has_ulp || filter->rule.by_bits) {
        return false;
    }
    const place_set non_finite = cpu_filter_non_finite(filter);
    return place_set_is_empty(&non_finite) && place_set_is_empty(&filter->large);
}

bool pairs_count_block(pair_counter *pairs, slab_reader *reader, bool has_all, result *found,
                       shf_error *error) {
    const size_t columns = reader->work.operand_count;
    forget_odd_at_reference(reader, found->reference);
    if (columns == 2) {
        return count_pair(reader, 0, 1, &reader->filter.differ, found, error);
    }
    if (!reserve(&pairs->views, &pairs->view_capacity, columns, sizeof *pairs->views, error)) {
        return false;
    }
    pairs->is_plain = has_all && is_plain(reader);
    /* The first view's twins are mostly all but a few, so they are met only from the other side. */
    const size_t count = list_views(pairs, reader);
    for (size_t i = 1; i < count; i++) {
        const view_columns *own = &pairs->views[i];
        for (size_t k = 0; own->twin != 0 && k < count; k++) {
            const view_columns *other = &pairs->views[k];
            if (other->twin != own->twin && (other->twin == 0 || k > i) &&
                !compare_views(pairs, reader, own, other, found, error)) {
                return false;
            }
        }
    }
    return true;
}
