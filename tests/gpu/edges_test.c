/* Values and sizes at which a filter on a device could go wrong. */
#include "core/base/threads.h"
#include "core/value/dtype_exact.h"
#include "tests/gpu/memory.h"
#include "tests/gpu/rig.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define COUNT_OF(list) (sizeof(list) / sizeof *(list))

static const filter_rule EQUALITY = {0};

static void filter_pair(rig *test, shf_dtype dtype, const void *a, const void *b, size_t count,
                        filter_rule rule) {
    row_batch row;
    row_begin(&row, count, rule);
    row_add(&row, dtype, a);
    row_add(&row, dtype, b);
    rig_filter(test, &row.work);
}

START_TEST(every_narrow_element_equals_its_double) {
    static const shf_dtype NARROW[] = {SHF_INT8,     SHF_UINT8,         SHF_INT16,      SHF_FLOAT16,
                                       SHF_BFLOAT16, SHF_FLOAT8_E4M3FN, SHF_FLOAT8_E5M2};
    static const uint64_t NANS[] = {0, 0, 0, 2046, 254, 2, 6};
    static unsigned char elements[2 << 16];
    static double values[1 << 16];
    rig test;
    rig_open(&test, SHF_BACKEND_HIP, SHF_ORACLE_FULL);
    for (size_t i = 0; i < COUNT_OF(NARROW); i++) {
        size_t width = dtype_size(NARROW[i]);
        size_t count = (size_t)1 << (8 * width);
        for (size_t bits = 0; bits < count; bits++) {
            element_store(elements + bits * width, width, bits);
            values[bits] = element_to_double(NARROW[i], bits);
        }
        row_batch row;
        row_begin(&row, count, EQUALITY);
        row_add(&row, NARROW[i], elements);
        row_add(&row, SHF_FLOAT64, values);
        rig_filter(&test, &row.work);
        assert_suspects(&test, NULL, 0);
        ck_assert_uint_eq(test.answer.nan_places, NANS[i]);
        filter_pair(&test, NARROW[i], elements, elements, count, EQUALITY);
        assert_suspects(&test, NULL, 0);
        ck_assert_uint_eq(test.answer.nan_places, NANS[i]);
    }
    rig_close(&test);
}
END_TEST

static bool judge_steps(shf_dtype narrow, uint64_t bits, double wide, uint64_t most) {
    const double own = element_to_double(narrow, bits);
    if (!isfinite(own) || !isfinite(wide)) {
        return own == wide || (isnan(own) && isnan(wide));
    }
    number values[2] = {0};
    uint64_t steps = 0;
    number_set_double(&values[0], own);
    number_set_double(&values[1], wide);
    const bool near = element_steps(narrow, &values[0], &values[1], &steps) && steps <= most;
    number_clear(&values[0]);
    number_clear(&values[1]);
    return near;
}

/* Each narrow float against a float32 at, just below or just above the midpoint to the next. */
START_TEST(ulps_are_counted_as_the_judge_counts_them) {
    static const shf_dtype NARROW[] = {SHF_FLOAT16, SHF_BFLOAT16, SHF_FLOAT8_E4M3FN,
                                       SHF_FLOAT8_E5M2};
    static unsigned char elements[2][2 << 16];
    static float wide[1 << 16];
    static uint64_t expected[2][1 << 16];
    const shf_dtype narrow = NARROW[_i];
    const size_t width = dtype_size(narrow);
    const size_t count = (size_t)1 << (8 * width);
    size_t suspects[2] = {0};
    for (size_t bits = 0; bits < count; bits++) {
        const size_t other = (bits + bits % 3) % count;
        const double own = element_to_double(narrow, bits);
        const double next = element_to_double(narrow, (bits + 1) % count);
        const double step =
            isfinite(next) || bits == 0 ? next - own : own - element_to_double(narrow, bits - 1);
        const float middle = (float)(own + step / 2);
        wide[bits] = bits % 3 == 0 ? middle : nextafterf(middle, bits % 3 == 1 ? 0 : 2 * middle);
        element_store(elements[0] + bits * width, width, bits);
        element_store(elements[1] + bits * width, width, other);
        expected[0][suspects[0]] = expected[1][suspects[1]] = bits;
        suspects[0] += !judge_steps(narrow, bits, wide[bits], 0);
        suspects[1] += !judge_steps(narrow, bits, element_to_double(narrow, other), 1);
    }
    rig test;
    rig_open(&test, SHF_BACKEND_HIP, SHF_ORACLE_FULL);
    row_batch row;
    row_begin(&row, count, (filter_rule){.has_ulp = true});
    row_add(&row, narrow, elements[0]);
    row_add(&row, SHF_FLOAT32, wide);
    rig_filter(&test, &row.work);
    assert_suspects(&test, expected[0], suspects[0]);
    filter_pair(&test, narrow, elements[0], elements[1], count,
                (filter_rule){.has_ulp = true, .ulp = 1});
    assert_suspects(&test, expected[1], suspects[1]);
    ck_assert(suspects[0] > count / 3 && suspects[0] < 2 * count / 3);
    rig_close(&test);
}
END_TEST

