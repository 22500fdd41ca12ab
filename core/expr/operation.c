#include "core/expr/operation.h"

const operation_facts OPERATIONS[OPERATION_COUNT] = {
    [OP_CONSTANT] = {"", 0, FAMILY_SOURCE, EXPR_BLANK, false},
    [OP_INPUT] = {"", 0, FAMILY_SOURCE, EXPR_BLANK, false},
    [OP_WHEN_TRUE] = {"", 1, FAMILY_BRANCH, EXPR_BLANK, false},
    [OP_WHEN_FALSE] = {"", 1, FAMILY_BRANCH, EXPR_BLANK, false},
    [OP_WHEN_BLANK] = {"", 1, FAMILY_BRANCH, EXPR_BLANK, false},
    [OP_IF] = {"if", 3, FAMILY_CHOICE, EXPR_BLANK, false},
    [OP_COALESCE] = {"coalesce", 2, FAMILY_CHOICE, EXPR_BLANK, false},
    [OP_NUMBER] = {"+", 1, FAMILY_ARITHMETIC, EXPR_NUMBER, false},
    [OP_NEGATE] = {"-", 1, FAMILY_ARITHMETIC, EXPR_NUMBER, false},
    [OP_ADD] = {"+", 2, FAMILY_ARITHMETIC, EXPR_NUMBER, false},
    [OP_SUBTRACT] = {"-", 2, FAMILY_ARITHMETIC, EXPR_NUMBER, false},
    [OP_MULTIPLY] = {"*", 2, FAMILY_ARITHMETIC, EXPR_NUMBER, false},
    [OP_DIVIDE] = {"/", 2, FAMILY_ARITHMETIC, EXPR_NUMBER, false},
    [OP_MODULO] = {"%", 2, FAMILY_ARITHMETIC, EXPR_NUMBER, true},
    [OP_POWER] = {"^", 2, FAMILY_ARITHMETIC, EXPR_NUMBER, false},
    [OP_ABS] = {"abs", 1, FAMILY_ARITHMETIC, EXPR_NUMBER, true},
    [OP_MIN] = {"min", 2, FAMILY_ARITHMETIC, EXPR_NUMBER, true},
    [OP_MAX] = {"max", 2, FAMILY_ARITHMETIC, EXPR_NUMBER, true},
    [OP_FLOOR] = {"floor", 1, FAMILY_ARITHMETIC, EXPR_NUMBER, true},
    [OP_ROUND] = {"round", 2, FAMILY_ARITHMETIC, EXPR_NUMBER, true},
    [OP_EQUAL] = {"=", 2, FAMILY_COMPARISON, EXPR_TRUTH, false},
    [OP_NOT_EQUAL] = {"!=", 2, FAMILY_COMPARISON, EXPR_TRUTH, false},
    [OP_LESS] = {"<", 2, FAMILY_COMPARISON, EXPR_TRUTH, true},
    [OP_LESS_EQUAL] = {"<=", 2, FAMILY_COMPARISON, EXPR_TRUTH, true},
    [OP_GREATER] = {">", 2, FAMILY_COMPARISON, EXPR_TRUTH, true},
    [OP_GREATER_EQUAL] = {">=", 2, FAMILY_COMPARISON, EXPR_TRUTH, true},
    [OP_CONDITION] = {"", 1, FAMILY_LOGIC, EXPR_TRUTH, false},
    [OP_NOT] = {"not", 1, FAMILY_LOGIC, EXPR_TRUTH, false},
    [OP_AND] = {"and", 2, FAMILY_LOGIC, EXPR_TRUTH, false},
    [OP_OR] = {"or", 2, FAMILY_LOGIC, EXPR_TRUTH, false},
    [OP_IS_BLANK] = {"is_blank", 1, FAMILY_LOGIC, EXPR_TRUTH, false},
    [OP_AMONG_NUMBERS] = {"in", 2, FAMILY_LOGIC, EXPR_TRUTH, false},
    [OP_AMONG_TEXTS] = {"in", 2, FAMILY_LOGIC, EXPR_TRUTH, false},
    [OP_LOWER] = {"lower", 1, FAMILY_TEXT, EXPR_TEXT, false},
    [OP_UPPER] = {"upper", 1, FAMILY_TEXT, EXPR_TEXT, false},
    [OP_TRIM] = {"trim", 1, FAMILY_TEXT, EXPR_TEXT, false},
    [OP_SUBSTR] = {"substr", 3, FAMILY_TEXT, EXPR_TEXT, false},
    [OP_CONCAT] = {"concat", 2, FAMILY_TEXT, EXPR_TEXT, false},
    [OP_REPLACE] = {"replace", 3, FAMILY_TEXT, EXPR_TEXT, false},
    [OP_EXTRACT] = {"extract", 2, FAMILY_TEXT, EXPR_TEXT, false},
    [OP_DATE] = {"date", 1, FAMILY_TEXT, EXPR_TEXT, false},
    [OP_MONTH] = {"month", 1, FAMILY_TEXT, EXPR_TEXT, false},
    [OP_YEAR] = {"year", 1, FAMILY_TEXT, EXPR_NUMBER, false},
};

bool comparison_holds(operation op, int order) {
    switch (op) {
    case OP_EQUAL:
        return order == 0;
    case OP_NOT_EQUAL:
        return order != 0;
    case OP_LESS:
        return order < 0;
    case OP_LESS_EQUAL:
        return order <= 0;
    case OP_GREATER:
        return order > 0;
    default:
        return order >= 0;
    }
}
