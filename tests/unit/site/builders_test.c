/* Sites and documents that are built through the public functions. */
#include "tests/unit/support/support.h"

#define BUILT(call) ck_assert_msg((call) == SHF_OK, "%s", error.message)

static shf_error error;

static shf_problem *create(const char *kind) {
    shf_problem *problem = NULL;
    BUILT(shf_problem_create(kind, &problem, &error));
    return problem;
}

/* Gives the status, and on success compares the mismatches and all obstructions. */
static shf_status check(shf_problem *problem, uint64_t mismatches, uint64_t obstructions) {
    shf_context *context = shf_context_create();
    shf_result *result = NULL;
    shf_status status = shf_check(context, problem, &result, &error);
    if (status == SHF_OK) {
        ck_assert_uint_eq(shf_result_count_kind(result, "mismatch"), mismatches);
        ck_assert_uint_eq(shf_result_count(result, SHF_COUNT_OBSTRUCTIONS), obstructions);
    }
    shf_result_destroy(result);
    shf_context_destroy(context);
    return status;
}

static void refused(shf_problem *problem, shf_status status, const char *words) {
    ck_assert_int_eq(status, SHF_BAD_INPUT);
    assert_error(&error, SHF_BAD_INPUT, words);
    shf_problem_destroy(problem);
}

START_TEST(every_kind_of_map_meets_at_one_open) {
    const char *const opens[] = {"all", "pair", "fahrenheit", "root", "celsius"};
    const char *const maps[] = {NULL, "second", "convert", "square"};
    shf_problem *site = create("site");
    BUILT(shf_site_add_pick_map(site, "second", (size_t[]){1}, 1, &error));
    BUILT(shf_site_add_matrix_map(site, "convert", 1, 1, (const char *[]){"5/9"},
                                  (const char *[]){"-160/9"}, &error));
    BUILT(shf_site_add_expr_map(site, "square", (const char *[]){"x0 ^ 2"}, 1, &error));
    for (size_t i = 0; i < 5; i++) {
        BUILT(shf_site_add_open(site, opens[i], &error));
    }
    for (size_t i = 1; i < 4; i++) {
        BUILT(shf_site_add_restriction(site, "all", opens[i], i == 1 ? NULL : "second", &error));
        BUILT(shf_site_add_restriction(site, opens[i], "celsius", maps[i], &error));
    }
    BUILT(shf_site_set_dimension(site, "all", 2, &error));
    BUILT(shf_site_add_cover(site, "all", opens + 1, 3, &error));
    BUILT(shf_site_set_section_int64(site, "pair", (int64_t[]){0, 25}, 2, &error));
    BUILT(shf_site_set_section(site, "fahrenheit", (const char *[]){"77"}, 1, &error));
    BUILT(shf_site_set_section_int64(site, "root", (int64_t[]){-5}, 1, &error));
    BUILT(check(site, 0, 0));

    BUILT(shf_site_set_section(site, "root", (const char *[]){"1/3"}, 1, &error));
    BUILT(check(site, 1, 1));
    BUILT(shf_site_add_intersection(site, "pair", "root", "celsius", &error));
    BUILT(shf_site_add_intersection(site, "pair", "fahrenheit", NULL, &error));
    BUILT(check(site, 1, 3));
    BUILT(shf_site_set_section_int64(site, "root", (int64_t[]){1, 2}, 2, &error));
    refused(site, check(site, 0, 0), "\"root\" has dimension");
}
END_TEST

static void assert_repair_costs(shf_problem *site, const shf_repair_options *options,
                                const char *cost) {
    shf_context *context = shf_context_create();
    shf_result *result = NULL;
    BUILT(shf_repair(context, site, options, &result, &error));
    const shf_field *repair = shf_result_field(result, "repair");
    ck_assert_str_eq(shf_field_text(shf_field_get(repair, "cost"), NULL), cost);
    ck_assert_str_eq(shf_field_text(shf_field_get(repair, "lower_bound"), NULL), cost);
    shf_result_destroy(result);
    shf_context_destroy(context);
}

