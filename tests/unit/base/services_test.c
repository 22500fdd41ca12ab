#include "core/base/digest.h"
#include "core/base/input_file.h"
#include "core/base/names.h"
#include "core/base/output_file.h"
#include "core/base/threads.h"
#include "core/base/wire.h"
#include "tests/unit/support/support.h"

#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    TASKS = 500
};

static bool count_or_fail(void *shared, size_t task, size_t worker, shf_error *error) {
    (void)worker;
    atomic_int *runs = shared;
    runs[task]++;
    if (task == 301) {
        usleep(2000); /* so that a later task fails first */
    }
    return task <= 300 || fail_run(error, "task %zu", task);
}

START_TEST(the_lowest_failing_task_gives_the_error) {
    atomic_int runs[TASKS] = {0};
    shf_error error;
    ck_assert(!run_tasks((size_t)_i, TASKS, count_or_fail, runs, &error));
    ck_assert_str_eq(error.message, "task 301");
    for (size_t task = 0; task <= 301; task++) {
        ck_assert_int_eq(runs[task], 1);
    }
}
END_TEST

START_TEST(names_keep_their_numbers) {
    name_table table = {0};
    shf_error error;
    for (uint32_t round = 0; round < 6000; round++) {
        uint32_t name = round % 3000;
        uint32_t id = 0;
        ck_assert(name_table_add(&table, (text){(char *)&name, sizeof name}, &id, &error));
        ck_assert_uint_eq(id, name);
    }
    ck_assert_uint_eq(table.count, 3000);
    ck_assert_uint_eq(name_table_find(&table, text_of("")), NO_NAME);
    name_table_clear(&table);
}
END_TEST

START_TEST(the_wire_round_trips_and_notices_a_cut) {
    buffer out = {0};
    wire_put_integer(&out, UINT64_MAX);
    wire_put_text(&out, text_of("words"));
    for (size_t length = 0; length <= out.length; length++) {
        wire_reader in = {.rest = {out.bytes, length}};
        bool same = wire_get_integer(&in) == UINT64_MAX;
        same = text_is(wire_get_text(&in), "words") && same;
        ck_assert(same == (length == out.length));
        ck_assert(in.damaged == !same);
    }
    buffer_clear(&out);
}
END_TEST

START_TEST(digests_are_sha256) {
    const char *expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    shf_error error;
    digest sum;
    ck_assert(digest_of(text_of("abc"), &sum, &error));
    ck_assert_str_eq(sum.hex, expected);
    sum = (digest){0};
    ck_assert(digest_of_file(scratch_write("abc", text_of("abc")), "abc", &sum, &error));
    ck_assert_str_eq(sum.hex, expected);
}
END_TEST

static void assert_contents(const char *path, const char *expected) {
    shf_error error;
    input_file file;
    ck_assert(input_file_open(&file, path, path, &error));
    assert_text(file.contents, expected);
    input_file_close(&file);
}

START_TEST(an_output_appears_only_when_committed) {
    const char *path = scratch_write("kept", text_of("earlier"));
    shf_error error;
    output_file file;
    ck_assert(output_file_open(&file, path, &error));
    ck_assert(output_file_write(&file, text_of("later"), &error));
    output_file_close(&file);
    assert_contents(path, "earlier");
    ck_assert(write_whole_file(path, text_of("later"), &error));
    assert_contents(path, "later");
}
END_TEST

START_TEST(an_output_keeps_links_and_permissions) {
    const char *target = scratch_write("private", text_of("earlier"));
    const char *link = scratch_path("link");
    ck_assert(chmod(target, 0600) == 0 && symlink(target, link) == 0);
    shf_error error;
    ck_assert(write_whole_file(link, text_of("later"), &error));
    assert_contents(target, "later");
    struct stat status;
    ck_assert(stat(target, &status) == 0 && (status.st_mode & 0777) == 0600);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_lowest_failing_task_gives_the_error, 1, 6);
    tcase_add_test(tests, names_keep_their_numbers);
    tcase_add_test(tests, the_wire_round_trips_and_notices_a_cut);
    tcase_add_test(tests, digests_are_sha256);
    tcase_add_test(tests, an_output_appears_only_when_committed);
    tcase_add_test(tests, an_output_keeps_links_and_permissions);
}
