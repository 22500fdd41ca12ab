/* What each operation means. Folding, the reference and the batches all come here. */
#ifndef CORE_EXPR_RUN_APPLY_H
#define CORE_EXPR_RUN_APPLY_H

#include "core/expr/program.h"
#include "core/expr/run/patterns.h"

#define TEXT_MAX_BYTES (16UL << 20)

/* Start it zeroed but for `code` and `text_limit`, and end it with calculator_clear. */
typedef struct calculator {
    const program *code;
    size_t text_limit;
    const ring *numbers;          /* that of the operation in hand */
    bool undefined;               /* the last failure was an undefined value */
    buffer made;                  /* the last result's text, unless it lies within an operand */
    buffer spelled[MAX_OPERANDS]; /* operands that had to be written as text */
    pattern_cache patterns;
    bool refuses_blank_terms;
} calculator;

void calculator_clear(calculator *work);

/*
 * Applies an operation that is neither a source nor a branch. `out` is blank before, and after a
 * failure. Its text lasts only until the next call. The error has no position.
 */
bool calculate(calculator *work, const instruction *step, const expr_value *const *operands,
               expr_value *out, shf_error *error);

/* Whether it takes little time and memory, and so may be tried in a branch that is never taken. */
bool is_cheap(const program *code, const instruction *step, const expr_value *const *operands);
bool is_small_number(const number *value);

/* Blank, or an empty text that would be blank in a cell. */
static inline bool counts_as_blank(const program *code, const expr_value *value) {
    return value->type == EXPR_BLANK ||
           (value->type == EXPR_TEXT && value->text.length == 0 && !code->empty_is_text);
}

/* Which operand OP_IF or OP_COALESCE gives, by its first. A blank condition gives itself. */
unsigned chosen_operand(const program *code, operation op, const expr_value *first);

/* The format of a cell that number_write made, and that may so be a fraction. */
extern const cell_format COMPUTED_NUMBER;

/* Reads a text or a cell. Any other value that is not a number is not a numeral either. */
numeral_reading read_numeral(number *out, const expr_value *value, numeral_style style);
/* Reads a value that is not blank as a number of the ring in hand. */
bool read_number(calculator *work, const expr_value *value, number *out, shf_error *error);
/* A value that is not blank, as text; valid until operand `index` is next spelled. */
text spell_operand(calculator *work, const expr_value *value, unsigned index);

/* The two large families; no operand is blank. */
bool calculate_number(calculator *work, operation op, const expr_value *const *operands,
                      number *out, shf_error *error);
bool calculate_text(calculator *work, operation op, const expr_value *const *operands,
                    expr_value *out, shf_error *error);

#endif
