/* Seeded random programs give the same values by the reference, the batches and the device. */
#include "hip/compile/generate.h"
#include "tests/gpu/rig.h"
#include "tests/unit/expr/examples.h"

#include <stdlib.h>

#define ROWS 1500
/* The last input picks the one output that a row computes, so that no failure hides the others. */
#define INPUTS (RANDOM_INPUTS + 1)
#define OUTPUTS 40
#define WIDTH (INPUTS + OUTPUTS)

typedef struct trial {
    program *code;
    ring numbers;
    int64_t cells[ROWS][WIDTH];
    bool agrees[ROWS];
    bool is_tame[ROWS]; /* its inputs are small */
} trial;

static program *random_program(uint64_t *seed, const ring *numbers) {
    buffer written[OUTPUTS] = {0};
    text sources[OUTPUTS];
    for (size_t i = 0; i < OUTPUTS; i++) {
        buffer_format(&written[i], "if(x%d = %zu, ", RANDOM_INPUTS, i);
        random_arithmetic(&written[i], seed, numbers, 1 + (int)(i % 3));
        buffer_add_string(&written[i], ", 0)");
        sources[i] = buffer_text(&written[i]);
    }
    program *code = map_of(numbers, sources, OUTPUTS);
    for (size_t i = 0; i < OUTPUTS; i++) {
        buffer_clear(&written[i]);
    }
    return code;
}

static program *random_matrix(uint64_t *seed, const ring *numbers) {
    size_t starts[OUTPUTS + 1] = {0};
    uint32_t columns[OUTPUTS * INPUTS];
    number coefficients[OUTPUTS * INPUTS];
    number offsets[OUTPUTS];
    for (size_t k = 0; k < (size_t)OUTPUTS * INPUTS; k++) {
        columns[k] = k % INPUTS;
        coefficients[k] = random_number(seed, numbers, numbers->kind == RING_RESIDUES);
        offsets[k / INPUTS] = random_number(seed, numbers, false);
        starts[k / INPUTS + 1] = k + 1;
    }
    const affine_map map = {OUTPUTS, starts, columns, coefficients, offsets};
    program *code = NULL;
    shf_error error;
    ck_assert(program_from_matrix(&code, &map, numbers, &error));
    return code;
}

/* Of a value that does not fit, this is what unchecked arithmetic would give. */
static int64_t low_bits(const number *value) {
    if (!value->is_big) {
        return value->digits / POWERS_OF_TEN[value->scale];
    }
    uint64_t low = mpz_get_ui(mpq_numref(value->big));
    return (int64_t)(number_sign(value) < 0 ? 0 - low : low);
}

/* Expects what the reference gives, but for one planted error in every seventh row. */
static void fill_row(trial *test, evaluator *runner, uint64_t *seed, size_t row) {
    const ring integers = ring_of("Z");
    const ring *numbers = test->numbers.kind == RING_RESIDUES ? &test->numbers : &integers;
    number inputs[INPUTS];
    number outputs[OUTPUTS] = {0};
    test->is_tame[row] = random_below(seed, 2) == 0;
    for (size_t i = 0; i < INPUTS; i++) {
        inputs[i] = i < RANDOM_INPUTS ? random_number(seed, numbers, !test->is_tame[row])
                                      : number_decimal((int64_t)(row % OUTPUTS), 0);
        test->cells[row][i] = inputs[i].digits;
    }
    shf_error error;
    test->agrees[row] = evaluate_map(runner, inputs, outputs, NULL, &error) && row % 7 != 0;
    for (size_t i = 0; i < OUTPUTS; i++) {
        test->cells[row][INPUTS + i] = low_bits(&outputs[i]);
        if (outputs[i].is_big || !number_is_integer(&outputs[i])) {
            test->agrees[row] = false;
        }
        number_clear(&outputs[i]);
    }
    test->cells[row][INPUTS + row % OUTPUTS] ^= row % 7 == 0;
}

/* The rows that agree and are suspects all the same. A row that disagrees must be a suspect. */
static size_t count_unsure(const trial *test, const filter_answer *answer, bool tame_only) {
    size_t listed = 0;
    size_t unsure = 0;
    for (size_t row = 0; row < ROWS; row++) {
        bool suspect = listed < answer->suspect_count && answer->suspects[listed] == row;
        if (!suspect && !test->agrees[row]) {
            ck_abort_msg("row %zu was cleared", row);
        }
        listed += suspect;
        unsure += suspect && test->agrees[row] && (test->is_tame[row] || !tame_only);
    }
    return unsure;
}

