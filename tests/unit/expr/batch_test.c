/* Seeded random programs: wherever a batch is sure, it gives what the reference gives. */
#include "core/expr/run/batch.h"
#include "core/expr/run/reference.h"
#include "tests/unit/expr/examples.h"

#define ROWS 45
#define OUTPUTS 2

typedef struct tally {
    size_t succeeded; /* rows, in the reference */
    size_t sure;      /* rows, in batches */
} tally;

static bool same_value(const expr_value *a, const expr_value *b) {
    if (a->type != b->type || a->type == EXPR_BLANK) {
        return a->type == b->type;
    }
    if (a->type == EXPR_NUMBER) {
        return number_equal(&a->number, &b->number);
    }
    return a->type == EXPR_TRUTH ? a->truth == b->truth
                                 : text_equal(a->text, b->text) && a->format == b->format;
}

static void compare_row(expr_batch *runner, reference *exact, const expr_batch_rows *rows,
                        size_t row, tally *seen) {
    const program *code = runner->code;
    const reference_row inputs = {rows->numbers == NULL ? NULL : rows->numbers[row], rows->columns,
                                  row};
    shf_error error;
    bool succeeded = reference_run(exact, &inputs, &error);
    bool sure = true;
    bool same = succeeded;
    for (size_t i = 0; i < code->output_count; i++) {
        const lane *output = expr_batch_output(runner, i);
        if (output != NULL) {
            expr_value value;
            lane_read(output, row, &value);
            sure = sure && !(output->flags[row] & ROW_UNSURE);
            same = same && same_value(&value, reference_output(exact, i));
        }
    }
    if (sure && !same) {
        ck_abort_msg("row %zu of %s and %s", row, code->sources[0].bytes,
                     code->sources[code->output_count - 1].bytes);
    }
    seen->succeeded += succeeded;
    seen->sure += sure;
}

/* A full batch and then a shorter one, which finds the lanes as the first left them. */
static void compare_ways(const program *code, instruction_set isa, expr_batch_rows rows,
                         tally *seen) {
    expr_batch runner;
    reference exact;
    shf_error error;
    ck_assert(expr_batch_begin(&runner, code, isa, &error) &&
              reference_begin(&exact, code, &error));
    for (; rows.count > 10; rows.count /= 4) {
        expr_batch_run(&runner, &rows);
        for (size_t row = 0; row < rows.count; row++) {
            compare_row(&runner, &exact, &rows, row, seen);
        }
    }
    expr_batch_clear(&runner);
    reference_clear(&exact);
}

static instruction_set set_for(int round) {
    return round % 2 ? machine_best_instruction_set() : ISA_PORTABLE;
}

static const char *const RINGS[] = {"Q",
                                    "Z",
                                    "Z/2",
                                    "Z/12",
                                    "Z/1000003",
                                    "Z/4294967311",
                                    "Z/2305843009213693951",
                                    "Z/9223372036854775783"};

START_TEST(maps_agree) {
    uint64_t seed = 100 + _i;
    ring numbers = ring_of(RINGS[_i]);
    tally seen = {0};
    for (int round = 0; round < 600; round++) {
        buffer written[OUTPUTS] = {0};
        text sources[OUTPUTS];
        for (size_t i = 0; i < OUTPUTS; i++) {
            random_arithmetic(&written[i], &seed, &numbers, 3);
            sources[i] = buffer_text(&written[i]);
        }
        number values[ROWS][RANDOM_INPUTS];
        const number *inputs[ROWS];
        for (size_t row = 0; row < ROWS; row++) {
            for (size_t i = 0; i < RANDOM_INPUTS; i++) {
                values[row][i] = random_number(&seed, &numbers, round % 3 == 0);
            }
            inputs[row] = values[row];
        }
        program *code = map_of(&numbers, sources, OUTPUTS);
        compare_ways(code, set_for(round), (expr_batch_rows){.count = ROWS, .numbers = inputs},
                     &seen);
        program_destroy(code);
        buffer_clear(&written[0]);
        buffer_clear(&written[1]);
    }
    /* Batches that gave up on everything would agree too. */
    ck_assert_uint_gt(seen.sure, seen.succeeded * 2 / 5);
}
END_TEST

