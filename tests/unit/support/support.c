#include "tests/unit/support/support.h"

#include "core/base/arena.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TIMEOUT_SECONDS = 300,
    OPEN_FOLDERS = 16
};

static char scratch_folder[] = "/tmp/sheafcheck-unit-XXXXXX";
static arena scratch_names;

/* SplitMix64. */
uint64_t random_next(uint64_t *state) {
    *state += 0x9e3779b97f4a7c15U;
    uint64_t mixed = *state;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31);
}

uint64_t random_below(uint64_t *state, uint64_t bound) {
    return random_next(state) % bound;
}

void assert_text(text actual, const char *expected) {
    ck_assert_msg(text_is(actual, expected), "got \"%.*s\", expected \"%s\"", (int)actual.length,
                  actual.bytes, expected);
}

void assert_error(const shf_error *error, shf_status status, const char *words) {
    ck_assert_msg(error->status == status && strstr(error->message, words) != NULL,
                  "got status %d and \"%s\", expected status %d and \"%s\"", error->status,
                  error->message, status, words);
}

static char *findings_of(shf_result *found) {
    char *report = NULL;
    ck_assert_int_eq(shf_render(&found, 1, SHF_FORMAT_JSON, &report, NULL), SHF_OK);
    char *rest = strstr(report, "\"backend\"");
    ck_assert_ptr_nonnull(rest);
    *rest = '\0';
    return report;
}

void assert_same_findings(shf_result *a, shf_result *b) {
    char *left = findings_of(a);
    char *right = findings_of(b);
    ck_assert(strcmp(left, right) == 0);
    shf_free(left);
    shf_free(right);
}

const char *scratch_path(const char *name) {
    return arena_format(&scratch_names, "%s/%s", scratch_folder, name).bytes;
}

const char *scratch_write(const char *name, text contents) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(contents.bytes, 1, contents.length, file), contents.length);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

int main(void) {
    if (mkdtemp(scratch_folder) == NULL) {
        perror(scratch_folder);
        return EXIT_FAILURE;
    }
    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    Suite *suite = suite_create(program_invocation_short_name);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    nftw(scratch_folder, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
