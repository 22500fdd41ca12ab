/* Compiles expressions, and refuses those whose types or ring can never be right. */
#include "core/expr/compile.h"

#include "core/expr/compile/parser.h"

static type_set types_of(const parser *reader, node_id id) {
    return reader->dag->nodes[id].step.types;
}

static bool require_number(const parser *reader, node_id id) {
    return types_of(reader, id) != only_type(EXPR_TRUTH) ||
           fail_input(reader->error, NOWHERE,
                      "a condition is not a number; write if(condition, 1, 0)");
}

bool build_condition(parser *reader, const token *at, node_id *id) {
    type_set types = types_of(reader, *id);
    parser_point_at(reader, at);
    if (types == only_type(EXPR_NUMBER)) {
        return fail_input(reader->error, NOWHERE,
                          "a number is not a condition; compare it, as in x != 0");
    }
    return types == only_type(EXPR_TRUTH) ||
           graph_apply(reader->dag, OP_CONDITION, id, id, reader->error);
}

static bool check_operand(parser *reader, operation op, const token *at, node_id *operands,
                          unsigned index) {
    switch (OPERATIONS[op].family) {
    case FAMILY_ARITHMETIC:
        return require_number(reader, operands[index]);
    case FAMILY_COMPARISON:
        return types_of(reader, operands[1 - index]) != only_type(EXPR_NUMBER) ||
               require_number(reader, operands[index]);
    case FAMILY_LOGIC:
        return op == OP_IS_BLANK || build_condition(reader, at, &operands[index]);
    default:
        return true;
    }
}

bool build_operation(parser *reader, operation op, const token *at, const node_id *operands,
                     node_id *out) {
    const operation_facts *facts = &OPERATIONS[op];
    parser_point_at(reader, at);
    if (facts->needs_order && reader->dag->code->numbers.kind == RING_RESIDUES) {
        return fail_input(reader->error, NOWHERE,
                          "%s has no meaning over Z/n, whose residues are not ordered; use the "
                          "ring Z",
                          facts->spelling);
    }
    node_id checked[MAX_OPERANDS] = {0};
    memcpy(checked, operands, facts->arity * sizeof *operands);
    for (unsigned i = 0; i < facts->arity; i++) {
        if (!check_operand(reader, op, at, checked, i)) {
            return false;
        }
    }
    if (op == OP_NUMBER && types_of(reader, checked[0]) == only_type(EXPR_NUMBER)) {
        *out = checked[0];
        return true;
    }
    return graph_apply(reader->dag, op, checked, out, reader->error);
}

static bool build_output(parser *reader, node_id *out) {
    const token whole = {TOKEN_END, reader->source};
    switch (reader->scope->use) {
    case PROGRAM_MAP:
        return build_operation(reader, OP_NUMBER, &whole, out, out);
    case PROGRAM_FILTER:
        return build_condition(reader, &whole, out);
    default:
        return true;
    }
}

static bool compile_source(parser *reader, text source, size_t index) {
    program *code = reader->dag->code;
    if (source.length > EXPRESSION_MAX_BYTES) {
        return fail_input(reader->error, NOWHERE, "an expression is past the limit of 1 MiB");
    }
    reader->source = arena_copy(&code->storage, source);
    reader->dag->source = (uint32_t)index;
    code->sources[index] = reader->source;
    if (!arena_check(&code->storage, reader->error)) {
        return false;
    }
    return (parse_source(reader, &code->outputs[index]) &&
            build_output(reader, &code->outputs[index])) ||
           fail_in_expression(reader->error, reader->source, reader->dag->offset);
}

bool program_compile(program **out, const text *sources, size_t count, const expr_scope *scope,
                     size_t *faulty, shf_error *error) {
    graph dag;
    parser reader = {.dag = &dag, .scope = scope, .error = error};
    *out = NULL;
    bool ok = graph_begin(&dag, scope, count, error);
    if (ok) {
        dag.code->sources = arena_allocate(&dag.code->storage, count, sizeof *sources);
        ok = arena_check(&dag.code->storage, error);
    }
    size_t index = 0;
    while (ok && index < count) {
        ok = compile_source(&reader, sources[index], index);
        index += ok;
    }
    if (faulty != NULL) {
        *faulty = index < count ? index : 0;
    }
    ok = ok && graph_lower(&dag, out, error);
    buffer_clear(&reader.unquoted);
    graph_clear(&dag);
    return ok;
}
