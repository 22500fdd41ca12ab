#include "tests/unit/support/support.h"

#include <pthread.h>
#include <unistd.h>

static const char *const PROBLEMS[] = {
    "{\"sheafcheck\": 1, \"kind\": \"documents\", \"views\": ["
    "{\"name\": \"a\", \"data\": {\"x\": 1, \"y\\n\": 2}},"
    "{\"name\": \"b\", \"data\": {\"x\": 1.5, \"y\\n\": 2}}]}",
    "{\"sheafcheck\": 1, \"kind\": \"site\", \"complex\": [[0, 1]],"
    "\"sections\": {\"0\": 1, \"1\": \"3/2\"}}",
    "{\"sheafcheck\": 1, \"kind\": \"tables\", \"key\": [\"k\"], \"views\": ["
    "{\"name\": \"a\", \"rows\": [{\"k\": \"\\u00e9\", \"v\": 1}]},"
    "{\"name\": \"b\", \"rows\": [{\"k\": \"\\u00e9\", \"w\": 3}], \"define\": {\"v\": \"w / "
    "2\"}}]}",
    "{\"sheafcheck\": 1, \"kind\": \"arrays\", \"views\": ["
    "{\"name\": \"a\", \"dtype\": \"int8\", \"data\": [1, 2]},"
    "{\"name\": \"b\", \"dtype\": \"float32\", \"data\": [1.5, 2]}]}",
};

enum {
    PROBLEM_COUNT = sizeof PROBLEMS / sizeof *PROBLEMS
};

static shf_result *check(const shf_context *context, const char *json) {
    shf_problem *problem = NULL;
    shf_result *result = NULL;
    if (shf_problem_load_buffer(json, strlen(json), "memory", &problem, NULL) == SHF_OK) {
        shf_check(context, problem, &result, NULL);
    }
    shf_problem_destroy(problem);
    return result;
}

START_TEST(a_result_outlives_its_problem_and_context) {
    shf_context *context = shf_context_create();
    shf_result *result = check(context, PROBLEMS[_i]);
    shf_context_destroy(context);
    ck_assert_ptr_nonnull(result);
    ck_assert_int_eq(shf_result_verdict(result), SHF_OBSTRUCTED);
    ck_assert(!shf_result_passes(result));
    ck_assert_uint_eq(shf_result_count(result, SHF_COUNT_VIEWS), 2);
    ck_assert_uint_eq(shf_result_count(result, SHF_COUNT_OBSTRUCTIONS), 1);
    ck_assert_uint_eq(shf_result_count(result, SHF_COUNT_RESTRICTION_WITNESSES),
                      2 * shf_result_count(result, SHF_COUNT_CHECKED_OVERLAPS));
    ck_assert_uint_eq(shf_result_count_kind(result, "mismatch"), 1);
    ck_assert_str_eq(shf_result_max_gap(result), "0.5");

    const shf_field *finding = shf_field_first(shf_result_field(result, "obstructions"));
    ck_assert_int_eq(shf_field_type_of(finding), SHF_FIELD_RECORD);
    ck_assert_str_eq(shf_field_name(shf_field_first(finding)), "kind");
    ck_assert_str_eq(shf_field_text(shf_field_get(finding, "gap"), NULL), "0.5");
    ck_assert_ptr_null(shf_field_next(finding));
    const shf_field *view = shf_field_first(shf_result_field(result, "coverage"));
    ck_assert_int_gt(shf_field_integer(shf_field_get(view, "compared")), 0);
    for (shf_format format = SHF_FORMAT_TEXT; format <= SHF_FORMAT_JUNIT; format++) {
        char *rendered = NULL;
        ck_assert_int_eq(shf_render(&result, 1, format, &rendered, NULL), SHF_OK);
        ck_assert_ptr_nonnull(strstr(rendered, "0.5"));
        shf_free(rendered);
    }
    shf_result_destroy(result);
}
END_TEST

START_TEST(a_tolerance_of_the_context_replaces_the_problems) {
    shf_context *context = shf_context_create();
    shf_error error;
    ck_assert_int_eq(shf_context_set_tolerance(context, "1/2", NULL, &error), SHF_OK);
    ck_assert_int_eq(shf_context_set_tolerance(context, "0", "2", &error), SHF_BAD_INPUT);
    shf_result *result = check(context, PROBLEMS[_i]);
    ck_assert(shf_result_passes(result));
    shf_result_destroy(result);
    shf_context_destroy(context);
}
END_TEST

