#include "core/base/error.h"

#include "core/base/cancel.h"
#include "core/base/printable.h"
#include "core/base/uri.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* The public struct cannot grow, so the position lies in the last bytes of its message. */
enum {
    MESSAGE_ROOM = SHF_MESSAGE_SIZE - sizeof(position)
};

/* Takes no memory, since it also reports that there is none. */
static void store_message(shf_error *error, shf_status status, position at, char *raw) {
    drop_passwords_in(raw);
    text rest = text_of(raw);
    size_t length = 0;
    char escape[ESCAPE_SIZE];
    bool is_indented = true; /* so far, only what could be a space */
    while (rest.length > 0) {
        bool is_command =
            starts_with_ci_command(rest) || (is_indented && text_starts_with(rest, "::"));
        text shown = printable_next(&rest, escape);
        is_indented &= text_is(shown, " ") || (unsigned char)shown.bytes[0] >= 0x80;
        if (is_command) {
            shown = text_of(text_is(shown, "#") ? "\\u0023" : "\\u003a");
        }
        if (length + shown.length >= MESSAGE_ROOM) {
            break;
        }
        memcpy(error->message + length, shown.bytes, shown.length);
        length += shown.length;
    }
    error->message[length] = '\0';
    memcpy(error->message + MESSAGE_ROOM, &at, sizeof at);
    error->status = status;
}

position error_position(const shf_error *error) {
    position at;
    memcpy(&at, error->message + MESSAGE_ROOM, sizeof at);
    return at;
}

/* Leaves at least half of the message for the cause. */
static size_t write_position(char raw[SHF_MESSAGE_SIZE], position at) {
    enum {
        LONGEST_FILE = SHF_MESSAGE_SIZE / 2 - 64
    };
    int length = 0;
    if (at.file != NULL) {
        length += sprintf(raw, "%.*s:", LONGEST_FILE, at.file);
        if (at.line > 0) {
            length += sprintf(raw + length, "%" PRIu64 ":", at.line);
        }
        if (at.line > 0 && at.column > 0) {
            length += sprintf(raw + length, "%" PRIu64 ":", at.column);
        }
        length += sprintf(raw + length, " ");
    }
    return (size_t)length;
}

void error_set_input(shf_error *error, position at, const char *format, ...) {
    char raw[SHF_MESSAGE_SIZE];
    size_t used = write_position(raw, at);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw + used, sizeof raw - used, format, arguments);
    va_end(arguments);
    store_message(error, SHF_BAD_INPUT, at, raw);
}

void error_set_failure(shf_error *error, const char *format, ...) {
    char raw[SHF_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    /* A cancelled run fails its allocations, though memory has not run out. */
    store_message(error, SHF_FAILED, NOWHERE, cancel_was_seen() ? CANCELLED_MESSAGE : raw);
}

void error_locate(shf_error *error, position at) {
    if (error->status == SHF_BAD_INPUT && (at.file != NULL || at.line > 0)) {
        error_set_input(error, at, "%s", error->message);
    }
}

position position_of(const char *file, text whole, size_t offset) {
    position at = {file, 1, 1};
    size_t start = text_starts_with(whole, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    for (size_t i = start; i < offset && i < whole.length; i++) {
        char byte = whole.bytes[i];
        bool line_feed_follows = i + 1 < whole.length && whole.bytes[i + 1] == '\n';
        if (byte == '\n' || (byte == '\r' && !line_feed_follows)) {
            at.line++;
            at.column = 1;
        } else if (!is_continuation_byte(byte)) {
            at.column++;
        }
    }
    return at;
}
