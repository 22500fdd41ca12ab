/* The chain of stencils, those that load inputs, and the one that serves any operation. */
#include "core/expr/run/batch.h"

#include "core/expr/run/reference.h"

#define MAX_LANES 4096
/* Every branch runs, so the text that a batch can make is kept small. */
#define ROW_TEXT_BYTES 4096
#define BATCH_TEXT_BYTES (4UL << 20)

bool expr_batch_take(const program *code) {
    return code->slot_count - code->constant_count <= MAX_LANES && !code->numbers.modulus.is_big;
}

static lane_form form_of(const instruction *step) {
    if (step->types == only_type(EXPR_NUMBER) || (step->op == OP_INPUT && step->only_as_number)) {
        return LANE_NUMBERS;
    }
    return step->types == only_type(EXPR_TRUTH) ? LANE_TRUTHS : LANE_VALUES;
}

static bool give_lanes_values(stencils *chain, shf_error *error) {
    for (size_t i = 0; i < chain->code->instruction_count; i++) {
        const instruction *step = &chain->code->instructions[i];
        if (OPERATIONS[step->op].family == FAMILY_BRANCH || form_of(step) != LANE_VALUES) {
            continue;
        }
        lane *out = lane_in(chain, step->result);
        if (out->values == NULL) {
            out->values = arena_allocate(&chain->storage, LANE_ROWS, sizeof *out->values);
        }
    }
    return arena_check(&chain->storage, error);
}

bool expr_batch_begin(stencils *chain, const program *code, instruction_set isa, shf_error *error) {
    *chain = (stencils){.code = code,
                        .loops = isa == ISA_AVX2 ? &AVX2_LOOPS : &PORTABLE_LOOPS,
                        .work = {.code = code, .text_limit = ROW_TEXT_BYTES}};
    (void)number_get_int64(&code->numbers.modulus, &chain->modulus);
    size_t count = SPARE_COUNT + code->slot_count - code->constant_count;
    char *memory = arena_allocate(&chain->storage, count * sizeof(lane) + _Alignof(lane), 1);
    if (memory == NULL) {
        return fail_memory(error);
    }
    chain->lanes = (lane *)(memory + (0 - (uintptr_t)memory) % _Alignof(lane));
    return give_lanes_values(chain, error);
}

void expr_batch_clear(stencils *chain) {
    calculator_clear(&chain->work);
    arena_clear(&chain->texts);
    arena_clear(&chain->storage);
}

/* Moves a text out of the calculator's buffer, which the next row reuses. */
static bool keep_text(stencils *chain, text *made) {
    chain->text_bytes += made->length;
    if (chain->text_bytes > BATCH_TEXT_BYTES || chain->work.made.failed) {
        return false;
    }
    *made = arena_copy(&chain->texts, *made);
    return !chain->texts.failed;
}

/* Takes over the value. If the calculator's buffer holds anything, the value's text is there. */
static void put_value(stencils *chain, lane *out, size_t row, expr_value *value) {
    bool has_text = value->type == EXPR_TEXT || value->type == EXPR_CELL;
    bool made = chain->work.made.length > 0 || chain->work.made.failed;
    if (value->type == EXPR_BLANK) {
        lane_flag_row(out, row, ROW_BLANK);
    } else if ((value->type == EXPR_NUMBER && value->number.is_big) ||
               (has_text && made && !keep_text(chain, &value->text))) {
        lane_flag_row(out, row, ROW_UNSURE);
        expr_value_clear(value);
    } else if (out->form == LANE_NUMBERS) {
        lane_put_number(chain, out, row, &value->number);
    } else if (out->form == LANE_TRUTHS) {
        out->digits[row] = value->truth;
    } else if (value != &out->values[row]) {
        out->values[row] = *value;
    }
}

/* A number's bytes, which one instruction can load and combine. */
typedef uint64_t number_bits __attribute__((vector_size(sizeof(number))));

