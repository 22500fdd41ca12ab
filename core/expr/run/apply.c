/* Reading values as one another, blanks, comparisons and logic. */
#include "core/expr/run/apply.h"

#include <strings.h>

#define SMALL_LIMBS 8
#define SMALL_EXPONENT 64

const cell_format COMPUTED_NUMBER = {0};

static text truth_text(bool truth) {
    return text_of(truth ? "true" : "false");
}

void expr_value_write(buffer *out, const expr_value *value) {
    if (value->type == EXPR_NUMBER) {
        number_write(out, &value->number);
    } else if (value->type != EXPR_BLANK) {
        buffer_add(out, value->type == EXPR_TRUTH ? truth_text(value->truth) : value->text);
    }
}

void expr_value_copy(expr_value *out, const expr_value *value) {
    *out = *value;
    if (value->type == EXPR_NUMBER) {
        out->number = number_decimal(0, 0);
        number_set(&out->number, &value->number);
    }
}

void calculator_clear(calculator *work) {
    patterns_clear(&work->patterns);
    buffer_clear(&work->made);
    for (unsigned i = 0; i < MAX_OPERANDS; i++) {
        buffer_clear(&work->spelled[i]);
    }
}

text spell_operand(calculator *work, const expr_value *value, unsigned index) {
    if (value->type != EXPR_NUMBER) {
        return value->type == EXPR_TRUTH ? truth_text(value->truth) : value->text;
    }
    work->spelled[index].length = 0;
    number_write(&work->spelled[index], &value->number);
    return buffer_text(&work->spelled[index]);
}

static const numeral_marks *marks_of(const expr_value *value) {
    static const numeral_marks plain = {0};
    return value->format == NULL ? &plain : &value->format->marks;
}

numeral_reading read_numeral(number *out, const expr_value *value, numeral_style style) {
    if (value->type != EXPR_TEXT && value->type != EXPR_CELL) {
        return NUMERAL_NONE;
    }
    if (value->format == &COMPUTED_NUMBER) {
        shf_error unused;
        return number_parse(out, value->text, &unused) ? NUMERAL_WHOLE : NUMERAL_NONE;
    }
    return numeral_read(out, value->text, style, marks_of(value));
}

/* A column's type does not reach expressions, so the usual remedy for money would mislead. */
static bool fail_cell(const expr_value *cell, numeral_reading reading, shf_error *error) {
    if (needs_money_type(cell->text)) {
        return fail_input(error, NOWHERE,
                          "\"%.*s\" is not a number, and a column's type does not apply within an "
                          "expression; drop its signs first, as in replace(price, '$', '')",
                          TEXT_ARG(cell->text));
    }
    return fail_numeral(error, reading, cell->text, NUMERAL_NUMBER, marks_of(cell));
}

bool read_number(calculator *work, const expr_value *value, number *out, shf_error *error) {
    if (value->type == EXPR_NUMBER) {
        number_set(out, &value->number);
        return true;
    }
    numeral_reading reading = read_numeral(out, value, NUMERAL_NUMBER);
    if (reading == NUMERAL_NONE && value->type != EXPR_CELL) {
        text written = spell_operand(work, value, 0);
        return fail_input(error, NOWHERE, "the text '%.*s' is used as a number, and is not one",
                          TEXT_ARG(written));
    }
    if (!numeral_found(reading)) {
        return fail_cell(value, reading, error);
    }
    return ring_admit(work->numbers, out, error);
}

/* Two cells are numbers only if both are numerals. */
static bool read_both_as_auto(const expr_value *const *operands, number *numbers, bool *numeric,
                              shf_error *error) {
    numeral_reading first = read_numeral(&numbers[0], operands[0], NUMERAL_AUTO);
    numeral_reading second = read_numeral(&numbers[1], operands[1], NUMERAL_AUTO);
    *numeric = numeral_found(first) && numeral_found(second);
    return (first != NUMERAL_TOO_LONG && second != NUMERAL_TOO_LONG) || fail_number_limit(error);
}

static bool find_order(calculator *work, const expr_value *const *operands, int *order,
                       shf_error *error) {
    const expr_value *a = operands[0];
    const expr_value *b = operands[1];
    number numbers[2] = {0};
    bool numeric = a->type == EXPR_NUMBER || b->type == EXPR_NUMBER;
    bool ok = true;
    if (numeric) {
        ok = read_number(work, a, &numbers[0], error) && read_number(work, b, &numbers[1], error);
    } else if (a->type == EXPR_CELL && b->type == EXPR_CELL) {
        ok = read_both_as_auto(operands, numbers, &numeric, error);
    }
    *order = numeric ? number_compare(&numbers[0], &numbers[1])
                     : text_compare(spell_operand(work, a, 0), spell_operand(work, b, 1));
    number_clear(&numbers[0]);
    number_clear(&numbers[1]);
    return ok;
}

static void set_truth(expr_value *out, bool truth) {
    out->type = EXPR_TRUTH;
    out->truth = truth;
}

static bool compare_values(calculator *work, operation op, const expr_value *const *operands,
                           expr_value *out, shf_error *error) {
    int order = 0;
    if (operands[0]->type == EXPR_BLANK || operands[1]->type == EXPR_BLANK) {
        if (op != OP_EQUAL && op != OP_NOT_EQUAL) {
            return true;
        }
        order =
            counts_as_blank(work->code, operands[0]) != counts_as_blank(work->code, operands[1]);
    } else if (!find_order(work, operands, &order, error)) {
        return false;
    }
    set_truth(out, comparison_holds(op, order));
    return true;
}

