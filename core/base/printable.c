#include "core/base/printable.h"

#include <stdio.h>
#include <utf8proc.h>

static bool steers_terminal(utf8proc_int32_t code) {
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool separator_or_override = code >= 0x2028 && code <= 0x202e;
    bool isolate = code >= 0x2066 && code <= 0x2069;
    return control || separator_or_override || isolate;
}

static text escape_of(utf8proc_int32_t code, char escape[ESCAPE_SIZE]) {
    switch (code) {
    case '\n':
        return text_of("\\n");
    case '\r':
        return text_of("\\r");
    case '\t':
        return text_of("\\t");
    default:
        snprintf(escape, ESCAPE_SIZE, "\\u%04x", (unsigned)code);
        return text_of(escape);
    }
}

text printable_next(text *rest, char escape[ESCAPE_SIZE]) {
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)rest->bytes;
    utf8proc_int32_t code = 0;
    utf8proc_ssize_t size = utf8proc_iterate(bytes, (utf8proc_ssize_t)rest->length, &code);
    if (size <= 0) {
        snprintf(escape, ESCAPE_SIZE, "\\x%02x", bytes[0]);
        *rest = text_after(*rest, 1);
        return text_of(escape);
    }
    text character = {rest->bytes, (size_t)size};
    *rest = text_after(*rest, character.length);
    return steers_terminal(code) ? escape_of(code, escape) : character;
}

bool starts_with_ci_command(text rest) {
    if (!text_starts_with(rest, "##")) {
        return false;
    }
    size_t end = 2;
    while (end < rest.length && (rest.bytes[end] | 0x20) >= 'a' &&
           (rest.bytes[end] | 0x20) <= 'z') {
        end++;
    }
    return end < rest.length && rest.bytes[end] == '[';
}
