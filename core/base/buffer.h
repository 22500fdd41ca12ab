/* Bytes that grow at the end. A zeroed buffer is empty; buffer_clear frees it. */
#ifndef CORE_BASE_BUFFER_H
#define CORE_BASE_BUFFER_H

#include "core/base/error.h"

typedef struct buffer {
    char *bytes;
    size_t length; /* may be lowered to drop the end */
    size_t capacity;
    bool failed; /* stays set, so that a series of appends can be checked once */
} buffer;

/* The general case of buffer_extend, which is the one to call. */
char *buffer_grow(buffer *out, size_t length);

/* Adds `length` unset bytes and returns them; NULL on failure. */
static inline char *buffer_extend(buffer *out, size_t length) {
    if (out->failed || length >= out->capacity - out->length) {
        return buffer_grow(out, length);
    }
    out->length += length;
    return out->bytes + out->length - length;
}

void buffer_add(buffer *out, text value);
void buffer_add_bytes(buffer *out, const void *bytes, size_t length);
void buffer_add_string(buffer *out, const char *string);
void buffer_add_char(buffer *out, char character);
void buffer_format(buffer *out, const char *format, ...) PRINTF_LIKE(2);
/* With control characters, direction overrides and invalid UTF-8 escaped, for a terminal. */
void buffer_add_printable(buffer *out, text value);

/* Both are valid until the next change, and "" after a failure. */
text buffer_text(const buffer *out);
const char *buffer_string(buffer *out);

/* False, with `error` set, if any append failed. */
bool buffer_check(const buffer *out, shf_error *error);
void buffer_clear(buffer *out);

#endif
