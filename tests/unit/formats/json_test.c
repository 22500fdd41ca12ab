#include "core/formats/json_fields.h"
#include "core/formats/json_write.h"
#include "tests/unit/support/support.h"

#include <stdlib.h>

static json_document document;
static shf_error error;
static buffer out;

static const json_node *parse(text source) {
    ck_assert_msg(json_parse(&document, "f", source, &error), "%s", error.message);
    return document.nodes;
}

static text compact(const json_node *node) {
    out.length = 0;
    json_write_compact(&out, node);
    return buffer_text(&out);
}

static const char *const VALID[][2] = {
    {BYTE_ORDER_MARK " 1\r\n", "1"},
    {"[-0, 1.50, 1E+999, 9007199254740993]", "[-0,1.50,1E+999,9007199254740993]"},
    {"{ \"b\" : [ ] , \"a\" : { } , \"\" : [true,false,null] }",
     "{\"b\":[],\"a\":{},\"\":[true,false,null]}"},
    {"\"a\\u0000b\\u00e9\\u20ac\\ud83d\\ude00\\/\\n\\\"\\\\\"",
     "\"a\\u0000b\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80/\\n\\\"\\\\\""},
    {"{\"a\\u0000b\": 1, \"a\\u0000c\": {\"a\\u0000b\": 2}}",
     "{\"a\\u0000b\":1,\"a\\u0000c\":{\"a\\u0000b\":2}}"},
};

START_TEST(valid_text_is_kept_exactly) {
    assert_text(compact(parse(text_of(VALID[_i][0]))), VALID[_i][1]);
}
END_TEST

static const char *const INVALID[][2] = {
    {" \n", "f:1:1: the file is empty"},
    {"\xff\xfe{", "UTF-16"},
    {"[1,\n 2,]", "f:2:3: JSON allows no trailing comma"},
    {"{\"a\": 1,}", "trailing comma"},
    {"[1 // one\n]", "f:1:4: JSON has no comments"},
    {"[NaN]", "no NaN"},
    {"[-Infinity]", "no NaN"},
    {"{'a': 1}", "straight double quotes"},
    {"{a: 1}", "expected a name in double quotes, found 'a'"},
    {"{\"a\" 1}", "expected ':'"},
    {"[1 2]", "expected ',' or ']'"},
    {"[\"\xc3\xa9\", \xc3\xa9]", "f:1:7: expected a JSON value, found '\xc3\xa9'"},
    {BYTE_ORDER_MARK "[tru]", "f:1:2: expected a JSON value"},
    {"1\r2", "f:2:1: expected nothing more"},
    {"01", "leading zero"},
    {"1.", "ends early"},
    {"[1.e3]", "a digit after the decimal point"},
    {"[1e]", "digits of an exponent"},
    {"1e0001", "exponent is past the limit"},
    {"[.5]", "expected a JSON value"},
    {"\"a\nb\"", "f:1:1: this string does not end"},
    {"\"a\tb\"", "f:1:3: a control character"},
    {"\"C:\\data\"", "f:1:4: invalid escape"},
    {"\"\\u12g4\"", "invalid escape"},
    {"\"\\ud83d\"", "surrogate"},
    {"\"\\ude00\\ude00\"", "surrogate"},
    {"\"caf\xe9\"", "f:1:5: this is not valid UTF-8"},
    {"\"\xed\xa0\x80\"", "not valid UTF-8"},
    {"{\"a\": 1,\n\"\\u0061\": 2}", "f:2:1: repeated field \"a\" (first on line 1)"},
    {"{\"a\": 1, \"a\": [01]}", "repeated field"},
};

START_TEST(invalid_text_is_explained) {
    ck_assert(!json_parse(&document, "f", text_of(INVALID[_i][0]), &error));
    assert_error(&error, SHF_BAD_INPUT, INVALID[_i][1]);
}
END_TEST

/* Each is copied to a block of its own size, so that a sanitizer sees a read past its end. */
START_TEST(no_prefix_of_a_document_passes) {
    text whole = text_of("{\"long enough name\": [-1.5e+3, \"\\ud83d\\ude00\xc3\xa9\", false]}");
    for (size_t length = 1; length < whole.length; length++) {
        char *prefix = memcpy(malloc(length), whole.bytes, length);
        ck_assert(!json_parse(&document, "f", (text){prefix, length}, &error));
        free(prefix);
    }
}
END_TEST

START_TEST(nesting_stops_at_the_limit) {
    char brackets[2 * (JSON_MAX_DEPTH + 1)];
    memset(brackets, '[', sizeof brackets / 2);
    memset(brackets + sizeof brackets / 2, ']', sizeof brackets / 2);
    parse((text){brackets + 1, sizeof brackets - 2});
    ck_assert(!json_parse(&document, "f", (text){brackets, sizeof brackets}, &error));
    assert_error(&error, SHF_BAD_INPUT, "f:1:201: ");
}
END_TEST

