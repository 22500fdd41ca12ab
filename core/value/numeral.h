/* Reads a cell as a number, in the ways that the column types auto, number and money name. */
#ifndef CORE_VALUE_NUMERAL_H
#define CORE_VALUE_NUMERAL_H

#include "core/value/currency.h"
#include "core/value/numeral_plain.h"

typedef enum numeral_style {
    NUMERAL_AUTO,   /* 007 is not a numeral */
    NUMERAL_NUMBER, /* 007 is 7 */
    NUMERAL_MONEY   /* also a currency, any usual grouping mark, and (12.00) or 12.00- for -12 */
} numeral_style;

typedef enum decimal_mark {
    DECIMAL_POINT,
    DECIMAL_COMMA,
    DECIMAL_EITHER /* as in a semicolon file, where a cell may use one or the other */
} decimal_mark;

/* How a file writes numbers. Zeroed, it has a decimal point and no grouping. */
typedef struct numeral_marks {
    decimal_mark decimal;
    text thousands;      /* borrowed; may be empty. It must stand between groups of digits */
    bool codes_are_text; /* in the style auto, +4412 and 12E3 are no numerals */
} numeral_marks;

typedef enum numeral_reading {
    NUMERAL_NONE,     /* the cell is not a numeral */
    NUMERAL_TOO_LONG, /* it is one, but past the limit: an input error in every style */
    NUMERAL_WHOLE,    /* this and the next two are successes, and tell the decimal mark used */
    NUMERAL_WITH_POINT,
    NUMERAL_WITH_COMMA
} numeral_reading;

static inline bool numeral_found(numeral_reading reading) {
    return reading >= NUMERAL_WHOLE;
}

typedef struct numeral_details {
    currency unit;
    bool may_be_grouped; /* its decimal mark could as well group thousands, as in 1.500 */
} numeral_details;

/* The general case of numeral_read. `details` may be NULL. */
numeral_reading numeral_read_any(number *out, text cell, numeral_style style,
                                 const numeral_marks *marks, numeral_details *details);

/* Whether it is a plus before digits, or digits on both sides of an E. */
bool spells_code(text cell);

/* Spaces and tabs around the cell are ignored. `out` is a valid number before and after. */
static inline numeral_reading numeral_read(number *out, text cell, numeral_style style,
                                           const numeral_marks *marks) {
    bool comma = marks->decimal == DECIMAL_COMMA;
    if (!out->is_big && marks->thousands.length == 0 &&
        numeral_read_plain(cell, comma ? ',' : '.', style != NUMERAL_AUTO, out)) {
        return out->scale == 0 ? NUMERAL_WHOLE : comma ? NUMERAL_WITH_COMMA : NUMERAL_WITH_POINT;
    }
    return numeral_read_any(out, cell, style, marks, NULL);
}

/* Whether it is an amount with a currency sign or brackets, which no other style reads. */
bool needs_money_type(text cell);

/* Makes the input error, with no position, for a reading that failed, with its remedy; gives false.
 */
bool fail_numeral(shf_error *error, numeral_reading reading, text cell, numeral_style style,
                  const numeral_marks *marks);
/* Adds to an input error how to make the cell a blank; gives false. */
bool add_advice_on_blanks(shf_error *error, text cell);

#endif
