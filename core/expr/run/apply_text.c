/* The text and date functions. */
#include "core/expr/run/apply.h"

#include "core/value/fold.h"
#include "core/value/moment.h"
#include "core/value/scan.h"

#define MONTH_LENGTH 7

const cell_format COMPUTED_DATE = {0};

static bool fail_text_limit(shf_error *error) {
    return fail_input(error, NOWHERE, "a text is past the limit of 16 MiB on a cell");
}

static text skip_characters(text rest, int128 count) {
    for (; count > 0 && rest.length > 0; count--) {
        do {
            rest = text_after(rest, 1);
        } while (rest.length > 0 && is_continuation_byte(rest.bytes[0]));
    }
    return rest;
}

/* A count past 64 bits is past the end of any text, and is cut to that. */
static bool read_count(calculator *work, const expr_value *operand, int64_t *count,
                       shf_error *error) {
    number value = {0};
    bool ok = read_number(work, operand, &value, error) &&
              (number_is_integer(&value) ||
               fail_input(error, NOWHERE, "the start and length of substr must be integers"));
    if (ok && !number_get_int64(&value, count)) {
        *count = number_sign(&value) * INT64_MAX;
    }
    number_clear(&value);
    return ok;
}

/* As in SQL, positions before the first are counted in the length, and hold nothing. */
static bool substring(calculator *work, const expr_value *const *operands, text *part,
                      shf_error *error) {
    int64_t start = 0;
    int64_t length = 0;
    if (!read_count(work, operands[1], &start, error) ||
        !read_count(work, operands[2], &length, error)) {
        return false;
    }
    if (length < 0) {
        return fail_input(error, NOWHERE, "the length of substr must not be negative");
    }
    int128 skipped = (int128)start - 1;
    *part = skip_characters(spell_operand(work, operands[0], 0), skipped);
    part->length -= skip_characters(*part, skipped < 0 ? length + skipped : length).length;
    return true;
}

static bool add_within_limit(calculator *work, text piece, shf_error *error) {
    if (work->made.length + piece.length > work->text_limit) {
        return fail_text_limit(error);
    }
    buffer_add(&work->made, piece);
    return true;
}

static bool replace_all(calculator *work, text rest, text old, text new, shf_error *error) {
    while (old.length > 0 && rest.length > 0) {
        const char *found = memmem(rest.bytes, rest.length, old.bytes, old.length);
        if (found == NULL) {
            break;
        }
        text before = {rest.bytes, (size_t)(found - rest.bytes)};
        if (!add_within_limit(work, before, error) || !add_within_limit(work, new, error)) {
            return false;
        }
        rest = text_after(rest, before.length + old.length);
    }
    return add_within_limit(work, rest, error);
}

static bool date_part(calculator *work, operation op, const expr_value *operand, expr_value *out,
                      shf_error *error) {
    const char *format = operand->format == NULL ? NULL : operand->format->date_format;
    text written = spell_operand(work, operand, 0);
    moment when;
    if (!moment_read(&when, written, format)) {
        return fail_moment(error, written, format);
    }
    if (op == OP_YEAR) {
        out->number = number_decimal(when.year, 0);
        ring_reduce(work->numbers, &out->number);
        return true;
    }
    out->format = &COMPUTED_DATE;
    out->text = (text){written.bytes, op == OP_DATE ? DATE_LENGTH : MONTH_LENGTH};
    /* Most ISO cells already begin with the answer, which then needs no copy. */
    if (format != NULL || !is_digit(written.bytes[0]) || written.bytes[7] != '-') {
        char day[DATE_LENGTH];
        moment_spell_day(day, &when);
        buffer_add_bytes(&work->made, day, out->text.length);
        out->text = buffer_text(&work->made);
    }
    return true;
}

static bool make_text(calculator *work, operation op, const expr_value *const *operands,
                      shf_error *error) {
    text first = spell_operand(work, operands[0], 0);
    switch (op) {
    case OP_LOWER:
        lower_text(&work->made, first);
        break;
    case OP_UPPER:
        upper_text(&work->made, first);
        break;
    case OP_CONCAT:
        return add_within_limit(work, first, error) &&
               add_within_limit(work, spell_operand(work, operands[1], 1), error);
    default:
        return replace_all(work, first, spell_operand(work, operands[1], 1),
                           spell_operand(work, operands[2], 2), error);
    }
    return work->made.length <= work->text_limit || fail_text_limit(error);
}

static bool edit_text(calculator *work, operation op, const expr_value *const *operands,
                      expr_value *out, shf_error *error) {
    /* What is made from a cell is still in its file's dialect. */
    out->format = operands[op == OP_CONCAT && operands[0]->format == NULL ? 1 : 0]->format;
    if (op == OP_TRIM) {
        out->text = trim_white_space(spell_operand(work, operands[0], 0));
    } else if (op == OP_EXTRACT) {
        if (!patterns_extract(&work->patterns, spell_operand(work, operands[1], 1),
                              spell_operand(work, operands[0], 0), &out->text, error)) {
            return false;
        }
        if (out->text.bytes == NULL) {
            *out = (expr_value){0};
            return true;
        }
    } else if (op == OP_SUBSTR) {
        if (!substring(work, operands, &out->text, error)) {
            return false;
        }
    } else {
        bool ok = make_text(work, op, operands, error);
        out->text = buffer_text(&work->made);
        return ok;
    }
    /* A part of a number's spelling has no operand to lie in. */
    if (operands[0]->type == EXPR_NUMBER) {
        buffer_add(&work->made, out->text);
        out->text = buffer_text(&work->made);
    }
    return true;
}

bool calculate_text(calculator *work, operation op, const expr_value *const *operands,
                    expr_value *out, shf_error *error) {
    bool ok = op == OP_DATE || op == OP_MONTH || op == OP_YEAR
                  ? date_part(work, op, operands[0], out, error)
                  : edit_text(work, op, operands, out, error);
    bool failed = work->made.failed;
    for (unsigned i = 0; i < MAX_OPERANDS; i++) {
        failed = failed || work->spelled[i].failed;
    }
    return failed ? fail_memory(error) : ok;
}
