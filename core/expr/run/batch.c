/* Running a batch: loading its inputs, and the loop that serves any operation. */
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

static bool give_lanes_values(expr_batch *runner, shf_error *error) {
    for (size_t i = 0; i < runner->code->instruction_count; i++) {
        const instruction *step = &runner->code->instructions[i];
        if (OPERATIONS[step->op].family == FAMILY_BRANCH || form_of(step) != LANE_VALUES) {
            continue;
        }
        lane *out = lane_in(runner, step->result);
        if (out->values == NULL) {
            out->values = arena_allocate(&runner->storage, LANE_ROWS, sizeof *out->values);
        }
    }
    return arena_check(&runner->storage, error);
}

bool expr_batch_begin(expr_batch *runner, const program *code, instruction_set isa,
                      shf_error *error) {
    *runner = (expr_batch){.code = code,
                           .loops = isa_has_avx2(isa) ? &AVX2_LOOPS : &PORTABLE_LOOPS,
                           .work = {.code = code, .text_limit = ROW_TEXT_BYTES}};
    (void)number_get_int64(&code->numbers.modulus, &runner->modulus);
    size_t count = SPARE_COUNT + code->slot_count - code->constant_count;
    char *memory = arena_allocate(&runner->storage, count * sizeof(lane) + _Alignof(lane), 1);
    if (memory == NULL) {
        return fail_memory(error);
    }
    runner->lanes = (lane *)(memory + (0 - (uintptr_t)memory) % _Alignof(lane));
    return give_lanes_values(runner, error);
}

void expr_batch_clear(expr_batch *runner) {
    calculator_clear(&runner->work);
    arena_clear(&runner->texts);
    arena_clear(&runner->storage);
}

/* Moves a text out of the calculator's buffer, which the next row reuses. */
static bool keep_text(expr_batch *runner, text *made) {
    runner->text_bytes += made->length;
    if (runner->text_bytes > BATCH_TEXT_BYTES || runner->work.made.failed) {
        return false;
    }
    *made = arena_copy(&runner->texts, *made);
    return !runner->texts.failed;
}

