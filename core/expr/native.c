/* A condition is 1 or 0. The compiler has refused a condition that is used as a number. */
#include "core/expr/native.h"

#include "core/base/memory.h"
#include "core/expr/program.h"

#include <stdlib.h>

static bool read_constant(const expr_value *constant, fraction *out) {
    if (constant->type == EXPR_TRUTH) {
        fraction_set_integer(out, constant->truth);
        return true;
    }
    return fraction_of_number(out, &constant->number);
}

bool native_begin(native_map *map, const program *code, shf_error *error) {
    *map = (native_map){code, allocate(code->slot_count, sizeof(fraction), error)};
    if (map->slots == NULL) {
        return false;
    }
    bool can_run = program_is_numeric(code);
    for (size_t i = 0; can_run && i < code->constant_count; i++) {
        can_run = read_constant(&code->constants[i], &map->slots[i]);
    }
    if (!can_run) {
        native_clear(map);
    }
    return true;
}

void native_clear(native_map *map) {
    free(map->slots);
    map->slots = NULL;
}

static bool holds(const fraction *condition) {
    return condition->numerator != 0;
}

static bool use_order(operation op, fraction *out, const fraction *a, const fraction *b) {
    int order = 0;
    if (!fraction_compare(a, b, &order)) {
        return false;
    }
    if (op == OP_MIN || op == OP_MAX) {
        fraction_set(out, (order < 0) == (op == OP_MIN) ? a : b);
    } else {
        fraction_set_integer(out, comparison_holds(op, order));
    }
    return true;
}

static bool execute(const instruction *step, fraction *slots, const fraction *input) {
    fraction *out = &slots[step->result];
    const fraction *a = &slots[step->operands[0]];
    const fraction *b = &slots[step->operands[1]];
    switch (step->op) {
    case OP_INPUT:
        fraction_set(out, input);
        return true;
    case OP_IF:
        fraction_set(out, &slots[step->operands[holds(a) ? 1 : 2]]);
        return true;
    case OP_NEGATE:
        fraction_set_signed(out, a, true);
        return true;
    case OP_ABS:
        fraction_abs(out, a);
        return true;
    case OP_ADD:
        return fraction_add(out, a, b);
    case OP_SUBTRACT:
        return fraction_subtract(out, a, b);
    case OP_MULTIPLY:
        return fraction_multiply(out, a, b);
    case OP_DIVIDE:
        return fraction_divide(out, a, b);
    case OP_MODULO:
        return fraction_modulo(out, a, b);
    case OP_POWER:
        return fraction_power(out, a, b);
    case OP_FLOOR:
        return fraction_floor(out, a);
    case OP_ROUND:
        return fraction_round(out, a, b);
    case OP_MIN:
    case OP_MAX:
        return use_order(step->op, out, a, b);
    case OP_NOT:
        fraction_set_integer(out, !holds(a));
        return true;
    case OP_AND:
        fraction_set_integer(out, holds(a) && holds(b));
        return true;
    case OP_OR:
        fraction_set_integer(out, holds(a) || holds(b));
        return true;
    default:
        return OPERATIONS[step->op].family == FAMILY_COMPARISON && use_order(step->op, out, a, b);
    }
}

bool native_apply(native_map *map, fraction *value) {
    const program *code = map->code;
    if (map->slots == NULL) {
        return false;
    }
    size_t next = 0;
    while (next < code->instruction_count) {
        const instruction *step = &code->instructions[next++];
        if (step->op == OP_WHEN_TRUE || step->op == OP_WHEN_FALSE) {
            const bool is_taken =
                holds(&map->slots[step->operands[0]]) == (step->op == OP_WHEN_TRUE);
            next = is_taken ? next : step->target;
        } else if (!execute(step, map->slots, value)) {
            return false;
        }
    }
    fraction_set(value, &map->slots[code->outputs[0]]);
    return true;
}
