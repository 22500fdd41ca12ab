#include "core/tables/key.h"

#include "core/base/hash.h"
#include "core/base/order.h"
#include "core/tables/cell_native.h"
#include "core/tables/join/hint.h"
#include "core/value/fold.h"
#include "core/value/moment.h"
#include "core/value/rational.h"
#include "core/value/scan.h"

#include <endian.h>

enum {
    LONGEST_NUMERAL = 200,
    INTEGER_ROOM = 3 * sizeof(uint64_t),
    ORDER_TEXT = 0xff
};

static const uint64_t GOLDEN_RATIO = 0x9e3779b97f4a7c15U;

bool fail_in_column(const column_rule *rule, shf_error *error) {
    if (error->status == SHF_BAD_INPUT) {
        error_set_input(error, NOWHERE, "in the column \"%.*s\": %s", TEXT_ARG(rule->name),
                        error->message);
    }
    return false;
}

static bool is_digits(text value) {
    if (value.length < sizeof(uint64_t)) {
        return take_digits(&value).length > 0 && value.length == 0;
    }
    uint64_t others = 0;
    for (size_t offset = 0; offset < value.length; offset += sizeof others) {
        const size_t start = smaller(offset, value.length - sizeof others);
        const uint64_t digits = load_word(value.bytes + start) ^ IN_EVERY_BYTE('0');
        others |= (digits + IN_EVERY_BYTE(0x80 - 10)) | digits;
    }
    return (others & IN_EVERY_BYTE(0x80)) == 0;
}

static bool is_plain_whole_number(text value) {
    return is_digits(value) && (value.bytes[0] != '0' || value.length == 1);
}

/* Keys are matched by spelling, so text such as 1.5 beside decimal commas would match 1,5. */
static bool check_unlike_a_number(text words, workspace *room, shf_error *error) {
    number amount = {0};
    bool is_alike = false;
    if (numeral_found(numeral_read(&amount, words, NUMERAL_AUTO, &PLAIN_DIALECT.format.marks))) {
        number_write(workspace_begin(room), &amount);
        is_alike = text_equal(workspace_keep(room), words);
    }
    number_clear(&amount);
    return !is_alike || fail_input(error, NOWHERE,
                                   "the key %.*s looks like a number, but is text by this view's "
                                   "\"decimal\" and \"thousands\"; correct those, or set the "
                                   "column's \"type\" to \"text\"",
                                   TEXT_ARG(words));
}

text key_spell_value(const column_rule *rule, cell_value *value, workspace *room) {
    if (rule->has_nested) {
        cell_value_nest(rule, value, room);
    }
    value->unit = rule->keeps_currency ? currency_most_likely(value->unit) : NO_CURRENCY;
    return value->type == VALUE_TEXT ? value->words : cell_value_spell(rule, value, room);
}

static bool is_spelled_as_written(const column_rule *rule, text spelling) {
    if (rule->type == COLUMN_TEXT && rule->fold == 0 && !rule->has_nested) {
        return true;
    }
    return rule->type <= COLUMN_MONEY && spelling.length < LONGEST_NUMERAL &&
           is_plain_whole_number(spelling);
}

/* Eight digits, with zeros in front, the first in the lowest byte. Halves split side by side. */
static uint64_t eight_digits(uint64_t value) {
    const uint64_t fours = value / 10000 | value % 10000 << 32;
    const uint64_t hundreds = fours * 10486 >> 20 & 0x7f0000007fU;
    const uint64_t pairs = hundreds | (fours - hundreds * 100) << 16;
    const uint64_t tens = pairs * 103 >> 10 & 0x000f000f000f000fU;
    return tens | (pairs - tens * 10) << 8;
}

/* It writes backward from `end`. */
static text spell_integer(int64_t value, char *end) {
    const uint64_t group = 100000000; /* a constant, so that nothing is divided */
    uint64_t rest = magnitude_of(value);
    uint64_t digits = 0;
    char *start = end;
    do {
        digits = eight_digits(rest % group);
        const uint64_t spelled = htole64(digits | IN_EVERY_BYTE('0'));
        start -= sizeof spelled;
        memcpy(start, &spelled, sizeof spelled);
        rest /= group;
    } while (rest != 0);
    start += __builtin_ctzll(digits | UINT64_C(1) << 63) / 8;
    if (value < 0) {
        *--start = '-';
    }
    return (text){start, (size_t)(end - start)};
}

