/* What expressions mean, by examples. Each runs as one row and as a batch. */
#include "tests/unit/expr/examples.h"

#define BATCH 9

/* A ring, an expression, x0, x1, and the value, "undefined", or "! words of the error". */
static const char *const MAPS[][5] = {
    {"Q", "1 + x0 * x1 - 8 / 2 / 2", "2", "3", "5"},
    {"Q", "-x0^2", "2", "0", "-4"},
    {"Q", "x0^x1^x0", "2", "3", "512"},
    {"Q", "x0^-x1", "-2", "3", "-0.125"},
    {"Q", "x0^x1", "0", "0", "1"},
    {"Q", "x0^x1", "0", "-1", "undefined"},
    {"Q", "x0^x1", "-1", "100000000000000000001", "-1"},
    {"Q", "x0^x1", "4", "0.5", "! must be an integer"},
    {"Q", "x0^x0^x0", "9", "0", "! column 3: a value is past the limit of 2^20 bits"},
    {"Q", "x0^1048575 % 3", "2", "0", "2"},
    {"Q", "x0^1048575 * 2 * 0", "2", "0", "! 2^20 bits"},
    {"Q", "x0 % x1", "-7", "3", "2"},
    {"Q", "x0 % x1", "7.5", "-2", "-0.5"},
    {"Q", "x0 % x1", "7", "0", "undefined"},
    {"Q", "round(x0, 2)", "-0.125", "0", "-0.13"},
    {"Q", "round(x0)", "2.5", "0", "3"},
    {"Q", "round(x0, x1)", "1250", "-2", "1300"},
    {"Q", "round(x0, 20)", "2/3", "0", "0.66666666666666666667"},
    {"Q", "round(x0, x1)", "0.5", "1e30", "0.5"},
    {"Q", "round(x0, x1)", "1", "0.5", "! must be an integer"},
    {"Q", "floor(x0) + abs(x1)", "-0.125", "-3", "2"},
    {"Q", "min(x0, x1, 2) * max(x0)", "5", "1.5", "7.5"},
    {"Q", "if(x0 = 0, 5, 1 / x0)", "0", "0", "5"},
    {"Q", "if(x0 = 0, 5, 1 / 0)", "0", "0", "5"},
    {"Q", "if(x0 = 0, 5, 9^9^9)", "0", "0", "5"},
    {"Q", "if(x0 = 0, 5, 1 / x0) + 1 / x0", "0", "0", "undefined"},
    {"Q", "coalesce(x0, 1 / 0)", "3", "0", "3"},
    {"Q", "0 * (1 / x0)", "0", "0", "undefined"},
    {"Q", "if(x0 != 0 and 1 / x0 > 1, 1, 2)", "0", "0", "undefined"},
    {"Q", "IF(NOT x0 = 1 or x0 = 1 AND x1 = 1, 1, 2)", "0", "0", "1"},
    {"Q", "if(x0 not in (1, 2), 1, 2)", "2", "0", "2"},
    {"Q", "concat(x0, x1) + 1", "1", "2", "13"},
    {"Z", "x0 * x0", "4611686018427387904", "0", "21267647932558653966460912964485513216"},
    {"Z", "x0 / x1", "-9223372036854775808", "-1", "9223372036854775808"},
    {"Z", "x0 / x1 * x1", "7", "2", "undefined"},
    {"Z", "x0^-1", "2", "0", "undefined"},
    {"Z", "x0^-3", "-1", "0", "-1"},
    {"Z/7", "1 / x0 - 6", "3", "0", "6"},
    {"Z/7", "x0^7", "3", "0", "3"},
    {"Z/7", "x0^(2^3 + 1)", "3", "0", "6"},
    {"Z/7", "x0^-1", "3", "0", "5"},
    {"Z/7", "x0^(x1 + 5) + (x1 + 5)", "3", "4", "1"},
    {"Z/7", "x0^10^30", "3", "0", "4"},
    {"Z/7", "if(x0 + 1 = 7, 1, 2)", "6", "0", "1"},
    {"Z/12", "x0 / x1", "4", "2", "undefined"},
    {"Z/18446744073709551629", "x0 * x0 - 2", "18446744073709551628", "0", "18446744073709551628"},
};

