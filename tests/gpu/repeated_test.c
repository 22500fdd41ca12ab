/* A problem keeps its batches from check to check, whatever else changes in between. */
#include "tests/gpu/memory.h"
#include "tests/unit/support/support.h"

#include <math.h>
#include <stdio.h>

enum {
    VIEWS = 3,
    TENSORS = 20,
    ROOM = 96, /* for one tensor */
    STEPS = 24
};

typedef struct training {
    float weights[VIEWS][TENSORS][ROOM];
    unsigned char *on_device;
    device_heap heap;
    shf_context *contexts[2]; /* each has its own driver and device memory */
    uint64_t seed;
} training;

/* Tensors differ in size, and every third has its rows apart. */
static void lend(shf_problem *problem, const training *run, int tensor, shf_location location) {
    const unsigned char *base =
        location == SHF_HOST ? (const unsigned char *)run->weights : run->on_device;
    const int64_t columns = 4 + tensor;
    const int64_t row = tensor % 3 == 0 ? ROOM / 4 : columns;
    char name[16];
    snprintf(name, sizeof name, "t%02d", tensor * 7 % TENSORS);
    for (int view = 0; view < VIEWS; view++) {
        const shf_array array = {.size = sizeof array,
                                 .data = base + sizeof(float[ROOM]) * (view * TENSORS + tensor),
                                 .dtype = SHF_FLOAT32,
                                 .rank = 2,
                                 .shape = (const int64_t[]){4, columns},
                                 .strides = (const int64_t[]){row * 4, 4},
                                 .location = location,
                                 .stream = run->heap.stream,
                                 .name = name};
        const char view_name[] = {(char)('a' + view), '\0'};
        ck_assert_int_eq(shf_arrays_add_buffer(problem, view_name, &array, NULL), SHF_OK);
    }
}

static shf_problem *pose(const training *run, int tensors, shf_location location) {
    shf_problem *problem = NULL;
    ck_assert_int_eq(
        shf_problem_create_with("{\"sheafcheck\": 2, \"kind\": \"arrays\", \"arrays\": "
                                "{\"t07\": {\"tolerance\": {\"abs\": 4}}}}",
                                NULL, &problem, NULL),
        SHF_OK);
    for (int tensor = 0; tensor < tensors; tensor++) {
        lend(problem, run, tensor, location);
    }
    return problem;
}

/* Gives how many tensors have a mismatch under a tolerance of 1/2, or of 0 if `is_exact`. */
static uint64_t take_step(training *run, int tensors, bool is_exact) {
    static const float DRIFTS[] = {0.25F, 3, NAN, 0, 0, 0, 0, 0};
    uint64_t planted = 0;
    for (int tensor = 0; tensor < tensors; tensor++) {
        for (int i = 0; i < VIEWS * ROOM; i++) {
            run->weights[i / ROOM][tensor][i % ROOM] = (float)(i % ROOM + tensor) / 8;
        }
        const float drift = DRIFTS[random_below(&run->seed, COUNT(DRIFTS))];
        const uint64_t place = random_below(&run->seed, 4);
        const uint64_t odd = random_below(&run->seed, VIEWS);
        for (uint64_t view = 0; view < VIEWS; view++) {
            run->weights[view][tensor][place] += view == odd || isnan(drift) ? drift : 0;
        }
        planted += tensor != 1 && drift > (is_exact ? 0 : 0.5F);
    }
    heap_queue_write(&run->heap, run->on_device, run->weights, sizeof run->weights);
    return planted;
}

static shf_result *check(shf_context *context, shf_problem *problem) {
    shf_result *found = NULL;
    shf_error error;
    ck_assert_msg(shf_check(context, problem, &found, &error) == SHF_OK, "%s", error.message);
    return found;
}

START_TEST(each_check_equals_that_of_a_new_problem_on_the_host) {
    static const size_t WITNESSES[] = {0, 5, 200, SHF_ALL};
    static training run;
    run.seed = (uint64_t)_i + 1;
    heap_open(&run.heap, 0);
    run.on_device = heap_copy(&run.heap, run.weights, sizeof run.weights);
    run.contexts[0] = shf_context_create();
    run.contexts[1] = shf_context_create();
    shf_context_set_oracle(run.contexts[0], SHF_ORACLE_SAMPLE);
    int tensors = TENSORS - STEPS / 8;
    shf_problem *resident = pose(&run, tensors, SHF_DEVICE);
    for (int step = 0; step < STEPS; step++) {
        if (step % 8 == 7) {
            lend(resident, &run, tensors++, SHF_DEVICE);
        }
        shf_context *context = run.contexts[random_below(&run.seed, 4) == 0];
        const bool is_exact = random_below(&run.seed, 2) == 0;
        shf_context_set_tolerance(context, is_exact ? "0" : "0.5", NULL, NULL);
        shf_context_set_max_witnesses(context, WITNESSES[random_below(&run.seed, 4)]);
        shf_context_set_threads(context, 1 + random_below(&run.seed, 3));
        const uint64_t planted = take_step(&run, tensors, is_exact);
        shf_problem *fresh = pose(&run, tensors, SHF_HOST);
        shf_result *found = check(context, resident);
        ck_assert_uint_eq(shf_result_count(found, SHF_COUNT_OBSTRUCTIONS), planted);
        shf_result *expected = check(context, fresh);
        assert_same_findings(found, expected);
        shf_result_destroy(found);
        shf_result_destroy(expected);
        shf_problem_destroy(fresh);
    }
    shf_result *refused = NULL;
    shf_context_set_backend(run.contexts[0], SHF_BACKEND_CPU);
    ck_assert_int_eq(shf_check(run.contexts[0], resident, &refused, NULL), SHF_BAD_INPUT);
    shf_problem_destroy(resident);
    shf_context_destroy(run.contexts[0]);
    shf_context_destroy(run.contexts[1]);
    heap_close(&run.heap);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_check_equals_that_of_a_new_problem_on_the_host, 0, 2);
}
