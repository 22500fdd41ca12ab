/* Every instruction set's filter and filter, against the exact judge. */
#include "core/compare/judge.h"
#include "core/value/dtype_exact.h"
#include "tests/unit/compare/edge_batch.h"
#include "tests/unit/support/support.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>

typedef struct ruling {
    size_t claims;
    bool agree;
    bool all_nan;
    number gap;
} ruling;

static instruction_set instruction_set_of(int round) {
    return round == 0 ? ISA_PORTABLE : machine_best_instruction_set();
}

static void set_between(number *out, double below, double above) {
    const number half = number_decimal(5, 1);
    number upper = {0};
    number_set_double(out, below);
    number_set_double(&upper, above);
    number_add(out, out, &upper);
    number_multiply(out, out, &half);
    number_clear(&upper);
}

static tolerance tolerance_between(filter_rule below, filter_rule above) {
    tolerance allowed = {0};
    set_between(&allowed.absolute, below.absolute, above.absolute);
    set_between(&allowed.relative, below.relative, above.relative);
    return allowed;
}

static bool is_void(const operand *own, uint64_t bits) {
    const double value = element_to_double(own->dtype, bits);
    const double nodata = element_to_double(own->dtype, own->nodata_bits);
    bool by_value = dtype_is_float(own->dtype) || own->dtype == SHF_BOOL;
    return own->has_nodata && (by_value ? value == nodata || (isnan(value) && isnan(nodata))
                                        : bits == own->nodata_bits);
}

static ruling judge_place(const edge_batch *made, const tolerance *allowed, size_t place) {
    number values[EDGE_OPERANDS] = {0};
    spread numbers = {0};
    ruling found = {.agree = true};
    element_class first_class = ELEMENT_FINITE;
    uint64_t first_bits = 0;
    for (size_t column = 0; column < made->work.operand_count; column++) {
        const operand *own = &made->operands[column];
        const uint64_t bits = made->bits[column][place];
        if (is_void(own, bits)) {
            continue;
        }
        const element_class sort = element_classify(own->dtype, bits);
        if (found.claims++ == 0) {
            first_class = sort;
            first_bits = bits;
        }
        found.agree &= sort == first_class;
        found.agree &= !made->work.rule.by_bits || own->dtype == SHF_BOOL || bits == first_bits;
        if (sort == ELEMENT_FINITE) {
            element_to_number(&values[column], own->dtype, bits);
            spread_add(&numbers, &values[column]);
        }
    }
    found.agree &= judge_spread(&numbers, allowed, &found.gap);
    found.all_nan = found.agree && found.claims > 1 && first_class == ELEMENT_NAN;
    for (size_t column = 0; column < EDGE_OPERANDS; column++) {
        number_clear(&values[column]);
    }
    return found;
}

static void keep_larger(number *widest, number *gap) {
    if (number_compare(gap, widest) > 0) {
        number_set(widest, gap);
    }
    number_clear(gap);
}

/* Gives the number of places that were left to the judge. */
static size_t check_block(const edge_batch *made, const cpu_filter *filter, uint64_t seed) {
    tolerance allowed = tolerance_between(made->work.rule, made->above);
    number widest = {0};
    size_t unsure = 0;
    for (size_t place = 0; place < filter->count; place++) {
        ruling truth = judge_place(made, &allowed, place);
        bool is_unsure = !filter->all_agree && place_set_has(&filter->unsure, place);
        bool differs = !filter->all_agree && place_set_has(&filter->differ, place);
        if (place_set_has(&filter->overlap, place) != (truth.claims > 1) ||
            (!is_unsure &&
             (differs == truth.agree || place_set_has(&filter->all_nan, place) != truth.all_nan))) {
            ck_abort_msg("seed %llu is wrong at place %zu", (unsigned long long)seed, place);
        }
        if (is_unsure) {
            unsure++;
            number_clear(&truth.gap);
        }
        keep_larger(&widest, &truth.gap);
    }
    number part = {0};
    number_set_double(&part, filter->widest.rounded);
    number_subtract(&widest, &widest, &part);
    number_set_double(&part, filter->widest.rest);
    ck_assert_msg(number_equal(&widest, &part), "seed %llu", (unsigned long long)seed);
    number_clear(&part);
    number_clear(&widest);
    tolerance_clear(&allowed);
    return unsure;
}