START_TEST(rounding_never_clears_a_place_past_the_tolerance) {
    /* Each of the first three gaps rounds to 1, and only the second exceeds it. */
    const double a[] = {1, 1, 1, DBL_MAX, INFINITY, INFINITY, -0.0, NAN};
    const double b[] = {0x1p-80, -0x1p-80, 0, -DBL_MAX, INFINITY, DBL_MAX, 0, 0};
    rig test;
    rig_open(&test, SHF_BACKEND_HIP, SHF_ORACLE_FULL);
    filter_pair(&test, SHF_FLOAT64, a, b, COUNT_OF(a), (filter_rule){.absolute = 1});
    assert_suspects(&test, (uint64_t[]){1, 3, 5, 7}, 4);
    ck_assert(test.answer.has_widest);
    ck_assert_uint_eq(test.answer.widest, 2);

    /* Half of the least subnormal number times 3 rounds up to the gap. */
    const double least[] = {DBL_TRUE_MIN};
    const double thrice[] = {3 * DBL_TRUE_MIN};
    filter_pair(&test, SHF_FLOAT64, least, thrice, 1, (filter_rule){.relative = 0.5});
    assert_suspects(&test, (uint64_t[]){0}, 1);
    rig_close(&test);
}
END_TEST

START_TEST(integers_beyond_a_double_are_left_to_the_judge) {
    const int64_t big = INT64_C(1) << 53;
    const int64_t a[] = {big + 1, big + 1, INT64_MIN, INT64_MIN, big + 3, 5};
    const int64_t b[] = {big + 1, big, INT64_MIN, INT64_MAX, big + 1, 6};
    rig test;
    rig_open(&test, SHF_BACKEND_HIP, SHF_ORACLE_FULL);
    filter_pair(&test, SHF_INT64, a, b, COUNT_OF(a), EQUALITY);
    assert_suspects(&test, (uint64_t[]){1, 3, 4, 5}, 4);
    /* The CPU clears places 1 and 4, and the oracle must not take that for a disagreement. */
    filter_pair(&test, SHF_INT64, a, b, COUNT_OF(a), (filter_rule){.absolute = 2});
    assert_suspects(&test, (uint64_t[]){1, 3, 4}, 3);
    ck_assert_uint_eq(test.answer.widest, 5);
    rig_close(&test);
}
END_TEST

/* The emulator is told to be so small that these take many chunks. */
START_TEST(long_rows_go_in_chunks_or_are_given_up) {
    enum {
        PLACES = 100003
    };
    static uint16_t a[PLACES];
    static uint16_t b[PLACES];
    static uint64_t planted[PLACES];
    size_t count = 0;
    for (size_t i = 0; i < PLACES; i++) {
        bool differs = (i > 30000 && i < 50000) || i % 1021 == 0 || i == PLACES - 1;
        a[i] = (uint16_t)i;
        b[i] = (uint16_t)(i + differs);
        planted[count] = i;
        count += differs;
    }
    setenv("SHEAFCHECK_EMULATOR_MEMORY", "900000", 1);
    device_heap heap;
    rig test;
    heap_open(&heap, 0);
    rig_open(&test, SHF_BACKEND_HIP, SHF_ORACLE_FULL);
    row_batch row;
    row_begin(&row, PLACES, EQUALITY);
    row_add(&row, SHF_UINT16, a);
    row_add(&row, SHF_UINT16, b);
    for (size_t resident = 0; resident <= 2; resident++) {
        if (resident > 0) {
            operand *moved = &row.operands[resident - 1];
            moved->data = heap_copy(&heap, moved->data, sizeof a);
            moved->on_device = true;
        }
        row.work.most_suspects = count;
        rig_filter(&test, &row.work);
        ck_assert(!test.answer.gave_up);
        assert_suspects(&test, planted, count);
        row.work.most_suspects = count - 1;
        rig_filter(&test, &row.work);
        ck_assert(test.answer.gave_up);
    }
    ck_assert_int_eq(datum_integer(rig_evidence(&test, "oracle_places")), 3 * (int64_t)PLACES);
    ck_assert_uint_ge(test.clock.items[STAGE_UPLOAD], 6 * sizeof a);
    ck_assert_uint_lt(test.clock.items[STAGE_UPLOAD], 6 * sizeof a + 128);
    rig_close(&test);
    heap_close(&heap);
    unsetenv("SHEAFCHECK_EMULATOR_MEMORY");
}
END_TEST