bool keys_of_integers(const table_plan *plan, const cell *cells, size_t count, text *keys,
                      uint64_t *hashes, arena *pool) {
    const column_rule *rule = plan->columns;
    if (plan->key_count != 1 || rule->type != COLUMN_NUMBER || !rule->is_declared || count == 0 ||
        cells[0].form != CELL_DECIMAL) {
        return false;
    }
    char *room = arena_allocate(pool, count, INTEGER_ROOM);
    for (size_t i = 0; room != NULL && i < count; i++) {
        const cell item = cells[i];
        /* One that fills its cell may have more digits than key_loose_hash reads in its short way.
         */
        if (item.form != CELL_DECIMAL || item.length == COUNT_CELL_ROOM || item.bytes[0] != 0) {
            return false;
        }
        const int64_t value = (int64_t)load_word(item.bytes + 1);
        keys[i] = spell_integer(value, room + (i + 1) * INTEGER_ROOM);
        hashes[i] = hash_decimal(value, 0);
    }
    return room != NULL;
}

static bool spell_part(const table_plan *plan, size_t column, const dialect *style, cell part,
                       text *spelling, workspace *room, shf_error *error) {
    const column_rule *rule = &plan->columns[column];
    part = is_native(part) ? cell_spelled(part, room) : part;
    *spelling = text_trim(cell_text(part));
    if (part.form <= CELL_BLANK || (spelling->length == 0 && !plan->keys_tell_empty)) {
        *spelling = text_of(plan->keys_tell_empty ? NULL_KEY_PART : "");
        return true;
    }
    if (is_spelled_as_written(rule, *spelling)) {
        return true;
    }
    cell_value value = {0};
    part = (cell){spelling->bytes, (uint32_t)spelling->length, part.form};
    bool ok = cell_read(rule, style, part, &value, room, error) || fail_in_column(rule, error);
    if (ok) {
        *spelling = key_spell_value(rule, &value, room);
    }
    if (ok && reads_as_auto(rule) && value.type == VALUE_TEXT) {
        ok = check_unlike_a_number(*spelling, room, error) || fail_in_column(rule, error);
    }
    number_clear(&value.amount);
    return ok;
}

bool key_make(const table_plan *plan, const dialect *style, const cell *parts, text *key,
              size_t *failed_part, workspace *room, shf_error *error) {
    *failed_part = 0;
    if (plan->key_count == 1) {
        return spell_part(plan, 0, style, parts[0], key, room, error);
    }
    text *spellings = arena_allocate(&room->pool, plan->key_count, sizeof *spellings);
    size_t length = 0;
    for (size_t i = 0; spellings != NULL && i < plan->key_count; i++) {
        if (!spell_part(plan, i, style, parts[i], &spellings[i], room, error)) {
            *failed_part = i;
            return false;
        }
        length += sizeof(uint32_t) + spellings[i].length;
    }
    char *next = spellings == NULL ? NULL : arena_allocate(&room->pool, length, 1);
    if (next == NULL) {
        return fail_memory(error);
    }
    *key = (text){next, length};
    for (size_t i = 0; i < plan->key_count; i++) {
        uint32_t size = htobe32((uint32_t)spellings[i].length);
        memcpy(next, &size, sizeof size);
        memcpy(next + sizeof size, spellings[i].bytes, spellings[i].length);
        next += sizeof size + spellings[i].length;
    }
    return true;
}

text key_next_part(const table_plan *plan, text *rest) {
    text part = *rest;
    if (plan->key_count > 1) {
        uint32_t size = 0;
        memcpy(&size, rest->bytes, sizeof size);
        part = (text){rest->bytes + sizeof size, be32toh(size)};
        *rest = text_after(*rest, sizeof size + part.length);
    }
    return part;
}

/* The finishing steps of SplitMix64. */
static uint64_t mix(uint64_t value) {
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
    value = (value ^ value >> 27) * 0x94d049bb133111ebU;
    return value ^ value >> 31;
}

