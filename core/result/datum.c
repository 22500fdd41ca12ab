#include "core/result/datum.h"

#include "core/formats/json_write.h"

#include <errno.h>
#include <stdlib.h>

static bool is_container(const datum *value) {
    return value != NULL && (value->type == SHF_FIELD_LIST || value->type == SHF_FIELD_RECORD);
}

static bool is_spelled(const datum *value) {
    return value != NULL && (value->type == SHF_FIELD_TEXT || value->type == SHF_FIELD_NUMBER);
}

static datum *make(arena *pool, shf_field_type type) {
    datum *value = arena_allocate(pool, 1, sizeof *value);
    if (value != NULL) {
        value->type = type;
    }
    return value;
}

datum *datum_new_record(arena *pool) {
    return make(pool, SHF_FIELD_RECORD);
}

datum *datum_new_list(arena *pool) {
    return make(pool, SHF_FIELD_LIST);
}

void datum_attach(datum *parent, const char *name, datum *value) {
    if (parent == NULL || value == NULL) {
        return;
    }
    value->name = name;
    value->next = NULL;
    if (parent->last == NULL) {
        parent->first = value;
    } else {
        parent->last->next = value;
    }
    parent->last = value;
}

bool datum_remove(datum *record, const char *name) {
    datum *before = NULL;
    for (datum *member = datum_first(record); member != NULL; member = member->next) {
        if (member->name != NULL && strcmp(member->name, name) == 0) {
            *(before == NULL ? &record->first : &before->next) = member->next;
            record->last = member->next == NULL ? before : record->last;
            return true;
        }
        before = member;
    }
    return false;
}

void datum_truncate(datum *container, size_t count) {
    if (datum_count(container) <= count) {
        return;
    }
    datum **link = &container->first;
    container->last = NULL;
    for (size_t i = 0; i < count; i++) {
        container->last = *link;
        link = &(*link)->next;
    }
    *link = NULL;
}

static datum *add(arena *pool, datum *parent, const char *name, shf_field_type type) {
    const size_t name_size = name == NULL ? 0 : strlen(name) + 1;
    datum *value = arena_allocate(pool, 1, sizeof *value + name_size);
    if (value != NULL) {
        value->type = type;
        datum_attach(parent, name == NULL ? NULL : memcpy(value + 1, name, name_size), value);
    }
    return value;
}

/* `spelling` is already in the pool. */
static datum *add_spelled(arena *pool, datum *parent, const char *name, shf_field_type type,
                          text spelling) {
    datum *value = add(pool, parent, name, type);
    if (value != NULL) {
        value->spelling = spelling;
    }
    return value;
}

datum *datum_add_record(arena *pool, datum *parent, const char *name) {
    return add(pool, parent, name, SHF_FIELD_RECORD);
}

datum *datum_add_list(arena *pool, datum *parent, const char *name) {
    return add(pool, parent, name, SHF_FIELD_LIST);
}

void datum_add_null(arena *pool, datum *parent, const char *name) {
    add(pool, parent, name, SHF_FIELD_NULL);
}

void datum_add_bool(arena *pool, datum *parent, const char *name, bool value) {
    datum *added = add(pool, parent, name, SHF_FIELD_BOOL);
    if (added != NULL) {
        added->truth = value;
    }
}

void datum_add_text(arena *pool, datum *parent, const char *name, text value) {
    add_spelled(pool, parent, name, SHF_FIELD_TEXT, arena_copy(pool, value));
}

void datum_add_string(arena *pool, datum *parent, const char *name, const char *value) {
    if (value == NULL) {
        datum_add_null(pool, parent, name);
    } else {
        datum_add_text(pool, parent, name, text_of(value));
    }
}

void datum_add_format(arena *pool, datum *parent, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_spelled(pool, parent, name, SHF_FIELD_TEXT, arena_format_list(pool, format, arguments));
    va_end(arguments);
}

void datum_add_literal(arena *pool, datum *parent, const char *name, text literal) {
    add_spelled(pool, parent, name, SHF_FIELD_NUMBER, arena_copy(pool, literal));
}

/* A report holds thousands of these, and printf would take most of its time. */
static text spell_integer(arena *pool, uint64_t magnitude, bool is_negative) {
    char digits[sizeof "-18446744073709551615"];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude != 0);
    if (is_negative) {
        digits[--first] = '-';
    }
    return arena_copy(pool, (text){digits + first, sizeof digits - first});
}

