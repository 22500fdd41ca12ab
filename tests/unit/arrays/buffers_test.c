/* Arrays through the library: borrowed memory, and the builders. */
#include "core/arrays/kind.h"
#include "core/arrays/plan/plan.h"
#include "tests/unit/support/support.h"

#include <fenv.h>
#include <float.h>
#include <malloc.h>
#include <stdio.h>

enum {
    FLUSH_SUBNORMALS = 0x8040 /* in x86's MXCSR */
};

typedef struct bench {
    shf_context *context;
    shf_problem *arrays;
    shf_result *result;
    shf_error error;
} bench;

static bench open_bench(void) {
    bench test = {.context = shf_context_create()};
    ck_assert_ptr_nonnull(test.context);
    ck_assert_int_eq(shf_problem_create("arrays", &test.arrays, &test.error), SHF_OK);
    return test;
}

static void close_bench(bench *test) {
    shf_result_destroy(test->result);
    shf_problem_destroy(test->arrays);
    shf_context_destroy(test->context);
}

static shf_status try_check(bench *test) {
    shf_result_destroy(test->result);
    return shf_check(test->context, test->arrays, &test->result, &test->error);
}

static uint64_t count_obstructions(bench *test) {
    ck_assert_msg(try_check(test) == SHF_OK, "%s", test->error.message);
    return shf_result_count(test->result, SHF_COUNT_OBSTRUCTIONS);
}

static shf_array describe(const void *data, shf_dtype dtype, size_t rank, const int64_t *shape) {
    return (shf_array){
        .size = sizeof(shf_array), .data = data, .dtype = dtype, .rank = rank, .shape = shape};
}

static void add(bench *test, const char *view, shf_array array) {
    ck_assert_msg(shf_arrays_add_buffer(test->arrays, view, &array, &test->error) == SHF_OK, "%s",
                  test->error.message);
}

static int64_t first_index(bench *test, size_t axis) {
    const shf_field *finding = shf_field_first(shf_result_field(test->result, "obstructions"));
    const shf_field *part = shf_field_first(shf_field_get(shf_field_get(finding, "at"), "index"));
    return shf_field_integer(axis == 0 ? part : shf_field_next(part));
}

START_TEST(a_plan_is_made_once_and_sees_each_time_step) {
    static double rows[30][50];
    static float columns[50][30];
    const int64_t shape[] = {30, 50};
    const int64_t transposed[] = {sizeof(float), sizeof columns[0]};
    bench test = open_bench();
    shf_array second = describe(columns, SHF_FLOAT32, 2, shape);
    second.strides = transposed;
    add(&test, "rows", describe(rows, SHF_FLOAT64, 2, shape));
    add(&test, "columns", second);
    shf_context_set_timings(test.context, true);
    ck_assert_uint_eq(count_obstructions(&test), 0);

    const array_plan *plan = arrays_plan(test.arrays);
    const array_box *boxes = plan->boxes;
    size_t settled_bytes = 0;
    for (int step = 0; step < 300; step++) {
        rows[step % 30][step % 50] = 1;
        ck_assert_uint_eq(count_obstructions(&test), 1);
        ck_assert(first_index(&test, 0) == step % 30 && first_index(&test, 1) == step % 50);
        rows[step % 30][step % 50] = 0;
        settled_bytes = step == 149 ? mallinfo2().uordblks : settled_bytes;
    }
    /* The allocator's own caches move a little; a leak of one block a step would be more. */
    ck_assert_uint_le(mallinfo2().uordblks, settled_bytes + 4096);
    ck_assert(arrays_plan(test.arrays) == plan && plan->boxes == boxes);

    columns[7][3] = 2;
    add(&test, "late", describe(rows, SHF_FLOAT64, 2, shape));
    ck_assert_uint_eq(count_obstructions(&test), 1);
    ck_assert_uint_eq(shf_result_count(test.result, SHF_COUNT_RESTRICTION_WITNESSES), 4500);
    close_bench(&test);
}
END_TEST