static void assert_outcome(bool ok, const shf_error *error, const buffer *written,
                           const char *expected) {
    if (expected[0] == '!') {
        ck_assert(!ok);
        assert_error(error, SHF_BAD_INPUT, expected + 2);
    } else {
        ck_assert_msg(ok, "%s", error->message);
        assert_text(buffer_text(written), expected);
    }
}

START_TEST(maps) {
    const char *const *example = MAPS[_i / 2];
    ring numbers = ring_of(example[0]);
    text source = text_of(example[1]);
    program *code = map_of(&numbers, &source, 1);
    number row[] = {number_of(example[2]), number_of(example[3])};
    number result = {0};
    const number *inputs[BATCH];
    number *outputs[BATCH];
    bool defined[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        inputs[i] = row;
        outputs[i] = &result;
    }
    evaluator *runner = NULL;
    shf_error error;
    size_t failed = 0;
    ck_assert(evaluator_create(&runner, code, machine_best_instruction_set(), &error));
    const map_rows rows = {_i % 2 ? BATCH : 1, inputs, outputs, defined};
    bool ok = evaluate_map_rows(runner, &rows, &failed, &error);
    buffer written = {0};
    if (ok && defined[0]) {
        number_write(&written, &result);
    } else {
        buffer_add_string(&written, "undefined");
    }
    assert_outcome(ok, &error, &written, example[4]);
    buffer_clear(&written);
    number_clear(&row[0]);
    number_clear(&row[1]);
    number_clear(&result);
    evaluator_destroy(runner);
    program_destroy(code);
    ring_clear(&numbers);
}
END_TEST

/* An expression, the cells a and b (NULL is blank), and the value, "blank", or "! words". */
static const char *const CELLS[][4] = {
    {"a * `b`", "0.10", " 03 ", "0.3"},
    {"a", " 007", NULL, " 007"},
    {"+a", " 007", NULL, "7"},
    {"a = 4 and a != '4'", "04", NULL, "true"},
    {"a = 4", "four", NULL, "! column 3: \"four\" is not a number"},
    {"month(a) = 3", "2020-03-01", NULL, "! the text '2020-03' is used as a number"},
    {"a * 2", "$1.50", NULL, "! as in replace(price, '$', '')"},
    {"a * 2", "1,234.50", NULL, "! set \"thousands\""},
    {"replace(a, '$', '')\u00a0* 2", "$1.50", NULL, "3"},
    {"lower(a)", "ΟΔΌΣ ΣΟΦΊΑΣ, Σ AΣ", NULL, "οδός σοφίας, σ aς"},
    {"concat(lower(a), lower(b))", "AΣ", "İ", "aςi\u0307"},
    {"a = b", "1.50", "1.5", "true"},
    {"a = b", "007", "7", "false"},
    {"a < b", "9", "10", "true"},
    {"a < '10'", "9", NULL, "false"},
    {"a = 'it''s'", "it's", NULL, "true"},
    {"a = b", NULL, NULL, "true"},
    {"a != 'void'", NULL, NULL, "true"},
    {"a = 0", NULL, NULL, "false"},
    {"a = ''", NULL, NULL, "true"},
    {"a in (1, b)", NULL, NULL, "true"},
    {"a < 1", NULL, NULL, "blank"},
    {"a + b", NULL, "x", "blank"},
    {"a / 0", NULL, NULL, "blank"},
    {"a / b", "1", "0", "! division by zero"},
    {"a > 0 and b > 0", NULL, "0", "false"},
    {"a > 0 and b > 0", NULL, "1", "blank"},
    {"a > 0 or b > 0", NULL, "1", "true"},
    {"not a > 0", NULL, NULL, "blank"},
    {"not a", " TRUE", NULL, "false"},
    {"not a", "1", NULL, "! neither true nor false"},
    {"if(a > 0, 1 / 0, 1 / 0)", NULL, NULL, "blank"},
    {"if(is_blank(b), a, a * 2)", "x", NULL, "x"},
    {"coalesce(a, b, 0) + 1", NULL, NULL, "1"},
    {"coalesce(trim(a), 'none')", "  ", NULL, "none"},
    {"concat(a, '-', b)", "x", NULL, "blank"},
    {"concat(a, coalesce(b, ''), 1.50, a = b)", "x", NULL, "x1.5false"},
    {"concat(upper(a), lower(b))", "straße é", "ÀB", "STRASSE Éàb"},
    {"substr(a, 2, b)", "żółty", "3", "ółt"},
    {"substr(a, 0, 2)", "abc", NULL, "a"},
    {"substr(a * 2, 2)", "617", NULL, "234"},
    {"substr(a, 1e30, 1e30)", "abc", NULL, ""},
    {"substr(a, 1, -1)", "abc", NULL, "! must not be negative"},
    {"replace(a, 'aa', b)", "aaaaa", "-", "--a"},
    {"replace(a, '', b)", "abc", "-", "abc"},
    {"date(a)", "2020-02-29T23:00:00-05:00", NULL, "2020-02-29"},
    {"concat(month(a), '/', year(date(a)) + 1)", "20200229", NULL, "2020-02/2021"},
    {"concat(date(a), date(b))", "   2020-02-29", "2020-W09-6", "2020-02-292020-02-29"},
    {"date(a)", "2020-W09-6", NULL, "2020-02-29"},
    {"date(a)", "2021-02-29", NULL, "! is not an ISO 8601 date"},
    {"concat(date(b), ' ', b * 2)", NULL, "1,2020", "2020-01-01 2.404"},
};

