/* The inside of a program, for the ways of running it. */
#ifndef CORE_EXPR_PROGRAM_H
#define CORE_EXPR_PROGRAM_H

#include "core/base/names.h"
#include "core/expr/compile.h"
#include "core/expr/operation.h"

/*
 * Operands and results are slots. The first `constant_count` slots are the constants; the others
 * are written and reused as the program runs. A result never shares a slot with its own operands.
 */
typedef struct instruction {
    operation op;
    uint32_t operands[MAX_OPERANDS];
    uint32_t result;
    union {
        uint32_t input;    /* of OP_INPUT */
        uint32_t constant; /* of OP_CONSTANT, which only the compiler's graph has */
        uint32_t target;   /* of a branch: the instruction at which to go on if it is skipped */
    };
    type_set types;
    bool modular;        /* false over Z/n only within an exponent, which is an integer */
    bool only_as_number; /* every use reads the result as a number */
    bool adds_cells;     /* it is a + or - of two cells, outside coalesce and is_blank */
    uint32_t source;     /* which expression, and where in it, for messages */
    uint32_t offset;
} instruction;

struct program {
    program_use use;
    ring numbers;
    bool empty_is_text;
    instruction *instructions; /* every operand comes before its use */
    size_t instruction_count;
    expr_value *constants;
    size_t constant_count;
    size_t slot_count; /* the constants included */
    uint32_t *outputs; /* slots */
    size_t output_count;
    uint32_t *inputs;
    size_t named_input_count;
    text *sources; /* NULL if it was made from a matrix */
    size_t node_count;
    arena storage;    /* holds all of the above */
    bool adds_cells;  /* some instruction does */
    name_table *sets; /* the spellings of the literals of each long `in` */
    size_t set_count;
    size_t set_capacity;
};

/* Whether each value is a number or a condition, and it is known which. */
bool program_is_numeric(const program *code);

/* The ring in which an instruction computes. */
const ring *program_ring(const program *code, bool modular);

/* Adds the expression, and the column of `offset` in it, to an input error. Gives false. */
bool fail_in_expression(shf_error *error, text source, size_t offset);

#endif
