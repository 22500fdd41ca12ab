/* Arrays in device memory, through the public interface. */
#include "tests/gpu/memory.h"
#include "tests/unit/support/support.h"
#include "tests/unit/support/team.h"

#include <stdlib.h>

enum {
    ROWS = 40,
    COLUMNS = 24,
    HALO = 4
};

/* Two tiles of one grid, side by side, that share HALO columns. */
typedef struct simulation {
    double tiles[2][ROWS][COLUMNS];
    unsigned char *on_device[2];
    device_heap heaps[2]; /* each with its own stream */
    shf_context *context;
} simulation;

static void begin(simulation *state) {
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < ROWS * COLUMNS; i++) {
            int row = i / COLUMNS;
            state->tiles[side][row][i % COLUMNS] =
                100 * row + i % COLUMNS + side * (COLUMNS - HALO);
        }
        heap_open(&state->heaps[side], 0);
        state->on_device[side] =
            heap_copy(&state->heaps[side], state->tiles[side], sizeof state->tiles[side]);
    }
    state->context = shf_context_create();
    ck_assert_ptr_nonnull(state->context);
}

static void end(simulation *state) {
    shf_context_destroy(state->context);
    heap_close(&state->heaps[0]);
    heap_close(&state->heaps[1]);
}

static shf_problem *pose_grid(void) {
    const int64_t whole[] = {ROWS, 2 * COLUMNS - HALO};
    shf_problem *problem = NULL;
    ck_assert_int_eq(shf_problem_create("arrays", &problem, NULL), SHF_OK);
    ck_assert_int_eq(shf_arrays_set_shape(problem, whole, NULL, 2, NULL), SHF_OK);
    ck_assert_int_eq(shf_problem_set_tolerance(problem, "0.5", NULL, NULL), SHF_OK);
    return problem;
}

typedef shf_status lender(shf_problem *, const char *, const shf_array *, shf_error *);

static void lend_tile(shf_problem *problem, lender *lend, const simulation *state, int64_t side,
                      shf_location location) {
    const shf_array tile = {.size = sizeof tile,
                            .data = location == SHF_HOST ? (const void *)state->tiles[side]
                                                         : state->on_device[side],
                            .dtype = SHF_FLOAT64,
                            .rank = 2,
                            .shape = (const int64_t[]){ROWS, COLUMNS},
                            .origin = (const int64_t[]){0, side * (COLUMNS - HALO)},
                            .location = location,
                            .stream = state->heaps[side].stream};
    ck_assert_int_eq(lend(problem, side == 0 ? "left" : "right", &tile, NULL), SHF_OK);
}

static shf_problem *pose(const simulation *state, shf_location left, shf_location right) {
    shf_problem *problem = pose_grid();
    lend_tile(problem, shf_arrays_add_buffer, state, 0, left);
    lend_tile(problem, shf_arrays_add_buffer, state, 1, right);
    return problem;
}

static shf_result *check(const simulation *state, shf_problem *problem) {
    shf_result *found = NULL;
    shf_error error;
    ck_assert_msg(shf_check(state->context, problem, &found, &error) == SHF_OK, "%s",
                  error.message);
    return found;
}

START_TEST(each_time_step_is_checked_on_its_stream) {
    static simulation state;
    begin(&state);
    shf_context_set_oracle(state.context, _i == 0 ? SHF_ORACLE_FULL : SHF_ORACLE_SAMPLE);
    shf_problem *resident = pose(&state, _i == 2 ? SHF_HOST : SHF_DEVICE, SHF_DEVICE);
    shf_problem *mirror = pose(&state, SHF_HOST, SHF_HOST);
    for (uint64_t step = 0; step < 3; step++) {
        shf_result *found = check(&state, resident);
        shf_result *expected = check(&state, mirror);
        const shf_field *backend = shf_result_field(found, "backend");
        ck_assert_uint_eq(shf_result_count_kind(found, "mismatch"), step);
        ck_assert_int_eq(shf_field_integer(shf_field_get(backend, "hip_executed")), 1);
        ck_assert_str_eq(shf_field_text(shf_field_get(backend, "device_share"), NULL), "1");
        assert_same_findings(found, expected);
        shf_result_destroy(found);
        shf_result_destroy(expected);

        /* Only the next check waits for these writes. */
        state.tiles[0][step][COLUMNS - 1] += 0.25;
        state.tiles[1][10 + step][1] += 3;
        for (int side = 0; side < 2 && step < 2; side++) {
            heap_queue_write(&state.heaps[side], state.on_device[side], state.tiles[side],
                             sizeof state.tiles[side]);
        }
    }
    shf_problem_destroy(resident);
    shf_problem_destroy(mirror);
    end(&state);
}
END_TEST

START_TEST(the_per_thread_stream_is_ordered_by_the_null_stream) {
    static simulation state;
    begin(&state);
    device_heap *heap = &state.heaps[1];
    void *own = heap->stream;
    heap->stream = (void *)DRIVER_STREAM_PER_THREAD; // NOLINT(performance-no-int-to-ptr)
    shf_problem *resident = pose(&state, SHF_HOST, SHF_DEVICE);
    state.tiles[1][0][0] += 3;
    heap->stream = NULL;
    heap_queue_write(heap, state.on_device[1], state.tiles[1], sizeof state.tiles[1]);
    heap->stream = own;
    shf_result *found = check(&state, resident);
    ck_assert_uint_eq(shf_result_count_kind(found, "mismatch"), 1);
    shf_result_destroy(found);
    shf_problem_destroy(resident);
    end(&state);
}
END_TEST

