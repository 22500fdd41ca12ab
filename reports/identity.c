#include "reports/identity.h"

#include "core/base/order.h"
#include "core/formats/json_write.h"

#include <stdlib.h>

static bool is_named(const datum *field, const char *name) {
    return field->name != NULL && strcmp(field->name, name) == 0;
}

bool is_identifying_field(const datum *field) {
    static const char *const EXPLANATORY[] = {"cover",   "gap",  "provenance",
                                              "message", "hint", "accepted"};
    for (size_t i = 0; i < sizeof EXPLANATORY / sizeof EXPLANATORY[0]; i++) {
        if (is_named(field, EXPLANATORY[i])) {
            return false;
        }
    }
    return true;
}

static void write_canonical(arena *pool, buffer *out, const datum *value, bool is_finding);

static void write_item(arena *pool, buffer *out, const datum *item) {
    if (item->name != NULL) {
        json_write_string(out, text_of(item->name));
        buffer_add_char(out, ':');
    }
    write_canonical(pool, out, item, false);
    buffer_add_char(out, ',');
}

static void write_items_sorted(arena *pool, buffer *out, const datum *container, bool is_finding) {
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
        write_item(pool, out, item);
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

static void write_canonical(arena *pool, buffer *out, const datum *value, bool is_finding) {
    if (datum_first(value) == NULL) {
        datum_write_json(out, value);
        return;
    }
    bool is_record = value->type == SHF_FIELD_RECORD;
    buffer_add_char(out, is_record ? '{' : '[');
    if (is_record || is_named(value, "views") || is_named(value, "values")) {
        write_items_sorted(pool, out, value, is_finding);
    } else {
        for (const datum *item = datum_first(value); item != NULL; item = item->next) {
            write_item(pool, out, item);
        }
    }
    buffer_add_char(out, is_record ? '}' : ']');
}

text finding_identity(arena *pool, const datum *finding) {
    buffer written = {0};
    write_canonical(pool, &written, finding, true);
    text identity = arena_copy(pool, buffer_text(&written));
    pool->failed = pool->failed || written.failed;
    buffer_clear(&written);
    return identity;
}
