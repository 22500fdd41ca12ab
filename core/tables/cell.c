#include "core/tables/cell.h"

#include "core/value/calendar.h"
#include "core/value/fold.h"

const char *const COLUMN_TYPE_NAMES[] = {"auto", "text",      "number", "money",
                                         "date", "timestamp", NULL};

const dialect PLAIN_DIALECT = {0};

buffer *workspace_begin(workspace *room) {
    room->draft.length = 0;
    return &room->draft;
}

text workspace_keep(workspace *room) {
    room->pool.failed |= room->draft.failed;
    return arena_copy(&room->pool, buffer_text(&room->draft));
}

void workspace_clear(workspace *room) {
    arena_clear(&room->pool);
    buffer_clear(&room->draft);
}

static bool spells_blank(const dialect *style, text spelling) {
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
    return rule->type > COLUMN_TEXT && spells_blank(style, text_trim(spelling));
}

static void read_text(const column_rule *rule, text spelling, cell_value *out, workspace *room) {
    out->type = VALUE_TEXT;
    out->words = spelling;
    if (rule->fold != 0) {
        fold_text(workspace_begin(room), spelling, rule->fold);
        out->words = workspace_keep(room);
    }
}

static bool read_time(const column_rule *rule, const dialect *style, text spelling, cell_value *out,
                      shf_error *error) {
    moment when;
    if (!moment_read(&when, spelling, style->format.date_format)) {
        return fail_moment(error, spelling, style->format.date_format);
    }
    if (rule->type == COLUMN_DATE) {
        number_set_int64(&out->amount, moment_day_number(&when) * SECONDS_PER_DAY);
    } else {
        moment_instant(&out->amount, &when);
    }
    return true;
}

static bool read_numeral(const column_rule *rule, const dialect *style, cell item, cell_value *out,
                         workspace *room, shf_error *error) {
    const numeral_marks *marks =
        &(item.form == CELL_WRITTEN ? style : &PLAIN_DIALECT)->format.marks;
    text spelling = cell_text(item);
    if ((rule->fold & FOLD_SPACE) != 0) {
        spelling = trim_white_space(spelling);
    }
    out->reading = numeral_read(&out->amount, spelling, numeral_style_of(rule->type), marks);
    if (numeral_found(out->reading)) {
        return true;
    }
    if (out->reading == NUMERAL_NONE && rule->type == COLUMN_AUTO) {
        read_text(rule, spelling, out, room);
        return true;
    }
    return fail_numeral(error, out->reading, spelling, numeral_style_of(rule->type), marks);
}

bool cell_read_any(const column_rule *rule, const dialect *style, cell item, cell_value *out,
                   workspace *room, shf_error *error) {
    out->reading = NUMERAL_NONE;
    out->type = VALUE_NUMBER;
    if (item.form <= CELL_BLANK) {
        out->type = VALUE_BLANK;
        return true;
    }
    if (rule->type == COLUMN_TEXT) {
        read_text(rule, cell_text(item), out, room);
        return true;
    }
    if (is_time_type(rule->type)) {
        return read_time(rule, item.form == CELL_ISO_DATE ? &PLAIN_DIALECT : style, cell_text(item),
                         out, error);
    }
    if (item.form == CELL_COMPUTED) {
        return number_parse(&out->amount, cell_text(item), error);
    }
    return read_numeral(rule, style, item, out, room, error);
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
        return alike;
    }
    return judge_spread(&numbers, allowed, gap) && numbers.count == count;
}

text cell_value_spell(const column_rule *rule, const cell_value *value, workspace *room) {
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
    }
    return workspace_keep(room);
}
