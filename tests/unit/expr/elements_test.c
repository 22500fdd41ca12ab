/* Seeded random programs on elements of arrays: what bounded doubles say is what GMP says. */
#include "core/expr/run/interval.h"
#include "tests/unit/expr/examples.h"

#include <float.h>
#include <math.h>

typedef struct outcomes {
    size_t succeeded; /* elements, in the reference */
    size_t bounded;
} outcomes;

static const char *const CONSTANTS[] = {"0.1",  "0.5",  "2.5",   "(1/3)",
                                        "1e-9", "1e22", "1e-95", "x0"};
static const double EDGES[] = {0,       0.1,     0.05,     0.5,     2.5,      1.0 / 3, 1,
                               5,       0x1p51,  0x1p52,   0x1p53,  0x1p63,   0x1p126, 0x1p-150,
                               0x1p150, 0x1p299, 0x1p-299, 0x1p767, 0x1p-767, DBL_MIN, DBL_MAX / 2};

static double random_element(uint64_t *seed) {
    const double sign = random_below(seed, 2) ? 1 : -1;
    const double edge = EDGES[random_below(seed, COUNT(EDGES))];
    const double wide = ldexp((double)(random_next(seed) >> 11), (int)random_below(seed, 30) - 65);
    const double choices[] = {edge,
                              nextafter(edge, 0),
                              nextafter(edge, INFINITY),
                              wide,
                              (float)wide,
                              (double)random_below(seed, 400) / 20,
                              (double)random_below(seed, 12)};
    return sign * choices[random_below(seed, COUNT(choices))];
}

/* The other coordinates become constants. */
static program *random_program(uint64_t *seed, buffer *source) {
    const ring rationals = ring_of("Q");
    buffer written = {0};
    random_arithmetic(&written, seed, &rationals, 1 + (int)random_below(seed, 3));
    for (const char *at = buffer_string(&written); *at != '\0'; at++) {
        if (at[0] == 'x' && at[1] >= '0' && at[1] <= '3') {
            const char *constant = CONSTANTS[random_below(seed, COUNT(CONSTANTS))];
            buffer_add_string(source, *++at < '2' ? "x0" : constant);
        } else {
            buffer_add_char(source, *at);
        }
    }
    buffer_clear(&written);
    const text whole = buffer_text(source);
    return map_of(&rationals, &whole, 1);
}

static bool lies_within(const number *exact, double value, double error) {
    number distance = {0};
    number bound = {0};
    number_set_double(&distance, value);
    number_set_double(&bound, error);
    number_subtract(&distance, &distance, exact);
    number_abs(&distance, &distance);
    const bool within = number_compare(&distance, &bound) <= 0;
    number_clear(&distance);
    number_clear(&bound);
    return within;
}

/* Wider lanes know less only where neighbouring rows have different exponents. */
static void expect_same_in_wider_lanes(interval_map *bounded, const interval_column *elements,
                                       const interval_column *images) {
    interval_column wide = *elements;
    interval_apply_avx2(bounded, &wide);
    for (size_t row = 0; row < INTERVAL_ROWS; row++) {
        if (wide.error[row] < INFINITY &&
            (wide.value[row] != images->value[row] || wide.error[row] != images->error[row])) {
            ck_abort_msg("the lanes differ at %a", elements->value[row]);
        }
    }
}

static void compare_ways(const program *code, const char *source, const interval_column *elements,
                         outcomes *seen) {
    shf_error error;
    evaluator *exact = NULL;
    interval_map bounded;
    ck_assert(evaluator_create(&exact, code, ISA_PORTABLE, &error) &&
              interval_begin(&bounded, code, &error));
    interval_column images = *elements;
    interval_apply(&bounded, &images);
    if (machine_supports(ISA_AVX2)) {
        expect_same_in_wider_lanes(&bounded, elements, &images);
    }
    number input = {0};
    number output = {0};
    for (size_t row = 0; row < INTERVAL_ROWS; row++) {
        number_set_double(&input, elements->value[row]);
        const bool succeeded = evaluate_map(exact, &input, &output, NULL, &error);
        const bool is_known = images.error[row] < INFINITY;
        if (is_known &&
            !(succeeded && lies_within(&output, images.value[row], images.error[row]))) {
            ck_abort_msg("the double of %s at %a", source, elements->value[row]);
        }
        seen->succeeded += succeeded;
        seen->bounded += images.error[row] <= fabs(images.value[row]) * 1e-12;
    }
    number_clear(&input);
    number_clear(&output);
    interval_clear(&bounded);
    evaluator_destroy(exact);
}

START_TEST(all_ways_agree) {
    uint64_t seed = 500 + _i;
    outcomes seen = {0};
    for (int round = 0; round < 500; round++) {
        buffer source = {0};
        program *code = random_program(&seed, &source);
        interval_column elements = {0};
        for (size_t row = 0; row < INTERVAL_ROWS; row++) {
            elements.value[row] = random_element(&seed);
        }
        compare_ways(code, buffer_string(&source), &elements, &seen);
        program_destroy(code);
        buffer_clear(&source);
    }
    /* Bounds that gave up on everything would agree too. */
    ck_assert_uint_gt(seen.bounded, seen.succeeded * 2 / 3);
}
END_TEST

static const struct {
    const char *source;
    double element;
    size_t succeeded;
    size_t bounded;
} CASES[] = {
    {"abs(x0)", -0.1, 1, 1},
    {"max(0, min(x0, 0.1))", 0.1, 1, 1},
    {"round(x0, 2)", 3.14159, 1, 1},
    {"round(x0, 2)", -0.125, 1, 1},
    {"round(x0, 1)", 0.15, 1, 0},
    {"if(x0 = 0, 0, 1 / x0)", 0, 1, 1},
    {"x0 * x0", 0.1, 1, 1},
    {"x0 ^ 3", 0.1, 1, 1},
    {"concat(x0, '0') + 1", 2, 1, 0},
    {"if(x0 > 0, 1, x0 < 0)", -1, 0, 0},
    {"0 * (1 / x0)", 0, 0, 0},
    {"(1 / x0) ^ 0", 0, 0, 0},
    {"min(0, 1 / (x0 / 10 - 0.3))", 3, 0, 0},
    {"x0 ^ 0.5", 4, 0, 0},
    {"round(x0, 0.5)", 4, 0, 0},
    {"(((x0 ^ 16) ^ 16) ^ 16) ^ 16", 1 + DBL_EPSILON, 0, 0},
};

START_TEST(usual_programs_need_no_gmp_and_failures_do) {
    const ring rationals = ring_of("Q");
    const text source = text_of(CASES[_i].source);
    program *code = map_of(&rationals, &source, 1);
    interval_column elements = {0};
    for (size_t row = 0; row < INTERVAL_ROWS; row++) {
        elements.value[row] = CASES[_i].element;
    }
    outcomes seen = {0};
    compare_ways(code, source.bytes, &elements, &seen);
    ck_assert_uint_eq(seen.succeeded, CASES[_i].succeeded * INTERVAL_ROWS);
    ck_assert_uint_eq(seen.bounded, CASES[_i].bounded * INTERVAL_ROWS);
    program_destroy(code);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, all_ways_agree, 0, 6);
    tcase_add_loop_test(tests, usual_programs_need_no_gmp_and_failures_do, 0, COUNT(CASES));
}
