#include "core/tables/whole_row.h"

#include "core/base/hash.h"
#include "core/tables/key.h"
#include "core/value/scan.h"

typedef struct __attribute__((packed)) value_head {
    uint32_t length;
    uint8_t type; /* a value_type: the number 1.5 is not the text 1.5 */
} value_head;

/* It starts with a letter, or like a date. Reading such a cell as a numeral takes long to fail. */
static inline bool is_plain_text(const row_reading *reading, const column_rule *rule, cell item) {
    if (item.form != CELL_WRITTEN || item.length == 0 || rule->type != COLUMN_AUTO ||
        rule->fold != 0 || rule->has_nested || !writes_plain_numbers(reading->style)) {
        return false;
    }
    char lower = (char)(item.bytes[0] | ('a' - 'A'));
    return (lower >= 'a' && lower <= 'z') ||
           (item.length > 4 && item.bytes[4] == '-' && is_digit(item.bytes[3]));
}

/* Where all cells are typed, the text 1.1 may stand for that number, but 1.10 is another text. */
static void keep_respelled_text(const row_reading *reading, const column_rule *rule, cell item,
                                cell_value *value) {
    if (item.form == CELL_WRITTEN && value->type == VALUE_NUMBER &&
        writes_plain_numbers(reading->style) &&
        !text_equal(cell_value_spell(rule, value, reading->room), cell_text(item))) {
        column_rule as_text = *rule;
        as_text.type = COLUMN_TEXT;
        shf_error unused;
        (void)cell_read(&as_text, reading->style, item, value, reading->room, &unused);
    }
}

/* Beside a view that cannot tell empty text from a blank, no view does. */
static inline bool read_value(const row_reading *reading, const column_rule *rule, cell item,
                              cell_value *value, shf_error *error) {
    if (item.length == 0 && reading->style->tells_empty && !reading->plan->keys_tell_empty) {
        item = BLANK_CELL;
    }
    if (!cell_read(rule, reading->style, item, value, reading->room, error)) {
        return fail_in_column(rule, error);
    }
    if (rule->types_each_cell) {
        keep_respelled_text(reading, rule, item, value);
    }
    return true;
}

bool row_add_cell(buffer *row, const row_reading *reading, size_t column, cell item,
                  shf_error *error) {
    const column_rule *rule = &reading->plan->columns[column];
    cell_value value = {0};
    bool ok = read_value(reading, rule, item, &value, error);
    text spelling = ok ? key_spell_value(rule, &value, reading->room) : text_of("");
    char *next = buffer_extend(row, sizeof(value_head) + spelling.length);
    if (next != NULL) {
        *(value_head *)next = (value_head){(uint32_t)spelling.length, (uint8_t)value.type};
        memcpy(next + sizeof(value_head), spelling.bytes, spelling.length);
    }
    number_clear(&value.amount);
    return ok;
}

text row_next_value(text *rest) {
    value_head head = *(const value_head *)rest->bytes;
    text value = {head.type == VALUE_BLANK ? NULL : rest->bytes + sizeof head, head.length};
    *rest = text_after(*rest, sizeof head + head.length);
    return value;
}

void row_add_order(buffer *order, text row) {
    while (row.length > 0) {
        char type = (char)((const value_head *)row.bytes)->type;
        text value = row_next_value(&row);
        key_part_add_order(order, value.bytes == NULL ? text_of("") : value);
        buffer_add_char(order, type);
    }
}

bool row_hash_cells(const row_reading *reading, size_t column, const cell *cells, size_t count,
                    uint64_t *hashes, shf_error *error) {
    const column_rule *rule = &reading->plan->columns[column];
    cell_value value = {0};
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        if (is_plain_text(reading, rule, cells[i])) {
            hashes[i] = hash_text(cell_text(cells[i]));
            continue;
        }
        if (!read_value(reading, rule, cells[i], &value, error)) {
            ok = false;
            break;
        }
        hashes[i] = value.type == VALUE_NUMBER && !value.amount.is_big
                        ? hash_decimal(value.amount.digits, value.amount.scale)
                        : hash_text(key_spell_value(rule, &value, reading->room));
    }
    number_clear(&value.amount);
    return ok;
}
