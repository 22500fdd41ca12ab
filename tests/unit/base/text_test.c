#include "core/base/buffer.h"
#include "core/base/suggest.h"
#include "tests/unit/support/support.h"

#include <fnmatch.h>

START_TEST(globs_follow_characters_not_bytes) {
    ck_assert(text_matches_glob(text_of("caf\xc3\xa9"), text_of("caf?")));
    ck_assert(text_matches_glob(text_of("\xc3\xa9"), text_of("[\xc3\xa0-\xc3\xbf]")));
    ck_assert(text_matches_glob(text_of("/a/b/c"), text_of("/a*c")));
    ck_assert(text_matches_glob(text_of("size [mm]"), text_of("size [mm]")));
    ck_assert(!text_matches_glob((text){"a\0b", 3}, text_of("a")));
}
END_TEST

START_TEST(globs_agree_with_fnmatch) {
    static const char *const PIECES[] = {"a", "b", "/", "*", "?", "[ab]", "[!a]", "[a-c]", "[]a]"};
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        buffer glob = {0};
        buffer value = {0};
        for (uint64_t left = random_below(&seed, 6); left > 0; left--) {
            buffer_add_string(&glob, PIECES[random_below(&seed, 9)]);
        }
        for (uint64_t left = random_below(&seed, 6); left > 0; left--) {
            buffer_add_char(&value, "abc/]"[random_below(&seed, 5)]);
        }
        bool expected = fnmatch(buffer_string(&glob), buffer_string(&value), 0) == 0;
        ck_assert_msg(text_matches_glob(buffer_text(&value), buffer_text(&glob)) == expected,
                      "%s against %s", value.bytes, glob.bytes);
        buffer_clear(&glob);
        buffer_clear(&value);
    }
}
END_TEST

START_TEST(invalid_utf8_is_found_where_it_starts) {
    ck_assert_uint_eq(text_utf8_prefix(text_of("plain ascii, \xc3\xa9")), 15);
    ck_assert_uint_eq(text_utf8_prefix(text_of("eight by \xe9 more")), 9);
    ck_assert_uint_eq(text_utf8_prefix(text_of("a\xed\xa0\x80")), 1);
    ck_assert_uint_eq(text_utf8_prefix(text_of("a\xc0\x80")), 1);
    ck_assert_uint_eq(text_utf8_prefix(text_of("a\xe2\x82")), 1);
}
END_TEST

START_TEST(messages_cannot_steer_a_terminal) {
    shf_error error;
    error_set_input(&error, (position){"a\nb.csv", 3, 7}, "bad %s", "\x1b[2J\xc2\x9b\xff\xc3\xa9");
    ck_assert_str_eq(error.message, "a\\nb.csv:3:7: bad \\u001b[2J\\u009b\\xff\xc3\xa9");
}
END_TEST

START_TEST(a_long_message_is_cut_between_characters) {
    buffer accents = {0};
    for (int i = 0; i < SHF_MESSAGE_SIZE; i++) {
        buffer_add_string(&accents, "\xc3\xa9");
    }
    shf_error error;
    error_set_failure(&error, "%s", buffer_string(&accents));
    text message = text_of(error.message);
    ck_assert_uint_gt(message.length, SHF_MESSAGE_SIZE - 32);
    ck_assert_uint_eq(text_utf8_prefix(message), message.length);
    buffer_clear(&accents);
}
END_TEST

START_TEST(positions_count_characters_and_any_line_end) {
    text whole = text_of(BYTE_ORDER_MARK "a\r\nb\rc\n\xc3\xa9x");
    position at = position_of("f", whole, whole.length - 1);
    ck_assert_uint_eq(at.line, 4);
    ck_assert_uint_eq(at.column, 2);
    ck_assert_uint_eq(position_of("f", whole, 3).column, 1);
}
END_TEST

START_TEST(only_near_words_are_suggested) {
    static const char *const CHOICES[] = {"tolerance", "sections", "ring", NULL};
    shf_error error;
    size_t index = 0;
    ck_assert(choose_word(text_of("ring"), CHOICES, "field", NOWHERE, &index, &error));
    ck_assert_uint_eq(index, 2);
    ck_assert(!choose_word(text_of("tolerence"), CHOICES, "field", NOWHERE, &index, &error));
    assert_error(&error, SHF_BAD_INPUT, "did you mean \"tolerance\"?");
    ck_assert(!choose_word(text_of("RNIG"), CHOICES, "field", NOWHERE, &index, &error));
    assert_error(&error, SHF_BAD_INPUT, "did you mean \"ring\"?");
    ck_assert(!choose_word(text_of("zebra"), CHOICES, "field", NOWHERE, &index, &error));
    assert_error(&error, SHF_BAD_INPUT, "use one of: tolerance, sections, ring");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, globs_follow_characters_not_bytes);
    tcase_add_test(tests, globs_agree_with_fnmatch);
    tcase_add_test(tests, invalid_utf8_is_found_where_it_starts);
    tcase_add_test(tests, messages_cannot_steer_a_terminal);
    tcase_add_test(tests, a_long_message_is_cut_between_characters);
    tcase_add_test(tests, positions_count_characters_and_any_line_end);
    tcase_add_test(tests, only_near_words_are_suggested);
}
