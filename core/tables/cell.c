#include "core/tables/cell.h"

#include "core/tables/cell_json.h"
#include "core/tables/cell_native.h"
#include "core/value/calendar.h"
#include "core/value/fold.h"
#include "core/value/scan.h"
#include "core/value/shortest.h"

#include <strings.h>

const char *const COLUMN_TYPE_NAMES[] = {"auto",    "text",      "number",  "money",
                                         "date",    "timestamp", "boolean", "json",
                                         "float32", "float64",   "bytes",   NULL};

const dialect PLAIN_DIALECT = {0};

bool spells_blank(const dialect *style, text spelling) {
    if (spelling.length == 0) {
        return !style->empty_is_text;
    }
    for (size_t i = 0; i < style->blank_count; i++) {
        if (text_equal(style->blanks[i], spelling)) {
            return true;
        }
    }
    return false;
}

bool is_blank_spelling(const column_rule *rule, const dialect *style, text spelling) {
    if (spells_blank(style, spelling)) {
        return true;
    }
    if ((rule->fold & FOLD_SPACE) != 0) {
        return spells_blank(style, trim_white_space(spelling));
    }
    return (rule->type > COLUMN_TEXT || rule->is_key) && spells_blank(style, text_trim(spelling));
}

static void read_text(const column_rule *rule, text spelling, cell_value *out, workspace *room) {
    out->type = VALUE_TEXT;
    out->words = spelling;
    if (rule->fold != 0) {
        fold_text(workspace_begin(room), spelling, rule->fold);
        out->words = workspace_keep(room);
    }
}

/* A type that nobody stated refuses no cell: what it cannot hold is text, and so a mismatch. */
static bool read_misfit(const column_rule *rule, cell item, cell_value *out, workspace *room) {
    if (rule->is_declared) {
        read_text(rule, cell_text(item), out, room);
    }
    return rule->is_declared;
}

static bool read_json(const column_rule *rule, text spelling, cell_value *out, workspace *room,
                      shf_error *error) {
    if (!cell_read_json(rule, spelling, out, room, error)) {
        return false;
    }
    if (out->type == VALUE_TEXT) {
        read_text(rule, out->words, out, room);
    }
    return true;
}

/* psql writes an array in its own way. */
static text as_json(const column_rule *rule, cell item, workspace *room) {
    const bool is_array =
        rule->items != ITEMS_UNKNOWN && item.form == CELL_WRITTEN &&
        array_literal_write_json(workspace_begin(room), cell_text(item), rule->items);
    room->pool.failed |= room->draft.failed;
    return is_array ? workspace_keep(room) : cell_text(item);
}

static bool read_time(const column_rule *rule, const dialect *style, cell item, cell_value *out,
                      workspace *room, shf_error *error) {
    const char *format = item.form == CELL_ISO_DATE ? NULL : style->format.date_format;
    moment when;
    if (!moment_read(&when, cell_text(item), format)) {
        return read_misfit(rule, item, out, room) || fail_moment(error, cell_text(item), format);
    }
    const bool has_time =
        when.second != 0 || when.fraction.length > 0 || when.counted_fraction.digits != 0;
    if (rule->type == COLUMN_DATE && has_time && read_misfit(rule, item, out, room)) {
        return true;
    }
    if (rule->type == COLUMN_DATE) {
        number_set_int64(&out->amount, moment_day_number(&when) * SECONDS_PER_DAY);
        return true;
    }
    if (style->zone != NULL && !when.has_zone &&
        !time_zone_apply(style->zone, &when, cell_text(item), error)) {
        return false;
    }
    moment_instant(&out->amount, &when);
    return true;
}

/* In any letter case. The words end in NULL. */
static bool is_one_of(text spelling, const char *const *words) {
    while (*words != NULL && (strlen(*words) != spelling.length ||
                              strncasecmp(*words, spelling.bytes, spelling.length) != 0)) {
        words++;
    }
    return *words != NULL;
}

static bool set_word(cell_value *out, const char *word) {
    out->type = VALUE_TEXT;
    out->words = text_of(word);
    return true;
}

static bool read_boolean(text spelling, cell_value *out, shf_error *error) {
    static const char *const TRUE_WORDS[] = {"true", "t", "yes", "y", "1", NULL};
    static const char *const FALSE_WORDS[] = {"false", "f", "no", "n", "0", NULL};
    if (is_one_of(spelling, TRUE_WORDS)) {
        return set_word(out, "true");
    }
    if (is_one_of(spelling, FALSE_WORDS)) {
        return set_word(out, "false");
    }
    return fail_input(error, NOWHERE,
                      "\"%.*s\" is not a boolean, which is one of true t yes y 1 or false f no n "
                      "0; translate other words with \"define\"",
                      TEXT_ARG(spelling));
}