uint64_t hash_decimal(int64_t digits, int32_t scale) {
    for (; scale > 0 && digits % 10 == 0; scale--) {
        digits /= 10;
    }
    return mix((uint64_t)digits + (uint64_t)(scale + 1) * GOLDEN_RATIO);
}

/* It ends the number. */
static uint64_t hash_number(number *value, workspace *room) {
    if (!value->is_big) {
        return hash_decimal(value->digits, value->scale);
    }
    number_write(workspace_begin(room), value);
    number_clear(value);
    return hash_text(workspace_keep(room));
}

static bool needs_folding(text part) {
    bool needed = false;
    for (size_t i = 0; i < part.length; i++) {
        unsigned char byte = (unsigned char)part.bytes[i];
        needed |= byte <= ' ' || byte >= 0x7f || (byte >= 'A' && byte <= 'Z');
    }
    return needed;
}

/* Out of line, so that a short number does not pay for its registers. */
__attribute__((noinline)) static uint64_t hash_any_part(text part, workspace *room) {
    number value = {0};
    if (numeral_read_plain(part, '.', true, &value)) {
        return hash_decimal(value.digits, value.scale);
    }
    moment when;
    bool may_be_iso = part.length >= DATE_LENGTH && part.bytes[4] == '-' && is_digit(part.bytes[0]);
    if (may_be_iso ? moment_read(&when, part, NULL) : read_local_date(&when, part)) {
        moment_instant(&value, &when);
        return hash_number(&value, room);
    }
    if (needs_folding(part)) {
        fold_text(workspace_begin(room), part, FOLD_SPACE | FOLD_CASE | FOLD_ACCENTS);
        room->pool.failed |= room->draft.failed;
        part = buffer_text(&room->draft);
    }
    bool starts_word = part.length == 0 || (part.bytes[0] >= 'a' && part.bytes[0] <= 'z');
    if (!starts_word && part.length < LONGEST_NUMERAL &&
        numeral_found(numeral_read(&value, part, NUMERAL_MONEY, &PLAIN_DIALECT.format.marks))) {
        return hash_number(&value, room);
    }
    number_clear(&value);
    return hash_text(part);
}

static inline uint64_t hash_part_loosely(text part, workspace *room) {
    int64_t digits = 0;
    int32_t scale = 0;
    return read_short_decimal(part.bytes, part.length, &digits, &scale)
               ? hash_decimal(digits, scale)
               : hash_any_part(part, room);
}

uint64_t key_loose_hash(const table_plan *plan, text key, workspace *room) {
    uint64_t hash = 0;
    for (size_t i = 0; i < plan->key_count; i++) {
        text part = plan->key_count == 1 ? key : key_next_part(plan, &key);
        bool is_typed = plan->columns[i].type > COLUMN_TEXT && !plan->columns[i].is_declared;
        hash = hash_combine(hash, is_typed ? hash_text(part) : hash_part_loosely(part, room));
    }
    return hash;
}

void key_part_add_order(buffer *order, text part) {
    if (part.length == 0 || (part.length < ORDER_TEXT && is_digits(part))) {
        char *next = buffer_extend(order, 1 + part.length);
        if (next != NULL) {
            *next = (char)part.length;
            memcpy(next + 1, part.bytes, part.length);
        }
    } else {
        buffer_add_char(order, (char)ORDER_TEXT);
        order_add_text(order, part);
    }
}

void key_add_order(buffer *order, const table_plan *plan, text key) {
    for (size_t i = 0; i < plan->key_count; i++) {
        key_part_add_order(order, key_next_part(plan, &key));
    }
}

void key_write(buffer *out, const table_plan *plan, text key) {
    buffer_add_string(out, plan->key_count > 1 ? "(" : "");
    for (size_t i = 0; i < plan->key_count; i++) {
        text part = key_next_part(plan, &key);
        buffer_add_string(out, i == 0 ? "" : ", ");
        if (key_part_is_null(part)) {
            buffer_add_string(out, "null");
        } else {
            buffer_format(out, "\"%.*s\"", TEXT_ARG(part));
        }
    }
    buffer_add_string(out, plan->key_count > 1 ? ")" : "");
}
