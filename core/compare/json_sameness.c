#include "core/compare/json_sameness.h"

#include "core/base/memory.h"
#include "core/formats/json_fields.h"
#include "core/formats/json_write.h"

#include <stdlib.h>

enum {
    /* A shorter numeral is certainly within the limit on a value's size. */
    LONG_NUMERAL = 10000
};

bool json_written_alike(const json_node *a, const json_node *b) {
    size_t node_count = 1 + (json_is_container(a) ? (size_t)a->size : 0);
    for (size_t i = 0; i < node_count; i++) {
        if (json_type_of(&a[i]) != json_type_of(&b[i]) || a[i].size != b[i].size ||
            !json_same_tag(&a[i], &b[i]) || !text_equal(json_text(&a[i]), json_text(&b[i])) ||
            (json_type_of(&a[i]) == JSON_NUMBER && a[i].size >= LONG_NUMERAL)) {
            return false;
        }
    }
    return true;
}

static int compare_names(const void *a, const void *b) {
    return text_compare(json_text(json_name(*(const json_node *const *)a)),
                        json_text(json_name(*(const json_node *const *)b)));
}

static bool write_object(buffer *out, const json_document *document, const json_node *object,
                         shf_error *error) {
    const json_node **members = allocate(json_count(object), sizeof(json_node *), error);
    if (members == NULL) {
        return false;
    }
    size_t count = 0;
    for (const json_node *value = json_first(object); value != NULL; value = json_next(value)) {
        members[count++] = value;
    }
    qsort(members, count, sizeof(json_node *), compare_names);
    bool ok = true;
    buffer_add_char(out, '{');
    for (size_t i = 0; ok && i < count; i++) {
        json_write_string(out, json_text(json_name(members[i])));
        ok = json_write_canonical(out, document, members[i], error);
        buffer_add_char(out, ',');
    }
    buffer_add_char(out, '}');
    free(members);
    return ok;
}

static bool write_list(buffer *out, const json_document *document, const json_node *list,
                       shf_error *error) {
    buffer_add_char(out, '[');
    for (const json_node *item = json_first(list); item != NULL; item = json_next(item)) {
        if (!json_write_canonical(out, document, item, error)) {
            return false;
        }
        buffer_add_char(out, ',');
    }
    buffer_add_char(out, ']');
    return true;
}

static bool write_number(buffer *out, const json_document *document, const json_node *node,
                         shf_error *error) {
    number value = {0};
    bool ok = json_read_number(document, node, "a number", &value, error);
    if (ok) {
        number_write(out, &value);
    }
    number_clear(&value);
    return ok;
}

bool json_write_canonical(buffer *out, const json_document *document, const json_node *node,
                          shf_error *error) {
    switch (json_type_of(node)) {
    case JSON_OBJECT:
        json_write_tag(out, node);
        return write_object(out, document, node, error);
    case JSON_LIST:
        json_write_tag(out, node);
        return write_list(out, document, node, error);
    case JSON_NUMBER:
        return write_number(out, document, node, error);
    default:
        json_write_compact(out, node);
        return true;
    }
}