static bool read_bytes(text spelling, cell_value *out, workspace *room, shf_error *error) {
    bool has_prefix = spelling.length >= 2 && is_among(spelling.bytes[0], "\\0") &&
                      is_among(spelling.bytes[1], "xX");
    text digits = text_after(spelling, has_prefix ? 2 : 0);
    buffer *lowered = workspace_begin(room);
    bool is_hexadecimal = digits.length % 2 == 0;
    buffer_add_string(lowered, "0x");
    for (size_t i = 0; is_hexadecimal && i < digits.length; i++) {
        char letter = (char)(digits.bytes[i] | ('a' - 'A'));
        is_hexadecimal = is_digit(digits.bytes[i]) || (letter >= 'a' && letter <= 'f');
        buffer_add_char(lowered, letter);
    }
    out->type = VALUE_TEXT;
    out->words = workspace_keep(room);
    return is_hexadecimal ||
           fail_input(error, NOWHERE,
                      "\"%.*s\" is not bytes, which are pairs of hexadecimal digits after an "
                      "optional \\x or 0x",
                      TEXT_ARG(spelling));
}

static bool read_non_finite(text spelling, cell_value *out) {
    static const char *const NAN_WORDS[] = {"nan", NULL};
    static const char *const INFINITE_WORDS[] = {"inf", "infinity", NULL};
    bool negative = take_sign(&spelling);
    if (is_one_of(spelling, INFINITE_WORDS)) {
        return set_word(out, negative ? "-inf" : "inf");
    }
    return is_one_of(spelling, NAN_WORDS) && set_word(out, "nan");
}

static bool read_computed(text spelling, cell_value *out, shf_error *error) {
    const char *space = memchr(spelling.bytes, ' ', spelling.length);
    if (space != NULL) {
        text unit = text_after(spelling, (size_t)(space + 1 - spelling.bytes));
        spelling.length -= unit.length + 1;
        out->unit = take_currency(&unit);
    }
    return number_parse(&out->amount, spelling, error);
}

static bool read_numeral(const column_rule *rule, const dialect *style, cell item, cell_value *out,
                         workspace *room, shf_error *error) {
    const numeral_marks *marks =
        &(item.form == CELL_WRITTEN ? style : &PLAIN_DIALECT)->format.marks;
    const numeral_style reading_style = numeral_style_of(rule);
    text spelling = cell_text(item);
    if ((rule->fold & FOLD_SPACE) != 0) {
        spelling = trim_white_space(spelling);
    }
    if (rule->type == COLUMN_MONEY && spelling.length > 0 &&
        !(is_digit(spelling.bytes[0]) && is_digit(spelling.bytes[spelling.length - 1]))) {
        numeral_details details = {0};
        out->reading = numeral_read_any(&out->amount, spelling, reading_style, marks, &details);
        out->unit = details.unit;
    } else {
        out->reading = numeral_read(&out->amount, spelling, reading_style, marks);
    }
    if (numeral_found(out->reading)) {
        return true;
    }
    if (out->reading == NUMERAL_NONE && rule->type == COLUMN_AUTO) {
        read_text(rule, spelling, out, room);
        return true;
    }
    return (rule->type != COLUMN_MONEY && read_non_finite(text_trim(spelling), out)) ||
           (out->reading == NUMERAL_NONE && read_misfit(rule, item, out, room)) ||
           fail_numeral(error, out->reading, spelling, reading_style, marks);
}

static bool read_number(const column_rule *rule, const dialect *style, cell item, cell_value *out,
                        workspace *room, shf_error *error) {
    if (!(item.form == CELL_COMPUTED ? read_computed(cell_text(item), out, error)
                                     : read_numeral(rule, style, item, out, room, error))) {
        return false;
    }
    bool is_float = rule->type == COLUMN_FLOAT32 || rule->type == COLUMN_FLOAT64;
    return !is_float || out->type != VALUE_NUMBER ||
           number_round_to_float(&out->amount,
                                 rule->type == COLUMN_FLOAT32 ? SHF_FLOAT32 : SHF_FLOAT64) ||
           fail_input(error, NOWHERE, "\"%.*s\" is beyond the range of %s; use the type number",
                      TEXT_ARG(cell_text(item)), COLUMN_TYPE_NAMES[rule->type]);
}

