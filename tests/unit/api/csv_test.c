/* The CSV report through the library: rendered, and gathered from ranks. */
#include "core/base/buffer.h"
#include "tests/unit/support/support.h"
#include "tests/unit/support/team.h"

enum {
    LENGTH = 300000,
    STEP = 7
};

static int32_t zeros[LENGTH];
static int32_t marked[LENGTH];

static test_rank two_arrays(void) {
    const int64_t shape[] = {LENGTH};
    test_rank rank = {.context = shf_context_create()};
    shf_context_set_record_csv(rank.context, true);
    shf_context_set_memory(rank.context, 4 << 20);
    ck_assert_int_eq(shf_problem_create("arrays", &rank.problem, NULL), SHF_OK);
    shf_array array = {
        .size = sizeof array, .data = zeros, .dtype = SHF_INT32, .rank = 1, .shape = shape};
    ck_assert_int_eq(shf_arrays_add_buffer(rank.problem, "a", &array, NULL), SHF_OK);
    array.data = marked;
    ck_assert_int_eq(shf_arrays_add_buffer(rank.problem, "=b", &array, NULL), SHF_OK);
    return rank;
}

START_TEST(the_first_rank_gets_every_finding_in_order) {
    const size_t count = (size_t)_i;
    buffer expected = {0};
    buffer_add_string(&expected, "kind,array,index,gap,a,'=b\n");
    for (int i = 0; i < LENGTH; i += STEP) {
        marked[i] = -1 - i;
        buffer_format(&expected, "mismatch,,[%d],%d,0,%d\n", i, 1 + i, marked[i]);
    }
    test_rank ranks[MOST_RANKS];
    for (size_t i = 0; i < count; i++) {
        ranks[i] = two_arrays();
    }
    check_as_team(ranks, count);
    for (size_t i = 0; i < count; i++) {
        char *csv = NULL;
        shf_error error = {0};
        ck_assert_msg(ranks[i].result != NULL, "%s", ranks[i].error.message);
        shf_render(&ranks[i].result, 1, SHF_FORMAT_CSV, &csv, &error);
        if (i == 0) {
            ck_assert(csv != NULL && strcmp(csv, buffer_string(&expected)) == 0);
        } else {
            assert_error(&error, SHF_BAD_INPUT, "only rank 0");
        }
        shf_free(csv);
        test_rank_clear(&ranks[i]);
    }
    buffer_clear(&expected);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_first_rank_gets_every_finding_in_order, 1, 4);
}