static void check_on_device(const trial *test, const batch *work, bool from_store) {
    rig device;
    rig_open(&device, SHF_BACKEND_HIP, SHF_ORACLE_FULL);
    rig_filter(&device, work);
    if (test->numbers.kind == RING_RESIDUES) {
        ck_assert_uint_eq(count_unsure(test, &device.answer, false), 0);
    } else {
        /* A value on the way may overflow, or be a fraction, where the result is neither. */
        ck_assert_uint_lt(count_unsure(test, &device.answer, true), ROWS / 12);
    }
    const datum *kernel = rig_evidence(&device, "kernels")->first;
    ck_assert(datum_get(kernel, "from_store")->truth == from_store);
    rig_close(&device);
}

static void check_three_ways(trial *test, uint64_t *seed) {
    evaluator *runner = NULL;
    shf_error error;
    ck_assert(evaluator_create(&runner, test->code, ISA_PORTABLE, &error));
    for (size_t row = 0; row < ROWS; row++) {
        fill_row(test, runner, seed, row);
    }
    evaluator_destroy(runner);

    const int64_t extent = ROWS;
    const int64_t stride = sizeof test->cells[0];
    operand *operands = calloc(WIDTH, sizeof *operands);
    ck_assert_ptr_nonnull(operands);
    for (size_t i = 0; i < WIDTH; i++) {
        operands[i] = (operand){.data = (const unsigned char *)&test->cells[0][i],
                                .strides = &stride,
                                .dtype = SHF_INT64};
    }
    const batch work = {1, &extent, WIDTH, operands, .program = test->code};
    filter_answer by_batches = {0};
    ck_assert(program_filter(&work, &by_batches, &error));
    ck_assert_uint_eq(count_unsure(test, &by_batches, false), 0);
    free(by_batches.suspects);

    setenv("SHEAFCHECK_CACHE", scratch_path("store"), 1);
    check_on_device(test, &work, false);
    check_on_device(test, &work, true);
    free(operands);
}

static const struct {
    const char *ring;
    program *(*make)(uint64_t *seed, const ring *numbers);
} TRIALS[] = {
    {"Z", random_program},      {"Q", random_program},
    {"Z/1000", random_program}, {"Z/9223372036854775783", random_program},
    {"Z", random_matrix},       {"Z/1099511627776", random_matrix},
};

START_TEST(three_ways_agree) {
    static trial test;
    uint64_t seed = 40 + _i;
    test.numbers = ring_of(TRIALS[_i].ring);
    /* Constants that fold to fractions would keep a program over Q off the device. */
    do {
        program_destroy(test.code);
        test.code = TRIALS[_i].make(&seed, &test.numbers);
    } while (!generate_takes(test.code));
    check_three_ways(&test, &seed);
    program_destroy(test.code);
    test.code = NULL;
}
END_TEST

static const char *const LEFT_ON_THE_CPU[][2] = {
    {"Q", "x0 * 0.5"},
    {"Z", "x0 + 10^19"},
    {"Z", "concat(x0, '5') + 1"},
    {"Z", "if(if(x0 = 1, x1 = 2, 1) = 1, 2, 3)"},
    {"Z/18446744073709551629", "x0"},
};

START_TEST(text_fractions_and_big_numbers_stay_on_the_cpu) {
    ring numbers = ring_of(LEFT_ON_THE_CPU[_i][0]);
    text source = text_of(LEFT_ON_THE_CPU[_i][1]);
    program *code = map_of(&numbers, &source, 1);
    ck_assert(!generate_takes(code));
    program_destroy(code);
    ring_clear(&numbers);
}
END_TEST

START_TEST(the_source_does_not_depend_on_the_spelling) {
    const text spellings[] = {text_of("x0*6+x1"),
                              text_of(" (`x0` * (2 * 03)) + IF('a' = 'a', x1, 'b')")};
    buffer sources[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        program *code = map_of(NULL, &spellings[i], 1);
        shf_error error;
        ck_assert(generate_takes(code) && generate_program_source(code, &sources[i], &error));
        program_destroy(code);
    }
    ck_assert(text_equal(buffer_text(&sources[0]), buffer_text(&sources[1])));
    buffer_clear(&sources[0]);
    buffer_clear(&sources[1]);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, three_ways_agree, 0, COUNT(TRIALS));
    tcase_add_loop_test(tests, text_fractions_and_big_numbers_stay_on_the_cpu, 0,
                        COUNT(LEFT_ON_THE_CPU));
    tcase_add_test(tests, the_source_does_not_depend_on_the_spelling);
}