bool cell_read_any(const column_rule *rule, const dialect *style, cell item, cell_value *out,
                   workspace *room, shf_error *error) {
    out->reading = NUMERAL_NONE;
    out->type = VALUE_NUMBER;
    out->unit = NO_CURRENCY;
    out->json.bytes = NULL;
    if (item.form <= CELL_BLANK) {
        out->type = VALUE_BLANK;
        return true;
    }
    if (is_native(item)) {
        if (native_cell_read(rule, style, item, &out->amount)) {
            return true;
        }
        item = cell_spelled(item, room);
    }
    bool is_nested = item.form == CELL_NESTED && rule->type <= COLUMN_TEXT;
    switch (is_nested ? COLUMN_JSON : rule->type) {
    case COLUMN_TEXT:
        read_text(rule, cell_text(item), out, room);
        return true;
    case COLUMN_JSON:
        return read_json(rule, as_json(rule, item, room), out, room, error) ||
               (error->status == SHF_BAD_INPUT && read_misfit(rule, item, out, room));
    case COLUMN_DATE:
    case COLUMN_TIMESTAMP:
        return read_time(rule, style, item, out, room, error);
    case COLUMN_BOOLEAN:
        return read_boolean(trim_white_space(cell_text(item)), out, error) ||
               read_misfit(rule, item, out, room);
    case COLUMN_BYTES:
        return read_bytes(trim_white_space(cell_text(item)), out, room, error) ||
               read_misfit(rule, item, out, room);
    default:
        return read_number(rule, style, item, out, room, error);
    }
}

void cell_value_nest(const column_rule *rule, cell_value *value, workspace *room) {
    if (value->type != VALUE_TEXT || value->json.bytes != NULL) {
        return;
    }
    text start = skip_white_space(value->words);
    shf_error unused;
    if (start.length > 0 && is_among(start.bytes[0], "[{")) {
        (void)read_json(rule, value->words, value, room, &unused);
    }
}

static void reconcile_currencies(const column_rule *rule, cell_value *values, size_t count,
                                 workspace *room) {
    currency common = NO_CURRENCY;
    for (size_t i = 0; i < count; i++) {
        common = currency_meet(common, values[i].unit);
    }
    for (size_t i = 0; i < count; i++) {
        if (common == MIXED_CURRENCIES && values[i].type == VALUE_NUMBER) {
            values[i].words = cell_value_spell(rule, &values[i], room);
            values[i].json.bytes = NULL;
            values[i].type = VALUE_TEXT;
        }
        values[i].unit = rule->keeps_currency && common != MIXED_CURRENCIES ? common : NO_CURRENCY;
    }
}

static bool is_json(const cell_value *value) {
    return value->type == VALUE_TEXT && value->json.bytes != NULL;
}

void cell_values_reconcile(const column_rule *rule, cell_value *values, size_t count,
                           workspace *room) {
    if (rule->type == COLUMN_MONEY) {
        reconcile_currencies(rule, values, count, room);
    }
    bool has_json = false;
    for (size_t i = 0; i < count; i++) {
        has_json |= is_json(&values[i]);
    }
    for (size_t i = 0; has_json && i < count; i++) {
        cell_value_nest(rule, &values[i], room);
    }
}

static bool agree_as_json(const cell_value *values, size_t count, const tolerance *allowed) {
    bool agree = !tolerance_is_zero(allowed);
    for (size_t i = 0; agree && i < count; i++) {
        agree = is_json(&values[i]);
        for (size_t k = 0; agree && k < i; k++) {
            agree = json_texts_agree(values[k].words, values[i].words, allowed);
        }
    }
    return agree;
}

bool cell_values_agree(const cell_value *values, size_t count, const tolerance *allowed,
                       number *gap, bool *has_gap) {
    spread numbers = {0};
    bool alike = true;
    for (size_t i = 0; i < count; i++) {
        if (values[i].type == VALUE_NUMBER) {
            spread_add(&numbers, &values[i].amount);
        }
        alike = alike && (i == 0 || cell_value_equal(&values[0], &values[i]));
    }
    *has_gap = numbers.count >= 2;
    if (alike || !*has_gap) {
        number_clear(gap);
        return alike || agree_as_json(values, count, allowed);
    }
    return judge_spread(&numbers, allowed, gap) && numbers.count == count;
}

text cell_value_spell(const column_rule *rule, const cell_value *value, workspace *room) {
    if (is_json(value)) {
        return value->json;
    }
    if (value->type != VALUE_NUMBER) {
        return value->type == VALUE_TEXT ? value->words : text_of("");
    }
    buffer *out = workspace_begin(room);
    if (rule->type == COLUMN_DATE) {
        day_number_write(out, value->amount.digits / SECONDS_PER_DAY);
    } else if (rule->type == COLUMN_TIMESTAMP) {
        instant_write(out, &value->amount);
    } else {
        number_write(out, &value->amount);
        if (value->unit != NO_CURRENCY) {
            currency_write(out, value->unit);
        }
    }
    return workspace_keep(room);
}
