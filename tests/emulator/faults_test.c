/* What only the emulator can show: wrong answers, failing calls, leaks and a second device. */
#include "core/expr/compile.h"
#include "tests/gpu/memory.h"
#include "tests/gpu/rig.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FAULT "SHEAFCHECK_EMULATOR_FAULT"

enum {
    PLACES = 4000
};

/* Every tenth place differs, one is NaN, and one is within the tolerance. */
static void make_row(row_batch *row) {
    static float a[PLACES];
    static float b[PLACES];
    for (size_t i = 0; i < PLACES; i += 10) {
        b[i] = 5;
    }
    a[7] = b[7] = NAN;
    b[1234] = 0.5F;
    row_begin(row, PLACES, (filter_rule){.absolute = 1});
    row_add(row, SHF_FLOAT32, a);
    row_add(row, SHF_FLOAT32, b);
}

static void move_to(device_heap *heap, operand *source) {
    source->data = heap_copy(heap, source->data, PLACES * sizeof(float));
    source->on_device = true;
    source->stream = heap->stream;
}

static int ask_emulator(const device_heap *heap, const char *name) {
    int (*function)(void) = (int (*)(void))dlsym(heap->api.library, name);
    ck_assert_msg(function != NULL, "the driver is not the emulator");
    return function();
}

static const struct {
    const char *fault;
    shf_oracle extent;
    const char *words;
} FAULTS[] = {
    {"wrong-answer", SHF_ORACLE_FULL, "oracle disagrees with the device about a place"},
    {"wrong-answer", SHF_ORACLE_SAMPLE, "oracle disagrees with the device about a place"},
    {"wrong-nans", SHF_ORACLE_FULL, "the number of NaNs"},
    {"wrong-gap", SHF_ORACLE_FULL, "the widest gap"},
    {"stray-suspect", SHF_ORACLE_SAMPLE, "impossible answer"},
    {"allocation", SHF_ORACLE_FULL, "could not allocate memory: hipErrorOutOfMemory"},
    {"launch", SHF_ORACLE_FULL, "could not launch a kernel"},
};

START_TEST(a_fault_fails_the_run_and_spares_the_next) {
    device_heap heap;
    row_batch row;
    rig test;
    heap_open(&heap, 0);
    make_row(&row);
    if (_i % 2 == 1) {
        move_to(&heap, &row.operands[1]);
    }
    rig_open(&test, SHF_BACKEND_HIP, FAULTS[_i / 2].extent);
    setenv(FAULT, FAULTS[_i / 2].fault, 1);
    ck_assert(!rig_try_filter(&test, &row.work));
    assert_error(&test.error, SHF_FAILED, FAULTS[_i / 2].words);
    unsetenv(FAULT);
    rig_filter(&test, &row.work);
    ck_assert_uint_eq(test.answer.suspect_count, PLACES / 10);
    rig_close(&test);
    heap_close(&heap);
}
END_TEST

START_TEST(each_driver_call_may_fail_without_a_leak) {
    device_heap heap;
    row_batch row;
    heap_open(&heap, 0);
    make_row(&row);
    move_to(&heap, &row.operands[1]);
    int objects = ask_emulator(&heap, "emulator_live_objects");
    int call = 0;
    for (bool ok = false; !ok;) {
        char fault[32];
        rig test;
        snprintf(fault, sizeof fault, "call-%d", ++call);
        setenv(FAULT, fault, 1);
        ask_emulator(&heap, "emulator_take_call_count");
        ok = rig_try_open(&test, SHF_BACKEND_HIP, SHF_ORACLE_SAMPLE) &&
             rig_try_filter(&test, &row.work);
        ck_assert_int_eq(ok, ask_emulator(&heap, "emulator_take_call_count") < call);
        ck_assert(ok || test.error.status == SHF_FAILED);
        rig_close(&test);
        ck_assert_int_eq(ask_emulator(&heap, "emulator_live_objects"), objects);
    }
    ck_assert_int_gt(call, 20);
    unsetenv(FAULT);
    heap_close(&heap);
}
END_TEST