static bool spells(text word, const char *expected) {
    return word.length == strlen(expected) && strncasecmp(word.bytes, expected, word.length) == 0;
}

static bool read_condition(calculator *work, const expr_value *value, expr_value *out,
                           shf_error *error) {
    text word = text_trim(spell_operand(work, value, 0));
    if (!spells(word, "true") && !spells(word, "false")) {
        return fail_input(error, NOWHERE,
                          "\"%.*s\" is neither true nor false; compare it with a value",
                          TEXT_ARG(word));
    }
    set_truth(out, spells(word, "true"));
    return true;
}

/* As in SQL: one operand that settles the answer does so even if the other is blank. */
static void connect(bool settling, const expr_value *a, const expr_value *b, expr_value *out) {
    if ((a->type == EXPR_TRUTH && a->truth == settling) ||
        (b->type == EXPR_TRUTH && b->truth == settling)) {
        set_truth(out, settling);
    } else if (a->type == EXPR_TRUTH && b->type == EXPR_TRUTH) {
        set_truth(out, !settling);
    }
}

static bool look_up(calculator *work, operation op, const expr_value *const *operands,
                    expr_value *out, shf_error *error) {
    if (operands[0]->type == EXPR_BLANK) {
        set_truth(out, false);
        return true;
    }
    expr_value amount = {.type = EXPR_NUMBER};
    bool as_number = op == OP_AMONG_NUMBERS;
    bool ok = !as_number || read_number(work, operands[0], &amount.number, error);
    if (ok) {
        const name_table *set = &work->code->sets[operands[1]->number.digits];
        text spelling = spell_operand(work, as_number ? &amount : operands[0], 0);
        ok = buffer_check(&work->spelled[0], error);
        set_truth(out, name_table_find(set, spelling) != NO_NAME);
    }
    expr_value_clear(&amount);
    return ok;
}

static bool calculate_logic(calculator *work, operation op, const expr_value *const *operands,
                            expr_value *out, shf_error *error) {
    if (op == OP_AMONG_NUMBERS || op == OP_AMONG_TEXTS) {
        return look_up(work, op, operands, out, error);
    }
    if (op == OP_IS_BLANK) {
        set_truth(out, counts_as_blank(work->code, operands[0]));
    } else if (op == OP_AND || op == OP_OR) {
        connect(op == OP_OR, operands[0], operands[1], out);
    } else if (operands[0]->type != EXPR_BLANK) {
        if (op == OP_CONDITION) {
            return read_condition(work, operands[0], out, error);
        }
        set_truth(out, !operands[0]->truth);
    }
    return true;
}

unsigned chosen_operand(const program *code, operation op, const expr_value *first) {
    if (op == OP_COALESCE) {
        return counts_as_blank(code, first) ? 1 : 0;
    }
    if (first->type == EXPR_BLANK) {
        return 0;
    }
    return first->truth ? 1 : 2;
}

bool calculate(calculator *work, const instruction *step, const expr_value *const *operands,
               expr_value *out, shf_error *error) {
    const operation_facts *facts = &OPERATIONS[step->op];
    work->numbers = program_ring(work->code, step->modular);
    work->undefined = false;
    work->made.length = 0;
    if (facts->family == FAMILY_CHOICE) {
        expr_value_copy(out, operands[chosen_operand(work->code, step->op, operands[0])]);
        return true;
    }
    if (facts->family == FAMILY_COMPARISON) {
        return compare_values(work, step->op, operands, out, error);
    }
    if (facts->family == FAMILY_LOGIC) {
        return calculate_logic(work, step->op, operands, out, error);
    }
    if (work->refuses_blank_terms && step->adds_cells &&
        (operands[0]->type == EXPR_BLANK) != (operands[1]->type == EXPR_BLANK)) {
        return fail_input(error, NOWHERE,
                          "one term is blank, so the other would be lost; write coalesce(x, 0) for "
                          "a term whose blank means 0, or else set \"allow\": [\"blank_terms\"], "
                          "which leaves the other term unchecked");
    }
    for (unsigned i = 0; i < facts->arity; i++) {
        if (operands[i]->type == EXPR_BLANK) {
            return true;
        }
    }
    *out = (expr_value){.type = facts->result};
    bool ok = facts->family == FAMILY_TEXT
                  ? calculate_text(work, step->op, operands, out, error)
                  : calculate_number(work, step->op, operands, &out->number, error);
    if (!ok) {
        expr_value_clear(out);
    }
    return ok;
}

bool is_small_number(const number *value) {
    return !value->is_big ||
           mpz_size(mpq_numref(value->big)) + mpz_size(mpq_denref(value->big)) <= SMALL_LIMBS;
}

bool is_cheap(const program *code, const instruction *step, const expr_value *const *operands) {
    if (step->modular && !is_small_number(&code->numbers.modulus)) {
        return false;
    }
    for (unsigned i = 0; i < OPERATIONS[step->op].arity; i++) {
        if (operands[i]->type == EXPR_NUMBER && !is_small_number(&operands[i]->number)) {
            return false;
        }
    }
    if (step->op != OP_POWER && step->op != OP_ROUND) {
        return true;
    }
    int64_t exponent = 0;
    return operands[1]->type == EXPR_NUMBER && number_get_int64(&operands[1]->number, &exponent) &&
           (step->modular || (exponent >= -SMALL_EXPONENT && exponent <= SMALL_EXPONENT));
}