/* Copies the digits, and gives the bits that any row has set and that all have. */
__attribute__((noinline)) static void gather_digits(int64_t *digits, const number *const *rows,
                                                    size_t count, uint32_t input, number *any,
                                                    number *all) {
    number_bits in_any = {0};
    number_bits in_all = ~in_any;
#pragma GCC unroll 4
    for (size_t row = 0; row < count; row++) {
        number_bits bits;
        memcpy(&bits, &rows[row][input], sizeof bits);
        digits[row] = (int64_t)bits[0];
        in_any |= bits;
        in_all &= bits;
    }
    memcpy(any, &in_any, sizeof *any);
    memcpy(all, &in_all, sizeof *all);
}

/* The usual case in one pass: false unless every row is inline, with one scale. */
static bool load_alike_numbers(const stencils *chain, const number *const *rows, uint32_t input,
                               lane *out) {
    size_t count = chain->count;
    number any;
    number all;
    gather_digits(out->digits, rows, count, input, &any, &all);
    if (!number_alike(&any, &all) ||
        (any.scale > 0 && chain->code->numbers.kind != RING_RATIONALS)) {
        return false;
    }
    out->scale = any.scale;
    out->bound = any.digits < 0 ? chain->loops->measure(out->digits, count) : (uint64_t)any.digits;
    return true;
}

static void load_numbers(stencils *chain, const number *const *rows, uint32_t input, lane *out) {
    if (load_alike_numbers(chain, rows, input, out)) {
        return;
    }
    for (size_t row = 0; row < chain->count; row++) {
        lane_put_number(chain, out, row, &rows[row][input]);
    }
    lane_finish_numbers(chain, out);
}

static void load_numerals(stencils *chain, const cell_column *column, size_t first, lane *out) {
    const numeral_marks marks = column->format == NULL ? (numeral_marks){0} : column->format->marks;
    const text *cells = column->cells + first * column->stride;
    size_t stride = column->stride;
    size_t count = chain->count;
    for (size_t row = 0; row < count; row++) {
        text cell = cells[row * stride];
        number read = {0};
        if (cell.bytes == NULL) {
            lane_flag_row(out, row, ROW_BLANK);
        } else if (numeral_found(numeral_read(&read, cell, NUMERAL_NUMBER, &marks))) {
            lane_put_number(chain, out, row, &read);
            number_clear(&read);
        } else {
            lane_flag_row(out, row, ROW_UNSURE);
        }
    }
}

static void load_cells(const stencils *chain, const cell_column *column, size_t first, lane *out) {
    const cell_column source = *column;
    size_t count = chain->count;
    for (size_t row = 0; row < count; row++) {
        read_cell(&source, first + row, &out->values[row]);
        if (out->values[row].type == EXPR_BLANK) {
            lane_flag_row(out, row, ROW_BLANK);
        }
    }
}

static void load_defined(stencils *chain, const expr_value *values, lane *out) {
    number read = {0};
    for (size_t row = 0; row < chain->count; row++) {
        const expr_value *value = &values[row];
        if (out->form == LANE_VALUES || counts_as_blank(chain->code, value)) {
            chain->work.made.length = 0;
            expr_value cell = value_as_cell(chain->code, value, &chain->work.made);
            put_value(chain, out, row, &cell);
        } else {
            lane_put_as_number(chain, out, row, value, &read);
        }
    }
    number_clear(&read);
}

static void load_column(stencils *chain, const expr_batch_rows *rows, uint32_t input, lane *out) {
    const cell_column *column = &rows->columns[input];
    if (column->values != NULL) {
        load_defined(chain, column->values + rows->first, out);
    } else if (out->form == LANE_NUMBERS) {
        load_numerals(chain, column, rows->first, out);
    } else {
        load_cells(chain, column, rows->first, out);
    }
}

