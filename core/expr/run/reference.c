#include "core/expr/run/reference.h"

#include "core/base/memory.h"

#include <stdlib.h>

bool reference_begin(reference *machine, const program *code, shf_error *error) {
    size_t count = code->slot_count - code->constant_count;
    *machine = (reference){.work = {.code = code, .text_limit = TEXT_MAX_BYTES}};
    machine->values = allocate(count, sizeof *machine->values, error);
    machine->texts = machine->values == NULL ? NULL : allocate(count, sizeof(buffer), error);
    return machine->texts != NULL;
}

void reference_clear(reference *machine) {
    const program *code = machine->work.code;
    for (size_t i = 0; machine->texts != NULL && i < code->slot_count - code->constant_count; i++) {
        expr_value_clear(&machine->values[i]);
        buffer_clear(&machine->texts[i]);
    }
    free(machine->values);
    free(machine->texts);
    calculator_clear(&machine->work);
}

static const expr_value *value_in(const reference *machine, uint32_t slot) {
    const program *code = machine->work.code;
    return slot < code->constant_count ? &code->constants[slot]
                                       : &machine->values[slot - code->constant_count];
}

const expr_value *reference_output(const reference *machine, size_t index) {
    return value_in(machine, machine->work.code->outputs[index]);
}

expr_value value_as_cell(const program *code, const expr_value *value, buffer *space) {
    if (counts_as_blank(code, value)) {
        return (expr_value){0};
    }
    if (value->type == EXPR_TEXT || value->type == EXPR_CELL) {
        return (expr_value){.type = EXPR_CELL, .text = value->text, .format = value->format};
    }
    space->length = 0;
    expr_value_write(space, value);
    return (expr_value){.type = EXPR_CELL, .text = buffer_text(space), .format = &COMPUTED_NUMBER};
}

static void load_input(const program *code, const reference_row *inputs, uint32_t input,
                       expr_value *out, buffer *space) {
    if (code->use == PROGRAM_MAP) {
        out->type = EXPR_NUMBER;
        number_set(&out->number, &inputs->numbers[input]);
        return;
    }
    const cell_column *column = &inputs->columns[input];
    if (column->values != NULL) {
        *out = value_as_cell(code, &column->values[inputs->row], space);
    } else {
        read_cell(column, inputs->row, out);
    }
}

static bool branch_is_taken(const reference *machine, const instruction *step) {
    const expr_value *tested = value_in(machine, step->operands[0]);
    if (step->op == OP_WHEN_BLANK) {
        return counts_as_blank(machine->work.code, tested);
    }
    return tested->type == EXPR_TRUTH && tested->truth == (step->op == OP_WHEN_TRUE);
}

static bool execute(reference *machine, const instruction *step, const reference_row *inputs,
                    shf_error *error) {
    const program *code = machine->work.code;
    expr_value *out = &machine->values[step->result - code->constant_count];
    buffer *space = &machine->texts[step->result - code->constant_count];
    expr_value_clear(out);
    if (step->op == OP_INPUT) {
        load_input(code, inputs, step->input, out, space);
        return !space->failed || fail_memory(error);
    }
    const expr_value *operands[MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < OPERATIONS[step->op].arity; i++) {
        operands[i] = value_in(machine, step->operands[i]);
    }
    if (!calculate(&machine->work, step, operands, out, error)) {
        return code->sources != NULL &&
               fail_in_expression(error, code->sources[step->source], step->offset);
    }
    if (out->type == EXPR_TEXT || out->type == EXPR_CELL) {
        /* The text may lie in an operand, whose slot is about to be reused. */
        space->length = 0;
        buffer_add(space, out->text);
        out->text = buffer_text(space);
    }
    return !space->failed || fail_memory(error);
}

bool reference_run(reference *machine, const reference_row *inputs, shf_error *error) {
    const program *code = machine->work.code;
    machine->work.undefined = false;
    size_t next = 0;
    while (next < code->instruction_count) {
        const instruction *step = &code->instructions[next++];
        if (OPERATIONS[step->op].family == FAMILY_BRANCH) {
            next = branch_is_taken(machine, step) ? next : step->target;
        } else if (!execute(machine, step, inputs, error)) {
            return false;
        }
    }
    return true;
}
