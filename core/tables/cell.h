/* What a cell means, given its file's dialect and its column's rule. */
#ifndef CORE_TABLES_CELL_H
#define CORE_TABLES_CELL_H

#include "core/base/arena.h"
#include "core/compare/judge.h"
#include "core/expr/value.h"
#include "core/formats/array_literal.h"
#include "core/tables/short_text.h"
#include "core/tables/workspace.h"
#include "core/value/time_zone.h"

typedef enum column_type {
    COLUMN_AUTO,
    COLUMN_TEXT,
    COLUMN_NUMBER,
    COLUMN_MONEY,
    COLUMN_DATE,
    COLUMN_TIMESTAMP,
    COLUMN_BOOLEAN,
    COLUMN_JSON,
    COLUMN_FLOAT32,
    COLUMN_FLOAT64,
    COLUMN_BYTES
} column_type;

/* Indexed by column_type, and ended by NULL. */
extern const char *const COLUMN_TYPE_NAMES[];

/* Globs over the members of a column's JSON values, such as "at" and "user.seen_*". */
typedef struct ignored_member {
    text glob;
    const struct ignored_member *next;
} ignored_member;

typedef struct column_rule {
    text name;
    column_type type;
    unsigned fold;
    bool blank_is_unknown;
    tolerance allowed; /* its numbers are borrowed */
    const ignored_member *ignored_members;
    /* Typed sources gave it its type, so a cell that is not plainly of that type is text. */
    bool is_declared;
    bool has_typed_cells; /* no type is stated, and a typed source has it */
    bool types_each_cell; /* every view does, so text is never taken for a number unawares */
    item_type items; /* of a typed source's lists, by which text beside them is read as an array */
    /* These are for columns that name a row, whose cells are matched by one spelling. */
    bool is_key;
    bool has_nested;     /* some view has a nested value in it */
    bool keeps_currency; /* it holds different currencies */
} column_rule;

typedef struct dialect {
    cell_format format;
    cell_format literal;   /* of a JSON number: plain, but it may be a date */
    const time_zone *zone; /* NULL for UTC */
    const text *blanks;    /* the spellings of blank other than "" */
    size_t blank_count;
    bool empty_is_text; /* "" is no spelling of blank */
    bool tells_empty;   /* that is because its format tells the two apart, not by its `blanks` */
} dialect;

extern const dialect PLAIN_DIALECT;

typedef enum cell_form {
    CELL_MISSING, /* the view has no such column */
    CELL_BLANK,
    CELL_WRITTEN,  /* in its file's dialect */
    CELL_LITERAL,  /* a JSON number, true or false: the dialect's marks do not apply */
    CELL_NESTED,   /* a JSON list or object, compact */
    CELL_ISO_DATE, /* a date that an expression computed: the dialect does not apply */
    CELL_COMPUTED, /* a number from number_write, so perhaps p/q; money with its currency */
    /* The rest are native, and no text: see cell_native.h. */
    CELL_DECIMAL,
    CELL_FLOAT,
    CELL_DAY,       /* since 1970 */
    CELL_INSTANT,   /* seconds since then */
    CELL_LOCAL_TIME /* the same by a clock that names no zone */
} cell_form;

/* Its bytes are borrowed, and never NULL. */
typedef struct cell {
    const char *bytes;
    uint32_t length;
    cell_form form;
} cell;

#define BLANK_CELL ((cell){"", 0, CELL_BLANK})

static inline text cell_text(cell item) {
    return (text){item.bytes, item.length};
}

static inline bool is_native(cell item) {
    return item.form >= CELL_DECIMAL;
}

/* Any cell as one whose bytes are text. The caller checks the pool of `room`. */
cell cell_spelled(cell item, workspace *room);

static inline bool is_time_type(column_type type) {
    return type == COLUMN_DATE || type == COLUMN_TIMESTAMP;
}

static inline bool is_number_type(column_type type) {
    return type == COLUMN_NUMBER || type == COLUMN_MONEY || type == COLUMN_FLOAT32 ||
           type == COLUMN_FLOAT64;
}

/* Whether only a numeral that loses nothing is a number: not 007. */
static inline bool reads_as_auto(const column_rule *rule) {
    return rule->type == COLUMN_AUTO || (rule->type == COLUMN_NUMBER && rule->is_declared);
}

