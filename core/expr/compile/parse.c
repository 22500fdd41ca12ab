/* The grammar. Only nesting recurses: a chain such as a + b + c is a loop. */
#include "core/expr/compile/parser.h"

#include "core/base/variables.h"

typedef bool rule(parser *reader, node_id *out);

static rule parse_or;
static rule parse_not;
static rule parse_signed;

void parser_point_at(parser *reader, const token *at) {
    reader->dag->offset = (uint32_t)(at->spelling.bytes - reader->source.bytes);
}

bool parser_advance(parser *reader) {
    if (!token_take(&reader->rest, &reader->next, reader->error)) {
        parser_point_at(reader, &reader->next);
        return false;
    }
    return true;
}

bool fail_expected(parser *reader, const char *wanted) {
    const token *found = &reader->next;
    parser_point_at(reader, found);
    if (found->kind == TOKEN_END) {
        return fail_input(reader->error, NOWHERE, "expected %s, but the expression ends", wanted);
    }
    return token_refuse_foreign(found, reader->error) &&
           fail_input(reader->error, NOWHERE, "expected %s, but found \"%.*s\"", wanted,
                      TEXT_ARG(found->spelling));
}

bool parser_expect(parser *reader, const char *symbol) {
    if (!token_is(&reader->next, symbol)) {
        const char quoted[] = {'"', symbol[0], '"', '\0'};
        return fail_expected(reader, quoted);
    }
    return parser_advance(reader);
}

static bool descend(parser *reader, unsigned *depth, rule *inner, node_id *out) {
    if (*depth == EXPRESSION_MAX_DEPTH) {
        parser_point_at(reader, &reader->next);
        return fail_input(reader->error, NOWHERE, "nesting is past the limit of %d levels",
                          EXPRESSION_MAX_DEPTH);
    }
    ++*depth;
    bool ok = inner(reader, out);
    --*depth;
    return ok;
}

bool parse_nested(parser *reader, node_id *out) {
    return descend(reader, &reader->bracket_depth, parse_or, out);
}

static bool build_number(parser *reader, text spelling, node_id *out) {
    graph *dag = reader->dag;
    number value = {0};
    bool ok = number_parse(&value, spelling, reader->error) &&
              ring_admit(program_ring(dag->code, dag->modular), &value, reader->error) &&
              graph_number(dag, &value, out, reader->error);
    number_clear(&value);
    return ok;
}

static bool build_variable(parser *reader, text name, node_id *out) {
    text value = {0};
    if (!variables_get(reader->scope->settings, name, &value, reader->error)) {
        return false;
    }
    return reader->scope->use == PROGRAM_MAP ? build_number(reader, value, out)
                                             : graph_text(reader->dag, value, out, reader->error);
}

static bool build_leaf(parser *reader, const token *leaf, node_id *out) {
    text contents = leaf->spelling;
    parser_point_at(reader, leaf);
    if (leaf->kind == TOKEN_NUMBER) {
        return build_number(reader, contents, out);
    }
    if (leaf->kind == TOKEN_VARIABLE) {
        return build_variable(reader, text_after(contents, 1), out);
    }
    if (leaf->kind != TOKEN_WORD) {
        token_unquote(&reader->unquoted, leaf);
        if (!buffer_check(&reader->unquoted, reader->error)) {
            return false;
        }
        contents = buffer_text(&reader->unquoted);
    }
    if (leaf->kind == TOKEN_TEXT) {
        return graph_text(reader->dag, contents, out, reader->error);
    }
    uint32_t input = 0;
    if (!reader->scope->resolve(reader->scope->state, contents, &input, reader->error)) {
        if (reader->error->status == SHF_BAD_INPUT) {
            (void)token_refuse_foreign(leaf, reader->error);
        }
        return false;
    }
    return graph_input(reader->dag, input, out, reader->error);
}

static bool parse_primary(parser *reader, node_id *out) {
    token first = reader->next;
    if (token_is(&first, "(")) {
        return parser_advance(reader) && parse_nested(reader, out) && parser_expect(reader, ")");
    }
    if (first.kind == TOKEN_END || first.kind == TOKEN_SYMBOL) {
        return fail_expected(reader, "a value");
    }
    if (!parser_advance(reader)) {
        return false;
    }
    if (first.kind == TOKEN_WORD && token_is(&reader->next, "(")) {
        return parse_call(reader, &first, out);
    }
    return build_leaf(reader, &first, out);
}