START_TEST(the_filter_decides_as_the_judge_does) {
    const instruction_set isa = instruction_set_of(_i);
    cpu_filter filter = {0};
    shf_error error;
    size_t places = 0;
    size_t unsure = 0;
    for (uint64_t seed = 0; seed < EDGE_SEEDS; seed++) {
        edge_batch made;
        edge_batch_make(&made, seed);
        ck_assert(edge_batch_filter(&made, isa, &filter, &error));
        places += filter.count;
        unsure += check_block(&made, &filter, seed);
    }
    /* Leaving everything to the judge would be right too, and useless. */
    ck_assert_uint_lt(unsure, places / 15);
    cpu_filter_clear(&filter);
}
END_TEST

static void check_filter(const edge_batch *made, const filter_answer *answer, uint64_t seed) {
    tolerance allowed = tolerance_between(made->work.rule, made->work.rule);
    number widest = {0};
    size_t next = 0;
    uint64_t nans = 0;
    for (size_t place = 0; place < (size_t)made->extent; place++) {
        if (next < answer->suspect_count && answer->suspects[next] == place) {
            next++;
            continue;
        }
        ruling truth = judge_place(made, &allowed, place);
        if (!truth.agree || truth.claims < made->work.operand_count) {
            ck_abort_msg("seed %llu clears place %zu", (unsigned long long)seed, place);
        }
        nans += truth.all_nan;
        keep_larger(&widest, &truth.gap);
    }
    ck_assert(next == answer->suspect_count && nans == answer->nan_places);
    ck_assert_int_eq(answer->has_widest, number_sign(&widest) > 0);
    if (answer->has_widest) {
        ruling truth = judge_place(made, &allowed, answer->widest);
        ck_assert(truth.agree && number_equal(&truth.gap, &widest));
        number_clear(&truth.gap);
    }
    number_clear(&widest);
    tolerance_clear(&allowed);
}

START_TEST(the_filter_clears_only_what_agrees) {
    const backend cpu = cpu_backend(instruction_set_of(_i));
    filter_answer answer = {0};
    shf_error error;
    for (uint64_t seed = 0; seed < EDGE_SEEDS / 3; seed++) {
        edge_batch made;
        edge_batch_make(&made, seed);
        /* The caller's rounding must neither matter nor change. */
        fesetround(FE_UPWARD);
        bool ok = cpu.takes(cpu.state, &made.work) &&
                  cpu.filter(cpu.state, &made.work, &answer, &error) && fegetround() == FE_UPWARD;
        fesetround(FE_TONEAREST);
        ck_assert(ok);
        check_filter(&made, &answer, seed);
    }
    free(answer.suspects);
}
END_TEST

START_TEST(the_filter_numbers_a_strided_box_in_c_order) {
    enum {
        PLANES = 3,
        ROWS = 50,
        COLUMNS = 21
    };
    static int32_t dense[PLANES][ROWS][COLUMNS];
    static double transposed[COLUMNS][ROWS][PLANES];
    dense[0][0][1] = 1;
    transposed[20][49][2] = 0.5;
    const int64_t extents[] = {PLANES, ROWS, COLUMNS};
    const int64_t strides[][3] = {{sizeof dense[0], sizeof dense[0][0], sizeof(int32_t)},
                                  {sizeof(double), sizeof transposed[0][0], sizeof transposed[0]}};
    operand operands[] = {
        {.data = (const unsigned char *)dense, .strides = strides[0], .dtype = SHF_INT32},
        {.data = (const unsigned char *)transposed, .strides = strides[1], .dtype = SHF_FLOAT64}};
    const batch work = {.rank = 3, .extents = extents, .operand_count = 2, .operands = operands};
    const backend cpu = cpu_backend(machine_best_instruction_set());
    filter_answer answer = {0};
    shf_error error;
    ck_assert(cpu.filter(cpu.state, &work, &answer, &error));
    ck_assert_uint_eq(answer.suspect_count, 2);
    ck_assert_uint_eq(answer.suspects[0], 1);
    ck_assert_uint_eq(answer.suspects[1], PLANES * ROWS * COLUMNS - 1);
    free(answer.suspects);
    operands[1].on_device = true;
    ck_assert(!cpu.takes(cpu.state, &work));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_filter_decides_as_the_judge_does, 0, 2);
    tcase_add_loop_test(tests, the_filter_clears_only_what_agrees, 0, 2);
    tcase_add_test(tests, the_filter_numbers_a_strided_box_in_c_order);
}
