#include "hip/compile/generate.h"

#include "core/expr/program.h"
#include "hip/compile/generate_support.h"

#include <inttypes.h>

/* Compilers take seconds over more straight code than this. */
#define MAX_STRAIGHT_INSTRUCTIONS 4096
/* A matrix with more instructions than this becomes a loop over tables. */
#define MAX_UNROLLED_MATRIX 128
#define MAX_MATRIX_INSTRUCTIONS (1UL << 19)

/* What has a function in generate_support.c. */
static const char *const CALLS[OPERATION_COUNT] = {
    [OP_NEGATE] = "negate",     [OP_ADD] = "add",       [OP_SUBTRACT] = "subtract",
    [OP_MULTIPLY] = "multiply", [OP_DIVIDE] = "divide", [OP_MODULO] = "modulo",
    [OP_POWER] = "power",       [OP_ABS] = "abs",       [OP_ROUND] = "round",
};

/* The rest, where a digit stands for that operand. */
static const char *const FORMULAS[OPERATION_COUNT] = {
    [OP_IF] = "0 ? 1 : 2",
    [OP_MIN] = "0 < 1 ? 0 : 1",
    [OP_MAX] = "0 > 1 ? 0 : 1",
    [OP_FLOOR] = "0",
    [OP_EQUAL] = "0 == 1",
    [OP_NOT_EQUAL] = "0 != 1",
    [OP_LESS] = "0 < 1",
    [OP_LESS_EQUAL] = "0 <= 1",
    [OP_GREATER] = "0 > 1",
    [OP_GREATER_EQUAL] = "0 >= 1",
    [OP_NOT] = "!0",
    [OP_AND] = "0 & 1",
    [OP_OR] = "0 | 1",
};

static bool is_modular(const program *code) {
    return code->numbers.kind == RING_RESIDUES;
}

static bool wants_tables(const program *code) {
    return code->sources == NULL &&
           code->instruction_count + code->output_count > MAX_UNROLLED_MATRIX;
}

static bool get_constant(const expr_value *constant, int64_t *out) {
    *out = constant->truth;
    return constant->type == EXPR_TRUTH ||
           (constant->type == EXPR_NUMBER && number_get_int64(&constant->number, out));
}

static bool takes_instruction(const instruction *step) {
    /* A choice between a condition and a number would need to know which it holds. */
    bool one_type = step->types == only_type(EXPR_NUMBER) || step->types == only_type(EXPR_TRUTH);
    return step->op == OP_WHEN_TRUE || step->op == OP_WHEN_FALSE ||
           (one_type &&
            (step->op == OP_INPUT || CALLS[step->op] != NULL || FORMULAS[step->op] != NULL));
}

bool generate_takes(const program *code) {
    size_t most = code->sources == NULL ? MAX_MATRIX_INSTRUCTIONS : MAX_STRAIGHT_INSTRUCTIONS;
    bool takes = code->use == PROGRAM_MAP && !code->numbers.modulus.is_big &&
                 code->instruction_count + code->output_count <= most;
    for (size_t i = 0; takes && i < code->constant_count; i++) {
        int64_t value = 0;
        takes = get_constant(&code->constants[i], &value);
    }
    for (size_t i = 0; takes && i < code->instruction_count; i++) {
        takes = takes_instruction(&code->instructions[i]);
    }
    return takes;
}

uint64_t program_cost(const program *code) {
    return code->instruction_count + code->output_count;
}

/* The least integer has no literal of its own. */
static void write_integer(buffer *out, int64_t value) {
    if (value == INT64_MIN) {
        buffer_format(out, "(%" PRId64 "ll - 1)", value + 1);
    } else {
        buffer_format(out, "%" PRId64 "ll", value);
    }
}

static void write_slot(buffer *out, const program *code, uint32_t slot) {
    int64_t value = 0;
    if (slot < code->constant_count && get_constant(&code->constants[slot], &value)) {
        write_integer(out, value);
    } else {
        buffer_format(out, "s%zu", slot - code->constant_count);
    }
}

static void write_value(buffer *out, const program *code, const instruction *step) {
    if (step->op == OP_INPUT) {
        buffer_format(out, "program_input(row, %" PRIu32 ", ok)", step->input);
    } else if (CALLS[step->op] != NULL) {
        buffer_format(out, "%s_%s(", step->modular ? "residue" : "integer", CALLS[step->op]);
        for (unsigned i = 0; i < OPERATIONS[step->op].arity; i++) {
            write_slot(out, code, step->operands[i]);
            buffer_add_string(out, ", ");
        }
        buffer_add_string(out, "ok)");
    } else {
        for (const char *next = FORMULAS[step->op]; *next != '\0'; next++) {
            if (*next >= '0' && *next < '0' + MAX_OPERANDS) {
                write_slot(out, code, step->operands[*next - '0']);
            } else {
                buffer_add_char(out, *next);
            }
        }
    }
}

