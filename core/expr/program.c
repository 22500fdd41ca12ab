#include "core/expr/program.h"

#include "core/base/suggest.h"
#include "core/value/scan.h"

#include <stdlib.h>

#define MAX_DIMENSION 1000000
/* How many bytes of a long expression a message shows on each side of the fault. */
#define SHOWN_AROUND 60

bool resolve_coordinate(const void *state, text name, uint32_t *input, shf_error *error) {
    (void)state;
    text rest = name;
    text digits = take_char(&rest, 'x') ? take_digits(&rest) : (text){"", 0};
    if (digits.length == 0 || rest.length > 0 || (digits.length > 1 && digits.bytes[0] == '0')) {
        return fail_input(error, NOWHERE,
                          "unknown name \"%.*s\"; the coordinates of a section are x0, x1, ...",
                          TEXT_ARG(name));
    }
    if (digits.length > 9 || value_of_digits(digits) >= MAX_DIMENSION) {
        return fail_input(error, NOWHERE, "%.*s is past the limit of 10^6 on a dimension",
                          TEXT_ARG(name));
    }
    *input = (uint32_t)value_of_digits(digits);
    return true;
}

bool resolve_listed(const void *state, text name, uint32_t *input, shf_error *error) {
    size_t index = 0;
    if (!choose_word(name, state, "name", NOWHERE, &index, error)) {
        return false;
    }
    *input = (uint32_t)index;
    return true;
}

static bool is_numeric(type_set types) {
    return types == only_type(EXPR_NUMBER) || types == only_type(EXPR_TRUTH);
}

bool program_is_numeric(const program *code) {
    for (size_t i = 0; i < code->constant_count; i++) {
        if (!is_numeric(only_type(code->constants[i].type))) {
            return false;
        }
    }
    for (size_t i = 0; i < code->instruction_count; i++) {
        const instruction *step = &code->instructions[i];
        const operation_family family = OPERATIONS[step->op].family;
        if (family == FAMILY_TEXT || (family != FAMILY_BRANCH && !is_numeric(step->types))) {
            return false;
        }
    }
    return true;
}

const ring *program_ring(const program *code, bool modular) {
    static const ring integers = {.kind = RING_INTEGERS};
    return code->numbers.kind == RING_RESIDUES && !modular ? &integers : &code->numbers;
}

bool fail_in_expression(shf_error *error, text source, size_t offset) {
    if (error->status != SHF_BAD_INPUT) {
        return false;
    }
    size_t column = 1;
    for (size_t i = 0; i < offset; i++) {
        column += !is_continuation_byte(source.bytes[i]);
    }
    size_t start = offset > SHOWN_AROUND ? offset - SHOWN_AROUND : 0;
    size_t end = source.length - offset > SHOWN_AROUND ? offset + SHOWN_AROUND : source.length;
    while (start < offset && is_continuation_byte(source.bytes[start])) {
        start++;
    }
    while (end > offset && end < source.length && is_continuation_byte(source.bytes[end])) {
        end--;
    }
    return fail_input(error, NOWHERE, "in the expression \"%s%.*s%s\", column %zu: %s",
                      start > 0 ? "..." : "", (int)(end - start), source.bytes + start,
                      end < source.length ? "..." : "", column, error->message);
}

size_t program_input_count(const program *code) {
    return code->named_input_count == 0 ? 0 : (size_t)code->inputs[code->named_input_count - 1] + 1;
}

size_t program_output_count(const program *code) {
    return code->output_count;
}

const uint32_t *program_inputs(const program *code, size_t *count) {
    *count = code->named_input_count;
    return code->inputs;
}

size_t program_node_count(const program *code) {
    return code->node_count;
}

bool program_adds_cells(const program *code) {
    return code->adds_cells;
}

void program_destroy(program *code) {
    if (code == NULL) {
        return;
    }
    for (size_t i = 0; i < code->constant_count; i++) {
        expr_value_clear(&code->constants[i]);
    }
    for (size_t i = 0; i < code->set_count; i++) {
        name_table_clear(&code->sets[i]);
    }
    free(code->sets);
    ring_clear(&code->numbers);
    arena_clear(&code->storage);
    free(code);
}
