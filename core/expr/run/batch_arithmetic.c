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
each_row(const expr_batch *runner, row_rule *rule, lane *out, const lane *a, const lane *b) {
    size_t count = runner->count;
    for (size_t row = 0; row < count; row++) {
        if (!rule(a->digits[row], b->digits[row], &out->digits[row])) {
            lane_flag_row(out, row, ROW_UNSURE);
        }
    }
    out->bound = runner->loops->measure(out->digits, count);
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

static void tighten(const expr_batch *runner, lane *loose) {
    if (loose->unreduced) {
        lane_reduce(runner, loose);
    } else {
        uint64_t measured = runner->loops->measure(loose->digits, runner->count);
        loose->bound = measured < loose->bound ? measured : loose->bound;
    }
}

/* Bounds grow faster than the values do, and residues are reduced only when they have to be. */
static bool cannot_overflow(const expr_batch *runner, operation op, lane *a, lane *b) {
    lane *order[] = {a->bound > b->bound ? a : b, a->bound > b->bound ? b : a};
    for (size_t i = 0; i < 2 && result_bound(op, a, b) > INT64_MAX; i++) {
        tighten(runner, order[i]);
    }
    return result_bound(op, a, b) <= INT64_MAX;
}

/* Both lanes are reduced. */
static void multiply_wide_residues(const expr_batch *runner, lane *out, const lane *a,
                                   const lane *b) {
    uint64_t modulus = (uint64_t)runner->modulus;
    for (size_t row = 0; row < runner->count; row++) {
        uint128 product = (uint128)(uint64_t)a->digits[row] * (uint64_t)b->digits[row];
        out->digits[row] = (int64_t)(product % modulus);
    }
    out->bound = modulus - 1;
    out->unreduced = false;
}

static void multiply(const expr_batch *runner, bool modular, lane *out, lane *a, lane *b) {
    begin_result(out, a, b, a->scale + b->scale);
    out->unreduced = modular;
    if (out->scale > NUMBER_MAX_SCALE) {
        lane_give_up(runner, out);
    } else if (cannot_overflow(runner, OP_MULTIPLY, a, b)) {
        bool narrow = a->bound <= INT32_MAX && b->bound <= INT32_MAX;
        pair_loop *loop = narrow ? runner->loops->multiply_narrow : runner->loops->multiply;
        loop(out->digits, a->digits, b->digits, runner->count);
        out->bound = a->bound * b->bound;
    } else if (modular) {
        multiply_wide_residues(runner, out, a, b);
    } else {
        each_row(runner, multiply_row, out, a, b);
    }
}

void lanes_align(expr_batch *runner, lane **a, lane **b) {
    int32_t difference = (*a)->scale - (*b)->scale;
    if (difference == 0) {
        return;
    }
    lane **lesser = difference < 0 ? a : b;
    int32_t places = difference < 0 ? -difference : difference;
    /* This is 1, written with as many places as are lacking. */
    const number one = number_decimal(POWERS_OF_TEN[places], places);
    lane_fill(runner, &runner->lanes[SPARE_FACTOR], &one);
    multiply(runner, false, &runner->lanes[SPARE_ALIGNED], *lesser, &runner->lanes[SPARE_FACTOR]);
    *lesser = &runner->lanes[SPARE_ALIGNED];
}

static void add_or_subtract(expr_batch *runner, bool modular, bool adding, lane *out, lane *a,
                            lane *b) {
    lanes_align(runner, &a, &b);
    begin_result(out, a, b, a->scale);
    out->unreduced = modular;
    if (cannot_overflow(runner, OP_ADD, a, b)) {
        pair_loop *loop = adding ? runner->loops->add : runner->loops->subtract;
        loop(out->digits, a->digits, b->digits, runner->count);
        out->bound = a->bound + b->bound;
    } else if (adding) {
        each_row(runner, add_row, out, a, b);
    } else {
        each_row(runner, subtract_row, out, a, b);
    }
}

static void combine_aligned(expr_batch *runner, operation op, lane *out, lane *a, lane *b) {
    lanes_align(runner, &a, &b);
    begin_result(out, a, b, a->scale);
    if (op == OP_MIN) {
        each_row(runner, min_row, out, a, b);
    } else if (op == OP_MAX) {
        each_row(runner, max_row, out, a, b);
    } else if (op == OP_MODULO) {
        each_row(runner, modulo_row, out, a, b);
    } else {
        each_row(runner, divide_exactly_row, out, a, b);
    }
}

static const number *constant_operand(const expr_batch *runner, const instruction *step) {
    const expr_value *constant = constant_in(runner, step->operands[1]);
    return constant != NULL && constant->type == EXPR_NUMBER ? &constant->number : NULL;
}

/* Dividing by 100, or by a unit of Z/n, is multiplying by its inverse. */
static bool multiply_by_inverse(expr_batch *runner, const instruction *step, lane *out, lane *a) {
    const number one = number_decimal(1, 0);
    const number *divisor = constant_operand(runner, step);
    number inverse = {0};
    bool fast = divisor != NULL &&
                ring_divide(program_ring(runner->code, step->modular), &inverse, &one, divisor) &&
                !inverse.is_big;
    if (fast) {
        lane_fill(runner, &runner->lanes[SPARE_FACTOR], &inverse);
        multiply(runner, step->modular, out, a, &runner->lanes[SPARE_FACTOR]);
    }
    number_clear(&inverse);
    return fast;
}

/* Squares and multiplies, from the exponent's highest bit down, between two lanes. */
static bool raise_to_constant(expr_batch *runner, const instruction *step, lane *out, lane *base) {
    const number *constant = constant_operand(runner, step);
    int64_t exponent = 0;
    if (constant == NULL || !number_get_int64(constant, &exponent) || exponent < 2) {
        return false;
    }
    int top = 63 - __builtin_clzll((uint64_t)exponent);
    int remaining = top + __builtin_popcountll((uint64_t)exponent) - 1;
    /* The last product must land in `out`. */
    lane *targets[2] = {out, &runner->lanes[SPARE_POWER]};
    lane *so_far = base;
    for (int bit = top - 1; bit >= 0; bit--) {
        lane *square = targets[--remaining % 2];
        multiply(runner, step->modular, square, so_far, so_far);
        so_far = square;
        if ((exponent >> bit) & 1) {
            so_far = targets[--remaining % 2];
            multiply(runner, step->modular, so_far, square, base);
        }
    }
    return true;
}

static bool drop_places(expr_batch *runner, const instruction *step, lane *out, const lane *a) {
    int64_t places = 0;
    if (step->op == OP_ROUND) {
        const number *constant = constant_operand(runner, step);
        if (constant == NULL || !number_get_int64(constant, &places) || places < 0) {
            return false;
        }
    }
    int32_t scale = places < a->scale ? (int32_t)places : a->scale;
    const number divisor = number_decimal(POWERS_OF_TEN[a->scale - scale], 0);
    lane *unit = &runner->lanes[SPARE_FACTOR];
    lane_fill(runner, unit, &divisor);
    begin_result(out, a, unit, scale);
    if (step->op == OP_ROUND) {
        each_row(runner, round_row, out, a, unit);
    } else {
        each_row(runner, floor_row, out, a, unit);
    }
    return true;
}

static lane *numbers_of(expr_batch *runner, const instruction *step, unsigned index) {
    return lane_as_numbers(runner, step->operands[index], &runner->lanes[SPARE_OPERAND + index]);
}

bool expr_batch_arithmetic(expr_batch *runner, const instruction *step, lane *out) {
    lane *a = numbers_of(runner, step, 0);
    const number zero = number_decimal(0, a->scale);
    switch (step->op) {
    case OP_NUMBER:
    case OP_NEGATE:
        lane_fill(runner, &runner->lanes[SPARE_FACTOR], &zero);
        add_or_subtract(runner, step->modular, step->op == OP_NUMBER, out,
                        &runner->lanes[SPARE_FACTOR], a);
        return true;
    case OP_ADD:
    case OP_SUBTRACT:
        add_or_subtract(runner, step->modular, step->op == OP_ADD, out, a,
                        numbers_of(runner, step, 1));
        return true;
    case OP_MULTIPLY:
        multiply(runner, step->modular, out, a, numbers_of(runner, step, 1));
        return true;
    case OP_POWER:
        return raise_to_constant(runner, step, out, a);
    case OP_ABS:
        begin_result(out, a, a, a->scale);
        each_row(runner, abs_row, out, a, a);
        return true;
    case OP_FLOOR:
    case OP_ROUND:
        return drop_places(runner, step, out, a);
    default:
        if (step->op == OP_DIVIDE &&
            program_ring(runner->code, step->modular)->kind != RING_INTEGERS) {
            return multiply_by_inverse(runner, step, out, a);
        }
        combine_aligned(runner, step->op, out, a, numbers_of(runner, step, 1));
        return true;
    }
}