static inline numeral_style numeral_style_of(const column_rule *rule) {
    if (reads_as_auto(rule)) {
        return NUMERAL_AUTO;
    }
    return rule->type == COLUMN_MONEY ? NUMERAL_MONEY : NUMERAL_NUMBER;
}

static inline bool ignores_spaces(const column_rule *rule) {
    return rule->type > COLUMN_TEXT || rule->fold != 0;
}

bool spells_blank(const dialect *style, text spelling);
/* The general case of cell_of. */
bool is_blank_spelling(const column_rule *rule, const dialect *style, text spelling);

static inline cell cell_of(const column_rule *rule, const dialect *style, text spelling,
                           cell_form form) {
    bool may_be_blank = spelling.length == 0 || style->blank_count > 0 ||
                        ((signed char)spelling.bytes[0] <= ' ' && ignores_spaces(rule));
    bool blank = may_be_blank && is_blank_spelling(rule, style, spelling);
    return (cell){spelling.bytes, (uint32_t)spelling.length, blank ? CELL_BLANK : form};
}

static inline bool writes_plain_numbers(const dialect *style) {
    return style->format.marks.decimal == DECIMAL_POINT &&
           style->format.marks.thousands.length == 0;
}

typedef enum value_type {
    VALUE_BLANK,
    VALUE_NUMBER, /* also a date or timestamp, as seconds since 1970 */
    VALUE_TEXT    /* also whatever else is equal only to its one spelling, such as true or nan */
} value_type;

/* Zero it first; it can be read into again and again. End it with number_clear on `amount`. */
typedef struct cell_value {
    value_type type;
    numeral_reading reading; /* tells the decimal mark, where the dialect allows either */
    number amount;
    currency unit;
    text words;
    text json; /* of a JSON value, as it is shown; for any other text, its bytes are NULL */
} cell_value;

static inline bool may_lead_with_zero(cell item) {
    size_t first = item.length > 0 && item.bytes[0] == '-';
    return item.length > first + 1 && item.bytes[first] == '0' && item.bytes[first + 1] != '.';
}

/* The general case of cell_read, which is the one to call. */
bool cell_read_any(const column_rule *rule, const dialect *style, cell item, cell_value *out,
                   workspace *room, shf_error *error);

/* An input error has no position. The caller checks the pool of `room`. */
static inline bool cell_read(const column_rule *rule, const dialect *style, cell item,
                             cell_value *out, workspace *room, shf_error *error) {
    bool is_plain = item.form == CELL_WRITTEN && writes_plain_numbers(style) && !out->amount.is_big;
    if (is_plain &&
        (reads_as_auto(rule) ? !may_lead_with_zero(item) : rule->type == COLUMN_NUMBER) &&
        read_short_decimal(item.bytes, item.length, &out->amount.digits, &out->amount.scale)) {
        out->type = VALUE_NUMBER;
        out->reading = NUMERAL_WHOLE;
        out->unit = NO_CURRENCY;
        return true;
    }
    return cell_read_any(rule, style, item, out, room, error);
}

static inline bool cell_value_equal(const cell_value *a, const cell_value *b) {
    if (a->type != b->type) {
        return false;
    }
    if (a->type == VALUE_NUMBER) {
        return a->unit == b->unit && number_equal(&a->amount, &b->amount);
    }
    return a->type == VALUE_BLANK || same_text(a->words, b->words);
}

/*
 * Settles what the values at one place mean beside each other: currencies that fit are dropped,
 * amounts in those that do not become text, and text beside a nested value is read as JSON.
 */
void cell_values_reconcile(const column_rule *rule, cell_value *values, size_t count,
                           workspace *room);
/* Reads text as the list or object that it spells, if it does. */
void cell_value_nest(const column_rule *rule, cell_value *value, workspace *room);

/* Whether it is NaN or an infinity. */
static inline bool cell_value_is_non_finite(const column_rule *rule, const cell_value *value) {
    return value->type == VALUE_TEXT && is_number_type(rule->type) &&
           (text_is(value->words, "nan") || text_is(value->words, "inf") ||
            text_is(value->words, "-inf"));
}

/* Whether all agree, once reconciled. `has_gap` tells whether two or more are numbers, which then
 * set `gap`. */
bool cell_values_agree(const cell_value *values, size_t count, const tolerance *allowed,
                       number *gap, bool *has_gap);

/* A value as it is shown; "" for a blank. Only JSON has several spellings: see key_spell_cell. */
text cell_value_spell(const column_rule *rule, const cell_value *value, workspace *room);

#endif
