/* Both sides of an `if` are computed, and the side not taken is dropped. A condition is 1 or 0. */
#include "core/expr/run/apply.h"
#include "core/expr/run/interval_arithmetic.h"

#include <stdlib.h>

#ifndef INTERVAL_APPLY
#define INTERVAL_APPLY interval_apply
#endif

/* False unless all lanes hold one integer, from -INTERVAL_MOST_EXPONENT to INTERVAL_MOST_EXPONENT.
 */
static inline bool read_exponent(interval_lanes exponent, int *out) {
    const double value = exponent.value[0];
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        if (exponent.error[lane] != 0 || exponent.value[lane] != value) {
            return false;
        }
    }
    if (fabs(value) > INTERVAL_MOST_EXPONENT) {
        return false;
    }
    *out = (int)value;
    return *out == value;
}

static inline interval_lanes power(interval_lanes base, interval_lanes exponent) {
    int times = 0;
    if (!read_exponent(exponent, &times)) {
        return interval_unknown();
    }
    interval_lanes product = times == 0 ? known_if(base.error < INFINITY, interval_exact(1)) : base;
    for (int done = 1; done < abs(times); done++) {
        product = interval_multiply(product, base);
    }
    return times < 0 ? interval_divide(interval_exact(1), product) : product;
}

static inline interval_lanes round_to(interval_lanes a, interval_lanes places) {
    int count = 0;
    if (!read_exponent(places, &count)) {
        return interval_unknown();
    }
    const interval_lanes ten = interval_exact((double)POWERS_OF_TEN[abs(count)]);
    const interval_lanes scaled =
        count < 0 ? interval_divide(interval_abs(a), ten) : interval_multiply(interval_abs(a), ten);
    const interval_lanes units = interval_floor(interval_add(scaled, interval_exact(0.5)));
    const interval_lanes size =
        count < 0 ? interval_multiply(units, ten) : interval_divide(units, ten);
    /* Where the sign is in doubt, the size is 0 or unknown. */
    return interval_choose(a.value < 0, interval_negate(size), size);
}

static inline interval_lanes modulo(interval_lanes a, interval_lanes b) {
    return interval_add(
        a, interval_negate(interval_multiply(b, interval_floor(interval_divide(a, b)))));
}

static inline interval_lanes condition(lane_mask holds, interval_lanes a, interval_lanes b) {
    return known_if(order_is_clear(a, b),
                    (interval_lanes){choose(holds, splat(1), splat(0)), splat(0)});
}

static inline interval_lanes operate(operation op, interval_lanes a, interval_lanes b,
                                     interval_lanes c) {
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
        return interval_unknown();
    }
}

static void execute(const instruction *step, interval_column *slots, const interval_column *input) {
    interval_column *out = &slots[step->result];
    if (step->op == OP_INPUT) {
        for (size_t row = 0; row < INTERVAL_ROWS; row += LANE_COUNT) {
            const interval_lanes given = load(input, row);
            store(out, row, settle(given.value, given.error));
        }
        return;
    }
    const operation op = step->op;
    const interval_column *a = &slots[step->operands[0]];
    const interval_column *b = &slots[step->operands[1]];
    const interval_column *c = &slots[step->operands[2]];
    for (size_t row = 0; row < INTERVAL_ROWS; row += LANE_COUNT) {
        store(out, row, operate(op, load(a, row), load(b, row), load(c, row)));
    }
}

void INTERVAL_APPLY(interval_map *map, interval_column *rows) {
    const program *code = map->code;
    if (map->slots == NULL) {
        fill(rows, interval_unknown());
        return;
    }
    for (size_t i = 0; i < code->instruction_count; i++) {
        if (OPERATIONS[code->instructions[i].op].family != FAMILY_BRANCH) {
            execute(&code->instructions[i], map->slots, rows);
        }
    }
    /* A constant program, too, knows nothing of a row that has no value. */
    for (size_t row = 0; row < INTERVAL_ROWS; row += LANE_COUNT) {
        const lane_mask has_value = load(rows, row).error < INFINITY;
        store(rows, row, known_if(has_value, load(&map->slots[code->outputs[0]], row)));
    }
}