/* Takes over the value. If the calculator's buffer holds anything, the value's text is there. */
static void put_value(expr_batch *runner, lane *out, size_t row, expr_value *value) {
    bool has_text = value->type == EXPR_TEXT || value->type == EXPR_CELL;
    bool made = runner->work.made.length > 0 || runner->work.made.failed;
    if (value->type == EXPR_BLANK) {
        lane_flag_row(out, row, ROW_BLANK);
    } else if ((value->type == EXPR_NUMBER && value->number.is_big) ||
               (has_text && made && !keep_text(runner, &value->text))) {
        lane_flag_row(out, row, ROW_UNSURE);
        expr_value_clear(value);
    } else if (out->form == LANE_NUMBERS) {
        lane_put_number(runner, out, row, &value->number);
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
static bool load_alike_numbers(const expr_batch *runner, const number *const *rows, uint32_t input,
                               lane *out) {
    size_t count = runner->count;
    number any;
    number all;
    gather_digits(out->digits, rows, count, input, &any, &all);
    if (!number_alike(&any, &all) ||
        (any.scale > 0 && runner->code->numbers.kind != RING_RATIONALS)) {
        return false;
    }
    out->scale = any.scale;
    out->bound = any.digits < 0 ? runner->loops->measure(out->digits, count) : (uint64_t)any.digits;
    return true;
}

static void load_numbers(expr_batch *runner, const number *const *rows, uint32_t input, lane *out) {
    if (load_alike_numbers(runner, rows, input, out)) {
        return;
    }
    for (size_t row = 0; row < runner->count; row++) {
        lane_put_number(runner, out, row, &rows[row][input]);
    }
    lane_finish_numbers(runner, out);
}

static void load_numerals(expr_batch *runner, const cell_column *column, size_t first, lane *out) {
    const numeral_marks marks = column->format == NULL ? (numeral_marks){0} : column->format->marks;
    const text *cells = column->cells + first * column->stride;
    size_t stride = column->stride;
    size_t count = runner->count;
    for (size_t row = 0; row < count; row++) {
        text cell = cells[row * stride];
        number read = {0};
        if (cell.bytes == NULL) {
            lane_flag_row(out, row, ROW_BLANK);
        } else if (numeral_found(numeral_read(&read, cell, NUMERAL_NUMBER, &marks))) {
            lane_put_number(runner, out, row, &read);
            number_clear(&read);
        } else {
            lane_flag_row(out, row, ROW_UNSURE);
        }
    }
}

static void load_cells(const expr_batch *runner, const cell_column *column, size_t first,
                       lane *out) {
    const cell_column source = *column;
    size_t count = runner->count;
    for (size_t row = 0; row < count; row++) {
        read_cell(&source, first + row, &out->values[row]);
        if (out->values[row].type == EXPR_BLANK) {
            lane_flag_row(out, row, ROW_BLANK);
        }
    }
}

static void load_defined(expr_batch *runner, const expr_value *values, lane *out) {
    number read = {0};
    for (size_t row = 0; row < runner->count; row++) {
        const expr_value *value = &values[row];
        if (out->form == LANE_VALUES || counts_as_blank(runner->code, value)) {
            runner->work.made.length = 0;
            expr_value cell = value_as_cell(runner->code, value, &runner->work.made);
            put_value(runner, out, row, &cell);
        } else {
            lane_put_as_number(runner, out, row, value, &read);
        }
    }
    number_clear(&read);
}

static void load_column(expr_batch *runner, const expr_batch_rows *rows, uint32_t input,
                        lane *out) {
    const cell_column *column = &rows->columns[input];
    if (column->values != NULL) {
        load_defined(runner, column->values + rows->first, out);
    } else if (out->form == LANE_NUMBERS) {
        load_numerals(runner, column, rows->first, out);
    } else {
        load_cells(runner, column, rows->first, out);
    }
}

/* NULL if the row is unsure. */
static const expr_value *operand_at(const expr_batch *runner, uint32_t slot, size_t row,
                                    expr_value *scratch) {
    const expr_value *constant = constant_in(runner, slot);
    if (constant != NULL) {
        return constant;
    }
    const lane *from = lane_in(runner, slot);
    if (from->flags[row] & ROW_UNSURE) {
        return NULL;
    }
    if (from->form == LANE_VALUES && from->flags[row] == 0) {
        return &from->values[row];
    }
    lane_read(from, row, scratch);
    return scratch;
}

/* A choice needs only its first operand and the one that it takes. */
static bool gather_operands(const expr_batch *runner, const instruction *step, size_t row,
                            expr_value *scratch, const expr_value **operands) {
    const operation_facts *facts = &OPERATIONS[step->op];
    bool sure = true;
    for (unsigned i = 0; i < facts->arity; i++) {
        operands[i] = operand_at(runner, step->operands[i], row, &scratch[i]);
        sure = sure && operands[i] != NULL;
    }
    if (facts->family == FAMILY_CHOICE) {
        return operands[0] != NULL &&
               operands[chosen_operand(runner->code, step->op, operands[0])] != NULL;
    }
    return sure && (facts->family != FAMILY_ARITHMETIC || is_cheap(runner->code, step, operands));
}

static void apply_to_each_row(expr_batch *runner, const instruction *step, lane *out) {
    for (unsigned i = 0; i < OPERATIONS[step->op].arity; i++) {
        if (constant_in(runner, step->operands[i]) == NULL) {
            lane_reduce(runner, lane_in(runner, step->operands[i]));
        }
    }
    shf_error unused;
    for (size_t row = 0; row < runner->count; row++) {
        expr_value scratch[MAX_OPERANDS];
        const expr_value *operands[MAX_OPERANDS] = {0};
        expr_value apart;
        expr_value *result = out->form == LANE_VALUES ? &out->values[row] : &apart;
        memset(result, 0, sizeof *result);
        if (gather_operands(runner, step, row, scratch, operands) &&
            calculate(&runner->work, step, operands, result, &unused)) {
            put_value(runner, out, row, result);
        } else {
            lane_flag_row(out, row, ROW_UNSURE);
        }
    }
}

static bool run_fast_loop(expr_batch *runner, const instruction *step, lane *out) {
    switch (OPERATIONS[step->op].family) {
    case FAMILY_ARITHMETIC:
        return expr_batch_arithmetic(runner, step, out);
    case FAMILY_COMPARISON:
        return expr_batch_comparison(runner, step, out);
    case FAMILY_LOGIC:
        return expr_batch_logic(runner, step, out);
    case FAMILY_CHOICE:
        return expr_batch_choice(runner, step, out);
    default:
        return false;
    }
}

void expr_batch_run(expr_batch *runner, const expr_batch_rows *rows) {
    runner->count = rows->count;
    runner->text_bytes = 0;
    for (size_t i = 0; i < runner->code->instruction_count; i++) {
        const instruction *step = &runner->code->instructions[i];
        if (OPERATIONS[step->op].family == FAMILY_BRANCH) {
            continue;
        }
        lane *out = lane_in(runner, step->result);
        if (run_fast_loop(runner, step, out)) {
            continue;
        }
        lane_begin(out, form_of(step));
        if (step->op == OP_INPUT && runner->code->use == PROGRAM_MAP) {
            load_numbers(runner, rows->numbers, step->input, out);
            continue;
        }
        if (step->op == OP_INPUT) {
            load_column(runner, rows, step->input, out);
        } else {
            apply_to_each_row(runner, step, out);
        }
        if (out->form == LANE_NUMBERS) {
            lane_finish_numbers(runner, out);
        }
    }
}

const lane *expr_batch_output(expr_batch *runner, size_t index) {
    uint32_t slot = runner->code->outputs[index];
    if (constant_in(runner, slot) != NULL) {
        return NULL;
    }
    lane_reduce(runner, lane_in(runner, slot));
    return lane_in(runner, slot);
}
