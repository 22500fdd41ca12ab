/* Tables through the public builders: from memory, checked twice, and by a team of threads. */
#include "core/base/buffer.h"
#include "tests/unit/support/support.h"
#include "tests/unit/support/team.h"

enum {
    ROWS = 12000
};

static shf_problem *two_tables(text first, text second, const char *options) {
    shf_problem *tables = NULL;
    ck_assert_int_eq(shf_problem_create("tables", &tables, NULL), SHF_OK);
    ck_assert_int_eq(shf_tables_add_key(tables, "id", NULL), SHF_OK);
    ck_assert_int_eq(shf_tables_add_buffer(tables, "a", first.bytes, first.length, options, NULL),
                     SHF_OK);
    ck_assert_int_eq(shf_tables_add_buffer(tables, "b", second.bytes, second.length, NULL, NULL),
                     SHF_OK);
    return tables;
}

static uint64_t count_obstructions(shf_problem *tables) {
    shf_context *context = shf_context_create();
    shf_result *result = NULL;
    shf_error error;
    ck_assert_msg(shf_check(context, tables, &result, &error) == SHF_OK, "%s", error.message);
    uint64_t count = shf_result_count(result, SHF_COUNT_OBSTRUCTIONS);
    shf_result_destroy(result);
    shf_context_destroy(context);
    return count;
}

START_TEST(each_check_sees_the_buffers_and_options_as_they_are) {
    char second[] = "id,v,w,x,y\n1,$5,,a,a\n2,0,0,0,0";
    shf_problem *tables = two_tables(text_of("{\"id\":1,\"v\":5,\"w\":1,\"x\":\"b\",\"y\":\"a\"}"),
                                     text_of(second), "{\"format\": \"jsonl\"}");
    ck_assert_uint_eq(count_obstructions(tables), 4);
    ck_assert_int_eq(shf_tables_set_partial(tables, true, NULL), SHF_OK);
    ck_assert_int_eq(shf_tables_set_blank(tables, "unknown", NULL), SHF_OK);
    ck_assert_int_eq(shf_tables_set_column(tables, "v", "{\"type\": \"money\"}", NULL), SHF_OK);
    ck_assert_int_eq(shf_tables_ignore(tables, "x*", NULL), SHF_OK);
    ck_assert_uint_eq(count_obstructions(tables), 0);
    *strchr(second, '5') = '6';
    ck_assert_uint_eq(count_obstructions(tables), 1);
    ck_assert_int_eq(shf_tables_compare(tables, "y", NULL), SHF_OK);
    ck_assert_uint_eq(count_obstructions(tables), 0);
    shf_problem_destroy(tables);
}
END_TEST

START_TEST(wrong_options_are_refused) {
    static const char *const MESSAGES[] = {"did you mean \"delimiter\"", "bytes",
                                           "meaning of blank"};
    shf_problem *tables = two_tables(text_of("id"), text_of("id"), NULL);
    shf_error error;
    if (_i == 0) {
        shf_tables_add_buffer(tables, "c", "", 0, "{\"delimeter\": \";\"}", &error);
    } else if (_i == 1) {
        shf_tables_add_buffer(tables, "c", NULL, 1, NULL, &error);
    } else {
        shf_tables_set_blank(tables, "nothing", &error);
    }
    assert_error(&error, SHF_BAD_INPUT, MESSAGES[_i]);
    shf_problem_destroy(tables);
}
END_TEST

/* The last rank's error, or its report up to the back end, which counts the ranks. */
static void check_together(size_t count, text first, text second, const char *options,
                           buffer *out) {
    test_rank ranks[MOST_RANKS];
    for (size_t i = 0; i < count; i++) {
        ranks[i] = (test_rank){.context = shf_context_create(),
                               .problem = two_tables(first, second, options)};
        shf_context_set_threads(ranks[i].context, 1 + i % 2);
    }
    check_as_team(ranks, count);
    for (size_t i = 0; i < count; i++) {
        char *report = NULL;
        if (ranks[i].result != NULL) {
            ck_assert_int_eq(shf_render(&ranks[i].result, 1, SHF_FORMAT_JSON, &report, NULL),
                             SHF_OK);
            *strstr(report, "\"backend\"") = '\0';
        }
        out->length = 0;
        buffer_add_string(out, report == NULL ? ranks[i].error.message : report);
        shf_free(report);
        test_rank_clear(&ranks[i]);
    }
}

/* The first and last rows of a long table, and something that its report must say. */
static const struct {
    const char *early;
    const char *late;
    size_t cell_lines; /* in a cell between them that looks like rows */
    const char *options;
    const char *says;
} TEAM_CASES[] = {
    {"0;1,5;", "11999;2", 0, NULL, "the first is a:12001"},
    {"0;1,5;", "0;2;", 0, "{\"rollup\": {\"v\": \"mean\"}}", "\"1.75\""},
    {"0;1,5;", "11999;2;", 100000, NULL, "\"line\": 112001"},
    {"0;1,5;", "11999;2.5;", 0, NULL, "a:12001: the column \"v\" has a decimal point"},
    {"0;1,5;", "11999;2;\"", 0, NULL, "a:12001:9: this quote is never closed"},
};

START_TEST(ranks_give_the_single_answer) {
    buffer first = {0};
    buffer second = {0};
    buffer_format(&first, "id;v;note\n%s\n1;1;\"", TEAM_CASES[_i].early);
    for (size_t i = 0; i < TEAM_CASES[_i].cell_lines; i++) {
        buffer_add_string(&first, "\n5;5;5");
    }
    buffer_add_string(&first, "\"\n");
    buffer_add_string(&second, "id,v\n");
    for (int i = 0; i < ROWS; i++) {
        if (i > 1 && i < ROWS - 1) {
            buffer_format(&first, "%d;%d;%040d\n", i, i + (i % 1000 == 0), 0);
        }
        buffer_format(&second, "%d,%d\n", i, i);
    }
    buffer_add_string(&first, TEAM_CASES[_i].late);
    buffer alone = {0};
    buffer together = {0};
    check_together(1, buffer_text(&first), buffer_text(&second), TEAM_CASES[_i].options, &alone);
    ck_assert_ptr_nonnull(strstr(buffer_string(&alone), TEAM_CASES[_i].says));
    for (size_t count = 2; count <= MOST_RANKS; count += 3) {
        check_together(count, buffer_text(&first), buffer_text(&second), TEAM_CASES[_i].options,
                       &together);
        ck_assert(text_equal(buffer_text(&together), buffer_text(&alone)));
    }
    buffer_clear(&first);
    buffer_clear(&second);
    buffer_clear(&alone);
    buffer_clear(&together);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, each_check_sees_the_buffers_and_options_as_they_are);
    tcase_add_loop_test(tests, wrong_options_are_refused, 0, 3);
    tcase_add_loop_test(tests, ranks_give_the_single_answer, 0,
                        sizeof TEAM_CASES / sizeof *TEAM_CASES);
}
