#include "core/formats/json_scan.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

enum {
    HEX_DIGITS = 4,
    UNICODE_ESCAPE_SIZE = 2 + HEX_DIGITS,
    HIGH_SURROGATES = 0xd800,
    LOW_SURROGATES = 0xdc00,
    AFTER_SURROGATES = 0xe000,
    FIRST_PAIRED_CHARACTER = 0x10000
};

/* The letters that may follow a backslash, and what each stands for. */
static const char ESCAPE_LETTERS[] = "\"\\/bfnrt";
static const char ESCAPED_BYTES[] = "\"\\/\b\f\n\r\t";

static bool is_special(char byte) {
    return byte == '"' || byte == '\\' || (signed char)byte < ' ';
}

/* Stops at a quote, a backslash, a control character or a byte outside ASCII. */
static const char *skip_plain(const char *at, const char *end) {
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    const uint64_t ones = 0x0101010101010101U;
    for (uint64_t word = 0; (size_t)(end - at) >= sizeof word; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        /* A borrow can mark a byte falsely, but only above one that is marked rightly. */
        uint64_t marks = ((word ^ (ones * '"')) - ones) | ((word ^ (ones * '\\')) - ones) |
                         (word - ones * ' ') | word;
        marks &= ones * 0x80;
        if (marks != 0) {
            return at + __builtin_ctzll(marks) / 8;
        }
    }
#endif
    while (at < end && !is_special(*at)) {
        at++;
    }
    return at;
}

/* The UTF-16 unit of a \uXXXX escape, or -1. */
static long read_unit(const char *at, const char *end) {
    if (end - at < UNICODE_ESCAPE_SIZE || at[0] != '\\' || at[1] != 'u') {
        return -1;
    }
    char digits[HEX_DIGITS + 1] = {0};
    for (size_t i = 0; i < HEX_DIGITS; i++) {
        digits[i] = at[2 + i];
        if (!isxdigit((unsigned char)digits[i])) {
            return -1;
        }
    }
    return strtol(digits, NULL, 16);
}

/* Adds to `saved` how many bytes shorter the escape is once it is decoded. */
static const char *scan_escape(json_scanner *scanner, const char *at, size_t *saved) {
    if (scanner->end - at >= 2 && at[1] != '\0' && strchr(ESCAPE_LETTERS, at[1]) != NULL) {
        *saved += 1;
        return at + 2;
    }
    long unit = read_unit(at, scanner->end);
    if (unit < 0) {
        return json_refuse(scanner, at, "invalid escape in a string; write a backslash as \\\\");
    }
    const char *after = at + UNICODE_ESCAPE_SIZE;
    if (unit < HIGH_SURROGATES || unit >= AFTER_SURROGATES) {
        size_t decoded = 1U + (unit >= 0x80) + (unit >= 0x800);
        *saved += UNICODE_ESCAPE_SIZE - decoded;
        return after;
    }
    long second = read_unit(after, scanner->end);
    if (unit >= LOW_SURROGATES || second < LOW_SURROGATES || second >= AFTER_SURROGATES) {
        return json_refuse(scanner, at, "this escape is half of a surrogate pair, not a character");
    }
    *saved += 2 * UNICODE_ESCAPE_SIZE - 4;
    return after + UNICODE_ESCAPE_SIZE;
}

static const char *scan_beyond_ascii(json_scanner *scanner, const char *at) {
    text run = {at, 0};
    while (at + run.length < scanner->end && (signed char)at[run.length] < 0) {
        run.length++;
    }
    size_t valid = text_utf8_prefix(run);
    if (valid < run.length) {
        return json_refuse(scanner, at + valid, "this is not valid UTF-8; save the file as UTF-8");
    }
    return at + valid;
}

/* The character of an escape that is known to be valid. Moves `at` past it. */
static int32_t take_escape(const char **at, const char *end) {
    if ((*at)[1] != 'u') {
        *at += 2;
        return ESCAPED_BYTES[strchr(ESCAPE_LETTERS, (*at)[-1]) - ESCAPE_LETTERS];
    }
    long unit = read_unit(*at, end);
    *at += UNICODE_ESCAPE_SIZE;
    if (unit >= HIGH_SURROGATES && unit < LOW_SURROGATES) {
        long low = read_unit(*at, end) - LOW_SURROGATES;
        unit = FIRST_PAIRED_CHARACTER + ((unit - HIGH_SURROGATES) << 10) + low;
        *at += UNICODE_ESCAPE_SIZE;
    }
    return (int32_t)unit;
}

/* The node already has its decoded size. */
static bool decode(json_scanner *scanner, const char *quote, const char *end, json_node *node) {
    json_decoded *decoded =
        arena_allocate(&scanner->document->strings, 1, sizeof *decoded + node->size);
    if (decoded == NULL) {
        return fail_memory(scanner->error);
    }
    char *out = decoded->bytes;
    for (const char *at = quote + 1; at < end;) {
        if (*at == '\\') {
            out += utf8proc_encode_char(take_escape(&at, end), (utf8proc_uint8_t *)out);
        } else {
            *out++ = *at++;
        }
    }
    decoded->source = quote;
    node->bytes = decoded->bytes;
    node->is_decoded = true;
    return true;
}

const char *json_scan_string(json_scanner *scanner, const char *quote, json_node *node) {
    size_t saved = 0;
    const char *at = skip_plain(quote + 1, scanner->end);
    while (at == scanner->end || *at != '"') {
        if (at == scanner->end || *at == '\n' || *at == '\r') {
            return json_refuse(scanner, quote,
                               "this string does not end on its line; add the closing quote, or "
                               "write a line break as \\n");
        }
        if ((unsigned char)*at < ' ') {
            return json_refuse(scanner, at,
                               "a control character in a string needs an escape, such as \\t");
        }
        at = *at == '\\' ? scan_escape(scanner, at, &saved) : scan_beyond_ascii(scanner, at);
        if (at == NULL) {
            return NULL;
        }
        at = skip_plain(at, scanner->end);
    }
    size_t length = (size_t)(at - quote) - 1;
    if (length > UINT32_MAX) {
        return json_refuse(scanner, quote, "this string is longer than the limit of 4 GiB");
    }
    *node =
        (json_node){.bytes = quote + 1, .size = (uint32_t)(length - saved), .type = JSON_STRING};
    if (saved > 0 && !decode(scanner, quote, at, node)) {
        return NULL;
    }
    return at + 1;
}
