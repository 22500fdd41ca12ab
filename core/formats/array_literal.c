#include "core/formats/array_literal.h"

#include "core/formats/json_write.h"
#include "core/value/moment.h"
#include "core/value/scan.h"

enum {
    MOST_DIMENSIONS = 6
};

const char *const LIST_TYPE_NAMES[ITEM_TYPE_COUNT] = {
    "json", "text[]", "number[]", "boolean[]", "timestamp[]", "bytes[]", "json[]"};

static bool is_json(text item, buffer *out) {
    json_document parsed = {0};
    shf_error error = {0};
    bool ok = json_parse(&parsed, NULL, item, &error);
    out->failed |= error.status == SHF_FAILED;
    json_document_clear(&parsed);
    return ok;
}

static bool is_numeral(text item) {
    bool ok = item.length > 0 && is_digit(item.bytes[item.length - 1]);
    for (size_t i = 0; ok && i < item.length; i++) {
        ok = is_digit(item.bytes[i]) || is_among(item.bytes[i], "+-.eE");
    }
    return ok;
}

static void write_item(buffer *out, buffer *item, item_type items) {
    const text value = buffer_text(item);
    moment when;
    if ((items == ITEMS_NUMBER && is_numeral(value)) ||
        (items == ITEMS_JSON && is_json(value, out))) {
        buffer_add(out, value);
    } else if (items == ITEMS_BOOLEAN && (text_is(value, "t") || text_is(value, "f"))) {
        buffer_add_string(out, text_is(value, "t") ? "true" : "false");
    } else if (items == ITEMS_TIMESTAMP && moment_read(&when, value, NULL) && when.has_zone) {
        number seconds = {0};
        moment_instant(&seconds, &when);
        buffer_add_char(out, '"');
        instant_write(out, &seconds);
        buffer_add_char(out, '"');
        number_clear(&seconds);
    } else {
        if (items == ITEMS_BYTES && item->bytes != NULL && text_starts_with(value, "\\x")) {
            item->bytes[0] = '0';
        }
        json_write_string(out, value);
    }
}

static bool take_item(buffer *out, text *rest, item_type items, buffer *item) {
    const bool is_quoted = take_char(rest, '"');
    item->length = 0;
    while (rest->length > 0 && !is_among(rest->bytes[0], is_quoted ? "\"" : "\"{},\\ ")) {
        if (take_char(rest, '\\') && rest->length == 0) {
            return false;
        }
        buffer_add_char(item, rest->bytes[0]);
        *rest = text_after(*rest, 1);
    }
    if (!is_quoted && text_is(buffer_text(item), "NULL")) {
        buffer_add_string(out, "null");
    } else {
        write_item(out, item, items);
    }
    return is_quoted ? take_char(rest, '"') : item->length > 0;
}

/* `rest` follows the opening brace. */
static bool take_list(buffer *out, text *rest, item_type items, size_t depth, buffer *item) {
    bool ok = depth <= MOST_DIMENSIONS;
    buffer_add_char(out, '[');
    for (bool is_first = true; ok && !take_char(rest, '}'); is_first = false) {
        buffer_add_string(out, is_first ? "" : ",");
        ok = (is_first || take_char(rest, ',')) &&
             (take_char(rest, '{') ? take_list(out, rest, items, depth + 1, item)
                                   : take_item(out, rest, items, item));
    }
    buffer_add_char(out, ']');
    return ok;
}

static bool starts_with_bounds(text rest) {
    if (!take_char(&rest, '[')) {
        return false;
    }
    take_sign(&rest);
    return take_digits(&rest).length > 0 && take_char(&rest, ':');
}

bool array_literal_write_json(buffer *out, text literal, item_type items) {
    if (starts_with_bounds(literal)) {
        json_write_string(out, literal);
        return true;
    }
    buffer item = {0};
    bool ok = take_char(&literal, '{') && take_list(out, &literal, items, 1, &item) &&
              literal.length == 0;
    out->failed |= item.failed;
    buffer_clear(&item);
    return ok;
}