/* Branches nest, so they become blocks, and a failure in the one not taken never happens. */
static void write_instruction(buffer *out, const program *code, const instruction *step) {
    if (step->op == OP_WHEN_TRUE) {
        buffer_add_string(out, "    if (");
        write_slot(out, code, step->operands[0]);
        buffer_add_string(out, ") {\n");
    } else if (step->op == OP_WHEN_FALSE) {
        buffer_add_string(out, "    } else {\n");
    } else {
        buffer_add_string(out, step->op == OP_IF ? "    }\n    " : "    ");
        write_slot(out, code, step->result);
        buffer_add_string(out, " = ");
        write_value(out, code, step);
        buffer_add_string(out, ";\n");
    }
}

static void open_function(buffer *out) {
    buffer_add_string(out, "SHF_DEVICE bool shf_program_agrees(const shf_row &row) {\n"
                           "    bool ok = true;\n");
}

static void close_function(buffer *out) {
    buffer_add_string(out, "    return ok;\n}\n");
}

static void write_straight_code(buffer *out, const program *code) {
    open_function(out);
    for (size_t slot = 0; slot < code->slot_count - code->constant_count; slot++) {
        buffer_format(out, "    i64 s%zu = 0;\n", slot);
    }
    for (size_t i = 0; i < code->instruction_count; i++) {
        write_instruction(out, code, &code->instructions[i]);
    }
    for (size_t i = 0; i < code->output_count; i++) {
        buffer_format(out, "    ok &= row.operand(%zu) == ", program_input_count(code) + i);
        write_slot(out, code, code->outputs[i]);
        buffer_add_string(out, ";\n");
    }
    close_function(out);
}

/* False if one does not fit. Every table ends in a 0, so that none is empty. */
static bool write_table(buffer *out, const char *name, const number *values, size_t count) {
    bool fits = true;
    buffer_format(out, "SHF_TABLE i64 %s[] = {\n", name);
    for (size_t i = 0; i < count; i++) {
        int64_t value = 0;
        fits = number_get_int64(&values[i], &value) && fits;
        write_integer(out, value);
        buffer_add_string(out, ",\n");
    }
    buffer_add_string(out, "0};\n");
    return fits;
}

static void write_matrix_loop(buffer *out, const program *code, const affine_map *map) {
    size_t term_count = map->starts[map->row_count];
    bool fits = write_table(out, "COEFFICIENTS", map->coefficients, term_count);
    fits = write_table(out, "OFFSETS", map->offsets, map->row_count) && fits;
    buffer_add_string(out, "SHF_TABLE u32 COLUMNS[] = {\n");
    for (size_t k = 0; k < term_count; k++) {
        buffer_format(out, "%" PRIu32 ",\n", map->columns[k]);
    }
    buffer_add_string(out, "0};\nSHF_TABLE u32 STARTS[] = {\n");
    for (size_t row = 0; row <= map->row_count; row++) {
        buffer_format(out, "%zu,\n", map->starts[row]);
    }
    buffer_add_string(out, "0};\n");
    open_function(out);
    const char *kind = is_modular(code) ? "residue" : "integer";
    buffer_format(out,
                  "%s"
                  "    for (u32 output = 0; output < %zu; output++) {\n"
                  "        i64 sum = OFFSETS[output];\n"
                  "        for (u32 k = STARTS[output]; k < STARTS[output + 1]; k++) {\n"
                  "            i64 x = program_input(row, COLUMNS[k], ok);\n"
                  "            sum = %s_add(sum, %s_multiply(x, COEFFICIENTS[k], ok), ok);\n"
                  "        }\n"
                  "        ok &= row.operand(%zu + output) == sum;\n"
                  "    }\n",
                  fits ? "" : "    ok = false;\n", map->row_count, kind, kind,
                  program_input_count(code));
    close_function(out);
}

bool generate_program_source(const program *code, buffer *out, shf_error *error) {
    add_integer_support(out);
    if (is_modular(code)) {
        add_residue_support(out, (uint64_t)code->numbers.modulus.digits);
    }
    buffer_format(out,
                  "SHF_DEVICE i64 program_input(const shf_row &row, u64 index, bool &ok) {\n"
                  "    return %s;\n"
                  "}\n",
                  is_modular(code) ? "residue_input(row.operand(index), ok)"
                                   : "row.operand(index)");
    affine_map map = {0};
    bool is_affine = false;
    if (wants_tables(code) && !program_to_matrix(code, &map, &is_affine, error)) {
        return false;
    }
    if (is_affine) {
        write_matrix_loop(out, code, &map);
    } else {
        write_straight_code(out, code);
    }
    affine_map_clear(&map);
    return buffer_check(out, error);
}
