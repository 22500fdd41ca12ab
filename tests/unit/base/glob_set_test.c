#include "core/base/buffer.h"
#include "core/base/glob_set.h"
#include "tests/unit/support/support.h"

static void add(glob_set *set, text glob) {
    shf_error error;
    ck_assert(glob_set_add(set, glob, &error));
}

START_TEST(an_exact_name_wins_then_the_earlier_glob) {
    static const char *const GLOBS[] = {"lay*", "*", "layer.1", "size [mm]", "layer.1"};
    glob_set set = {0};
    ck_assert_uint_eq(glob_set_find(&set, text_of("x")), NO_GLOB);
    for (size_t i = 0; i < 5; i++) {
        add(&set, text_of(GLOBS[i]));
    }
    ck_assert_uint_eq(glob_set_find(&set, text_of("layer.1")), 2);
    ck_assert_uint_eq(glob_set_find(&set, text_of("layer.2")), 0);
    ck_assert_uint_eq(glob_set_find(&set, text_of("size [mm]")), 3);
    ck_assert_uint_eq(glob_set_find(&set, text_of("size m")), 1);
    glob_set_clear(&set);
}
END_TEST

static text random_text(buffer *out, uint64_t *seed) {
    static const char *const PIECES[] = {
        "a", "b", "a", "*", "?", "[ab]", "\xc3\xa9", "forty bytes, so that two are a long start"};
    out->length = 0;
    for (uint64_t left = random_below(seed, 4); left > 0; left--) {
        buffer_add_string(out, PIECES[random_below(seed, 8)]);
    }
    return buffer_text(out);
}

START_TEST(lookups_agree_with_trying_every_glob) {
    enum {
        GLOB_COUNT = 12
    };
    uint64_t seed = 1;
    buffer scratch = {0};
    for (int round = 0; round < 3000; round++) {
        glob_set set = {0};
        for (int i = 0; i < GLOB_COUNT; i++) {
            add(&set, random_text(&scratch, &seed));
        }
        text name = random_text(&scratch, &seed);
        uint64_t uses[GLOB_COUNT] = {0};
        bool any = glob_set_count_uses(&set, name, uses);
        uint32_t exact = NO_GLOB;
        uint32_t first = NO_GLOB;
        for (uint32_t i = GLOB_COUNT; i-- > 0;) {
            bool matches = text_matches_glob(name, glob_set_text(&set, i));
            ck_assert_uint_eq(uses[i], matches);
            first = matches ? i : first;
            exact = text_equal(name, glob_set_text(&set, i)) ? i : exact;
        }
        ck_assert(any == (first != NO_GLOB));
        ck_assert_uint_eq(glob_set_find(&set, name), exact != NO_GLOB ? exact : first);
        glob_set_clear(&set);
    }
    buffer_clear(&scratch);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_exact_name_wins_then_the_earlier_glob);
    tcase_add_test(tests, lookups_agree_with_trying_every_glob);
}
