#include "core/arrays/check/claims.h"

#include "core/value/dtype_exact.h"

void split_gap_to_number(number *out, split_gap gap) {
    number rest = {0};
    number_set_double(out, gap.rounded);
    number_set_double(&rest, gap.rest);
    number_add(out, out, &rest);
    number_clear(&rest);
}

spread claims_spread(const slab_reader *reader, const array_claim *left_out) {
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
    if (a->is_nodata || b->is_nodata) {
        return a->is_nodata == b->is_nodata;
    }
    if (reader->model->floats == FLOATS_BY_BITS && a->is_float) {
        return a->bits == b->bits;
    }
    return a->sort == b->sort && (a->sort != ELEMENT_FINITE || number_equal(&a->value, &b->value));
}

static bool are_few_steps_apart(const slab_reader *reader, const array_claim *a,
                                const array_claim *b) {
    const shf_dtype coarse =
        dtype_coarser(reader->operands[a->column].dtype, reader->operands[b->column].dtype);
    uint64_t steps = 0;
    return reader->allowed->has_ulp && a->is_float && b->is_float &&
           element_steps(coarse, &a->value, &b->value, &steps) && steps <= reader->allowed->ulp;
}

bool claims_pair_agrees(const slab_reader *reader, const array_claim *a, const array_claim *b) {
    const float_rule floats = reader->model->floats;
    if (floats == FLOATS_BY_BITS || a->sort != ELEMENT_FINITE || b->sort != ELEMENT_FINITE) {
        return claims_equal(reader, a, b) &&
               (floats != FLOATS_IEEE || a->sort != ELEMENT_NAN || a->is_nodata);
    }
    spread pair = {0};
    number gap = {0};
    spread_add(&pair, &a->value);
    spread_add(&pair, &b->value);
    const bool agree = judge_spread(&pair, reader->allowed, &gap);
    number_clear(&gap);
    return agree || are_few_steps_apart(reader, a, b);
}

/* Whether every claim agrees with each of the first `count`. */
static bool all_agree_with(const slab_reader *reader, size_t count) {
    for (size_t first = 0; first < count; first++) {
        for (size_t second = first + 1; second < reader->claim_count; second++) {
            if (!claims_pair_agrees(reader, &reader->claims[first], &reader->claims[second])) {
                return false;
            }
        }
    }
    return true;
}

bool claims_agree(const slab_reader *reader, number *gap) {
    const spread numbers = claims_spread(reader, NULL);
    const bool extremes_agree = judge_spread(&numbers, reader->allowed, gap);
    if (reader->model->floats == FLOATS_BY_BITS || numbers.count < reader->claim_count) {
        return extremes_agree && all_agree_with(reader, 1);
    }
    /* Steps depend on the types of each pair, so the extremes do not decide them. */
    return extremes_agree ||
           (reader->allowed->has_ulp && all_agree_with(reader, reader->claim_count));
}

/* Whether it lies further from all the others than they lie from each other. */
static bool stands_apart(const slab_reader *reader, const array_claim *made) {
    const spread others = claims_spread(reader, made);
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
    const spread numbers = claims_spread(reader, NULL);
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
