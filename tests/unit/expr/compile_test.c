/* What the compiler refuses, shares and folds, and programs as matrices. */
#include "core/expr/program.h"
#include "tests/unit/expr/examples.h"

static bool compiles(const char *ring_name, text source, shf_error *error) {
    ring numbers = ring_of(ring_name);
    const expr_scope scope = {.numbers = &numbers, .resolve = resolve_coordinate};
    const text sources[] = {text_of("x0"), source};
    program *code = NULL;
    size_t faulty = 0;
    bool ok = program_compile(&code, sources, 2, &scope, &faulty, error);
    ck_assert(ok || faulty == 1);
    program_destroy(code);
    return ok;
}

static const char *const REFUSALS[][3] = {
    {"Q", "x0 + * 2", "column 6: expected a value, but found \"*\""},
    {"Q", "", "column 1: expected a value, but the expression ends"},
    {"Q", "(x0", "column 4: expected \")\""},
    {"Q", "x0 x1", "column 4: expected an operator"},
    {"Q", "'é' + y", "column 7: unknown name \"y\""},
    {"Q", "x01", "unknown name"},
    {"Q", "x1000000", "limit of 10^6"},
    {"Q", "2x0", "column 1: a number runs into a name"},
    {"Q", "1e1000", "three digits"},
    {"Q", "x0 + 'it''s", "column 6: this ' is never closed"},
    {"Q", "x0 ** 2", "column 4: unexpected **; write ^"},
    {"Q", "x0 × 2", "column 4: unexpected \"×\""},
    {"Q", "1 + flor(x0)", "column 5: unknown function \"flor\"; did you mean \"floor\"?"},
    {"Q", "x0 − 2", "column 4: unexpected −; write a plain -"},
    {"Q", "lower(‘a’)", "column 7: unexpected ‘; put a text in 'single quotes'"},
    {"Q", "if(x0 = TRUE, 1, 0)", "column 9: expressions have no word \"TRUE\"; write the text"},
    {"Q", "if(x0 = `true`, 1, 0)", "unknown name \"true\""},
    {"Q", "x0 is null", "column 4: expressions have no word \"is\"; test for a blank"},
    {"Q", "abs()", "write abs(x)"},
    {"Q", "abs(1, 2)", "write abs(x)"},
    {"Q", "if(x0 = 1, 2)", "write if(condition, a, b)"},
    {"Q", "if(0 < x0 < 2, 1, 0)", "column 11: comparisons do not chain"},
    {"Q", "if(x0 not 1, 1, 0)", "expected \"in\""},
    {"Q", "if(x0, 1, 0)", "a number is not a condition"},
    {"Q", "x0 > 1", "a condition is not a number"},
    {"Z", "x0 * 0.5", "column 6: 0.5 is not an integer"},
    {"Z/7", "x0 % 2", "column 4: % has no meaning over Z/n"},
    {"Z/7", "if(1 = 1, 0, abs(x0))", "abs has no meaning"},
    {"Z/7", "if(x0 < 1, 0, 1)", "< has no meaning"},
    {"Z/7", "min(x0)", "min has no meaning"},
    {"Z/7", "round(x0, 0)", "round has no meaning"},
};

START_TEST(refusals_point_at_the_fault) {
    shf_error error;
    ck_assert(!compiles(REFUSALS[_i][0], text_of(REFUSALS[_i][1]), &error));
    assert_error(&error, SHF_BAD_INPUT, REFUSALS[_i][2]);
}
END_TEST

static void repeat(buffer *out, const char *piece, size_t times) {
    for (size_t i = 0; i < times; i++) {
        buffer_add_string(out, piece);
    }
}

static const char *const NESTINGS[][2] = {{"(", ")"},  {"abs(", ")"}, {"-", ""},
                                          {"x0^", ""}, {"-(", ")"},   {"if(x0 = 1, 2, ", ")"}};

START_TEST(nesting_stops_at_the_limit) {
    for (size_t depth = 200; depth <= 201; depth++) {
        buffer source = {0};
        shf_error error;
        repeat(&source, NESTINGS[_i][0], depth);
        buffer_add_string(&source, "x0");
        repeat(&source, NESTINGS[_i][1], depth);
        ck_assert(compiles("Q", buffer_text(&source), &error) == (depth == 200));
        if (depth > 200) {
            assert_error(&error, SHF_BAD_INPUT, "limit of 200");
        }
        buffer_clear(&source);
    }
}
END_TEST

START_TEST(the_longest_chain_needs_few_slots_and_no_stack) {
    buffer source = {0};
    repeat(&source, "x0+", EXPRESSION_MAX_BYTES / 3);
    buffer_add_char(&source, '1');
    text whole = buffer_text(&source);
    program *code = map_of(NULL, &whole, 1);
    ck_assert_uint_le(code->slot_count - code->constant_count, 3);
    evaluator *runner = NULL;
    shf_error error;
    const number two = number_decimal(2, 0);
    number sum = {0};
    ck_assert(evaluator_create(&runner, code, ISA_PORTABLE, &error));
    ck_assert(evaluate_map(runner, &two, &sum, NULL, &error));
    assert_number(&sum, "699051");
    buffer_add_char(&source, '1');
    ck_assert(!compiles("Q", buffer_text(&source), &error));
    assert_error(&error, SHF_BAD_INPUT, "1 MiB");
    evaluator_destroy(runner);
    program_destroy(code);
    buffer_clear(&source);
}
END_TEST

