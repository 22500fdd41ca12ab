#include "reports/identity.h"

#include "core/base/order.h"
#include "core/compare/json_sameness.h"
#include "core/formats/json_write.h"
#include "core/result/finding.h"

#include <stdlib.h>

typedef struct identity_writer {
    arena *pool;
    buffer out;
    bool values_are_json; /* a document's are, and they keep its spelling */
} identity_writer;

static bool is_named(const datum *field, const char *name) {
    return field->name != NULL && strcmp(field->name, name) == 0;
}

bool is_identifying_field(const datum *field) {
    static const char *const EXPLANATORY[] = {"cover", "gap",      "provenance", "message",
                                              "hint",  "accepted", "twin"};
    for (size_t i = 0; i < sizeof EXPLANATORY / sizeof EXPLANATORY[0]; i++) {
        if (is_named(field, EXPLANATORY[i])) {
            return false;
        }
    }
    return true;
}

/* Text that is not JSON can only come from an edited baseline, and then matches no finding. */
static void write_json_value(identity_writer *writer, text spelling) {
    json_document document = {0};
    shf_error error;
    if (!json_parse(&document, "", spelling, &error) ||
        !json_write_canonical(&writer->out, &document, document.nodes, &error)) {
        buffer_add_char(&writer->out, '?');
        json_write_string(&writer->out, spelling);
        writer->out.failed |= error.status != SHF_BAD_INPUT;
    }
    json_document_clear(&document);
}

static void write_canonical(identity_writer *writer, const datum *value, bool is_finding);

static void write_item(identity_writer *writer, const datum *item) {
    buffer *out = &writer->out;
    if (item->name != NULL) {
        json_write_string(out, text_of(item->name));
        buffer_add_char(out, ':');
    }
    if (writer->values_are_json && is_named(item, "value")) {
        write_json_value(writer, datum_text(item));
    } else {
        write_canonical(writer, item, false);
    }
    buffer_add_char(out, ',');
}

static void write_items_sorted(identity_writer *writer, const datum *container, bool is_finding) {
    arena *pool = writer->pool;
    buffer *out = &writer->out;
    text *items = arena_allocate(pool, datum_count(container), sizeof *items);
    if (items == NULL) {
        return;
    }
    size_t start = out->length;
    size_t count = 0;
    for (const datum *item = datum_first(container); item != NULL; item = item->next) {
        if (is_finding && !is_identifying_field(item)) {
            continue;
        }
        write_item(writer, item);
        if (out->failed) {
            return;
        }
        items[count++] = arena_copy(pool, text_after(buffer_text(out), start));
        out->length = start;
    }
    qsort(items, count, sizeof *items, compare_texts);
    for (size_t i = 0; i < count; i++) {
        buffer_add(out, items[i]);
    }
}

static void write_canonical(identity_writer *writer, const datum *value, bool is_finding) {
    buffer *out = &writer->out;
    if (datum_first(value) == NULL) {
        datum_write_json(out, value);
        return;
    }
    bool is_record = value->type == SHF_FIELD_RECORD;
    buffer_add_char(out, is_record ? '{' : '[');
    if (is_record || is_named(value, "views") || is_named(value, "values") ||
        is_named(value, FINDING_PIN)) {
        write_items_sorted(writer, value, is_finding);
    } else {
        for (const datum *item = datum_first(value); item != NULL; item = item->next) {
            write_item(writer, item);
        }
    }
    buffer_add_char(out, is_record ? '}' : ']');
}

text finding_identity(arena *pool, const datum *finding) {
    const datum *pointer = datum_get(datum_get(finding, "at"), "pointer");
    identity_writer writer = {.pool = pool, .values_are_json = pointer != NULL};
    write_canonical(&writer, finding, true);
    text identity = arena_copy(pool, buffer_text(&writer.out));
    pool->failed = pool->failed || writer.out.failed;
    buffer_clear(&writer.out);
    return identity;
}
