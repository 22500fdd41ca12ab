#include "core/formats/json_fields.h"

#include "core/base/suggest.h"

#include <inttypes.h>

static const char *const TYPE_NAMES[] = {
    [JSON_NULL] = "null",       [JSON_FALSE] = "false",     [JSON_TRUE] = "true",
    [JSON_NUMBER] = "a number", [JSON_STRING] = "a string", [JSON_LIST] = "a list",
    [JSON_OBJECT] = "an object"};

static bool fail_type(const json_document *document, const json_node *node, const char *what,
                      const char *wanted, shf_error *error) {
    return fail_input(error, json_position(document, node), "%s must be %s, not %s", what, wanted,
                      TYPE_NAMES[json_type_of(node)]);
}

bool json_locate_error(const json_document *document, const json_node *node, shf_error *error) {
    error_locate(error, json_position(document, node));
    return false;
}

bool json_expect(const json_document *document, const json_node *node, json_type type,
                 const char *what, shf_error *error) {
    return json_type_of(node) == type || fail_type(document, node, what, TYPE_NAMES[type], error);
}

bool json_expect_fields(const json_document *document, const json_node *node,
                        const char *const *known, const char *what, shf_error *error) {
    if (!json_expect(document, node, JSON_OBJECT, what, error)) {
        return false;
    }
    for (const json_node *value = json_first(node); value != NULL; value = json_next(value)) {
        size_t index = 0;
        if (!choose_word(json_text(json_name(value)), known, "field", NOWHERE, &index, error)) {
            return json_locate_error(document, json_name(value), error);
        }
    }
    return true;
}

bool json_require(const json_document *document, const json_node *object, const char *name,
                  const json_node **value, shf_error *error) {
    *value = json_get(object, name);
    return *value != NULL || fail_input(error, json_position(document, object),
                                        "this object needs the field \"%s\"", name);
}

bool json_read_bool(const json_document *document, const json_node *node, const char *what,
                    bool *out, shf_error *error) {
    if (node == NULL) {
        return true;
    }
    if (json_type_of(node) != JSON_TRUE && json_type_of(node) != JSON_FALSE) {
        return fail_type(document, node, what, "true or false", error);
    }
    *out = json_type_of(node) == JSON_TRUE;
    return true;
}

bool json_read_text(const json_document *document, const json_node *node, const char *what,
                    text *out, shf_error *error) {
    if (node == NULL) {
        return true;
    }
    if (!json_expect(document, node, JSON_STRING, what, error)) {
        return false;
    }
    *out = json_text(node);
    return true;
}

bool json_read_number(const json_document *document, const json_node *node, const char *what,
                      number *out, shf_error *error) {
    if (node == NULL) {
        return true;
    }
    if (json_type_of(node) != JSON_NUMBER && json_type_of(node) != JSON_STRING) {
        return fail_type(document, node, what, "a number", error);
    }
    return number_parse(out, json_text(node), error) || json_locate_error(document, node, error);
}

bool json_read_integer(const json_document *document, const json_node *node, const char *what,
                       int64_t least, int64_t greatest, int64_t *out, shf_error *error) {
    if (node == NULL) {
        return true;
    }
    number value = {0};
    int64_t integer = 0;
    bool read = json_read_number(document, node, what, &value, error);
    bool fits = read && number_get_int64(&value, &integer);
    number_clear(&value);
    if (!read) {
        return false;
    }
    if (!fits || integer < least || integer > greatest) {
        return fail_input(error, json_position(document, node),
                          "%s must be an integer from %" PRId64 " to the limit of %" PRId64
                          ", not %.*s",
                          what, least, greatest, TEXT_ARG(json_text(node)));
    }
    *out = integer;
    return true;
}

bool json_read_choice(const json_document *document, const json_node *node, const char *what,
                      const char *const *choices, size_t *out, shf_error *error) {
    if (node == NULL) {
        return true;
    }
    if (!json_expect(document, node, JSON_STRING, what, error)) {
        return false;
    }
    return choose_word(json_text(node), choices, what, NOWHERE, out, error) ||
           json_locate_error(document, node, error);
}

/* In a pointer's token, ~0 stands for ~ and ~1 for /. */
static bool token_names(text token, text name) {
    size_t matched = 0;
    for (size_t i = 0; i < token.length; i++) {
        char byte = token.bytes[i];
        if (byte == '~') {
            if (++i == token.length || (token.bytes[i] != '0' && token.bytes[i] != '1')) {
                return false;
            }
            byte = token.bytes[i] == '0' ? '~' : '/';
        }
        if (matched == name.length || name.bytes[matched++] != byte) {
            return false;
        }
    }
    return matched == name.length;
}

static const json_node *find_item(const json_node *list, text token) {
    if (token.length == 0 || (token.length > 1 && token.bytes[0] == '0')) {
        return NULL;
    }
    size_t index = 0;
    for (size_t i = 0; i < token.length; i++) {
        if (token.bytes[i] < '0' || token.bytes[i] > '9' || index > UINT32_MAX) {
            return NULL;
        }
        index = index * 10 + (size_t)(token.bytes[i] - '0');
    }
    const json_node *item = json_first(list);
    for (; item != NULL && index > 0; index--) {
        item = json_next(item);
    }
    return item;
}

static const json_node *find_child(const json_node *node, text token) {
    if (json_type_of(node) == JSON_LIST) {
        return find_item(node, token);
    }
    const json_node *value = json_first(node);
    while (value != NULL && !token_names(token, json_text(json_name(value)))) {
        value = json_next(value);
    }
    return value;
}

bool json_follow_pointer(const json_document *document, const json_node *root, text pointer,
                         const json_node **found, shf_error *error) {
    if (pointer.length > 0 && pointer.bytes[0] != '/') {
        return fail_input(error, json_position(document, root),
                          "the pointer \"%.*s\" must start with /", TEXT_ARG(pointer));
    }
    const json_node *node = root;
    for (text rest = pointer; rest.length > 0;) {
        rest = text_after(rest, 1);
        const char *slash = memchr(rest.bytes, '/', rest.length);
        text token = {rest.bytes, slash == NULL ? rest.length : (size_t)(slash - rest.bytes)};
        const json_node *child = find_child(node, token);
        if (child == NULL) {
            return fail_input(error, json_position(document, node),
                              "the pointer \"%.*s\" leads nowhere: there is no \"%.*s\" in here",
                              TEXT_ARG(pointer), TEXT_ARG(token));
        }
        node = child;
        rest = text_after(rest, token.length);
    }
    *found = node;
    return true;
}