START_TEST(strides_may_be_negative_or_zero) {
    const int16_t rising[] = {1, 2, 3, 5};
    const int16_t falling[] = {4, 3, 2, 1};
    const int64_t shape[] = {2, 4};
    const int64_t repeated[] = {0, sizeof(int16_t)};
    const int64_t backwards[] = {0, -(int64_t)sizeof(int16_t)};
    shf_array first = describe(rising, SHF_INT16, 2, shape);
    shf_array second = describe(&falling[3], SHF_INT16, 2, shape);
    first.strides = repeated;
    second.strides = backwards;
    bench test = open_bench();
    add(&test, "rising", first);
    add(&test, "falling", second);
    ck_assert_uint_eq(count_obstructions(&test), 2);
    ck_assert_int_eq(first_index(&test, 1), 3);
    close_bench(&test);
}
END_TEST

START_TEST(the_callers_floating_point_modes_do_not_matter) {
    const float tiny[] = {FLT_TRUE_MIN};
    const float zero[] = {0};
    const int64_t shape[] = {1};
    bench test = open_bench();
    add(&test, "tiny", describe(tiny, SHF_FLOAT32, 1, shape));
    add(&test, "zero", describe(zero, SHF_FLOAT32, 1, shape));
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | FLUSH_SUBNORMALS);
#endif
    fesetround(FE_DOWNWARD);
    ck_assert_uint_eq(count_obstructions(&test), 1);
    ck_assert_int_eq(fegetround(), FE_DOWNWARD);
    fesetenv(FE_DFL_ENV);
    close_bench(&test);
}
END_TEST

static const char *text_in(const shf_field *record, const char *name) {
    return shf_field_text(shf_field_get(record, name), NULL);
}

START_TEST(a_result_is_read_after_its_problem_and_data_are_gone) {
    double values[2][2] = {{0.1, 0x1p-1074}, {0.1, 0}};
    bench test = open_bench();
    for (size_t i = 0; i < 2; i++) {
        shf_array array = describe(values[i], SHF_FLOAT64, 1, (const int64_t[]){2});
        array.name = "bias";
        add(&test, i == 0 ? "a" : "b", array);
    }
    ck_assert_uint_eq(count_obstructions(&test), 1);
    shf_problem_destroy(test.arrays);
    test.arrays = NULL;
    memset(values, 0xff, sizeof values);
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | FLUSH_SUBNORMALS);
#endif
    fesetround(FE_UPWARD);
    const shf_field *summary = shf_result_field(test.result, "summary");
    const shf_field *witness = shf_field_first(shf_result_field(test.result, "witnesses"));
    const shf_field *finding = shf_field_first(shf_result_field(test.result, "obstructions"));
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    fesetenv(FE_DFL_ENV);

    char least[330];
    snprintf(least, sizeof least, "0.%0324d", 5);
    const shf_field *row = shf_field_first(shf_field_get(summary, "arrays"));
    const shf_field *worst = shf_field_first(shf_field_get(row, "worst"));
    ck_assert_str_eq(text_in(row, "array"), "bias");
    ck_assert_str_eq(text_in(witness, "value"), "0.1");
    ck_assert_str_eq(text_in(shf_field_first(shf_field_get(finding, "values")), "value"), least);
    ck_assert_str_eq(text_in(shf_field_first(shf_field_get(worst, "values")), "value"), least);
    ck_assert_ptr_null(shf_field_next(row));
    close_bench(&test);
}
END_TEST

START_TEST(builders_state_what_a_problem_file_does) {
    const float values[] = {0.0F, -9999, -0.0F, 5};
    const int64_t two[] = {2};
    bench test = open_bench();
    const char *const views[] = {"a", "b"};
    const char *const tensors[] = {"shared", "shard", "scratch", "other"};
    for (size_t i = 0; i < 8; i++) {
        shf_array array = describe(&values[i % 2 * 2], SHF_FLOAT32, 1, two);
        array.name = tensors[i / 2];
        add(&test, views[i % 2], array);
    }
    ck_assert_uint_eq(count_obstructions(&test), 4);
    ck_assert_int_eq(shf_arrays_compare(test.arrays, "s*", NULL), SHF_OK);
    ck_assert_uint_eq(count_obstructions(&test), 3);
    ck_assert_int_eq(shf_arrays_ignore(test.arrays, "scr*", NULL), SHF_OK);
    ck_assert_int_eq(shf_arrays_add_sharded(test.arrays, "shard", 0, NULL), SHF_OK);
    ck_assert_uint_eq(count_obstructions(&test), 1);
    ck_assert_int_eq(shf_arrays_set_nodata(test.arrays, "-9999", NULL), SHF_OK);
    ck_assert_uint_eq(count_obstructions(&test), 0);
    ck_assert_int_eq(shf_arrays_set_floats(test.arrays, "bits", NULL), SHF_OK);
    ck_assert_uint_eq(count_obstructions(&test), 1);
    close_bench(&test);
}
END_TEST