START_TEST(arrays_are_checked_on_the_device_that_holds_them) {
    device_heap heaps[2];
    row_batch row;
    rig test;
    heap_open(&heaps[0], 0);
    heap_open(&heaps[1], 1);
    rig_open(&test, SHF_BACKEND_AUTO, SHF_ORACLE_FULL);
    make_row(&row);
    move_to(&heaps[1], &row.operands[1]);
    rig_filter(&test, &row.work);
    ck_assert(text_starts_with(datum_text(rig_evidence(&test, "device")), "sheafcheck emulator 1"));

    row.operands[0].on_device = true;
    ck_assert(!rig_try_filter(&test, &row.work));
    assert_error(&test.error, SHF_BAD_INPUT, "mark host memory SHF_HOST");
    move_to(&heaps[0], &row.operands[0]);
    ck_assert(!rig_try_filter(&test, &row.work));
    assert_error(&test.error, SHF_BAD_INPUT, "lie on devices 0 and 1");
    rig_close(&test);
    heap_close(&heaps[0]);
    heap_close(&heaps[1]);
}
END_TEST

START_TEST(auto_keeps_host_data_on_the_cpu_and_opens_no_driver) {
    row_batch row;
    rig test;
    rig_open(&test, SHF_BACKEND_AUTO, SHF_ORACLE_SAMPLE);
    make_row(&row);
    rig_filter(&test, &row.work);
    assert_text(datum_text(rig_evidence(&test, "fallback_reason")),
                "too little work to repay starting a device");
    row.extent = 1 << 20;
    row.strides[0] = row.strides[1] = 0;
    ck_assert(!test.options.device->takes(test.options.device->state, &row.work));
    ck_assert(strstr(datum_text(rig_evidence(&test, "fallback_reason")).bytes, "host data"));
    ck_assert_int_eq(rig_evidence(&test, "cpu_oracle_matches")->type, SHF_FIELD_NULL);
    ck_assert_ptr_null(dlopen("libamdhip64.so.7", RTLD_NOW | RTLD_NOLOAD));
    ck_assert_ptr_null(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD));
    rig_close(&test);
}
END_TEST

static const struct {
    const char *fault;
    shf_oracle extent;
    int64_t rows;
    const char *reason; /* NULL if the device takes them */
} HEAVY_MAPS[] = {
    {"", SHF_ORACLE_SAMPLE, 1 << 30, NULL},
    {"", SHF_ORACLE_SAMPLE, 1 << 10, "too little work"},
    {"", SHF_ORACLE_FULL, 1 << 30, "the full oracle"},
    {"no-device", SHF_ORACLE_SAMPLE, 1 << 30, "no device"},
};

static program *heavy_map(void) {
    buffer source = {0};
    for (int i = 1; i <= 40; i++) {
        buffer_format(&source, "(x0 + %d) * ", i);
    }
    buffer_add_string(&source, "x0");
    const text line = buffer_text(&source);
    const expr_scope scope = {.use = PROGRAM_MAP, .resolve = resolve_coordinate};
    program *code = NULL;
    shf_error error;
    ck_assert_msg(program_compile(&code, &line, 1, &scope, NULL, &error), "%s", error.message);
    buffer_clear(&source);
    return code;
}

START_TEST(auto_takes_a_heavy_map_or_says_why_not) {
    program *code = heavy_map();
    row_batch row;
    rig test;
    row_begin(&row, HEAVY_MAPS[_i].rows, (filter_rule){0});
    row_add(&row, SHF_INT64, NULL);
    row_add(&row, SHF_INT64, NULL);
    row.work.program = code;
    setenv(FAULT, HEAVY_MAPS[_i].fault, 1);
    rig_open(&test, SHF_BACKEND_AUTO, HEAVY_MAPS[_i].extent);
    bool taken = test.options.device->takes(test.options.device->state, &row.work);
    ck_assert_int_eq(taken, HEAVY_MAPS[_i].reason == NULL);
    ck_assert(taken || text_starts_with(datum_text(rig_evidence(&test, "fallback_reason")),
                                        HEAVY_MAPS[_i].reason));
    unsetenv(FAULT);
    rig_close(&test);
    program_destroy(code);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, auto_keeps_host_data_on_the_cpu_and_opens_no_driver);
    tcase_add_loop_test(tests, a_fault_fails_the_run_and_spares_the_next, 0,
                        2 * (int)(sizeof FAULTS / sizeof *FAULTS));
    tcase_add_loop_test(tests, auto_takes_a_heavy_map_or_says_why_not, 0,
                        (int)(sizeof HEAVY_MAPS / sizeof *HEAVY_MAPS));
    tcase_add_test(tests, each_driver_call_may_fail_without_a_leak);
    tcase_add_test(tests, arrays_are_checked_on_the_device_that_holds_them);
}