START_TEST(a_problem_whose_building_failed_gives_no_verdict) {
    shf_context *context = shf_context_create();
    shf_problem *problem = NULL;
    shf_result *result = NULL;
    shf_error error;
    ck_assert_int_eq(shf_problem_create("document", &problem, &error), SHF_BAD_INPUT);
    assert_error(&error, SHF_BAD_INPUT, "did you mean \"documents\"");
    ck_assert_int_eq(shf_problem_create("documents", &problem, &error), SHF_OK);
    ck_assert_int_eq(shf_documents_add_buffer(problem, "a", "{\"x\": 1}", 8, &error), SHF_OK);
    ck_assert_int_eq(shf_documents_add_buffer(problem, "b", "{\"x\": 1}", 8, &error), SHF_OK);
    ck_assert_int_eq(shf_site_add_open(problem, "U", NULL), SHF_BAD_INPUT);
    ck_assert_int_eq(shf_check(context, problem, &result, &error), SHF_BAD_INPUT);
    ck_assert_ptr_null(result);
    ck_assert_int_eq(shf_result_verdict(result), SHF_OBSTRUCTED);
    ck_assert_int_eq(shf_check(context, NULL, &result, &error), SHF_BAD_INPUT);
    shf_problem_destroy(problem);
    shf_context_destroy(context);
}
END_TEST

START_TEST(a_baseline_needs_every_obstruction) {
    shf_context *context = shf_context_create();
    shf_context_set_max_findings(context, 0);
    const char *path = scratch_path("baseline.json");
    shf_result *cut = check(context, PROBLEMS[0]);
    ck_assert_int_eq(shf_write_baseline(&cut, 1, path, NULL), SHF_BAD_INPUT);
    shf_context_set_record_baseline(context, true);
    shf_result *whole = check(context, PROBLEMS[0]);
    ck_assert_int_eq(shf_write_baseline(&whole, 1, path, NULL), SHF_OK);
    ck_assert_int_eq(shf_context_load_baseline(context, path, NULL), SHF_OK);
    shf_result *accepted = check(context, PROBLEMS[0]);
    ck_assert(shf_result_passes(accepted) && shf_result_verdict(accepted) == SHF_OBSTRUCTED);
    ck_assert_uint_eq(shf_result_count(accepted, SHF_COUNT_ACCEPTED), 1);
    ck_assert_uint_eq(shf_result_count(accepted, SHF_COUNT_STALE), 0);
    shf_result_destroy(cut);
    shf_result_destroy(whole);
    shf_result_destroy(accepted);
    shf_context_destroy(context);
}
END_TEST

START_TEST(outputs_appear_when_they_are_committed) {
    shf_context *context = shf_context_create();
    shf_result *result = check(context, PROBLEMS[0]);
    const char *alone = scratch_path("alone.md");
    const char *held = scratch_path("held.json");
    ck_assert_int_eq(shf_write_report(&result, 1, SHF_FORMAT_MARKDOWN, alone, NULL), SHF_OK);
    ck_assert_int_eq(access(alone, F_OK), 0);

    shf_outputs *outputs = shf_outputs_create();
    ck_assert_int_eq(shf_outputs_add_report(outputs, &result, 1, SHF_FORMAT_JSON, held, NULL),
                     SHF_OK);
    ck_assert_int_ne(access(held, F_OK), 0);
    ck_assert_int_eq(shf_outputs_commit(outputs, NULL), SHF_OK);
    ck_assert_int_eq(access(held, F_OK), 0);
    shf_outputs_destroy(outputs);
    shf_result_destroy(result);
    shf_context_destroy(context);
}
END_TEST

/* Gives the context back if every answer was right. */
static void *check_all_repeatedly(void *context) {
    bool right = true;
    for (int round = 0; round < 20 * PROBLEM_COUNT; round++) {
        shf_result *result = check(context, PROBLEMS[round % PROBLEM_COUNT]);
        char *rendered = NULL;
        right = right && shf_render(&result, 1, SHF_FORMAT_JSON, &rendered, NULL) == SHF_OK &&
                strcmp(shf_result_max_gap(result), "0.5") == 0;
        shf_free(rendered);
        shf_result_destroy(result);
    }
    return right ? context : NULL;
}

START_TEST(two_threads_check_at_once) {
    shf_context *context = shf_context_create();
    shf_context_set_digests(context, true);
    pthread_t other;
    void *answer = NULL;
    ck_assert_int_eq(pthread_create(&other, NULL, check_all_repeatedly, context), 0);
    ck_assert_ptr_eq(check_all_repeatedly(context), context);
    ck_assert_int_eq(pthread_join(other, &answer), 0);
    ck_assert_ptr_eq(answer, context);
    shf_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_result_outlives_its_problem_and_context, 0, PROBLEM_COUNT);
    tcase_add_loop_test(tests, a_tolerance_of_the_context_replaces_the_problems, 0, PROBLEM_COUNT);
    tcase_add_test(tests, a_problem_whose_building_failed_gives_no_verdict);
    tcase_add_test(tests, a_baseline_needs_every_obstruction);
    tcase_add_test(tests, outputs_appear_when_they_are_committed);
    tcase_add_test(tests, two_threads_check_at_once);
}
