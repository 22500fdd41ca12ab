/*
 * Arithmetic on lanes. Where the operands' bounds show that nothing can overflow, a vector loop
 * runs with no checks; otherwise each row is checked, and those that fail are left to the
 * reference.
 */
#include "core/expr/run/lane.h"

#include "core/value/rational.h"

/* False if the result does not fit or does not exist. */
typedef bool row_rule(int64_t a, int64_t b, int64_t *out);

static bool add_row(int64_t a, int64_t b, int64_t *out) {
    return !__builtin_add_overflow(a, b, out);
}

static bool subtract_row(int64_t a, int64_t b, int64_t *out) {
    return !__builtin_sub_overflow(a, b, out);
}

static bool multiply_row(int64_t a, int64_t b, int64_t *out) {
    return !__builtin_mul_overflow(a, b, out);
}

static bool divide_exactly_row(int64_t a, int64_t b, int64_t *out) {
    if (b == 0 || a == INT64_MIN) {
        return false;
    }
    *out = a / b;
    return a % b == 0;
}

static bool modulo_row(int64_t a, int64_t b, int64_t *out) {
    if (b == 0 || a == INT64_MIN) {
        return false;
    }
    int64_t rest = a % b;
    *out = rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
    return true;
}

static bool min_row(int64_t a, int64_t b, int64_t *out) {
    *out = a < b ? a : b;
    return true;
}

static bool max_row(int64_t a, int64_t b, int64_t *out) {
    *out = a > b ? a : b;
    return true;
}

static bool abs_row(int64_t a, int64_t unused, int64_t *out) {
    (void)unused;
    *out = (int64_t)magnitude_of(a);
    return a != INT64_MIN;
}

/* In these two, `unit` is a power of ten. */
static bool floor_row(int64_t a, int64_t unit, int64_t *out) {
    *out = a / unit - (a % unit < 0);
    return true;
}

static bool round_row(int64_t a, int64_t unit, int64_t *out) {
    int64_t twice_rest = a % unit * 2;
    *out = a / unit + (twice_rest >= unit) - (twice_rest <= -unit);
    return true;
}

/* Inlined, so that each rule gets a loop of its own with no call in it. */
__attribute__((always_inline)) static inline void
each_row(const stencils *chain, row_rule *rule, lane *out, const lane *a, const lane *b) {
    size_t count = chain->count;
    for (size_t row = 0; row < count; row++) {
        if (!rule(a->digits[row], b->digits[row], &out->digits[row])) {
            lane_flag_row(out, row, ROW_UNSURE);
        }
    }
    out->bound = chain->loops->measure(out->digits, count);
}

static void begin_result(lane *out, const lane *a, const lane *b, int32_t scale) {
    lane_begin(out, LANE_NUMBERS);
    lane_add_flags(out, a);
    lane_add_flags(out, b);
    out->scale = scale;
}

static uint128 result_bound(operation op, const lane *a, const lane *b) {
    return op == OP_MULTIPLY ? (uint128)a->bound * b->bound : (uint128)a->bound + b->bound;
}

static void tighten(const stencils *chain, lane *loose) {
    if (loose->unreduced) {
        lane_reduce(chain, loose);
    } else {
        uint64_t measured = chain->loops->measure(loose->digits, chain->count);
        loose->bound = measured < loose->bound ? measured : loose->bound;
    }
}

/* Bounds grow faster than the values do, and residues are reduced only when they have to be. */
static bool cannot_overflow(const stencils *chain, operation op, lane *a, lane *b) {
    lane *order[] = {a->bound > b->bound ? a : b, a->bound > b->bound ? b : a};
    for (size_t i = 0; i < 2 && result_bound(op, a, b) > INT64_MAX; i++) {
        tighten(chain, order[i]);
    }
    return result_bound(op, a, b) <= INT64_MAX;
}

/* Both lanes are reduced. */
static void multiply_wide_residues(const stencils *chain, lane *out, const lane *a, const lane *b) {
    uint64_t modulus = (uint64_t)chain->modulus;
    for (size_t row = 0; row < chain->count; row++) {
        uint128 product = (uint128)(uint64_t)a->digits[row] * (uint64_t)b->digits[row];
        out->digits[row] = (int64_t)(product % modulus);
    }
    out->bound = modulus - 1;
    out->unreduced = false;
}

static void multiply(const stencils *chain, bool modular, lane *out, lane *a, lane *b) {
    begin_result(out, a, b, a->scale + b->scale);
    out->unreduced = modular;
    if (out->scale > NUMBER_MAX_SCALE) {
        lane_give_up(chain, out);
    } else if (cannot_overflow(chain, OP_MULTIPLY, a, b)) {
        bool narrow = a->bound <= INT32_MAX && b->bound <= INT32_MAX;
        pair_loop *loop = narrow ? chain->loops->multiply_narrow : chain->loops->multiply;
        loop(out->digits, a->digits, b->digits, chain->count);
        out->bound = a->bound * b->bound;
    } else if (modular) {
        multiply_wide_residues(chain, out, a, b);
    } else {
        each_row(chain, multiply_row, out, a, b);
    }
}

void lanes_align(stencils *chain, lane **a, lane **b) {
    int32_t difference = (*a)->scale - (*b)->scale;
    if (difference == 0) {
        return;
    }
    lane **lesser = difference < 0 ? a : b;
    int32_t places = difference < 0 ? -difference : difference;
    /* This is 1, written with as many places as are lacking. */
    const number one = number_decimal(POWERS_OF_TEN[places], places);
    lane_fill(chain, &chain->lanes[SPARE_FACTOR], &one);
    multiply(chain, false, &chain->lanes[SPARE_ALIGNED], *lesser, &chain->lanes[SPARE_FACTOR]);
    *lesser = &chain->lanes[SPARE_ALIGNED];
}

