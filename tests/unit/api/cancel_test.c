/* A run that is cancelled at any point says so, and never gives a verdict or a file. */
#include "tests/unit/support/support.h"

#include <stdatomic.h>
#include <unistd.h>

typedef enum command {
    CHECK,
    GLUE,
    COHOMOLOGY
} command;

static const struct {
    command which;
    const char *problem;
    const char *out;
} RUNS[] = {
    {CHECK, "fixtures/demo/sales.json", NULL},
    {CHECK, "fixtures/arrays/halos.json", NULL},
    {CHECK, "fixtures/arrays/checkpoint.json", NULL},
    {CHECK, "fixtures/documents/services.json", NULL},
    {CHECK, "fixtures/site/sensors.json", NULL},
    {GLUE, "fixtures/algebra/rooms.json", "rooms.json"},
    {COHOMOLOGY, "fixtures/algebra/twisted-circle.json", NULL},
};

/* True only once, so the library has to remember it. */
static bool count_down(void *user) {
    return atomic_fetch_sub((atomic_long *)user, 1) == 0;
}

static shf_status run(int index, const shf_context *context, const char *out, shf_error *error) {
    shf_problem *problem = NULL;
    shf_result *done = NULL;
    const shf_glue_options options = {.size = sizeof options, .out = out};
    shf_status status = shf_problem_load_file(RUNS[index].problem, &problem, error);
    ck_assert_msg(status == SHF_OK, "%s", error->message);
    if (RUNS[index].which == CHECK) {
        status = shf_check(context, problem, &done, error);
    } else if (RUNS[index].which == GLUE) {
        status = shf_glue(context, problem, &options, &done, error);
    } else {
        status = shf_cohomology(context, problem, NULL, SHF_WHOLE_SITE, &done, error);
    }
    ck_assert((done != NULL) == (status == SHF_OK));
    shf_result_destroy(done);
    shf_problem_destroy(problem);
    return status;
}

START_TEST(cancelled_at_any_point) {
    const char *out = RUNS[_i].out == NULL ? NULL : scratch_path(RUNS[_i].out);
    shf_context *context = shf_context_create();
    atomic_long countdown = 0;
    shf_context_set_threads(context, 2);
    shf_context_set_digests(context, true);
    shf_context_set_cancel(context, count_down, &countdown);
    shf_error error;
    long point = 0;
    while (run(_i, context, out, &error) != SHF_OK) {
        ck_assert_int_eq(error.status, SHF_FAILED);
        ck_assert_str_eq(error.message, "cancelled");
        ck_assert(out == NULL || access(out, F_OK) != 0);
        point += 1 + point / 64;
        countdown = point;
    }
    ck_assert_int_gt(point, 10);
    ck_assert_int_ge(countdown, 0);
    shf_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, cancelled_at_any_point, 0, COUNT(RUNS));
}
