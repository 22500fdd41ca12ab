#include "core/arrays/check/form_filter.h"

/* Equal bits of two types of symbol mean nothing. */
static bool can_be_filtered(const slab_reader *reader) {
    for (size_t column = 1; reader->has_symbols && column < reader->work.operand_count; column++) {
        if (!pieces_share_type(reader_piece(reader, 0), reader_piece(reader, column))) {
            return false;
        }
    }
    return !reader->has_expression;
}

static void filter_part(slab_reader *part, place_set *doubted) {
    part->filter.widest = (split_gap){0, 0};
    cpu_filter_block(&part->filter, part->first, part->count);
    if (!part->filter.all_agree) {
        place_set_unite(doubted, &part->filter.differ);
        place_set_unite(doubted, &part->filter.unsure);
    }
}

void form_filter_block(slab_reader *reader) {
    cpu_filter *filter = &reader->filter;
    place_set doubted = NO_PLACES;
    if (!can_be_filtered(reader)) {
        reader_find_claims(reader);
        return;
    }
    filter_part(reader, &doubted);
    if (reader->has_symbols) {
        filter->widest = (split_gap){0, 0};
    } else {
        const cpu_filter *other = &reader->imaginary->filter;
        filter_part(reader->imaginary, &doubted);
        filter->widest =
            split_gap_exceeds(other->widest, filter->widest) ? other->widest : filter->widest;
        filter->all_agree &= other->all_agree;
        place_set_unite(&filter->all_nan, &other->all_nan);
    }
    place_set_subtract(&filter->all_nan, &doubted);
    filter->unsure = doubted;
    filter->differ = NO_PLACES;
    for (size_t column = 0; column < filter->column_count; column++) {
        filter->columns[column].odd = NO_PLACES;
    }
}
