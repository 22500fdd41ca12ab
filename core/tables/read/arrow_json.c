/* Spells nested Arrow values as JSON. What JSON has no type for is a string, as in PostgreSQL. */
#include "core/tables/read/arrow_type.h"

#include "core/formats/csv.h"
#include "core/formats/json_write.h"
#include "core/value/scan.h"

static void write_cell(buffer *out, cell item, bool as_name, workspace *room) {
    const column_type type = cell_own_type(item);
    text spelling = cell_text(item);
    if (is_native(item)) {
        native_cell_write(workspace_begin(room), item);
        spelling = buffer_text(&room->draft);
        room->pool.failed |= room->draft.failed;
    }
    bool is_bare = type == COLUMN_JSON || type == COLUMN_BOOLEAN;
    if (type == COLUMN_NUMBER) {
        is_bare = spelling.length > 0 && is_digit(spelling.bytes[spelling.length - 1]);
        if (text_is(spelling, "inf") || text_is(spelling, "-inf")) {
            spelling = text_of(spelling.bytes[0] == '-' ? "-Infinity" : "Infinity");
        }
    }
    if (is_bare && !as_name) {
        buffer_add(out, spelling);
    } else {
        json_write_string(out, spelling);
    }
}

static bool write_entry(buffer *out, arrow_value entry, workspace *room, shf_error *error) {
    const int64_t slot = entry.array->offset + entry.index;
    cell key;
    if (!arrow_read_cell(arrow_child(entry, 0, slot), &key, room, error)) {
        return false;
    }
    write_cell(out, key, true, room);
    buffer_add_char(out, ':');
    return arrow_write_json(out, arrow_child(entry, 1, slot), room, error);
}

static bool write_items(buffer *out, arrow_value list, workspace *room, shf_error *error) {
    const arrow_type *type = list.type;
    const void *const *buffers = list.array->buffers;
    const int64_t slot = list.array->offset + list.index;
    int64_t first = slot * (int64_t)type->width;
    int64_t count = (int64_t)type->width;
    if (type->kind != ARROW_FIXED_LIST) {
        first = arrow_integer(buffers[1], type->width, slot);
        count = type->kind == ARROW_LIST_VIEW
                    ? arrow_integer(buffers[2], type->width, slot)
                    : arrow_integer(buffers[1], type->width, slot + 1) - first;
    }
    const bool is_map = type->kind == ARROW_MAP;
    buffer_add_char(out, is_map ? '{' : '[');
    for (int64_t i = 0; i < count; i++) {
        buffer_add_string(out, i == 0 ? "" : ",");
        if (!(is_map ? write_entry : arrow_write_json)(out, arrow_child(list, 0, first + i), room,
                                                       error)) {
            return false;
        }
    }
    buffer_add_char(out, is_map ? '}' : ']');
    return true;
}

static bool write_members(buffer *out, arrow_value record, workspace *room, shf_error *error) {
    buffer_add_char(out, '{');
    for (size_t i = 0; i < record.type->child_count; i++) {
        const arrow_value member = arrow_child(record, i, record.array->offset + record.index);
        buffer_add_string(out, i == 0 ? "" : ",");
        json_write_string(out, member.type->name);
        buffer_add_char(out, ':');
        if (!arrow_write_json(out, member, room, error)) {
            return false;
        }
    }
    buffer_add_char(out, '}');
    return true;
}

bool arrow_write_json(buffer *out, arrow_value value, workspace *room, shf_error *error) {
    if (out->length > CSV_MAX_CELL) {
        return fail_input(error, NOWHERE, "a cell is longer than the limit of 16 MiB");
    }
    if (!buffer_check(out, error) || !arrow_resolve(&value, error)) {
        return false;
    }
    if (value.array == NULL) {
        buffer_add_string(out, "null");
        return true;
    }
    if (value.type->kind >= ARROW_LIST) {
        return (value.type->kind == ARROW_STRUCT ? write_members : write_items)(out, value, room,
                                                                                error);
    }
    cell item;
    if (!arrow_read_scalar(value, &item, room, error)) {
        return false;
    }
    write_cell(out, item, false, room);
    return true;
}
