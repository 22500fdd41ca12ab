/* The operations of a program, and what the compiler knows of each. */
#ifndef CORE_EXPR_OPERATION_H
#define CORE_EXPR_OPERATION_H

#include "core/expr/value.h"

#define MAX_OPERANDS 3

typedef enum operation {
    OP_CONSTANT,
    OP_INPUT,

    /* Each of these opens a lazy branch, which is skipped unless the operand is... */
    OP_WHEN_TRUE,
    OP_WHEN_FALSE,
    OP_WHEN_BLANK,
    /* ...and these close the branches, and read only the one that ran. */
    OP_IF,
    OP_COALESCE,

    OP_NUMBER, /* its operand, read as a number */
    OP_NEGATE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MODULO,
    OP_POWER,
    OP_ABS,
    OP_MIN,
    OP_MAX,
    OP_FLOOR,
    OP_ROUND,

    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,

    OP_CONDITION, /* its operand, read as true or false */
    OP_NOT,
    OP_AND,
    OP_OR,
    OP_IS_BLANK,
    /* Whether it equals a member of one of the program's sets, which the second operand numbers. */
    OP_AMONG_NUMBERS,
    OP_AMONG_TEXTS,

    OP_LOWER,
    OP_UPPER,
    OP_TRIM,
    OP_SUBSTR,
    OP_CONCAT,
    OP_REPLACE,
    OP_EXTRACT,
    OP_DATE,
    OP_MONTH,
    OP_YEAR,

    OPERATION_COUNT
} operation;

typedef enum operation_family {
    FAMILY_SOURCE,
    FAMILY_BRANCH,
    FAMILY_CHOICE,
    FAMILY_ARITHMETIC,
    FAMILY_COMPARISON,
    FAMILY_LOGIC,
    FAMILY_TEXT
} operation_family;

typedef struct operation_facts {
    const char *spelling;
    unsigned arity;
    operation_family family;
    expr_type result; /* EXPR_BLANK where the operands decide it */
    bool needs_order; /* it means nothing over Z/n */
} operation_facts;

extern const operation_facts OPERATIONS[OPERATION_COUNT];

/* A set of the types that a value may have. Any value may also be blank. */
typedef uint8_t type_set;

static inline type_set only_type(expr_type type) {
    return (type_set)(1U << type);
}

/* Whether a comparison holds of two values, given the sign of their difference. */
bool comparison_holds(operation op, int order);

#endif
