/* Both sides of an `if` are computed, and the side not taken is dropped. A condition is 1 or 0. */
#include "core/expr/run/interval.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/expr/run/apply.h"
#include "core/expr/run/interval_arithmetic.h"

#include <float.h>
#include <stdlib.h>

enum {
    MOST_SLOTS = 256,
    MOST_EXPONENT = 16,
    /* Bounds both terms of a small constant, an input in range, or a known result of rounding. */
    LEAF_BITS = 512
};

static const interval_pair UNKNOWN = {{0, 0}, {INFINITY, INFINITY}};

static inline interval_pair load(const interval_column *column, size_t row) {
    interval_pair found;
    memcpy(&found.value, &column->value[row], sizeof found.value);
    memcpy(&found.error, &column->error[row], sizeof found.error);
    return found;
}

static inline void store(interval_column *column, size_t row, interval_pair made) {
    memcpy(&column->value[row], &made.value, sizeof made.value);
    memcpy(&column->error[row], &made.error, sizeof made.error);
}

static void fill(interval_column *column, interval_pair each) {
    for (size_t row = 0; row < INTERVAL_ROWS; row += 2) {
        store(column, row, each);
    }
}

static interval_pair read_constant(const expr_value *constant) {
    if (constant->type == EXPR_TRUTH) {
        return interval_exact(constant->truth);
    }
    const double below = number_round_down(&constant->number);
    if (!isnormal(below)) {
        return number_sign(&constant->number) == 0 ? interval_exact(0) : UNKNOWN;
    }
    number exact = {0};
    number_set_double(&exact, below);
    const bool is_exact = number_equal(&exact, &constant->number);
    number_clear(&exact);
    return settle(both(below), both(is_exact ? 0 : fabs(below) * DBL_EPSILON));
}

/* A bound on the bits of the result's numerator and denominator, from those of the operands. */
static size_t bound_bits(const instruction *step, const size_t *bits) {
    const size_t a = bits[step->operands[0]];
    const size_t b = bits[step->operands[1]];
    switch (step->op) {
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
    case OP_DIVIDE:
        return a + b + 1;
    case OP_MODULO:
        return a + 2 * b;
    case OP_POWER:
        return a * MOST_EXPONENT;
    case OP_NEGATE:
    case OP_ABS:
    case OP_MIN:
    case OP_MAX:
        return larger(a, b);
    case OP_IF:
        return larger(b, bits[step->operands[2]]);
    default:
        return LEAF_BITS;
    }
}

/* A value past NUMBER_MAX_BITS is a failure too, and its double does not show it. */
static bool stays_within_limit(const program *code) {
    size_t bits[MOST_SLOTS] = {0};
    for (size_t i = 0; i < code->constant_count; i++) {
        const expr_value *constant = &code->constants[i];
        if (constant->type == EXPR_NUMBER && !is_small_number(&constant->number)) {
            return false;
        }
        bits[i] = LEAF_BITS;
    }
    for (size_t i = 0; i < code->instruction_count; i++) {
        const instruction *step = &code->instructions[i];
        if (OPERATIONS[step->op].family != FAMILY_BRANCH) {
            bits[step->result] = bound_bits(step, bits);
            if (bits[step->result] > NUMBER_MAX_BITS) {
                return false;
            }
        }
    }
    return true;
}

bool interval_begin(interval_map *map, const program *code, shf_error *error) {
    *map = (interval_map){.code = code};
    if (code->slot_count > MOST_SLOTS || !program_is_numeric(code) || !stays_within_limit(code)) {
        return true;
    }
    map->slots = allocate(code->slot_count, sizeof *map->slots, error);
    for (size_t i = 0; map->slots != NULL && i < code->constant_count; i++) {
        fill(&map->slots[i], read_constant(&code->constants[i]));
    }
    return map->slots != NULL;
}

void interval_clear(interval_map *map) {
    free(map->slots);
    map->slots = NULL;
}

/* False unless both rows hold one integer, from -MOST_EXPONENT to MOST_EXPONENT. */
static inline bool read_exponent(interval_pair exponent, int *out) {
    const double value = exponent.value[0];
    if (exponent.error[0] + exponent.error[1] != 0 || exponent.value[1] != value ||
        !(fabs(value) <= MOST_EXPONENT)) {
        return false;
    }
    *out = (int)value;
    return *out == value;
}

static inline interval_pair power(interval_pair base, interval_pair exponent) {
    int times = 0;
    if (!read_exponent(exponent, &times)) {
        return UNKNOWN;
    }
    interval_pair product = times == 0 ? known_if(base.error < INFINITY, interval_exact(1)) : base;
    for (int done = 1; done < abs(times); done++) {
        product = interval_multiply(product, base);
    }
    return times < 0 ? interval_divide(interval_exact(1), product) : product;
}

