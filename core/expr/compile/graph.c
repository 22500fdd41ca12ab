/* Builds the DAG, sharing nodes and folding constants as it goes. */
#include "core/expr/compile/graph.h"

#include "core/base/memory.h"

#include <stdlib.h>

/* Longer results are left to be made when the program runs, so that folding takes linear space. */
#define FOLDED_TEXT_BYTES 256

bool graph_begin(graph *dag, const expr_scope *scope, size_t output_count, shf_error *error) {
    *dag = (graph){.open_branch = NO_NODE, .code = allocate(1, sizeof(program), error)};
    program *code = dag->code;
    if (code == NULL) {
        return false;
    }
    code->use = scope->use;
    code->empty_is_text = scope->empty_is_text;
    if (scope->numbers != NULL) {
        code->numbers.kind = scope->numbers->kind;
        number_set(&code->numbers.modulus, &scope->numbers->modulus);
    }
    code->output_count = output_count;
    code->outputs = arena_allocate(&code->storage, output_count, sizeof *code->outputs);
    dag->folder = (calculator){.code = code, .text_limit = FOLDED_TEXT_BYTES};
    dag->modular = code->numbers.kind == RING_RESIDUES;
    return arena_check(&code->storage, error);
}

void graph_clear(graph *dag) {
    for (size_t i = 0; i < dag->constant_count; i++) {
        expr_value_clear(&dag->constants[i]);
    }
    free(dag->constants);
    free(dag->nodes);
    free(dag->newest);
    name_table_clear(&dag->meanings);
    calculator_clear(&dag->folder);
    buffer_clear(&dag->key);
    program_destroy(dag->code);
}

static bool append(graph *dag, instruction step, uint32_t meaning, node_id *out, shf_error *error) {
    if (dag->node_count >= NO_NODE) {
        return fail_memory(error);
    }
    if (!reserve(&dag->nodes, &dag->node_capacity, dag->node_count + 1, sizeof(node), error)) {
        return false;
    }
    step.source = dag->source;
    step.offset = dag->offset;
    *out = (node_id)dag->node_count++;
    node_id branch = step.op == OP_CONSTANT ? NO_NODE : dag->open_branch;
    dag->nodes[*out] = (node){.step = step, .meaning = meaning, .branch = branch};
    return true;
}

/* `key` says all that the node's value depends on. */
static bool share(graph *dag, instruction step, text key, node_id *out, shf_error *error) {
    size_t known = dag->meanings.count;
    uint32_t meaning = 0;
    if (!reserve(&dag->newest, &dag->newest_capacity, known + 1, sizeof(node_id), error) ||
        !name_table_add(&dag->meanings, key, &meaning, error)) {
        return false;
    }
    if (meaning < known) {
        node_id branch = dag->nodes[dag->newest[meaning]].branch;
        if (branch == NO_NODE || !dag->nodes[branch].closed) {
            *out = dag->newest[meaning];
            return true;
        }
    }
    if (!append(dag, step, meaning, out, error)) {
        return false;
    }
    dag->newest[meaning] = *out;
    return true;
}

static bool share_operation(graph *dag, instruction step, node_id *out, shf_error *error) {
    uint32_t key[3 + MAX_OPERANDS] = {step.op, step.modular + 2U * step.adds_cells, step.input};
    for (unsigned i = 0; i < OPERATIONS[step.op].arity; i++) {
        key[3 + i] = dag->nodes[step.operands[i]].meaning;
    }
    return share(dag, step, (text){(const char *)key, sizeof key}, out, error);
}

static bool add_constant(graph *dag, const expr_value *value, node_id *out, shf_error *error) {
    const uint32_t prefix[] = {OP_CONSTANT, value->type};
    dag->key.length = 0;
    buffer_add_bytes(&dag->key, prefix, sizeof prefix);
    expr_value_write(&dag->key, value);
    size_t count = dag->constant_count;
    instruction step = {
        .op = OP_CONSTANT, .constant = (uint32_t)count, .types = only_type(value->type)};
    if (!buffer_check(&dag->key, error) ||
        !reserve(&dag->constants, &dag->constant_capacity, count + 1, sizeof *value, error) ||
        !share(dag, step, buffer_text(&dag->key), out, error)) {
        return false;
    }
    if (dag->nodes[*out].step.constant == count) {
        expr_value *kept = &dag->constants[dag->constant_count++];
        *kept = (expr_value){.type = value->type, .truth = value->truth};
        if (value->type == EXPR_NUMBER) {
            number_set(&kept->number, &value->number);
            number_normalise(&kept->number);
        } else if (value->type == EXPR_TEXT) {
            kept->text = arena_copy(&dag->code->storage, value->text);
        }
    }
    return arena_check(&dag->code->storage, error);
}