/* Two dtypes, so two kernels; every third box is given up, and all are of different lengths. */
START_TEST(many_boxes_share_a_launch_and_keep_their_own_answers) {
    enum {
        BOXES = 30,
        PLACES = 3000
    };
    static float a[PLACES];
    static float b[PLACES];
    for (size_t i = 0; i < PLACES; i++) {
        a[i] = (float)i;
        b[i] = a[i] + (i % 100 == 7 ? 2 : i % 100 == 50 ? (float)i / 4096 : 0);
    }
    device_heap heap;
    rig test;
    heap_open(&heap, 0);
    rig_open(&test, SHF_BACKEND_HIP, _i == 0 ? SHF_ORACLE_FULL : SHF_ORACLE_SAMPLE);
    const unsigned char *copies[] = {heap_copy(&heap, a, sizeof a), heap_copy(&heap, b, sizeof b)};
    static row_batch rows[BOXES];
    batch works[BOXES];
    filter_answer answers[BOXES] = {0};
    for (size_t i = 0; i < BOXES; i++) {
        row_begin(&rows[i], 100 * (i + 1), (filter_rule){.absolute = i % 2 == 0 ? 1 : 0});
        for (size_t k = 0; k < 2; k++) {
            row_add(&rows[i], i % 2 == 0 ? SHF_FLOAT32 : SHF_INT32, copies[k])->on_device = true;
        }
        works[i] = rows[i].work;
        works[i].most_suspects = i % 3 == 2 ? i : 0;
    }
    const backend *device = test.options.device;
    batch_list list = {.works = works, .count = BOXES};
    ck_assert_msg(device->filter_all(device->state, &list, answers, &test.error), "%s",
                  test.error.message);
    arena_clear(&list.pool);
    for (size_t i = 0; i < BOXES; i++) {
        ck_assert_int_eq(answers[i].gave_up, i % 3 == 2);
        ck_assert_uint_eq(answers[i].suspect_count, i % 3 == 2 ? 0 : (i + 1) * (1 + i % 2));
        if (i % 3 != 2) {
            ck_assert_uint_eq(answers[i].suspects[0], 7);
            ck_assert_uint_eq(answers[i].widest, i % 2 == 0 ? 100 * i + 50 : 0);
        }
        free(answers[i].suspects);
    }
    const datum *kernels = rig_evidence(&test, "kernels");
    ck_assert_int_eq(datum_integer(datum_get(kernels->first, "launches")), 1);
    ck_assert_int_eq(datum_integer(datum_get(kernels->first->next, "launches")), 1);
    rig_close(&test);
    heap_close(&heap);
}
END_TEST

START_TEST(a_box_may_be_empty_or_have_no_axes) {
    const float a = 1;
    const float b = 2;
    rig test;
    rig_open(&test, SHF_BACKEND_HIP, SHF_ORACLE_FULL);
    filter_pair(&test, SHF_FLOAT32, &a, &b, 0, EQUALITY);
    assert_suspects(&test, NULL, 0);
    assert_text(datum_text(rig_evidence(&test, "fallback_reason")),
                "nothing that the device takes");
    row_batch row;
    row_begin(&row, 1, EQUALITY);
    row_add(&row, SHF_FLOAT32, &a);
    row_add(&row, SHF_FLOAT32, &b);
    row.work.rank = 0;
    rig_filter(&test, &row.work);
    assert_suspects(&test, (uint64_t[]){0}, 1);
    rig_close(&test);
}
END_TEST

static bool filter_own_row(void *shared, size_t task, size_t worker, shf_error *error) {
    (void)worker;
    int32_t a[64] = {0};
    int32_t b[64] = {0};
    b[task] = 1;
    row_batch row;
    row_begin(&row, COUNT_OF(a), EQUALITY);
    row_add(&row, SHF_INT32, a);
    row_add(&row, SHF_INT32, b);
    filter_answer answer = {0};
    bool ok = run_filter(shared, &row.work, &answer, error) &&
              ((answer.suspect_count == 1 && answer.suspects[0] == task) ||
               fail_run(error, "task %zu got another's answer", task));
    free(answer.suspects);
    return ok;
}

START_TEST(threads_share_a_device) {
    rig test;
    rig_open(&test, SHF_BACKEND_HIP, SHF_ORACLE_FULL);
    ck_assert_msg(run_tasks(4, 64, filter_own_row, &test.options, &test.error), "%s",
                  test.error.message);
    ck_assert_int_eq(datum_integer(rig_evidence(&test, "device_places")), 4096);
    ck_assert_uint_eq(test.clock.items[STAGE_KERNEL_BUILD], 1);
    rig_close(&test);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_narrow_element_equals_its_double);
    tcase_add_loop_test(tests, ulps_are_counted_as_the_judge_counts_them, 0, 4);
    tcase_add_test(tests, rounding_never_clears_a_place_past_the_tolerance);
    tcase_add_test(tests, integers_beyond_a_double_are_left_to_the_judge);
    tcase_add_test(tests, long_rows_go_in_chunks_or_are_given_up);
    tcase_add_loop_test(tests, many_boxes_share_a_launch_and_keep_their_own_answers, 0, 2);
    tcase_add_test(tests, a_box_may_be_empty_or_have_no_axes);
    tcase_add_test(tests, threads_share_a_device);
}