START_TEST(the_cpu_back_end_refuses_device_memory) {
    static simulation state;
    begin(&state);
    shf_context_set_backend(state.context, SHF_BACKEND_CPU);
    shf_problem *resident = pose(&state, SHF_DEVICE, SHF_DEVICE);
    shf_result *found = NULL;
    shf_error error;
    shf_check(state.context, resident, &found, &error);
    assert_error(&error, SHF_BAD_INPUT, "device");
    ck_assert_ptr_null(found);
    shf_problem_destroy(resident);
    end(&state);
}
END_TEST

START_TEST(ranks_must_hold_the_same_on_their_devices) {
    static simulation states[2];
    test_rank ranks[2];
    for (size_t i = 0; i < 2; i++) {
        begin(&states[i]);
        shf_problem *problem = pose(&states[i], SHF_HOST, i == 0 ? SHF_HOST : SHF_DEVICE);
        ranks[i] = (test_rank){.context = states[i].context, .problem = problem};
    }
    check_as_team(ranks, 2);
    for (size_t i = 0; i < 2; i++) {
        ck_assert_msg(shf_result_passes(ranks[i].result), "%s", ranks[i].error.message);
        shf_result_destroy(ranks[i].result);
    }
    simulation *last = &states[1];
    last->tiles[1][5][0] += 3;
    heap_queue_write(&last->heaps[1], last->on_device[1], last->tiles[1], sizeof last->tiles[1]);
    check_as_team(ranks, 2);
    for (size_t i = 0; i < 2; i++) {
        assert_error(&ranks[i].error, SHF_BAD_INPUT, "different values in a buffer");
        shf_problem_destroy(ranks[i].problem);
        end(&states[i]);
    }
}
END_TEST

START_TEST(each_rank_lends_only_its_own_tile) {
    static simulation states[2];
    test_rank ranks[2];
    for (int side = 0; side < 2; side++) {
        begin(&states[side]);
        ranks[side] = (test_rank){.context = states[side].context, .problem = pose_grid()};
        lend_tile(ranks[side].problem, shf_arrays_add_local_buffer, &states[side], side,
                  _i == side ? SHF_HOST : SHF_DEVICE);
    }
    shf_problem *on_host = pose_grid();
    lend_tile(on_host, shf_arrays_add_buffer, &states[0], 0, SHF_HOST);
    lend_tile(on_host, shf_arrays_add_buffer, &states[1], 1, SHF_HOST);
    for (int step = 0; step < 3; step++) {
        shf_result *expected = check(&states[0], on_host);
        ck_assert_uint_eq(shf_result_count_kind(expected, "mismatch"), step);
        check_as_team(ranks, 2);
        for (int side = 0; side < 2; side++) {
            ck_assert_msg(ranks[side].result != NULL, "%s", ranks[side].error.message);
            assert_same_findings(ranks[side].result, expected);
            shf_result_destroy(ranks[side].result);
        }
        shf_result_destroy(expected);
        const int side = step % 2;
        simulation *own = &states[side];
        own->tiles[side][5 + step][side == 0 ? COLUMNS - 1 : 1] += 3;
        heap_queue_write(&own->heaps[side], own->on_device[side], own->tiles[side],
                         sizeof own->tiles[side]);
    }
    shf_problem_destroy(on_host);
    for (int side = 0; side < 2; side++) {
        shf_problem_destroy(ranks[side].problem);
        end(&states[side]);
    }
}
END_TEST

/* Each tile's pairs of numbers as one replica; or the second tile's real parts alone. */
static shf_result *check_as_complex(const simulation *state, shf_location location,
                                    shf_dtype second) {
    shf_problem *problem = NULL;
    ck_assert_int_eq(shf_problem_create("arrays", &problem, NULL), SHF_OK);
    for (int side = 0; side < 2; side++) {
        const shf_array numbers = {.size = sizeof numbers,
                                   .data = location == SHF_HOST ? (const void *)state->tiles[side]
                                                                : state->on_device[side],
                                   .dtype = side == 0 ? SHF_COMPLEX128 : second,
                                   .rank = 1,
                                   .shape = (const int64_t[]){ROWS * COLUMNS / 2},
                                   .strides = (const int64_t[]){2 * sizeof(double)},
                                   .location = location,
                                   .stream = state->heaps[side].stream};
        shf_arrays_add_buffer(problem, side == 0 ? "left" : "right", &numbers, NULL);
    }
    shf_result *found = check(state, problem);
    shf_problem_destroy(problem);
    return found;
}

START_TEST(imaginary_parts_on_a_device_are_compared) {
    static simulation state;
    const shf_dtype second = _i == 0 ? SHF_COMPLEX128 : SHF_FLOAT64;
    begin(&state);
    memcpy(state.tiles[1], state.tiles[0], sizeof state.tiles[0]);
    state.tiles[1][ROWS - 1][COLUMNS - 1] += 1;
    heap_queue_write(&state.heaps[1], state.on_device[1], state.tiles[1], sizeof state.tiles[1]);
    shf_result *found = check_as_complex(&state, SHF_DEVICE, second);
    shf_result *expected = check_as_complex(&state, SHF_HOST, second);
    ck_assert_uint_eq(shf_result_count_kind(found, "mismatch"), _i == 0 ? 1 : ROWS * COLUMNS / 2);
    assert_same_findings(found, expected);
    shf_result_destroy(found);
    shf_result_destroy(expected);
    end(&state);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, imaginary_parts_on_a_device_are_compared, 0, 2);
    tcase_add_loop_test(tests, each_rank_lends_only_its_own_tile, 0, 3);
    tcase_add_test(tests, ranks_must_hold_the_same_on_their_devices);
    tcase_add_loop_test(tests, each_time_step_is_checked_on_its_stream, 0, 3);
    tcase_add_test(tests, the_per_thread_stream_is_ordered_by_the_null_stream);
    tcase_add_test(tests, the_cpu_back_end_refuses_device_memory);
}
