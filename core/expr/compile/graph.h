/*
 * The DAG that a program is lowered from. Nodes are numbered as they are made, operands first, so
 * their order is a stable topological one: that of the source, from left to right.
 */
#ifndef CORE_EXPR_COMPILE_GRAPH_H
#define CORE_EXPR_COMPILE_GRAPH_H

#include "core/base/names.h"
#include "core/expr/run/apply.h"

#define NO_NODE UINT32_MAX

typedef uint32_t node_id;

typedef struct node {
    instruction step; /* its operands and target are nodes */
    uint32_t meaning; /* equal for nodes that compute the same thing */
    node_id branch;   /* the innermost lazy branch that it lies in, or NO_NODE */
    bool closed;      /* of a branch: it has ended, so its nodes can no longer be shared */
} node;

typedef struct graph {
    program *code;
    node *nodes;
    size_t node_count;
    size_t node_capacity;
    expr_value *constants;
    size_t constant_count;
    size_t constant_capacity;
    name_table meanings;
    node_id *newest; /* for each meaning */
    size_t newest_capacity;
    node_id open_branch;
    calculator folder;
    buffer key;
    /* The caller keeps these up to date, and new nodes take them. */
    bool modular;
    bool expects_blank; /* within coalesce or is_blank */
    uint32_t source;
    uint32_t offset;
} graph;

/* End it with graph_clear, even after a failure. The caller sets code->outputs to nodes. */
bool graph_begin(graph *dag, const expr_scope *scope, size_t output_count, shf_error *error);
/* Drops what no output needs, assigns slots, and hands over the program. */
bool graph_lower(graph *dag, program **out, shf_error *error);
void graph_clear(graph *dag);

/* Each gives an earlier node where one has the same meaning and is sure to have been run. */
bool graph_number(graph *dag, const number *value, node_id *out, shf_error *error);
bool graph_text(graph *dag, text value, node_id *out, shf_error *error);
bool graph_input(graph *dag, uint32_t input, node_id *out, shf_error *error);
/* An operation that fails on constants is kept, to fail if it is run. */
bool graph_apply(graph *dag, operation op, const node_id *operands, node_id *out, shf_error *error);

/* The constant that a node is, or NULL. */
const expr_value *graph_constant(const graph *dag, node_id id);

/* Nodes made from now until graph_close_branch are run only when `op` says so of `operand`. */
bool graph_open_branch(graph *dag, operation op, node_id operand, shf_error *error);
/* Gives the branch's node. */
node_id graph_close_branch(graph *dag);
/* OP_IF, after its two branches, or OP_COALESCE, after its one. */
bool graph_choose(graph *dag, operation op, const node_id *operands, const node_id *branches,
                  node_id *out, shf_error *error);

#endif