static const struct {
    const char *source;
    operation op;
    int count;
} SHAPES[] = {
    {"(x0 + x1) * (x0 + x1)", OP_ADD, 1},
    {"x0 * (2 ^ 3 + 1 / 3)", OP_ADD, 0},
    {"x0 + 1 / 0", OP_DIVIDE, 1},
    {"x0 + 2 ^ 100000", OP_POWER, 1},
    {"if(1 < 2, x0, 1 / x0)", OP_DIVIDE, 0},
    {"1 / x0 + if(x1 = 0, 1 / x0, 2)", OP_DIVIDE, 1},
    {"if(x1 = 0, 1 / x0, 2) + 1 / x0", OP_DIVIDE, 2},
    {"if(x1 = 0, 1 / x0, 2) * if(x1 = 0, 1 / x0, 2)", OP_DIVIDE, 1},
};

START_TEST(sharing_and_folding) {
    text source = text_of(SHAPES[_i].source);
    program *code = map_of(NULL, &source, 1);
    int count = 0;
    for (size_t i = 0; i < code->instruction_count; i++) {
        count += code->instructions[i].op == SHAPES[_i].op;
    }
    ck_assert_int_eq(count, SHAPES[_i].count);
    program_destroy(code);
}
END_TEST

START_TEST(inputs_are_all_that_is_named) {
    text source = text_of("if(1 = 1, x7, x9) + x2 * x7");
    program *code = map_of(NULL, &source, 1);
    size_t count = 0;
    const uint32_t *inputs = program_inputs(code, &count);
    ck_assert(count == 3 && inputs[0] == 2 && inputs[1] == 7 && inputs[2] == 9);
    ck_assert_uint_eq(program_input_count(code), 10);
    program_destroy(code);
}
END_TEST

static void write_first_row(buffer *out, const affine_map *map) {
    number_write(out, &map->offsets[0]);
    for (size_t k = 0; k < map->starts[1]; k++) {
        buffer_add_char(out, ' ');
        number_write(out, &map->coefficients[k]);
        buffer_format(out, "x%u", map->columns[k]);
    }
}

static const char *const FORMS[][3] = {
    {"Q", "(x0 - 32) * 5 / 9", "-160/9 5/9x0"},
    {"Q", "x2 + 2 * -x0 + x2 ^ 1 + x1 - x1", "0 -2x0 2x2"},
    {"Q", "(x0 + x1) - (x0 + x1) * 3", "0 -2x0 -2x1"},
    {"Q", "(x0 - x0 + 3) * x1 + x1 ^ 0", "1 3x1"},
    {"Q", "if(1 < 2, x0, x0 * x0)", "0 1x0"},
    {"Q", "7", "7"},
    {"Z", "(2 * x0 + 4) / 2", "2 1x0"},
    {"Z/7", "x0 / 3 + 7 * x1 - 1", "6 5x0"},
    {"Q", "x0 * x1", NULL},
    {"Q", "1 / x0", NULL},
    {"Q", "x0 / 0", NULL},
    {"Q", "abs(x0)", NULL},
    {"Q", "2 ^ x0", NULL},
    {"Q", "if(x0 = 0, 1, x0)", NULL},
    {"Z", "x0 / 2", NULL},
    {"Z", "(2 * x0 + 1) / 2", NULL},
    {"Z/7", "2 ^ (7 * x0)", NULL},
};

START_TEST(affine_forms) {
    ring numbers = ring_of(FORMS[_i][0]);
    text source = text_of(FORMS[_i][1]);
    program *code = map_of(&numbers, &source, 1);
    /* The matrix, made a program and read again, is the same. */
    for (int pass = 0; pass < 2 && code != NULL; pass++) {
        affine_map map;
        bool is_affine = false;
        shf_error error;
        ck_assert(program_to_matrix(code, &map, &is_affine, &error));
        ck_assert(is_affine == (FORMS[_i][2] != NULL));
        program_destroy(code);
        code = NULL;
        if (is_affine) {
            buffer row = {0};
            write_first_row(&row, &map);
            assert_text(buffer_text(&row), FORMS[_i][2]);
            buffer_clear(&row);
            ck_assert(program_from_matrix(&code, &map, &numbers, &error));
        }
        affine_map_clear(&map);
    }
    program_destroy(code);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, refusals_point_at_the_fault, 0, COUNT(REFUSALS));
    tcase_add_loop_test(tests, nesting_stops_at_the_limit, 0, COUNT(NESTINGS));
    tcase_add_test(tests, the_longest_chain_needs_few_slots_and_no_stack);
    tcase_add_loop_test(tests, sharing_and_folding, 0, COUNT(SHAPES));
    tcase_add_test(tests, inputs_are_all_that_is_named);
    tcase_add_loop_test(tests, affine_forms, 0, COUNT(FORMS));
}