static inline interval_pair round_to(interval_pair a, interval_pair places) {
    int count = 0;
    if (!read_exponent(places, &count)) {
        return UNKNOWN;
    }
    const interval_pair ten = interval_exact((double)POWERS_OF_TEN[abs(count)]);
    const interval_pair scaled =
        count < 0 ? interval_divide(interval_abs(a), ten) : interval_multiply(interval_abs(a), ten);
    const interval_pair units = interval_floor(interval_add(scaled, interval_exact(0.5)));
    const interval_pair size =
        count < 0 ? interval_multiply(units, ten) : interval_divide(units, ten);
    /* Where the sign is in doubt, the size is 0 or unknown. */
    return interval_choose(a.value < 0, interval_negate(size), size);
}

static inline interval_pair modulo(interval_pair a, interval_pair b) {
    return interval_add(
        a, interval_negate(interval_multiply(b, interval_floor(interval_divide(a, b)))));
}

static inline interval_pair condition(pair_mask holds, interval_pair a, interval_pair b) {
    return known_if(order_is_clear(a, b),
                    (interval_pair){choose(holds, both(1), both(0)), both(0)});
}

static inline interval_pair operate(operation op, interval_pair a, interval_pair b,
                                    interval_pair c) {
    switch (op) {
    case OP_IF:
        return known_if(a.error == 0, interval_choose(a.value != 0, b, c));
    case OP_NEGATE:
        return interval_negate(a);
    case OP_ABS:
        return interval_abs(a);
    case OP_ADD:
        return interval_add(a, b);
    case OP_SUBTRACT:
        return interval_add(a, interval_negate(b));
    case OP_MULTIPLY:
        return interval_multiply(a, b);
    case OP_DIVIDE:
        return interval_divide(a, b);
    case OP_MODULO:
        return modulo(a, b);
    case OP_POWER:
        return power(a, b);
    case OP_FLOOR:
        return interval_floor(a);
    case OP_ROUND:
        return round_to(a, b);
    case OP_MIN:
        return interval_min(a, b);
    case OP_MAX:
        return interval_negate(interval_min(interval_negate(a), interval_negate(b)));
    case OP_EQUAL:
        return condition(a.value == b.value, a, b);
    case OP_NOT_EQUAL:
        return condition(a.value != b.value, a, b);
    case OP_LESS:
        return condition(a.value < b.value, a, b);
    case OP_LESS_EQUAL:
        return condition(a.value <= b.value, a, b);
    case OP_GREATER:
        return condition(a.value > b.value, a, b);
    case OP_GREATER_EQUAL:
        return condition(a.value >= b.value, a, b);
    case OP_NOT:
        return condition(a.value == 0, a, interval_exact(0));
    case OP_AND:
        return condition((a.value != 0) & (b.value != 0), a, b);
    case OP_OR:
        return condition((a.value != 0) | (b.value != 0), a, b);
    default:
        return UNKNOWN;
    }
}

static void execute(const instruction *step, interval_column *slots, const interval_column *input) {
    interval_column *out = &slots[step->result];
    if (step->op == OP_INPUT) {
        for (size_t row = 0; row < INTERVAL_ROWS; row += 2) {
            const interval_pair given = load(input, row);
            store(out, row, settle(given.value, given.error));
        }
        return;
    }
    const operation op = step->op;
    const interval_column *a = &slots[step->operands[0]];
    const interval_column *b = &slots[step->operands[1]];
    const interval_column *c = &slots[step->operands[2]];
    for (size_t row = 0; row < INTERVAL_ROWS; row += 2) {
        store(out, row, operate(op, load(a, row), load(b, row), load(c, row)));
    }
}

void interval_apply(interval_map *map, interval_column *rows) {
    const program *code = map->code;
    if (map->slots == NULL) {
        fill(rows, UNKNOWN);
        return;
    }
    for (size_t i = 0; i < code->instruction_count; i++) {
        if (OPERATIONS[code->instructions[i].op].family != FAMILY_BRANCH) {
            execute(&code->instructions[i], map->slots, rows);
        }
    }
    /* A constant program, too, knows nothing of a row that has no value. */
    for (size_t row = 0; row < INTERVAL_ROWS; row += 2) {
        const pair_mask has_value = load(rows, row).error < INFINITY;
        store(rows, row, known_if(has_value, load(&map->slots[code->outputs[0]], row)));
    }
}
