/* Turns the DAG into a program: one pass backward finds what is needed, and one forward slots. */
#include "core/expr/compile/graph.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

#define TO_THE_END UINT32_MAX

typedef struct node_plan {
    bool needed;
    bool other_use;   /* some use does not read it as a number */
    node_id last_use; /* TO_THE_END for an output */
    uint32_t slot;
    uint32_t index; /* among the instructions */
} node_plan;

static bool reads_as_number(const graph *dag, const instruction *step, unsigned operand) {
    if (OPERATIONS[step->op].family == FAMILY_COMPARISON) {
        return dag->nodes[step->operands[1 - operand]].step.types == only_type(EXPR_NUMBER);
    }
    return OPERATIONS[step->op].family == FAMILY_ARITHMETIC;
}

static void find_needed(const graph *dag, node_plan *plans) {
    for (size_t i = 0; i < dag->code->output_count; i++) {
        plans[dag->code->outputs[i]] =
            (node_plan){.needed = true, .other_use = true, .last_use = TO_THE_END};
    }
    for (node_id id = (node_id)dag->node_count; id-- > 0;) {
        const instruction *step = &dag->nodes[id].step;
        if (OPERATIONS[step->op].family == FAMILY_BRANCH) {
            plans[id].needed = step->target != NO_NODE && plans[step->target].needed;
        }
        for (unsigned k = 0; plans[id].needed && k < OPERATIONS[step->op].arity; k++) {
            node_plan *operand = &plans[step->operands[k]];
            operand->last_use = operand->needed ? operand->last_use : id;
            operand->needed = true;
            operand->other_use = operand->other_use || !reads_as_number(dag, step, k);
        }
    }
}

/* Moves the constants that are needed into the program, and numbers the instructions. */
static bool place_constants(graph *dag, node_plan *plans, shf_error *error) {
    program *code = dag->code;
    code->constants = arena_allocate(&code->storage, dag->constant_count, sizeof(expr_value));
    if (code->constants == NULL) {
        return fail_memory(error);
    }
    for (size_t id = 0; id < dag->node_count; id++) {
        const instruction *step = &dag->nodes[id].step;
        if (plans[id].needed && step->op == OP_CONSTANT) {
            plans[id].slot = (uint32_t)code->constant_count;
            code->constants[code->constant_count++] = dag->constants[step->constant];
            dag->constants[step->constant] = (expr_value){0};
        } else if (plans[id].needed) {
            plans[id].index = (uint32_t)code->instruction_count++;
        }
    }
    code->slot_count = code->constant_count;
    code->instructions =
        arena_allocate(&code->storage, code->instruction_count, sizeof(instruction));
    return arena_check(&code->storage, error);
}

/* Branches only skip forward, so a slot is free once its last reader in the list has passed. */
static void assign_slots(const graph *dag, node_plan *plans, uint32_t *free_slots) {
    program *code = dag->code;
    size_t free_count = 0;
    for (node_id id = 0; id < dag->node_count; id++) {
        instruction step = dag->nodes[id].step;
        if (!plans[id].needed || step.op == OP_CONSTANT) {
            continue;
        }
        if (OPERATIONS[step.op].family == FAMILY_BRANCH) {
            step.target = plans[step.target].index;
        } else {
            step.result = free_count > 0 ? free_slots[--free_count] : (uint32_t)code->slot_count++;
            plans[id].slot = step.result;
        }
        for (unsigned k = 0; k < OPERATIONS[step.op].arity; k++) {
            node_plan *operand = &plans[step.operands[k]];
            step.operands[k] = operand->slot;
            if (operand->last_use == id && operand->slot >= code->constant_count) {
                free_slots[free_count++] = operand->slot;
                /* It may be this instruction's next operand too. */
                operand->last_use = TO_THE_END;
            }
        }
        step.only_as_number = !plans[id].other_use;
        code->instructions[plans[id].index] = step;
    }
    for (size_t i = 0; i < code->output_count; i++) {
        code->outputs[i] = plans[code->outputs[i]].slot;
    }
}

/* Names in branches that were folded away count too. */
static bool list_inputs(const graph *dag, uint32_t *space, shf_error *error) {
    program *code = dag->code;
    size_t count = 0;
    for (size_t id = 0; id < dag->node_count; id++) {
        const node *at = &dag->nodes[id];
        if (at->step.op == OP_INPUT && dag->newest[at->meaning] == id) {
            space[count++] = at->step.input;
        }
    }
    qsort(space, count, sizeof *space, compare_uint32s);
    code->inputs = arena_allocate(&code->storage, count, sizeof *space);
    if (code->inputs == NULL) {
        return fail_memory(error);
    }
    memcpy(code->inputs, space, count * sizeof *space);
    code->named_input_count = count;
    return true;
}

bool graph_lower(graph *dag, program **out, shf_error *error) {
    node_plan *plans = allocate(dag->node_count, sizeof *plans, error);
    uint32_t *space = plans == NULL ? NULL : allocate(dag->node_count, sizeof *space, error);
    bool ok = space != NULL && list_inputs(dag, space, error);
    if (ok) {
        find_needed(dag, plans);
        ok = place_constants(dag, plans, error);
    }
    if (ok) {
        assign_slots(dag, plans, space);
        dag->code->node_count = dag->node_count;
        *out = dag->code;
        dag->code = NULL;
    }
    free(plans);
    free(space);
    return ok;
}
