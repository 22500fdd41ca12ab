#include "core/formats/json_scan.h"

typedef struct slip {
    const char *start;
    const char *cause;
} slip;

#define NO_COMMENTS "JSON has no comments; remove this one"
#define NOT_FINITE "JSON has no NaN or infinity; write null, or put the word in quotes"
#define WRONG_QUOTES "JSON text stands in straight double quotes (\")"

static const slip SLIPS[] = {
    {"//", NO_COMMENTS},
    {"/*", NO_COMMENTS},
    {"#", NO_COMMENTS},
    {"NaN", NOT_FINITE},
    {"Infinity", NOT_FINITE},
    {"-Infinity", NOT_FINITE},
    {"'", WRONG_QUOTES},
    {"\xe2\x80\x98", WRONG_QUOTES},
    {"\xe2\x80\x9c", WRONG_QUOTES},
    {"\xe2\x80\x9d", WRONG_QUOTES},
    {"\xe2\x80\x9e", WRONG_QUOTES},
    {"True", "JSON spells this true"},
    {"False", "JSON spells this false"},
    {"None", "JSON spells this null"},
    {"\xc2\xa0", "a no-break space stands here; replace it with a plain space"},
    {"\xe2\x80\x8b", "a zero-width space stands here; remove it"},
    {"\xe2\x88\x92", "a typographic minus sign stands here; write -"},
    {BYTE_ORDER_MARK, "a second byte-order mark stands here; remove it"},
    {"<<<<<<<", "a merge conflict marker stands here; resolve the conflict"},
    {"\x1f\x8b", "the file is compressed with gzip; unpack it first"},
};

static position position_in(const json_scanner *scanner, const char *at) {
    return json_position_at(scanner->document, (size_t)(at - scanner->document->source.bytes));
}

const char *json_refuse(json_scanner *scanner, const char *at, const char *cause) {
    error_set_input(scanner->error, position_in(scanner, at), "%s", cause);
    return NULL;
}

const char *json_refuse_unexpected(json_scanner *scanner, const char *at, const char *expected) {
    text rest = {at, (size_t)(scanner->end - at)};
    if (rest.length == 0) {
        error_set_input(scanner->error, position_in(scanner, at),
                        "the JSON ends early, where %s should be; is the file cut short?",
                        expected);
        return NULL;
    }
    for (size_t i = 0; i < sizeof SLIPS / sizeof SLIPS[0]; i++) {
        if (text_starts_with(rest, SLIPS[i].start)) {
            return json_refuse(scanner, at, SLIPS[i].cause);
        }
    }
    text found = {at, 1};
    while (found.length < rest.length && is_continuation_byte(at[found.length])) {
        found.length++;
    }
    if (*at == '\0') {
        found = text_of("\\0");
    }
    error_set_input(scanner->error, position_in(scanner, at), "expected %s, found '%.*s'", expected,
                    TEXT_ARG(found));
    return NULL;
}

bool json_check_encoding(json_scanner *scanner) {
    text source = scanner->document->source;
    bool marked = text_starts_with(source, "\xff\xfe") || text_starts_with(source, "\xfe\xff");
    if (marked || (source.length >= 2 && (source.bytes[0] == '\0' || source.bytes[1] == '\0'))) {
        json_refuse(scanner, source.bytes,
                    "the file is UTF-16, UTF-32 or binary; save it as UTF-8");
        return false;
    }
    return true;
}