/* NULL if the row is unsure. */
static const expr_value *operand_at(const stencils *chain, uint32_t slot, size_t row,
                                    expr_value *space) {
    const expr_value *constant = constant_in(chain, slot);
    if (constant != NULL) {
        return constant;
    }
    const lane *from = lane_in(chain, slot);
    if (from->flags[row] & ROW_UNSURE) {
        return NULL;
    }
    if (from->form == LANE_VALUES && from->flags[row] == 0) {
        return &from->values[row];
    }
    lane_read(from, row, space);
    return space;
}

/* A choice needs only its first operand and the one that it takes. */
static bool gather_operands(const stencils *chain, const instruction *step, size_t row,
                            expr_value *space, const expr_value **operands) {
    const operation_facts *facts = &OPERATIONS[step->op];
    bool sure = true;
    for (unsigned i = 0; i < facts->arity; i++) {
        operands[i] = operand_at(chain, step->operands[i], row, &space[i]);
        sure = sure && operands[i] != NULL;
    }
    if (facts->family == FAMILY_CHOICE) {
        return operands[0] != NULL &&
               operands[chosen_operand(chain->code, step->op, operands[0])] != NULL;
    }
    return sure && (facts->family != FAMILY_ARITHMETIC || is_cheap(chain->code, step, operands));
}

static void apply_to_each_row(stencils *chain, const instruction *step, lane *out) {
    for (unsigned i = 0; i < OPERATIONS[step->op].arity; i++) {
        if (constant_in(chain, step->operands[i]) == NULL) {
            lane_reduce(chain, lane_in(chain, step->operands[i]));
        }
    }
    shf_error unused;
    for (size_t row = 0; row < chain->count; row++) {
        expr_value space[MAX_OPERANDS];
        const expr_value *operands[MAX_OPERANDS] = {0};
        expr_value apart;
        expr_value *result = out->form == LANE_VALUES ? &out->values[row] : &apart;
        memset(result, 0, sizeof *result);
        if (gather_operands(chain, step, row, space, operands) &&
            calculate(&chain->work, step, operands, result, &unused)) {
            put_value(chain, out, row, result);
        } else {
            lane_flag_row(out, row, ROW_UNSURE);
        }
    }
}

static bool run_fast_stencil(stencils *chain, const instruction *step, lane *out) {
    switch (OPERATIONS[step->op].family) {
    case FAMILY_ARITHMETIC:
        return expr_batch_arithmetic(chain, step, out);
    case FAMILY_COMPARISON:
        return expr_batch_comparison(chain, step, out);
    case FAMILY_LOGIC:
        return expr_batch_logic(chain, step, out);
    case FAMILY_CHOICE:
        return expr_batch_choice(chain, step, out);
    default:
        return false;
    }
}

void expr_batch_run(stencils *chain, const expr_batch_rows *rows) {
    chain->count = rows->count;
    chain->text_bytes = 0;
    for (size_t i = 0; i < chain->code->instruction_count; i++) {
        const instruction *step = &chain->code->instructions[i];
        if (OPERATIONS[step->op].family == FAMILY_BRANCH) {
            continue;
        }
        lane *out = lane_in(chain, step->result);
        if (run_fast_stencil(chain, step, out)) {
            continue;
        }
        lane_begin(out, form_of(step));
        if (step->op == OP_INPUT && chain->code->use == PROGRAM_MAP) {
            load_numbers(chain, rows->numbers, step->input, out);
            continue;
        }
        if (step->op == OP_INPUT) {
            load_column(chain, rows, step->input, out);
        } else {
            apply_to_each_row(chain, step, out);
        }
        if (out->form == LANE_NUMBERS) {
            lane_finish_numbers(chain, out);
        }
    }
}

const lane *expr_batch_output(stencils *chain, size_t index) {
    uint32_t slot = chain->code->outputs[index];
    if (constant_in(chain, slot) != NULL) {
        return NULL;
    }
    lane_reduce(chain, lane_in(chain, slot));
    return lane_in(chain, slot);
}