static bool parse_power(parser *reader, node_id *out) {
    if (!parse_primary(reader, out)) {
        return false;
    }
    token at = reader->next;
    if (!token_is(&at, "^")) {
        return true;
    }
    node_id operands[2] = {*out};
    bool modular = reader->dag->modular;
    reader->dag->modular = false;
    bool ok = parser_advance(reader) &&
              descend(reader, &reader->operator_depth, parse_signed, &operands[1]);
    reader->dag->modular = modular;
    return ok && build_operation(reader, OP_POWER, &at, operands, out);
}

static bool parse_prefixed(parser *reader, operation op, rule *inner, node_id *out) {
    token at = reader->next;
    node_id operand = 0;
    return parser_advance(reader) && descend(reader, &reader->operator_depth, inner, &operand) &&
           build_operation(reader, op, &at, &operand, out);
}

/* The operation from `first` to `last` that the next token spells, or OPERATION_COUNT. */
static operation next_operation(const parser *reader, operation first, operation last) {
    for (operation op = first; op <= last; op++) {
        if (token_is(&reader->next, OPERATIONS[op].spelling)) {
            return op;
        }
    }
    return OPERATION_COUNT;
}

static bool parse_signed(parser *reader, node_id *out) {
    operation op = next_operation(reader, OP_NUMBER, OP_NEGATE);
    return op == OPERATION_COUNT ? parse_power(reader, out)
                                 : parse_prefixed(reader, op, parse_signed, out);
}

/* Takes the operator and its right operand; `out` is the left one before, and the result after. */
static bool parse_infix(parser *reader, operation op, rule *operand, node_id *out) {
    token at = reader->next;
    node_id operands[2] = {*out};
    return parser_advance(reader) && operand(reader, &operands[1]) &&
           build_operation(reader, op, &at, operands, out);
}

static bool parse_chain(parser *reader, operation first, operation last, rule *operand,
                        node_id *out) {
    bool ok = operand(reader, out);
    while (ok) {
        operation op = next_operation(reader, first, last);
        if (op == OPERATION_COUNT) {
            break;
        }
        ok = parse_infix(reader, op, operand, out);
    }
    return ok;
}

static bool parse_product(parser *reader, node_id *out) {
    return parse_chain(reader, OP_MULTIPLY, OP_MODULO, parse_signed, out);
}

static bool parse_sum(parser *reader, node_id *out) {
    return parse_chain(reader, OP_ADD, OP_SUBTRACT, parse_product, out);
}

static bool parse_comparison(parser *reader, node_id *out) {
    if (!parse_sum(reader, out)) {
        return false;
    }
    token at = reader->next;
    if (token_is(&at, "in")) {
        return parse_membership(reader, out);
    }
    if (token_is(&at, "not")) {
        return parser_advance(reader) && parse_membership(reader, out) &&
               build_operation(reader, OP_NOT, &at, out, out);
    }
    operation op = next_operation(reader, OP_EQUAL, OP_GREATER_EQUAL);
    if (op != OPERATION_COUNT && !parse_infix(reader, op, parse_sum, out)) {
        return false;
    }
    if (next_operation(reader, OP_EQUAL, OP_GREATER_EQUAL) != OPERATION_COUNT) {
        parser_point_at(reader, &reader->next);
        return fail_input(reader->error, NOWHERE, "comparisons do not chain; join them with and");
    }
    return true;
}

static bool parse_not(parser *reader, node_id *out) {
    return token_is(&reader->next, "not") ? parse_prefixed(reader, OP_NOT, parse_not, out)
                                          : parse_comparison(reader, out);
}

static bool parse_and(parser *reader, node_id *out) {
    return parse_chain(reader, OP_AND, OP_AND, parse_not, out);
}

static bool parse_or(parser *reader, node_id *out) {
    return parse_chain(reader, OP_OR, OP_OR, parse_and, out);
}

bool parse_source(parser *reader, node_id *out) {
    reader->rest = reader->source;
    return parser_advance(reader) && parse_or(reader, out) &&
           (reader->next.kind == TOKEN_END || fail_expected(reader, "an operator"));
}
