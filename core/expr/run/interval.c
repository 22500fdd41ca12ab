#include "core/expr/run/interval.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/expr/run/apply.h"
#include "core/expr/run/interval_arithmetic.h"

#include <float.h>
#include <stdlib.h>

enum {
    MOST_SLOTS = 256,
    /* Bounds both terms of a small constant, an input in range, or a known result of rounding. */
    LEAF_BITS = 512
};

static interval_lanes read_constant(const expr_value *constant) {
    if (constant->type == EXPR_TRUTH) {
        return interval_exact(constant->truth);
    }
    const double below = number_round_down(&constant->number);
    if (!isnormal(below)) {
        return number_sign(&constant->number) == 0 ? interval_exact(0) : interval_unknown();
    }
    number exact = {0};
    number_set_double(&exact, below);
    const bool is_exact = number_equal(&exact, &constant->number);
    number_clear(&exact);
    return settle(splat(below), splat(is_exact ? 0 : fabs(below) * DBL_EPSILON));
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
        return a * INTERVAL_MOST_EXPONENT;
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
