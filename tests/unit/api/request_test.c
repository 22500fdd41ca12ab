/* Requests as a binding makes them: options by name, and views in memory. */
#include "tests/unit/support/support.h"

#include <stdlib.h>

static shf_request *diff_request(void) {
    shf_request *request = NULL;
    ck_assert_int_eq(shf_request_create(SHF_COMMAND_DIFF, &request, NULL), SHF_OK);
    return request;
}

static void set(shf_request *request, const char *name, const char *value) {
    shf_error error;
    ck_assert_msg(shf_request_set(request, name, value, &error) == SHF_OK, "%s", error.message);
}

/* Destroys the request. */
static shf_result *checked(shf_request *request) {
    shf_error error;
    shf_context *context = shf_context_create();
    shf_result *done = NULL;
    size_t count = 0;
    ck_assert_msg(shf_request_prepare(request, context, &count, &error) == SHF_OK &&
                      shf_request_check(request, 0, context, NULL, &done, &error) == SHF_OK,
                  "%s", error.message);
    ck_assert_uint_eq(count, 1);
    shf_request_destroy(request);
    shf_context_destroy(context);
    return done;
}

static void assert_one_mismatch(shf_result *done, uint64_t overlaps) {
    ck_assert_uint_eq(shf_result_count(done, SHF_COUNT_CHECKED_OVERLAPS), overlaps);
    ck_assert_uint_eq(shf_result_count(done, SHF_COUNT_OBSTRUCTIONS), 1);
    ck_assert_uint_eq(shf_result_count_kind(done, "mismatch"), 1);
    shf_result_destroy(done);
}

START_TEST(a_table_in_memory_beside_a_file) {
    static const char ROWS[] = "id;v;a,b\n1;2,004;x\n2;7;x\n";
    shf_request *request = diff_request();
    const char *path = scratch_write("old.csv", text_of("id,v\n1,2\n2,6\n"));
    ck_assert_int_eq(shf_request_add_operand(request, path, NULL), SHF_OK);
    ck_assert_int_eq(shf_request_add_table(request, "new", ROWS, strlen(ROWS), NULL), SHF_OK);
    ck_assert_int_eq(shf_request_set_item(request, "ignore", "a,b", NULL), SHF_OK);
    set(request, "key", "id");
    set(request, "abs_tol", "0.01");
    set(request, "view", "2:delimiter=;");
    assert_one_mismatch(checked(request), 2);
}
END_TEST

START_TEST(documents_in_memory) {
    static const char FIRST[] = BYTE_ORDER_MARK "{\"a\": [1, 2], \"b\": 0.10}";
    static const char SECOND[] = "{\"b\": 0.1, \"a\": [1, 3]}";
    shf_request *request = diff_request();
    ck_assert_int_eq(shf_request_add_document(request, "cut", "1, \"x\": 2", 9, NULL),
                     SHF_BAD_INPUT);
    ck_assert_int_eq(shf_request_add_document(request, "a", FIRST, strlen(FIRST), NULL), SHF_OK);
    ck_assert_int_eq(shf_request_add_document(request, "b", SECOND, strlen(SECOND), NULL), SHF_OK);
    assert_one_mismatch(checked(request), 3);
}
END_TEST

START_TEST(arrays_in_memory) {
    static const float VALUES[][2] = {{1, 2}, {3, 4}, {1, 2}, {3, 5}};
    static const int64_t SHAPE[] = {2};
    shf_array *arrays = calloc(4, sizeof *arrays);
    ck_assert_ptr_nonnull(arrays);
    shf_request *request = diff_request();
    for (size_t i = 0; i < 4; i++) {
        arrays[i] = (shf_array){.size = sizeof *arrays,
                                .data = VALUES[i],
                                .dtype = SHF_FLOAT32,
                                .rank = 1,
                                .shape = SHAPE,
                                .name = i % 2 == 0 ? "bias" : "weight"};
        ck_assert_int_eq(shf_request_add_array(request, i < 2 ? "old" : "new", &arrays[i], NULL),
                         SHF_OK);
    }
    assert_one_mismatch(checked(request), 4);
    free(arrays);
}
END_TEST

START_TEST(mistakes_are_refused) {
    shf_error error;
    shf_request *request = diff_request();
    shf_context *context = shf_context_create();
    shf_result *done = NULL;
    size_t count = 0;
    ck_assert_int_eq(shf_request_set(request, "abs_toll", "1", &error), SHF_BAD_INPUT);
    ck_assert_ptr_nonnull(strstr(error.message, "abs-tol"));
    ck_assert_int_eq(shf_request_set(request, "key", NULL, NULL), SHF_BAD_INPUT);
    ck_assert_int_eq(shf_request_check(request, 0, context, NULL, &done, NULL), SHF_BAD_INPUT);
    ck_assert_int_eq(shf_request_add_table(request, "t", "id\n", 3, NULL), SHF_OK);
    ck_assert_int_eq(shf_request_add_document(request, "d", "{}", 2, NULL), SHF_OK);
    ck_assert_int_eq(shf_request_prepare(request, context, &count, &error), SHF_BAD_INPUT);
    ck_assert_ptr_nonnull(strstr(error.message, "t is a table, but d is a document"));
    ck_assert_int_eq(shf_request_set(request, "key", "id", NULL), SHF_BAD_INPUT);
    shf_request_destroy(request);
    shf_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_table_in_memory_beside_a_file);
    tcase_add_test(tests, documents_in_memory);
    tcase_add_test(tests, arrays_in_memory);
    tcase_add_test(tests, mistakes_are_refused);
}