bool graph_number(graph *dag, const number *value, node_id *out, shf_error *error) {
    return add_constant(dag, &(expr_value){.type = EXPR_NUMBER, .number = *value}, out, error);
}

bool graph_text(graph *dag, text value, node_id *out, shf_error *error) {
    return add_constant(dag, &(expr_value){.type = EXPR_TEXT, .text = value}, out, error);
}

bool graph_input(graph *dag, uint32_t input, node_id *out, shf_error *error) {
    type_set types = only_type(dag->code->use == PROGRAM_MAP ? EXPR_NUMBER : EXPR_CELL);
    instruction step = {.op = OP_INPUT, .input = input, .types = types};
    return share_operation(dag, step, out, error);
}

const expr_value *graph_constant(const graph *dag, node_id id) {
    const instruction *step = &dag->nodes[id].step;
    return step->op == OP_CONSTANT ? &dag->constants[step->constant] : NULL;
}

/* Leaves `folded` blank unless the operation succeeds at once and gives something small. */
static bool fold(graph *dag, const instruction *step, expr_value *folded, shf_error *error) {
    const expr_value *operands[MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < OPERATIONS[step->op].arity; i++) {
        operands[i] = graph_constant(dag, step->operands[i]);
        if (operands[i] == NULL) {
            return true;
        }
    }
    shf_error failure;
    if (is_cheap(dag->code, step, operands) &&
        !calculate(&dag->folder, step, operands, folded, &failure)) {
        return failure.status == SHF_BAD_INPUT || fail_memory(error);
    }
    if ((folded->type == EXPR_NUMBER && !is_small_number(&folded->number)) ||
        (folded->type == EXPR_TEXT && folded->text.length > FOLDED_TEXT_BYTES)) {
        expr_value_clear(folded);
    }
    return true;
}

static instruction step_for(const graph *dag, operation op, const node_id *operands) {
    instruction step = {
        .op = op, .types = only_type(OPERATIONS[op].result), .modular = dag->modular};
    memcpy(step.operands, operands, OPERATIONS[op].arity * sizeof *operands);
    return step;
}

bool graph_apply(graph *dag, operation op, const node_id *operands, node_id *out,
                 shf_error *error) {
    instruction step = step_for(dag, op, operands);
    step.adds_cells = (op == OP_ADD || op == OP_SUBTRACT) && dag->code->use != PROGRAM_MAP &&
                      !dag->expects_blank && graph_constant(dag, operands[0]) == NULL &&
                      graph_constant(dag, operands[1]) == NULL;
    dag->code->adds_cells |= step.adds_cells;
    expr_value folded = {0};
    bool ok = fold(dag, &step, &folded, error) &&
              (folded.type == EXPR_BLANK ? share_operation(dag, step, out, error)
                                         : add_constant(dag, &folded, out, error));
    expr_value_clear(&folded);
    return ok;
}

bool graph_open_branch(graph *dag, operation op, node_id operand, shf_error *error) {
    instruction step = step_for(dag, op, &operand);
    step.target = NO_NODE;
    node_id opened = 0;
    if (!append(dag, step, 0, &opened, error)) {
        return false;
    }
    dag->open_branch = opened;
    return true;
}

node_id graph_close_branch(graph *dag) {
    node_id closed = dag->open_branch;
    dag->nodes[closed].closed = true;
    dag->open_branch = dag->nodes[closed].branch;
    return closed;
}

/* A branch that is left without a target is dropped, and so is what only it needed. */
bool graph_choose(graph *dag, operation op, const node_id *operands, const node_id *branches,
                  node_id *out, shf_error *error) {
    const expr_value *first = graph_constant(dag, operands[0]);
    if (first != NULL) {
        *out = operands[chosen_operand(dag->code, op, first)];
        return true;
    }
    unsigned last = OPERATIONS[op].arity - 1;
    type_set types = dag->nodes[operands[last - 1]].step.types;
    if (op == OP_COALESCE && dag->code->use == PROGRAM_MAP && !(types & only_type(EXPR_TEXT))) {
        /* A map has no blanks. */
        *out = operands[0];
        return true;
    }
    instruction step = step_for(dag, op, operands);
    step.types = types | dag->nodes[operands[last]].step.types;
    size_t next = dag->node_count;
    if (!share_operation(dag, step, out, error)) {
        return false;
    }
    for (unsigned i = 0; *out == next && i < last; i++) {
        dag->nodes[branches[i]].step.target = i + 1 < last ? branches[i + 1] : *out;
    }
    return true;
}
