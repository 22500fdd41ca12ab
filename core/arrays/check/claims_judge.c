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

const slab_reader *claims_wider_part(const slab_reader *reader, number *gap) {
    const spread numbers = claims_spread(reader, NULL);
    judge_spread(&numbers, reader->allowed, gap);
    if (!reader->is_complex) {
        return reader;
    }
    number other = {0};
    claims_wider_part(reader->imaginary, &other);
    const bool is_wider = number_compare(&other, gap) > 0;
    if (is_wider) {
        number_set(gap, &other);
    }
    number_clear(&other);
    return is_wider ? reader->imaginary : reader;
}

bool claims_are_finite(const slab_reader *reader) {
    for (size_t i = 0; i < reader->claim_count; i++) {
        if (reader->claims[i].sort != ELEMENT_FINITE) {
            return false;
        }
    }
    return !reader->is_complex || claims_are_finite(reader->imaginary);
}

/* The functions that speak of a part leave aside the imaginary parts that a reader may have. */
static bool parts_equal(const slab_reader *reader, const array_claim *a, const array_claim *b) {
    if (a->is_nodata || b->is_nodata) {
        return a->is_nodata == b->is_nodata;
    }
    if (a->is_symbol || b->is_symbol) {
        return a->bits == b->bits &&
               pieces_share_type(reader_piece(reader, a->column), reader_piece(reader, b->column));
    }
    if (reader->model->floats == FLOATS_BY_BITS && a->is_float) {
        return a->bits == b->bits;
    }
    return a->sort == b->sort && (a->sort != ELEMENT_FINITE || number_equal(&a->value, &b->value));
}

bool claims_equal(const slab_reader *reader, const array_claim *a, const array_claim *b) {
    return parts_equal(reader, a, b) &&
           (!reader->is_complex || parts_equal(reader->imaginary, reader_imaginary(reader, a),
                                               reader_imaginary(reader, b)));
}

static bool are_few_steps_apart(const slab_reader *reader, const array_claim *a,
                                const array_claim *b) {
    const shf_dtype coarse =
        dtype_coarser(reader->operands[a->column].dtype, reader->operands[b->column].dtype);
    uint64_t steps = 0;
    return reader->allowed->has_ulp && a->is_float && b->is_float &&
           element_steps(coarse, &a->value, &b->value, &steps) && steps <= reader->allowed->ulp;
}

static bool parts_agree(const slab_reader *reader, const array_claim *a, const array_claim *b) {
    const float_rule floats = reader->model->floats;
    if (floats == FLOATS_BY_BITS || a->sort != ELEMENT_FINITE || b->sort != ELEMENT_FINITE) {
        return parts_equal(reader, a, b) &&
               (floats != FLOATS_IEEE || a->sort != ELEMENT_NAN || a->is_nodata || a->is_symbol);
    }
    spread pair = {0};
    number gap = {0};
    spread_add(&pair, &a->value);
    spread_add(&pair, &b->value);
    const bool agree = judge_spread(&pair, reader->allowed, &gap);
    number_clear(&gap);
    return agree || are_few_steps_apart(reader, a, b);
}

bool claims_pair_agrees(const slab_reader *reader, const array_claim *a, const array_claim *b) {
    return parts_agree(reader, a, b) &&
           (!reader->is_complex || parts_agree(reader->imaginary, reader_imaginary(reader, a),
                                               reader_imaginary(reader, b)));
}

/* Whether every claim agrees with each of the first `count`. */
static bool all_agree_with(const slab_reader *reader, size_t count) {
    for (size_t first = 0; first < count; first++) {
        for (size_t second = first + 1; second < reader->claim_count; second++) {
            if (!parts_agree(reader, &reader->claims[first], &reader->claims[second])) {
                return false;
            }
        }
    }
    return true;
}

static bool all_parts_agree(const slab_reader *reader, number *gap) {
    const spread numbers = claims_spread(reader, NULL);
    const bool extremes_agree = judge_spread(&numbers, reader->allowed, gap);
    if (reader->model->floats == FLOATS_BY_BITS || numbers.count < reader->claim_count) {
        return extremes_agree && all_agree_with(reader, 1);
    }
    /* Steps depend on the types of each pair, so the extremes do not decide them. */
    return extremes_agree ||
           (reader->allowed->has_ulp && all_agree_with(reader, reader->claim_count));
}

bool claims_agree(const slab_reader *reader, number *gap) {
    if (!reader->is_complex) {
        return all_parts_agree(reader, gap);
    }
    const bool agree = all_parts_agree(reader, gap) && all_parts_agree(reader->imaginary, gap);
    claims_wider_part(reader, gap);
    return agree;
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

static const array_claim *find_odd_part(const slab_reader *reader) {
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

/* The one that differs from the others, if those are all equal. */
static const array_claim *find_odd_symbol(const slab_reader *reader) {
    const array_claim *claims = reader->claims;
    const array_claim *usual = claims_equal(reader, &claims[0], &claims[1]) ? claims : &claims[2];
    const array_claim *odd = NULL;
    size_t count = 0;
    for (size_t i = 0; i < reader->claim_count; i++) {
        if (!claims_equal(reader, usual, &claims[i])) {
            odd = &claims[i];
            count++;
        }
    }
    return count == 1 ? odd : NULL;
}

const array_claim *claims_outlier(const slab_reader *reader) {
    if (reader->has_symbols) {
        return reader->claim_count > 2 ? find_odd_symbol(reader) : NULL;
    }
    if (!reader->is_complex) {
        return find_odd_part(reader);
    }
    number gap = {0};
    const slab_reader *part = claims_wider_part(reader, &gap);
    if (all_parts_agree(part, &gap)) {
        part = part == reader ? reader->imaginary : reader;
    }
    number_clear(&gap);
    const array_claim *odd = find_odd_part(part);
    return odd == NULL ? NULL : &reader->claims[odd - part->claims];
}
