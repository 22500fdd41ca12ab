/* Shared by the grammar (parse.c), function calls (parse_call.c) and type checks (compile.c). */
#ifndef CORE_EXPR_COMPILE_PARSER_H
#define CORE_EXPR_COMPILE_PARSER_H

#include "core/expr/compile/graph.h"
#include "core/expr/compile/token.h"

typedef struct parser {
    graph *dag;
    const expr_scope *scope;
    text source;
    text rest; /* what follows `next` */
    token next;
    unsigned bracket_depth;
    unsigned operator_depth; /* signs, `not` and `^`, which nest without brackets */
    buffer unquoted;
    shf_error *error; /* an input error is at the byte dag->offset of the source */
} parser;

/* Makes `at` the place of the next node or error. */
void parser_point_at(parser *reader, const token *at);
bool parser_advance(parser *reader);
/* Takes the symbol, or fails. */
bool parser_expect(parser *reader, const char *symbol);

bool fail_expected(parser *reader, const char *wanted);

/* A whole expression within brackets: this is where nesting is counted. */
bool parse_nested(parser *reader, node_id *out);
/* The whole source. */
bool parse_source(parser *reader, node_id *out);
/* The next token is the bracket after the function's name. */
bool parse_call(parser *reader, const token *name, node_id *out);
/* The next token should be `in`. `out` is the value before it, and then the result. */
bool parse_membership(parser *reader, node_id *out);

/* Checks the operands' types and the ring, and adds the operation that is written at `at`. */
bool build_operation(parser *reader, operation op, const token *at, const node_id *operands,
                     node_id *out);
/* Replaces a node by its reading as true or false. */
bool build_condition(parser *reader, const token *at, node_id *id);

#endif
