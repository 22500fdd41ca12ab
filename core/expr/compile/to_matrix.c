/* Reads a program as a matrix, by running it on linear forms in place of numbers. */
#include "core/expr/run/apply.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

typedef struct term {
    uint32_t column;
    number coefficient;
} term;

/* The constant plus the terms. Only a form without terms may have a constant that is no number. */
typedef struct form {
    expr_value constant;
    term *terms; /* a column may come more than once, until the form is merged */
    size_t count;
    size_t capacity;
} form;

typedef struct analysis {
    const program *code;
    calculator work;
    form *forms;       /* for each slot */
    size_t *last_read; /* for each instruction: the last that reads its result */
    size_t *writer;    /* for each slot: the instruction that wrote it last */
    arena texts;
    bool is_affine;
} analysis;

static void form_clear(form *sum) {
    for (size_t i = 0; i < sum->count; i++) {
        number_clear(&sum->terms[i].coefficient);
    }
    free(sum->terms);
    expr_value_clear(&sum->constant);
    *sum = (form){0};
}

static int compare_terms(const void *a, const void *b) {
    return compare_unsigned(((const term *)a)->column, ((const term *)b)->column);
}

/* Leaves one term for each column, ascending, and none that is 0. */
static bool form_merge(const program *code, form *sum, shf_error *error) {
    if (sum->count > 1) {
        qsort(sum->terms, sum->count, sizeof *sum->terms, compare_terms);
    }
    size_t kept = 0;
    bool fits = true;
    for (size_t i = 0; i < sum->count; i++) {
        term *next = &sum->terms[i];
        if (fits && i + 1 < sum->count && next[1].column == next->column) {
            number_add(&next[1].coefficient, &next[1].coefficient, &next->coefficient);
            fits = number_within_limit(&next[1].coefficient);
            number_clear(&next->coefficient);
        }
        ring_reduce(&code->numbers, &next->coefficient);
        if (number_sign(&next->coefficient) != 0) {
            sum->terms[kept++] = *next;
        }
    }
    sum->count = kept;
    return fits || fail_number_limit(error);
}

/* Adds the terms of `from`, each times `factor` or divided by it. */
static bool add_terms(analysis *state, form *out, const form *from, const number *factor,
                      bool dividing, shf_error *error) {
    const ring *numbers = &state->code->numbers;
    if (!reserve(&out->terms, &out->capacity, out->count + from->count, sizeof(term), error)) {
        return false;
    }
    for (size_t i = 0; i < from->count; i++) {
        term *added = &out->terms[out->count++];
        *added = (term){.column = from->terms[i].column};
        if (!dividing) {
            number_multiply(&added->coefficient, &from->terms[i].coefficient, factor);
            ring_reduce(numbers, &added->coefficient);
        } else if (!ring_divide(numbers, &added->coefficient, &from->terms[i].coefficient,
                                factor)) {
            state->is_affine = false;
        }
        if (!number_within_limit(&added->coefficient)) {
            return fail_number_limit(error);
        }
    }
    return true;
}

/* A long sum takes over its left operand's terms, so that it costs linear time. */
static bool add_forms(analysis *state, size_t index, form *out, shf_error *error) {
    const instruction *step = &state->code->instructions[index];
    const number one = number_decimal(1, 0);
    const number sign = number_decimal(step->op == OP_ADD ? 1 : -1, 0);
    form *a = &state->forms[step->operands[0]];
    const form *b = &state->forms[step->operands[1]];
    if (a != b && a->count > 0 && state->last_read[state->writer[step->operands[0]]] == index) {
        *out = (form){out->constant, a->terms, a->count, a->capacity};
        *a = (form){.constant = a->constant};
    }
    return add_terms(state, out, a, &one, false, error) &&
           add_terms(state, out, b, &sign, false, error);
}

/* The operands are merged, and at least one has terms. */
static bool scale_form(analysis *state, const instruction *step, form *out, shf_error *error) {
    const number one = number_decimal(1, 0);
    const number minus_one = number_decimal(-1, 0);
    const form *a = &state->forms[step->operands[0]];
    const form *b = &state->forms[step->operands[1]];
    if (step->op == OP_NEGATE) {
        return add_terms(state, out, a, &minus_one, false, error);
    }
    if (step->op == OP_MULTIPLY && a->count == 0) {
        const form *swapped = a;
        a = b;
        b = swapped;
    }
    const number *factor = &b->constant.number;
    bool by_constant =
        OPERATIONS[step->op].arity == 2 && b->count == 0 && b->constant.type == EXPR_NUMBER;
    if (by_constant && (step->op == OP_MULTIPLY || step->op == OP_DIVIDE)) {
        return add_terms(state, out, a, factor, step->op == OP_DIVIDE, error);
    }
    if (by_constant && step->op == OP_POWER && number_equal(factor, &one)) {
        return add_terms(state, out, a, &one, false, error);
    }
    state->is_affine = by_constant && step->op == OP_POWER && number_sign(factor) == 0;
    return true;
}

/* The constant of a form is its value where every input is 0. */
static bool find_constant(analysis *state, const instruction *step, form *out, shf_error *error) {
    const expr_value *operands[MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < OPERATIONS[step->op].arity; i++) {
        operands[i] = &state->forms[step->operands[i]].constant;
    }
    if (!calculate(&state->work, step, operands, &out->constant, error)) {
        state->is_affine = false;
        return state->work.undefined ||
               (state->code->sources != NULL &&
                fail_in_expression(error, state->code->sources[step->source], step->offset));
    }
    if (out->constant.type == EXPR_TEXT) {
        out->constant.text = arena_copy(&state->texts, out->constant.text);
    }
    return arena_check(&state->texts, error);
}

