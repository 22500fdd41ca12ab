#include "core/base/buffer.h"

#include "core/base/cancel.h"
#include "core/base/printable.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FIRST_CAPACITY = 64
};

/* One byte is always kept spare, for the NUL of buffer_string. */
char *buffer_grow(buffer *out, size_t length) {
    if (out->failed || length > SIZE_MAX / 4) {
        out->failed = true;
        return NULL;
    }
    size_t needed = out->length + length + 1;
    if (needed > out->capacity) {
        size_t capacity = out->capacity == 0 ? FIRST_CAPACITY : out->capacity * 2;
        if (capacity < needed) {
            capacity = needed;
        }
        char *bytes = cancel_is_wanted() ? NULL : realloc(out->bytes, capacity);
        if (bytes == NULL) {
            out->failed = true;
            return NULL;
        }
        out->bytes = bytes;
        out->capacity = capacity;
    }
    out->length += length;
    return out->bytes + out->length - length;
}

void buffer_add_bytes(buffer *out, const void *bytes, size_t length) {
    char *end = buffer_extend(out, length);
    if (end != NULL && length > 0) {
        memcpy(end, bytes, length);
    }
}

void buffer_add(buffer *out, text value) {
    buffer_add_bytes(out, value.bytes, value.length);
}

void buffer_add_string(buffer *out, const char *string) {
    buffer_add(out, text_of(string));
}

void buffer_add_char(buffer *out, char character) {
    buffer_add_bytes(out, &character, 1);
}

void buffer_format(buffer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = buffer_extend(out, length);
    if (end != NULL) {
        va_start(arguments, format);
        vsnprintf(end, length + 1, format, arguments);
        va_end(arguments);
    }
}

void buffer_add_printable(buffer *out, text value) {
    char escape[ESCAPE_SIZE];
    while (value.length > 0) {
        buffer_add(out, printable_next(&value, escape));
    }
}

text buffer_text(const buffer *out) {
    return out->failed || out->bytes == NULL ? text_of("") : (text){out->bytes, out->length};
}

const char *buffer_string(buffer *out) {
    if (out->failed || out->bytes == NULL) {
        return "";
    }
    out->bytes[out->length] = '\0';
    return out->bytes;
}

bool buffer_check(const buffer *out, shf_error *error) {
    return !out->failed || fail_memory(error);
}

void buffer_clear(buffer *out) {
    free(out->bytes);
    *out = (buffer){0};
}