START_TEST(placed_buffers_wrap_and_leave_holes) {
    const uint8_t cells[] = {1, 2};
    const int64_t two[] = {2};
    const int64_t shape[] = {5};
    const int64_t origins[][1] = {{-1}, {0}};
    const shf_boundary wrap[] = {SHF_BOUNDARY_WRAP};
    bench test = open_bench();
    for (size_t i = 0; i < 2; i++) {
        shf_array array = describe(cells, SHF_UINT8, 1, two);
        array.origin = origins[i];
        add(&test, i == 0 ? "left" : "right", array);
    }
    ck_assert_int_eq(try_check(&test), SHF_BAD_INPUT);
    assert_error(&test.error, SHF_BAD_INPUT, "needs the problem's \"shape\"");
    ck_assert_int_eq(shf_arrays_set_shape(test.arrays, shape, wrap, 1, NULL), SHF_OK);
    ck_assert_uint_eq(count_obstructions(&test), 2);
    ck_assert_int_eq(shf_arrays_set_partial(test.arrays, true, NULL), SHF_OK);
    ck_assert_uint_eq(count_obstructions(&test), 1);
    close_bench(&test);
}
END_TEST

static void assert_refused(shf_array array, const char *cause) {
    bench test = open_bench();
    shf_arrays_add_buffer(test.arrays, "a", &array, &test.error);
    assert_error(&test.error, SHF_BAD_INPUT, cause);
    ck_assert_int_eq(try_check(&test), SHF_BAD_INPUT);
    close_bench(&test);
}

START_TEST(faulty_descriptors_are_refused) {
    const uint8_t cells[] = {1, 2};
    const int64_t two[] = {2};
    const int64_t negative[] = {-2};
    const int64_t vast[] = {INT64_MAX};
    assert_refused(describe(cells, (shf_dtype)99, 1, two), "dtype");
    assert_refused(describe(NULL, SHF_UINT8, 1, two), "data must not be NULL");
    assert_refused(describe(cells, SHF_UINT8, 1, NULL), "shape must not be NULL");
    assert_refused(describe(cells, SHF_UINT8, 1, negative), "-2");
    assert_refused(describe(cells, SHF_UINT8, 33, two), "32");
    shf_array array = describe(cells, SHF_UINT8, 1, two);
    array.strides = vast;
    assert_refused(array, "2^62 bytes");
    array.origin = vast;
    assert_refused(array, "an origin");
    array.size = 0;
    assert_refused(array, "sizeof");
}
END_TEST

START_TEST(what_only_a_check_can_see_is_refused_then) {
    const uint8_t cell = 1;
    bench test = open_bench();
    try_check(&test);
    assert_error(&test.error, SHF_BAD_INPUT, "no views");
    shf_array array = describe(&cell, SHF_UINT8, 0, NULL);
    add(&test, "host", array);
    array.location = SHF_DEVICE;
    add(&test, "device", array);
    shf_context_set_backend(test.context, SHF_BACKEND_CPU);
    try_check(&test);
    assert_error(&test.error, SHF_BAD_INPUT, "device memory");
    add(&test, "host", array);
    try_check(&test);
    assert_error(&test.error, SHF_BAD_INPUT, "two arrays named");
    close_bench(&test);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_plan_is_made_once_and_sees_each_time_step);
    tcase_add_test(tests, strides_may_be_negative_or_zero);
    tcase_add_test(tests, the_callers_floating_point_modes_do_not_matter);
    tcase_add_test(tests, a_result_is_read_after_its_problem_and_data_are_gone);
    tcase_add_test(tests, builders_state_what_a_problem_file_does);
    tcase_add_test(tests, placed_buffers_wrap_and_leave_holes);
    tcase_add_test(tests, faulty_descriptors_are_refused);
    tcase_add_test(tests, what_only_a_check_can_see_is_refused_then);
}
