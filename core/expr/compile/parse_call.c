/* Function calls. */
#include "core/expr/compile/parser.h"

#include "core/base/suggest.h"

typedef struct function {
    operation op;
    const char *usage;
} function;

static const function FUNCTIONS[] = {
    {OP_IF, "if(condition, a, b)"},
    {OP_COALESCE, "coalesce(a, b, ...)"},
    {OP_ABS, "abs(x)"},
    {OP_MIN, "min(a, b, ...)"},
    {OP_MAX, "max(a, b, ...)"},
    {OP_FLOOR, "floor(x)"},
    {OP_ROUND, "round(x, places)"},
    {OP_IS_BLANK, "is_blank(x)"},
    {OP_LOWER, "lower(text)"},
    {OP_UPPER, "upper(text)"},
    {OP_TRIM, "trim(text)"},
    {OP_SUBSTR, "substr(text, start, length)"},
    {OP_CONCAT, "concat(a, b, ...)"},
    {OP_REPLACE, "replace(text, old, new)"},
    {OP_EXTRACT, "extract(text, pattern)"},
    {OP_DATE, "date(text)"},
    {OP_MONTH, "month(text)"},
    {OP_YEAR, "year(text)"},
};

typedef struct call {
    const function *called;
    const token *name;
} call;

static bool fail_argument_count(parser *reader, const call *site) {
    parser_point_at(reader, site->name);
    return fail_input(reader->error, NOWHERE, "wrong number of arguments; write %s",
                      site->called->usage);
}

/* An argument after the first. */
static bool parse_argument(parser *reader, const call *site, node_id *out) {
    if (token_is(&reader->next, ")")) {
        return fail_argument_count(reader, site);
    }
    return parser_expect(reader, ",") && parse_nested(reader, out);
}

static bool parse_lazy_argument(parser *reader, const call *site, operation when, node_id tested,
                                node_id *out, node_id *branch) {
    if (!graph_open_branch(reader->dag, when, tested, reader->error) ||
        !parse_argument(reader, site, out)) {
        return false;
    }
    *branch = graph_close_branch(reader->dag);
    return true;
}

/* In each of these three, `out` is the first argument before, and the call's result after. */
static bool parse_if(parser *reader, const call *site, node_id *out) {
    node_id operands[3] = {*out};
    node_id branches[2] = {0};
    return build_condition(reader, site->name, &operands[0]) &&
           parse_lazy_argument(reader, site, OP_WHEN_TRUE, operands[0], &operands[1],
                               &branches[0]) &&
           parse_lazy_argument(reader, site, OP_WHEN_FALSE, operands[0], &operands[2],
                               &branches[1]) &&
           graph_choose(reader->dag, OP_IF, operands, branches, out, reader->error);
}

/* f(a, b, c) is f(f(a, b), c). */
static bool parse_variadic(parser *reader, const call *site, node_id *out) {
    operation op = site->called->op;
    node_id operands[2] = {*out, *out};
    if (op != OP_COALESCE && token_is(&reader->next, ")")) {
        return (op != OP_CONCAT ||
                graph_text(reader->dag, text_of(""), &operands[1], reader->error)) &&
               build_operation(reader, op, site->name, operands, out);
    }
    bool ok = true;
    while (ok && token_is(&reader->next, ",")) {
        operands[0] = *out;
        if (op == OP_COALESCE) {
            node_id branch = 0;
            ok = parse_lazy_argument(reader, site, OP_WHEN_BLANK, *out, &operands[1], &branch) &&
                 graph_choose(reader->dag, op, operands, &branch, out, reader->error);
        } else {
            ok = parse_argument(reader, site, &operands[1]) &&
                 build_operation(reader, op, site->name, operands, out);
        }
    }
    return ok;
}

/* Without their last arguments, round gives an integer and substr runs to the end. */
static bool parse_fixed(parser *reader, const call *site, node_id *out) {
    operation op = site->called->op;
    unsigned arity = OPERATIONS[op].arity;
    const number omitted = number_decimal(op == OP_SUBSTR ? INT64_MAX : 0, 0);
    node_id operands[MAX_OPERANDS] = {*out};
    for (unsigned i = 1; i < arity; i++) {
        bool optional = i + 1 == arity && (op == OP_ROUND || op == OP_SUBSTR);
        bool ok = optional && token_is(&reader->next, ")")
                      ? graph_number(reader->dag, &omitted, &operands[i], reader->error)
                      : parse_argument(reader, site, &operands[i]);
        if (!ok) {
            return false;
        }
    }
    const expr_value *pattern = op == OP_EXTRACT ? graph_constant(reader->dag, operands[1]) : NULL;
    if (pattern != NULL && pattern->type == EXPR_TEXT) {
        parser_point_at(reader, site->name);
        if (!patterns_check(&reader->dag->folder.patterns, pattern->text, reader->error)) {
            return false;
        }
    }
    return build_operation(reader, op, site->name, operands, out);
}

static const function *find_function(parser *reader, const token *name) {
    suggestion search = suggestion_for_keyword(name->spelling);
    for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS; i++) {
        if (token_is(name, OPERATIONS[FUNCTIONS[i].op].spelling)) {
            return &FUNCTIONS[i];
        }
    }
    for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS; i++) {
        suggestion_offer(&search, text_of(OPERATIONS[FUNCTIONS[i].op].spelling));
    }
    parser_point_at(reader, name);
    (void)fail_unknown(reader->error, NOWHERE, "function", &search);
    return NULL;
}

static bool parse_other_arguments(parser *reader, const call *site, node_id *out) {
    switch (site->called->op) {
    case OP_IF:
        return parse_if(reader, site, out);
    case OP_COALESCE:
    case OP_MIN:
    case OP_MAX:
    case OP_CONCAT:
        return parse_variadic(reader, site, out);
    default:
        return parse_fixed(reader, site, out);
    }
}

bool parse_call(parser *reader, const token *name, node_id *out) {
    const call site = {find_function(reader, name), name};
    if (site.called == NULL || !parser_advance(reader)) {
        return false;
    }
    if (token_is(&reader->next, ")")) {
        return fail_argument_count(reader, &site);
    }
    const bool expected_blank = reader->dag->expects_blank;
    reader->dag->expects_blank |= site.called->op == OP_COALESCE || site.called->op == OP_IS_BLANK;
    if (!parse_nested(reader, out) || !parse_other_arguments(reader, &site, out)) {
        return false;
    }
    reader->dag->expects_blank = expected_blank;
    return token_is(&reader->next, ",") ? fail_argument_count(reader, &site)
                                        : parser_expect(reader, ")");
}
