#include "core/arrays/check/claims.h"

/* Of the finite claims but `left_out`. */
static spread spread_of(const slab_reader *reader, const array_claim *left_out) {
    spread numbers = {0};
    for (size_t i = 0; i < reader->claim_count; i++) {
        const array_claim *made = &reader->claims[i];
        if (made->sort == ELEMENT_FINITE && made != left_out) {
            spread_add(&numbers, &made->value);
        }
    }
    return numbers;
}

bool claims_equal(const slab_reader *reader, const array_claim *a, const array_claim *b) {
    if (reader->model->by_bits && a->is_float) {
        return a->bits == b->bits;
    }
    return a->sort == b->sort && (a->sort != ELEMENT_FINITE || number_equal(&a->value, &b->value));
}

bool claims_agree(const slab_reader *reader, number *gap) {
    const spread numbers = spread_of(reader, NULL);
    bool agree = judge_spread(&numbers, &reader->options->allowed, gap);
    bool needs_equality = reader->model->by_bits || numbers.count < reader->claim_count;
    for (size_t i = 1; needs_equality && i < reader->claim_count; i++) {
        agree &= claims_equal(reader, &reader->claims[0], &reader->claims[i]);
    }
    return agree;
}

/* Whether it lies further from all the others than they lie from each other. */
static bool stands_apart(const slab_reader *reader, const array_claim *made) {
    const spread others = spread_of(reader, made);
    number width = {0};
    number below = {0};
    number above = {0};
    number_subtract(&width, others.greatest, others.least);
    number_subtract(&below, others.least, &made->value);
    number_subtract(&above, &made->value, others.greatest);
    bool apart = number_compare(&below, &width) > 0 || number_compare(&above, &width) > 0;
    number_clear(&width);
    number_clear(&below);
    number_clear(&above);
    return apart;
}

const array_claim *claims_outlier(const slab_reader *reader) {
    const spread numbers = spread_of(reader, NULL);
    const size_t others = reader->claim_count - numbers.count;
    for (size_t i = 0; reader->claim_count > 2 && i < reader->claim_count; i++) {
        const array_claim *made = &reader->claims[i];
        bool is_extreme = &made->value == numbers.least || &made->value == numbers.greatest;
        size_t of_its_sort = made->sort == ELEMENT_FINITE ? numbers.count : others;
        if (of_its_sort == 1 || (others == 0 && is_extreme && stands_apart(reader, made))) {
            return made;
        }
    }
    return NULL;
}