START_TEST(cells) {
    const char *const *example = CELLS[_i / 2];
    program *code = cell_program_of(PROGRAM_COLUMN, text_of(example[0]));
    const cell_format continental = {{.decimal = DECIMAL_EITHER}, "%m,%Y"};
    const text a = example[1] == NULL ? (text){0} : text_of(example[1]);
    const text b = example[2] == NULL ? (text){0} : text_of(example[2]);
    const cell_column columns[] = {{.cells = &a}, {.cells = &b, .format = &continental}};
    const cell_rows rows = {_i % 2 ? BATCH : 1, columns};
    evaluator *runner = NULL;
    const expr_value *values = NULL;
    shf_error error;
    size_t failed = 0;
    ck_assert(evaluator_create(&runner, code, machine_best_instruction_set(), &error));
    bool ok = evaluate_column(runner, &rows, NULL, &values, &failed, &error);
    buffer written = {0};
    if (ok && values[0].type != EXPR_BLANK) {
        expr_value_write(&written, &values[0]);
    } else {
        buffer_add_string(&written, "blank");
    }
    assert_outcome(ok, &error, &written, example[3]);
    buffer_clear(&written);
    evaluator_destroy(runner);
    program_destroy(code);
}
END_TEST

START_TEST(text_stops_growing_at_the_limit) {
    program *code = cell_program_of(
        PROGRAM_COLUMN, text_of("replace(replace(replace(replace(a, 'x', a), 'x', a), 'x', a), "
                                "'x', a)"));
    const text a = text_of("xxxxxxxxxxxxxxxxxxxxxxxxxxxxxx");
    const cell_rows rows = {BATCH, &(cell_column){.cells = &a}};
    const bool wanted[BATCH] = {[5] = true};
    evaluator *runner = NULL;
    const expr_value *values = NULL;
    shf_error error;
    size_t failed = 0;
    ck_assert(evaluator_create(&runner, code, ISA_PORTABLE, &error));
    ck_assert(!evaluate_column(runner, &rows, wanted, &values, &failed, &error));
    assert_error(&error, SHF_BAD_INPUT, "16 MiB");
    ck_assert_uint_eq(failed, 5);
    evaluator_destroy(runner);
    program_destroy(code);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, maps, 0, 2 * COUNT(MAPS));
    tcase_add_loop_test(tests, cells, 0, 2 * COUNT(CELLS));
    tcase_add_test(tests, text_stops_growing_at_the_limit);
}