void datum_add_integer(arena *pool, datum *parent, const char *name, int64_t value) {
    const uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    add_spelled(pool, parent, name, SHF_FIELD_NUMBER, spell_integer(pool, magnitude, value < 0));
}

void datum_add_count(arena *pool, datum *parent, const char *name, uint64_t value) {
    add_spelled(pool, parent, name, SHF_FIELD_NUMBER, spell_integer(pool, value, false));
}

static text spell_number(arena *pool, const number *value) {
    if (!value->is_big) {
        number_spelling room;
        return arena_copy(pool, number_spell_inline(&room, *value));
    }
    buffer written = {0};
    number_write(&written, value);
    text spelling = arena_copy(pool, buffer_text(&written));
    pool->failed |= written.failed;
    buffer_clear(&written);
    return spelling;
}

void datum_add_numeral(arena *pool, datum *parent, const char *name, const number *value) {
    add_spelled(pool, parent, name, SHF_FIELD_NUMBER, spell_number(pool, value));
}

void datum_add_exact(arena *pool, datum *parent, const char *name, const number *value) {
    if (value == NULL) {
        datum_add_null(pool, parent, name);
    } else {
        add_spelled(pool, parent, name, SHF_FIELD_TEXT, spell_number(pool, value));
    }
}

datum *datum_add_copy(arena *pool, datum *parent, const char *name, const datum *value) {
    if (is_spelled(value)) {
        return add_spelled(pool, parent, name, value->type, arena_copy(pool, value->spelling));
    }
    datum *copy = add(pool, parent, name, value == NULL ? SHF_FIELD_NULL : value->type);
    if (copy != NULL && value != NULL && value->type == SHF_FIELD_BOOL) {
        copy->truth = value->truth;
    }
    for (const datum *item = datum_first(value); item != NULL; item = item->next) {
        datum_add_copy(pool, copy, item->name, item);
    }
    return copy;
}

datum *datum_first(const datum *container) {
    return is_container(container) ? container->first : NULL;
}

datum *datum_next(const datum *item) {
    return item == NULL ? NULL : item->next;
}

datum *datum_get(const datum *record, const char *name) {
    for (datum *member = datum_first(record); member != NULL; member = member->next) {
        if (member->name != NULL && strcmp(member->name, name) == 0) {
            return member;
        }
    }
    return NULL;
}

size_t datum_count(const datum *container) {
    size_t count = 0;
    for (const datum *item = datum_first(container); item != NULL; item = item->next) {
        count++;
    }
    return count;
}

text datum_text(const datum *value) {
    return is_spelled(value) ? value->spelling : text_of("");
}

int64_t datum_integer(const datum *value) {
    if (value == NULL || value->type != SHF_FIELD_NUMBER) {
        return value != NULL && value->type == SHF_FIELD_BOOL && value->truth;
    }
    errno = 0;
    int64_t integer = strtoll(value->spelling.bytes, NULL, 10);
    return errno == 0 ? integer : 0;
}

bool datum_equal(const datum *a, const datum *b) {
    if (a == NULL || b == NULL || a->type != b->type) {
        return a == b;
    }
    if (!is_container(a)) {
        return a->type == SHF_FIELD_BOOL ? a->truth == b->truth
                                         : text_equal(datum_text(a), datum_text(b));
    }
    for (a = a->first, b = b->first; a != NULL && b != NULL; a = a->next, b = b->next) {
        if ((a->name != NULL && strcmp(a->name, b->name) != 0) || !datum_equal(a, b)) {
            return false;
        }
    }
    return a == b;
}

static void write_items(buffer *out, const datum *container) {
    bool is_record = container->type == SHF_FIELD_RECORD;
    buffer_add_char(out, is_record ? '{' : '[');
    for (const datum *item = container->first; item != NULL; item = item->next) {
        if (is_record) {
            json_write_string(out, text_of(item->name));
            buffer_add_char(out, ':');
        }
        datum_write_json(out, item);
        buffer_add_string(out, item->next == NULL ? "" : ",");
    }
    buffer_add_char(out, is_record ? '}' : ']');
}

void datum_write_json(buffer *out, const datum *value) {
    if (value == NULL || value->type == SHF_FIELD_NULL) {
        buffer_add_string(out, "null");
    } else if (value->type == SHF_FIELD_BOOL) {
        buffer_add_string(out, value->truth ? "true" : "false");
    } else if (value->type == SHF_FIELD_NUMBER) {
        buffer_add(out, value->spelling);
    } else if (value->type == SHF_FIELD_TEXT) {
        json_write_string(out, value->spelling);
    } else {
        write_items(out, value);
    }
}