static void add_or_subtract(stencils *chain, bool modular, bool adding, lane *out, lane *a,
                            lane *b) {
    lanes_align(chain, &a, &b);
    begin_result(out, a, b, a->scale);
    out->unreduced = modular;
    if (cannot_overflow(chain, OP_ADD, a, b)) {
        pair_loop *loop = adding ? chain->loops->add : chain->loops->subtract;
        loop(out->digits, a->digits, b->digits, chain->count);
        out->bound = a->bound + b->bound;
    } else if (adding) {
        each_row(chain, add_row, out, a, b);
    } else {
        each_row(chain, subtract_row, out, a, b);
    }
}

static void combine_aligned(stencils *chain, operation op, lane *out, lane *a, lane *b) {
    lanes_align(chain, &a, &b);
    begin_result(out, a, b, a->scale);
    if (op == OP_MIN) {
        each_row(chain, min_row, out, a, b);
    } else if (op == OP_MAX) {
        each_row(chain, max_row, out, a, b);
    } else if (op == OP_MODULO) {
        each_row(chain, modulo_row, out, a, b);
    } else {
        each_row(chain, divide_exactly_row, out, a, b);
    }
}

static const number *constant_operand(const stencils *chain, const instruction *step) {
    const expr_value *constant = constant_in(chain, step->operands[1]);
    return constant != NULL && constant->type == EXPR_NUMBER ? &constant->number : NULL;
}

/* Dividing by 100, or by a unit of Z/n, is multiplying by its inverse. */
static bool multiply_by_inverse(stencils *chain, const instruction *step, lane *out, lane *a) {
    const number one = number_decimal(1, 0);
    const number *divisor = constant_operand(chain, step);
    number inverse = {0};
    bool fast = divisor != NULL &&
                ring_divide(program_ring(chain->code, step->modular), &inverse, &one, divisor) &&
                !inverse.is_big;
    if (fast) {
        lane_fill(chain, &chain->lanes[SPARE_FACTOR], &inverse);
        multiply(chain, step->modular, out, a, &chain->lanes[SPARE_FACTOR]);
    }
    number_clear(&inverse);
    return fast;
}

/* Squares and multiplies, from the exponent's highest bit down, between two lanes. */
static bool raise_to_constant(stencils *chain, const instruction *step, lane *out, lane *base) {
    const number *constant = constant_operand(chain, step);
    int64_t exponent = 0;
    if (constant == NULL || !number_get_int64(constant, &exponent) || exponent < 2) {
        return false;
    }
    int top = 63 - __builtin_clzll((uint64_t)exponent);
    int remaining = top + __builtin_popcountll((uint64_t)exponent) - 1;
    /* The last product must land in `out`. */
    lane *targets[2] = {out, &chain->lanes[SPARE_POWER]};
    lane *so_far = base;
    for (int bit = top - 1; bit >= 0; bit--) {
        lane *square = targets[--remaining % 2];
        multiply(chain, step->modular, square, so_far, so_far);
        so_far = square;
        if ((exponent >> bit) & 1) {
            so_far = targets[--remaining % 2];
            multiply(chain, step->modular, so_far, square, base);
        }
    }
    return true;
}

static bool drop_places(stencils *chain, const instruction *step, lane *out, const lane *a) {
    int64_t places = 0;
    if (step->op == OP_ROUND) {
        const number *constant = constant_operand(chain, step);
        if (constant == NULL || !number_get_int64(constant, &places) || places < 0) {
            return false;
        }
    }
    int32_t scale = places < a->scale ? (int32_t)places : a->scale;
    const number divisor = number_decimal(POWERS_OF_TEN[a->scale - scale], 0);
    lane *unit = &chain->lanes[SPARE_FACTOR];
    lane_fill(chain, unit, &divisor);
    begin_result(out, a, unit, scale);
    if (step->op == OP_ROUND) {
        each_row(chain, round_row, out, a, unit);
    } else {
        each_row(chain, floor_row, out, a, unit);
    }
    return true;
}

static lane *numbers_of(stencils *chain, const instruction *step, unsigned index) {
    return lane_as_numbers(chain, step->operands[index], &chain->lanes[SPARE_OPERAND + index]);
}

bool expr_batch_arithmetic(stencils *chain, const instruction *step, lane *out) {
    lane *a = numbers_of(chain, step, 0);
    const number zero = number_decimal(0, a->scale);
    switch (step->op) {
    case OP_NUMBER:
    case OP_NEGATE:
        lane_fill(chain, &chain->lanes[SPARE_FACTOR], &zero);
        add_or_subtract(chain, step->modular, step->op == OP_NUMBER, out,
                        &chain->lanes[SPARE_FACTOR], a);
        return true;
    case OP_ADD:
    case OP_SUBTRACT:
        add_or_subtract(chain, step->modular, step->op == OP_ADD, out, a,
                        numbers_of(chain, step, 1));
        return true;
    case OP_MULTIPLY:
        multiply(chain, step->modular, out, a, numbers_of(chain, step, 1));
        return true;
    case OP_POWER:
        return raise_to_constant(chain, step, out, a);
    case OP_ABS:
        begin_result(out, a, a, a->scale);
        each_row(chain, abs_row, out, a, a);
        return true;
    case OP_FLOOR:
    case OP_ROUND:
        return drop_places(chain, step, out, a);
    default:
        if (step->op == OP_DIVIDE &&
            program_ring(chain->code, step->modular)->kind != RING_INTEGERS) {
            return multiply_by_inverse(chain, step, out, a);
        }
        combine_aligned(chain, step->op, out, a, numbers_of(chain, step, 1));
        return true;
    }
}