static bool analyse_step(analysis *state, size_t index, shf_error *error) {
    const instruction *step = &state->code->instructions[index];
    form *out = &state->forms[step->result];
    form_clear(out);
    state->writer[step->result] = index;
    if (step->op == OP_INPUT) {
        term only = {step->input, number_decimal(1, 0)};
        out->constant.type = EXPR_NUMBER;
        return add_terms(state, out, &(form){.terms = &only, .count = 1}, &only.coefficient, false,
                         error);
    }
    bool is_sum = step->op == OP_ADD || step->op == OP_SUBTRACT;
    /* Terms cancel modulo n, but not in an exponent, which is an integer. */
    bool in_exponent = state->code->numbers.kind == RING_RESIDUES && !step->modular;
    size_t term_count = 0;
    for (unsigned i = 0; i < OPERATIONS[step->op].arity; i++) {
        form *operand = &state->forms[step->operands[i]];
        if (!is_sum && !form_merge(state->code, operand, error)) {
            return false;
        }
        term_count += operand->count;
    }
    state->is_affine = term_count == 0 || !in_exponent;
    if (state->is_affine && term_count > 0 &&
        !(is_sum ? add_forms(state, index, out, error) : scale_form(state, step, out, error))) {
        return false;
    }
    return !state->is_affine || find_constant(state, step, out, error);
}

static void find_last_reads(analysis *state) {
    const program *code = state->code;
    for (size_t i = 0; i < code->instruction_count; i++) {
        const instruction *step = &code->instructions[i];
        for (unsigned k = 0; k < OPERATIONS[step->op].arity; k++) {
            if (step->operands[k] >= code->constant_count) {
                state->last_read[state->writer[step->operands[k]]] = i;
            }
        }
        /* A branch is left only where its condition is not a constant. */
        if (OPERATIONS[step->op].family == FAMILY_BRANCH) {
            state->is_affine = false;
            return;
        }
        state->writer[step->result] = i;
    }
    for (size_t i = 0; i < code->output_count; i++) {
        if (code->outputs[i] >= code->constant_count) {
            state->last_read[state->writer[code->outputs[i]]] = SIZE_MAX;
        }
    }
}

static bool write_matrix(analysis *state, affine_map *out, shf_error *error) {
    const program *code = state->code;
    size_t total = 0;
    for (size_t row = 0; row < code->output_count; row++) {
        if (!form_merge(code, &state->forms[code->outputs[row]], error)) {
            return false;
        }
        total += state->forms[code->outputs[row]].count;
    }
    out->starts = allocate(code->output_count + 1, sizeof *out->starts, error);
    out->offsets = allocate(code->output_count, sizeof *out->offsets, error);
    out->columns = allocate(total, sizeof *out->columns, error);
    out->coefficients = allocate(total, sizeof *out->coefficients, error);
    if (out->starts == NULL || out->offsets == NULL || out->columns == NULL ||
        out->coefficients == NULL) {
        return false;
    }
    out->row_count = code->output_count;
    for (size_t row = 0; row < code->output_count; row++) {
        const form *sum = &state->forms[code->outputs[row]];
        size_t start = out->starts[row];
        number_set(&out->offsets[row], &sum->constant.number);
        for (size_t i = 0; i < sum->count; i++) {
            out->columns[start + i] = sum->terms[i].column;
            number_set(&out->coefficients[start + i], &sum->terms[i].coefficient);
        }
        out->starts[row + 1] = start + sum->count;
    }
    return true;
}

static bool analyse(analysis *state, affine_map *out, shf_error *error) {
    const program *code = state->code;
    for (size_t i = 0; i < code->constant_count; i++) {
        expr_value_copy(&state->forms[i].constant, &code->constants[i]);
    }
    find_last_reads(state);
    for (size_t i = 0; state->is_affine && i < code->instruction_count; i++) {
        if (!analyse_step(state, i, error)) {
            return false;
        }
    }
    return !state->is_affine || write_matrix(state, out, error);
}

bool program_to_matrix(const program *code, affine_map *out, bool *is_affine, shf_error *error) {
    analysis state = {
        .code = code,
        .work = {.code = code, .text_limit = TEXT_MAX_BYTES},
        .forms = allocate(code->slot_count, sizeof(form), error),
        .last_read = allocate(code->instruction_count, sizeof(size_t), error),
        .writer = allocate(code->slot_count, sizeof(size_t), error),
        .is_affine = true,
    };
    *out = (affine_map){0};
    bool ok = state.forms != NULL && state.last_read != NULL && state.writer != NULL &&
              analyse(&state, out, error);
    if (!ok) {
        affine_map_clear(out);
    }
    *is_affine = ok && state.is_affine;
    for (size_t i = 0; state.forms != NULL && i < code->slot_count; i++) {
        form_clear(&state.forms[i]);
    }
    free(state.forms);
    free(state.last_read);
    free(state.writer);
    arena_clear(&state.texts);
    calculator_clear(&state.work);
    return ok;
}

void affine_map_clear(affine_map *map) {
    for (size_t row = 0; row < map->row_count; row++) {
        for (size_t k = map->starts[row]; k < map->starts[row + 1]; k++) {
            number_clear(&map->coefficients[k]);
        }
        if (map->offsets != NULL) {
            number_clear(&map->offsets[row]);
        }
    }
    free(map->starts);
    free(map->columns);
    free(map->coefficients);
    free(map->offsets);
    *map = (affine_map){0};
}
