#include "core/formats/json_write.h"

#include "core/base/order.h"

#include <cjson/cJSON.h>

enum {
    PIECE_SIZE = 128,
    LONGEST_ESCAPE = 6,
    /* The quotes, the NUL, and the spare bytes that cJSON asks for. */
    PRINTING_MARGIN = 16
};

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

static bool needs_escape(char byte) {
    return byte == '"' || byte == '\\' || (unsigned char)byte < ' ';
}

/* cJSON ends a string at a NUL, so the piece holds none. */
static void write_escaped_piece(buffer *out, text piece) {
    char plain[PIECE_SIZE + 1];
    char printed[PIECE_SIZE * LONGEST_ESCAPE + PRINTING_MARGIN];
    memcpy(plain, piece.bytes, piece.length);
    plain[piece.length] = '\0';
    cJSON string = {.type = cJSON_String, .valuestring = plain};
    if (cJSON_PrintPreallocated(&string, printed, (int)sizeof printed, false)) {
        buffer_add_bytes(out, printed + 1, strlen(printed) - 2);
    } else {
        out->failed = true;
    }
}

static void write_valid_text(buffer *out, text rest) {
    while (rest.length > 0) {
        size_t length = 0;
        while (length < rest.length && !needs_escape(rest.bytes[length])) {
            length++;
        }
        if (length > 0) {
            buffer_add_bytes(out, rest.bytes, length);
        } else if (rest.bytes[0] == '\0') {
            length = 1;
            buffer_add_string(out, "\\u0000");
        } else {
            length = strnlen(rest.bytes, smaller(rest.length, PIECE_SIZE));
            write_escaped_piece(out, (text){rest.bytes, length});
        }
        rest = text_after(rest, length);
    }
}

void json_write_string(buffer *out, text value) {
    buffer_add_char(out, '"');
    while (value.length > 0) {
        size_t valid = text_utf8_prefix(value);
        write_valid_text(out, (text){value.bytes, valid});
        if (valid < value.length) {
            buffer_add_string(out, REPLACEMENT_CHARACTER);
            valid++;
        }
        value = text_after(value, valid);
    }
    buffer_add_char(out, '"');
}

void json_write_tag(buffer *out, const json_node *node) {
    if (*json_tag(node) != '\0') {
        buffer_format(out, "%s ", json_tag(node));
    }
}

void json_write_compact(buffer *out, const json_node *node) {
    json_write_tag(out, node);
    if (json_type_of(node) == JSON_STRING) {
        json_write_string(out, json_text(node));
        return;
    }
    if (!json_is_container(node)) {
        buffer_add(out, json_text(node));
        return;
    }
    bool is_object = json_type_of(node) == JSON_OBJECT;
    buffer_add_char(out, is_object ? '{' : '[');
    for (const json_node *item = json_first(node); item != NULL; item = json_next(item)) {
        if (item != json_first(node)) {
            buffer_add_char(out, ',');
        }
        if (is_object) {
            json_write_string(out, json_text(json_name(item)));
            buffer_add_char(out, ':');
        }
        json_write_compact(out, item);
    }
    buffer_add_char(out, is_object ? '}' : ']');
}