START_TEST(weights_and_bounds_can_change_between_repairs) {
    shf_problem *site = create("site");
    BUILT(shf_site_add_simplex(site, (uint64_t[]){0, 1}, 2, &error));
    BUILT(shf_site_set_section(site, "0", (const char *[]){"0", "null"}, 2, &error));
    BUILT(shf_site_set_section(site, "1", (const char *[]){"4", "7"}, 2, &error));
    assert_repair_costs(site, NULL, "8");
    BUILT(shf_site_set_weights(site, "0", (const char *[]){"3"}, 1, &error));
    assert_repair_costs(site, NULL, "12");
    BUILT(shf_site_set_bounds(site, "0-1", "max", (const char *[]){"null", "5"}, 2, &error));
    assert_repair_costs(site, NULL, "16");
    const shf_repair_options options = {
        .size = sizeof options, .norm = "sum", .fix = (const char *[]){"0"}, .fix_count = 1};
    assert_repair_costs(site, &options, "6");
    BUILT(check(site, 1, 1));
    refused(site, shf_site_set_bounds(site, "0", "least", (const char *[]){"0"}, 1, &error),
            "least");
}
END_TEST

START_TEST(a_complex_can_grow_between_checks) {
    shf_problem *site = create("site");
    BUILT(shf_site_set_ring(site, "Z/5", &error));
    BUILT(shf_site_add_simplex(site, (uint64_t[]){UINT64_MAX, 0}, 2, &error));
    BUILT(shf_site_set_section_int64(site, "0", (int64_t[]){-1}, 1, &error));
    BUILT(shf_site_set_section_int64(site, "18446744073709551615", (int64_t[]){9}, 1, &error));
    BUILT(check(site, 0, 0));
    BUILT(shf_site_add_simplex(site, (uint64_t[]){0, 7, UINT64_MAX}, 3, &error));
    BUILT(shf_site_set_section_int64(site, "7", (int64_t[]){0}, 1, &error));
    BUILT(check(site, 3, 3));
    refused(site, shf_site_set_ring(site, "Z", &error), "set the ring before");
}
END_TEST

START_TEST(misuse_is_refused) {
    shf_problem *site = create("site");
    refused(site, shf_site_add_simplex(site, (uint64_t[21]){0}, 21, &error), "limit of 20");
    site = create("site");
    refused(site, shf_site_add_pick_map(site, "f", NULL, 1, &error), "indices");
    site = create("site");
    BUILT(shf_site_add_pick_map(site, "f", NULL, 0, &error));
    refused(site, shf_site_add_pick_map(site, "f", NULL, 0, &error), "repeated map");
    site = create("site");
    refused(site, shf_site_add_expr_map(site, "f", (const char *[]){NULL}, 1, &error),
            "an expression");
    site = create("site");
    BUILT(shf_site_add_open(site, "3", &error));
    BUILT(shf_site_add_simplex(site, (uint64_t[]){3}, 1, &error));
    refused(site, check(site, 0, 0), "add the simplices first");
}
END_TEST

START_TEST(documents_come_from_files_and_buffers) {
    const char *path = scratch_write("a.json", text_of("{\"in\": {\"x\": 1, \"y\": 1, \"z\": 1}}"));
    text other = text_of("{\"x\": 1.0, \"y\": 2, \"z\": 3}");
    shf_problem *documents = create("documents");
    BUILT(shf_documents_add_file(documents, NULL, path, "/in", &error));
    BUILT(shf_documents_add_buffer(documents, "other", other.bytes, other.length, &error));
    BUILT(check(documents, 2, 2));
    BUILT(shf_documents_ignore(documents, "/z", &error));
    BUILT(check(documents, 1, 1));
    BUILT(shf_documents_add_buffer(documents, "cut", other.bytes, 4, &error));
    refused(documents, check(documents, 0, 0), "cut:1:5: ");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_kind_of_map_meets_at_one_open);
    tcase_add_test(tests, weights_and_bounds_can_change_between_repairs);
    tcase_add_test(tests, a_complex_can_grow_between_checks);
    tcase_add_test(tests, misuse_is_refused);
    tcase_add_test(tests, documents_come_from_files_and_buffers);
}
