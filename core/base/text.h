/* A run of bytes that somebody else owns. It may hold NULs, and need not end in one. */
#ifndef CORE_BASE_TEXT_H
#define CORE_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct text {
    const char *bytes;
    size_t length;
} text;

/* The arguments of "%.*s" for a text in a message; a long one is cut. */
#define TEXT_ARG(value) text_shown_length(value), (value).bytes

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline bool is_continuation_byte(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static inline text text_of(const char *string) {
    return (text){string, strlen(string)};
}

static inline bool text_equal(text a, text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool text_is(text a, const char *string) {
    return text_equal(a, text_of(string));
}

/* All but the first `count` bytes. An empty text may have no address, to which nothing is added. */
static inline text text_after(text whole, size_t count) {
    return count == 0 ? whole : (text){whole.bytes + count, whole.length - count};
}

/* Byte order; a prefix comes first. */
int text_compare(text a, text b);
bool text_starts_with(text whole, const char *prefix);
/* ASCII letter case is ignored: this is for file extensions. */
bool text_has_extension(text path, const char *extension);
/* Without spaces and tabs at either end. */
text text_trim(text value);
/* `*` is any run of characters, `?` any one, `[a-z]` and `[!a-z]` a class. */
bool text_matches_glob(text value, text glob);
/* The offset of the first byte that is not valid UTF-8, or the length if there is none. */
size_t text_utf8_prefix(text value);
int text_shown_length(text value);

#endif
