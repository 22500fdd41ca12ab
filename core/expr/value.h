/* What an expression computes with. */
#ifndef CORE_EXPR_VALUE_H
#define CORE_EXPR_VALUE_H

#include "core/value/numeral.h"

/* How the cells of a column are written. Zeroed, it is the default dialect. */
typedef struct cell_format {
    numeral_marks marks;
    const char *date_format; /* borrowed; may be NULL */
} cell_format;

/* The format of what `date` and `month` give, and of text made from that: ISO 8601. */
extern const cell_format COMPUTED_DATE;

typedef enum expr_type {
    EXPR_BLANK,
    EXPR_NUMBER,
    EXPR_TRUTH,
    EXPR_TEXT,
    EXPR_CELL /* text whose reading the operator decides */
} expr_type;

/* A zeroed value is blank. It owns its number, and borrows its text and format. */
typedef struct expr_value {
    expr_type type;
    bool truth;
    union {
        number number;
        text text;
    };
    const cell_format *format; /* how to read its text as a number or date; NULL is the default */
} expr_value;

/* One input: a file's column, or what evaluate_column gave for a defined one. All is borrowed. */
typedef struct cell_column {
    const text *cells; /* row r is cells[r * stride], unquoted; a blank has NULL bytes */
    size_t stride;
    const cell_format *format;
    const expr_value *values; /* if not NULL, it stands in for `cells` */
} cell_column;

static inline void expr_value_clear(expr_value *value) {
    if (value->type == EXPR_NUMBER) {
        number_clear(&value->number);
    }
    *value = (expr_value){0};
}

/* `out` owns nothing yet. The number is copied, and the text stays borrowed. */
void expr_value_copy(expr_value *out, const expr_value *value);
/* Appends it as it would stand in a cell: nothing, a number, true or false, or its text. */
void expr_value_write(buffer *out, const expr_value *value);

#endif
