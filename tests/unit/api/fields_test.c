/* Built problems that start from a problem file's fields, with settings and waivers. */
#include "tests/unit/support/support.h"

#include <stdio.h>

static shf_problem *create(const char *fields, const char *setting) {
    shf_load_options options = {sizeof options, &setting, setting == NULL ? 0 : 1};
    shf_problem *problem = NULL;
    shf_error error = {0};
    shf_status status = shf_problem_create_with(fields, &options, &problem, &error);
    ck_assert_msg(status == SHF_OK, "%s", error.message);
    return problem;
}

/* Destroys the problem. */
static uint64_t count_mismatches(shf_problem *problem) {
    shf_context *context = shf_context_create();
    shf_result *result = NULL;
    shf_error error = {0};
    ck_assert_msg(shf_check(context, problem, &result, &error) == SHF_OK, "%s", error.message);
    uint64_t count = shf_result_count_kind(result, "mismatch");
    ck_assert_uint_eq(shf_result_count(result, SHF_COUNT_OBSTRUCTIONS), count);
    shf_result_destroy(result);
    shf_context_destroy(context);
    shf_problem_destroy(problem);
    return count;
}

static void add_table(shf_problem *problem, const char *name, const char *csv, const char *fields) {
    ck_assert_int_eq(shf_tables_add_buffer(problem, name, csv, strlen(csv), fields, NULL), SHF_OK);
}

START_TEST(tables_take_fields_and_then_views) {
    shf_problem *problem = create(
        "{\"sheafcheck\": 2, \"kind\": \"tables\", \"key\": [\"id\"], \"ignore\": [\"note\"]}",
        "day=it's 9");
    add_table(problem, "a", "id,v,note\n1,2,x\n2,5,x\n", NULL);
    add_table(problem, "b", "id,v,note\n1,2,it's 9\n2,6,it's 9\n3,0,y\n",
              "{\"where\": \"note = $day\"}");
    ck_assert_uint_eq(count_mismatches(problem), 1);
}
END_TEST

START_TEST(a_view_of_buffers_takes_an_expression) {
    const int32_t metres[] = {1, 2, 3};
    const int32_t centimetres[] = {100, 200, 301};
    const int64_t shape[] = {3};
    shf_problem *problem = create("{\"sheafcheck\": 2, \"kind\": \"arrays\", \"views\": ["
                                  "{\"name\": \"m\", \"expr\": \"x * $factor\"}]}",
                                  "factor=100");
    shf_array array = {
        .size = sizeof array, .data = metres, .dtype = SHF_INT32, .rank = 1, .shape = shape};
    ck_assert_int_eq(shf_arrays_add_buffer(problem, "m", &array, NULL), SHF_OK);
    array.data = centimetres;
    ck_assert_int_eq(shf_arrays_add_buffer(problem, "cm", &array, NULL), SHF_OK);
    ck_assert_uint_eq(count_mismatches(problem), 1);
}
END_TEST

START_TEST(a_setting_in_a_path_is_no_pattern) {
    scratch_write("a1.json", text_of("{\"x\": 2}"));
    scratch_write("a[1].json", text_of("{\"x\": 1}"));
    scratch_write("${b}.json", text_of("{\"x\": 1}"));
    char fields[1024];
    snprintf(fields, sizeof fields,
             "{\"sheafcheck\": 2, \"kind\": \"documents\", \"views\": ["
             "{\"file\": \"%s\"}, {\"file\": \"%s\"}]}",
             scratch_path(_i == 0 ? "${name}.json" : "${name}.js*"), scratch_path("$${b}.json"));
    ck_assert_uint_eq(count_mismatches(create(fields, "name=a[1]")), 0);
    ck_assert_uint_eq(count_mismatches(create(fields, "name=a1")), 1);
}
END_TEST

static const struct {
    const char *fields;
    const char *says;
} REFUSED[] = {
    {"{\"sheafcheck\": 3, \"kind\": \"site\"}", "reads versions 1 and 2"},
    {"{\"sheafcheck\": 2, \"kind\": \"site\", \"allow\": [\"emty\"]}", "\"empty\""},
    {"{\"sheafcheck\": 2, \"kind\": \"documents\", \"views\": [{\"file\": \"${day}.json\"}]}",
     "--set day=VALUE"},
    {"{\"sheafcheck\": 2, \"kind\": \"documents\", \"views\": [{\"file\": \"${.json\"}]}", "$${"},
    {"{\"sheafcheck\": 2, \"kind\": \"arrays\", \"views\": [{\"name\": \"a\", \"origin\": [1]}]}",
     "from the buffers"},
};

START_TEST(the_loader_refuses_bad_fields) {
    shf_problem *problem = NULL;
    shf_error error;
    shf_problem_create_with(REFUSED[_i].fields, NULL, &problem, &error);
    assert_error(&error, SHF_BAD_INPUT, REFUSED[_i].says);
    ck_assert_ptr_null(problem);
}
END_TEST

START_TEST(a_later_releases_struct_serves_unless_it_uses_a_new_field) {
    struct {
        shf_load_options known;
        size_t added;
    } later = {.known.size = sizeof later};
    const char *fields = "{\"sheafcheck\": 2, \"kind\": \"site\"}";
    shf_problem *problem = NULL;
    shf_error error;
    ck_assert_int_eq(shf_problem_create_with(fields, &later.known, &problem, &error), SHF_OK);
    shf_problem_destroy(problem);
    later.added = 1;
    shf_problem_create_with(fields, &later.known, &problem, &error);
    assert_error(&error, SHF_BAD_INPUT, "does not know");
}
END_TEST

START_TEST(an_earlier_releases_struct_is_not_read_past_its_end) {
    const uint8_t values[] = {1, 2};
    const int64_t shape[] = {1};
    shf_problem *problem = create("{\"sheafcheck\": 2, \"kind\": \"arrays\"}", NULL);
    shf_array array = {.size = offsetof(shf_array, bits_type),
                       .data = values,
                       .dtype = SHF_UINT8,
                       .rank = 1,
                       .shape = shape,
                       .bits_type = "whatever follows it in memory"};
    ck_assert_int_eq(shf_arrays_add_buffer(problem, "a", &array, NULL), SHF_OK);
    array.data = values + 1;
    ck_assert_int_eq(shf_arrays_add_buffer(problem, "b", &array, NULL), SHF_OK);
    ck_assert_uint_eq(count_mismatches(problem), 1);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_earlier_releases_struct_is_not_read_past_its_end);
    tcase_add_test(tests, tables_take_fields_and_then_views);
    tcase_add_test(tests, a_view_of_buffers_takes_an_expression);
    tcase_add_loop_test(tests, a_setting_in_a_path_is_no_pattern, 0, 2);
    tcase_add_loop_test(tests, the_loader_refuses_bad_fields, 0, COUNT(REFUSED));
    tcase_add_test(tests, a_later_releases_struct_serves_unless_it_uses_a_new_field);
}
