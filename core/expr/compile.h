/*
 * Makes programs from expressions and from matrices. A program never changes, owns copies of all
 * that it needs, and can be shared by threads; core/expr/evaluate.h runs it.
 *
 *   1. token.c cuts the source into tokens, and parse*.c descends through the grammar.
 *   2. Each operation is checked for its types and ring (compile.c), and becomes a node of a DAG
 *      (graph.c), which shares equal nodes and folds constants.
 *   3. lower.c drops the nodes that no output needs, and gives the others slots.
 */
#ifndef CORE_EXPR_COMPILE_H
#define CORE_EXPR_COMPILE_H

#include "core/value/ring.h"

#define EXPRESSION_MAX_BYTES (1UL << 20)
#define EXPRESSION_MAX_DEPTH 200

typedef struct program program;

typedef enum program_use {
    PROGRAM_MAP,    /* numbers in, numbers out */
    PROGRAM_COLUMN, /* cells in, one value of any type out */
    PROGRAM_FILTER  /* cells in, one condition out */
} program_use;

/* Gives the number of the input that a name stands for, or fails with an error with no position. */
typedef bool name_resolver(const void *state, text name, uint32_t *input, shf_error *error);

/* x0, x1, ... are inputs 0, 1, ...; it needs no state. */
name_resolver resolve_coordinate;
/* The state is a list of strings ended by NULL, and a name's place in it is its input. */
name_resolver resolve_listed;

typedef struct expr_scope {
    program_use use;
    const ring *numbers; /* NULL is Q */
    name_resolver *resolve;
    const void *state;
    const struct variables *settings; /* for $NAME, which is a number in a map; may be NULL */
    bool empty_is_text;               /* "" is not among the view's spellings of blank */
} expr_scope;

/*
 * One output for each source. An input error has no position, and quotes the expression with the
 * column in it; `faulty`, if not NULL, gets the index of that source.
 */
bool program_compile(program **out, const text *sources, size_t count, const expr_scope *scope,
                     size_t *faulty, shf_error *error);

/* Output r is offsets[r] plus coefficients[k] * x[columns[k]] for k in starts[r]..starts[r + 1]. */
typedef struct affine_map {
    size_t row_count;
    size_t *starts; /* row_count + 1 of them */
    uint32_t *columns;
    number *coefficients;
    number *offsets; /* NULL for none */
} affine_map;

/* The map is only read, and its numbers have passed ring_admit. The use is PROGRAM_MAP. */
bool program_from_matrix(program **out, const affine_map *map, const ring *numbers,
                         shf_error *error);

/*
 * Writes a PROGRAM_MAP as a matrix, with ascending columns, no zero coefficient, and offsets.
 * `is_affine` is false, and `out` empty, unless it is built from sums, constant multiples and
 * divisions that are defined everywhere. The caller ends `out` with affine_map_clear.
 */
bool program_to_matrix(const program *code, affine_map *out, bool *is_affine, shf_error *error);
void affine_map_clear(affine_map *map);

/* The greatest input that it names, plus 1. */
size_t program_input_count(const program *code);
size_t program_output_count(const program *code);
/* The distinct inputs that it names, ascending. Others are never read. */
const uint32_t *program_inputs(const program *code, size_t *count);
/* Whether evaluate_terms could find anything. */
bool program_adds_cells(const program *code);
/* The item count of STAGE_COMPILE. */
size_t program_node_count(const program *code);

/* Accepts NULL. */
void program_destroy(program *code);

#endif