static const char *const SPELLINGS[RANDOM_INPUTS][8] = {
    {NULL, "0", "7", "-1.50", "007", " 2", "12.345", "9223372036854775807"},
    {NULL, "0", "7", "-1,5", "3", "1e2", "2", "0.5"},
    {NULL, "ok", "void", " Ök ", "7", "7.0", " ", "okay"},
    {NULL, "2020-02-29", "2021-01-01T10:00Z", "20200229", "2020-03-01", "true", "x", "01/02/2020"},
};

typedef struct table {
    text cells[ROWS][RANDOM_INPUTS];
    cell_column columns[RANDOM_INPUTS];
} table;

static void fill_table(table *out, uint64_t *seed) {
    static const cell_format continental = {{.decimal = DECIMAL_EITHER}, "%d/%m/%Y"};
    for (size_t i = 0; i < RANDOM_INPUTS; i++) {
        for (size_t row = 0; row < ROWS; row++) {
            const char *spelling = SPELLINGS[i][random_below(seed, 8)];
            out->cells[row][i] = spelling == NULL ? (text){0} : text_of(spelling);
        }
        out->columns[i] =
            (cell_column){&out->cells[0][i], RANDOM_INPUTS, i % 2 ? &continental : NULL, NULL};
    }
}

static const char *const DEFINITIONS[] = {"b / 3", "if(b > 0, trim(c), b * 2)", "b = 7"};

START_TEST(cell_programs_agree) {
    uint64_t seed = 200 + _i;
    tally seen = {0};
    program *definition = cell_program_of(PROGRAM_COLUMN, text_of(DEFINITIONS[_i]));
    evaluator *definer = NULL;
    shf_error error;
    ck_assert(evaluator_create(&definer, definition, ISA_PORTABLE, &error));
    for (int round = 0; round < 1200; round++) {
        table data;
        fill_table(&data, &seed);
        const cell_rows rows = {ROWS, data.columns};
        size_t failed = 0;
        if (round % 3 == 0) {
            ck_assert(
                evaluate_column(definer, &rows, NULL, &data.columns[0].values, &failed, &error));
        }
        buffer source = {0};
        random_cell_value(&source, &seed, 3);
        program *code = cell_program_of(PROGRAM_COLUMN, buffer_text(&source));
        compare_ways(code, set_for(round), (expr_batch_rows){ROWS, NULL, data.columns, 0}, &seen);
        program_destroy(code);
        buffer_clear(&source);
    }
    ck_assert_uint_gt(seen.sure, seen.succeeded * 3 / 5);
    evaluator_destroy(definer);
    program_destroy(definition);
}
END_TEST

START_TEST(filters_stop_at_the_first_row_that_fails) {
    uint64_t seed = 300;
    for (int round = 0; round < 1000; round++) {
        table data;
        fill_table(&data, &seed);
        buffer source = {0};
        random_cell_condition(&source, &seed, 2);
        program *code = cell_program_of(PROGRAM_FILTER, buffer_text(&source));
        evaluator *runner = NULL;
        reference exact;
        shf_error error;
        ck_assert(evaluator_create(&runner, code, set_for(round), &error) &&
                  reference_begin(&exact, code, &error));
        bool keep[ROWS];
        size_t failed = 0;
        bool ok = evaluate_filter(runner, &(cell_rows){ROWS, data.columns}, keep, &failed, &error);
        size_t row = 0;
        while (row < ROWS &&
               reference_run(&exact, &(reference_row){NULL, data.columns, row}, &error) &&
               keep[row] == reference_output(&exact, 0)->truth) {
            row++;
        }
        ck_assert_msg(row == (ok ? ROWS : failed), "%s", buffer_string(&source));
        reference_clear(&exact);
        evaluator_destroy(runner);
        program_destroy(code);
        buffer_clear(&source);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, maps_agree, 0, COUNT(RINGS));
    tcase_add_loop_test(tests, cell_programs_agree, 0, COUNT(DEFINITIONS));
    tcase_add_test(tests, filters_stop_at_the_first_row_that_fails);
}