START_TEST(a_repeat_is_found_among_many_names) {
    buffer source = {0};
    for (int i = 0; i < 5000; i++) {
        buffer_format(&source, "%c\"%d\": 0\n", i == 0 ? '{' : ',', i);
    }
    buffer_add_char(&source, '}');
    ck_assert_uint_eq(json_count(parse(buffer_text(&source))), 5000);
    source.length--;
    buffer_add_string(&source, ",\"77\": 0}");
    ck_assert(!json_parse(&document, "f", buffer_text(&source), &error));
    assert_error(&error, SHF_BAD_INPUT, "f:5001:2: repeated field \"77\" (first on line 78)");
    buffer_clear(&source);
}
END_TEST

START_TEST(indexed_positions_match_a_plain_count) {
    static const char *const PIECES[] = {"1,\n", "2,\r\n", "3,\r", "\"\xe2\x82\xac\",",
                                         "\"\\n\",\t"};
    uint64_t seed = 1;
    buffer source = {0};
    buffer_add_string(&source, BYTE_ORDER_MARK "[");
    for (int i = 0; i < 1500; i++) {
        buffer_format(&source, "%s%*s", PIECES[random_below(&seed, COUNT(PIECES))],
                      random_below(&seed, 40) == 0 ? 200 : 0, "");
    }
    buffer_add_string(&source, "0]");
    document.lines_before = 10;
    const json_node *list = parse(buffer_text(&source));
    ck_assert(json_index_positions(&document, &error));
    for (const json_node *item = json_first(list); item != NULL; item = json_next(item)) {
        position plain = position_of("f", document.source, json_offset(&document, item));
        ck_assert(json_position(&document, item).line == plain.line + 10 &&
                  json_position(&document, item).column == plain.column);
    }
    json_document_clear(&document);
    buffer_clear(&source);
}
END_TEST

START_TEST(written_strings_read_back) {
    uint64_t seed = 2;
    char plain[400];
    for (int round = 0; round < 200; round++) {
        text value = {plain, random_below(&seed, sizeof plain)};
        for (size_t i = 0; i < value.length; i++) {
            plain[i] = (char)(round % 2 + random_below(&seed, round % 3 == 0 ? 31 : 127));
        }
        out.length = 0;
        json_write_string(&out, value);
        ck_assert(text_equal(json_text(parse(buffer_text(&out))), value));
    }
    out.length = 0;
    json_write_string(&out, text_of("a\xff"));
    assert_text(buffer_text(&out), "\"a\xef\xbf\xbd\"");
}
END_TEST

static const char *const POINTERS[][2] = {
    {"/a~1b/1/~0", "2"}, {"/", "3"},        {"/a~1b/0", "1"},    {"/a~1b/2", NULL},
    {"/a~1b/01", NULL},  {"/a~1b/-", NULL}, {"/a~1b/0/0", NULL}, {"/a~2b", NULL},
    {"/a", NULL},        {"a", NULL},
};

START_TEST(pointers_are_followed) {
    const json_node *root = parse(text_of("{\"a/b\": [1, {\"~\": 2}], \"\": 3}"));
    const json_node *found = NULL;
    bool exists = json_follow_pointer(&document, root, text_of(POINTERS[_i][0]), &found, &error);
    ck_assert(exists == (POINTERS[_i][1] != NULL));
    if (exists) {
        assert_text(compact(found), POINTERS[_i][1]);
    }
}
END_TEST

START_TEST(fields_are_typed_and_placed) {
    static const char *const WORDS[] = {"sum", "mean", NULL};
    const json_node *root = parse(text_of("{\"n\": \"1.0e1\", \"w\": \"mean\", \"t\": true}"));
    int64_t integer = 0;
    size_t choice = 0;
    bool truth = false;
    ck_assert(json_read_integer(&document, json_get(root, "n"), "n", 0, 10, &integer, &error));
    ck_assert(json_read_choice(&document, json_get(root, "w"), "w", WORDS, &choice, &error));
    ck_assert(json_read_bool(&document, json_get(root, "t"), "t", &truth, &error));
    ck_assert(json_read_bool(&document, json_get(root, "T"), "T", &truth, &error));
    ck_assert(integer == 10 && choice == 1 && truth);
    ck_assert(!json_read_integer(&document, json_get(root, "n"), "n", 0, 9, &integer, &error));
    assert_error(&error, SHF_BAD_INPUT, "f:1:7: n must be an integer from 0");
    ck_assert(!json_read_bool(&document, json_get(root, "w"), "w", &truth, &error));
    assert_error(&error, SHF_BAD_INPUT, "f:1:21: w must be true or false, not a string");
    ck_assert(!json_expect_fields(&document, root, WORDS, "it", &error));
    assert_error(&error, SHF_BAD_INPUT, "f:1:2: unknown field \"n\"");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, valid_text_is_kept_exactly, 0, COUNT(VALID));
    tcase_add_loop_test(tests, invalid_text_is_explained, 0, COUNT(INVALID));
    tcase_add_test(tests, no_prefix_of_a_document_passes);
    tcase_add_test(tests, nesting_stops_at_the_limit);
    tcase_add_test(tests, a_repeat_is_found_among_many_names);
    tcase_add_test(tests, indexed_positions_match_a_plain_count);
    tcase_add_test(tests, written_strings_read_back);
    tcase_add_loop_test(tests, pointers_are_followed, 0, COUNT(POINTERS));
    tcase_add_test(tests, fields_are_typed_and_placed);
}
