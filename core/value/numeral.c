#include "core/value/numeral.h"

#include "core/value/scan.h"

#define NO_BREAK_SPACE "\xc2\xa0"
#define NARROW_NO_BREAK_SPACE "\xe2\x80\xaf"
#define THIN_SPACE "\xe2\x80\x89"
#define RIGHT_QUOTE "\xe2\x80\x99"
#define MINUS_SIGN "\xe2\x88\x92"

static const char *const SPACES[] = {" ", NO_BREAK_SPACE, NARROW_NO_BREAK_SPACE, THIN_SPACE, NULL};
static const char *const GROUPING_MARKS[] = {
    ",", ".", "'", RIGHT_QUOTE, " ", NO_BREAK_SPACE, NARROW_NO_BREAK_SPACE, THIN_SPACE, NULL};

typedef struct numeral_parts {
    text whole; /* with its grouping marks */
    text fraction;
    char point; /* 0 if there is none */
    int exponent;
    bool negative;
    currency unit;
} numeral_parts;

static size_t add_digits(text *rest, uint64_t *digits) {
    uint64_t sum = *digits;
    size_t count = 0;
    for (; count < rest->length && is_digit(rest->bytes[count]); count++) {
        sum = sum * 10 + (uint64_t)(rest->bytes[count] - '0');
    }
    *digits = sum;
    *rest = text_after(*rest, count);
    return count;
}

bool scan_long_numeral(text cell, char point, plain_numeral *out) {
    *out = (plain_numeral){0};
    out->whole_length = add_digits(&cell, &out->digits);
    if (cell.length > 1 && take_char(&cell, point)) {
        out->scale = add_digits(&cell, &out->digits);
    }
    return cell.length == 0 && out->whole_length + out->scale <= NUMBER_MAX_SCALE;
}

static bool take_text(text *rest, text wanted) {
    if (wanted.length == 0 || rest->length < wanted.length ||
        memcmp(rest->bytes, wanted.bytes, wanted.length) != 0) {
        return false;
    }
    *rest = text_after(*rest, wanted.length);
    return true;
}

/* Gives the choice that it took, or an empty text. */
static text take_one_of(text *rest, const char *const *choices) {
    for (; *choices != NULL; choices++) {
        if (take_text(rest, text_of(*choices))) {
            return text_of(*choices);
        }
    }
    return (text){"", 0};
}

static void skip_spaces(text *rest) {
    while (take_one_of(rest, SPACES).length > 0) {
    }
}

static bool is_decimal_mark(char byte, const numeral_marks *marks) {
    if (marks->thousands.length == 1 && marks->thousands.bytes[0] == byte) {
        return false;
    }
    return (byte == '.' && marks->decimal != DECIMAL_COMMA) ||
           (byte == ',' && marks->decimal != DECIMAL_POINT);
}

/* The mark that groups the digits, where `rest` follows the first of them. */
static text grouping_mark(text rest, numeral_style style, const numeral_marks *marks) {
    if (take_text(&rest, marks->thousands)) {
        return marks->thousands;
    }
    if (style != NUMERAL_MONEY) {
        /* Spreadsheets write a no-break space where their users see a space. */
        return text_is(marks->thousands, " ") ? take_one_of(&rest, SPACES) : (text){"", 0};
    }
    text mark = take_one_of(&rest, GROUPING_MARKS);
    if (mark.length == 0 || !is_decimal_mark(mark.bytes[0], marks)) {
        return mark;
    }
    /* Where either mark could be the decimal one, only a later mark shows that this is not. */
    take_digits(&rest);
    bool followed = take_char(&rest, '.') || take_char(&rest, ',');
    return marks->decimal == DECIMAL_EITHER && followed ? mark : (text){"", 0};
}

/* Takes ",234,567", or ",23,456" as in India. A mark anywhere else, as in 1,50, is left. */
static bool take_groups(text *rest, text mark) {
    bool grouped = false;
    text ahead = *rest;
    while (take_text(&ahead, mark)) {
        size_t length = take_digits(&ahead).length;
        if (length == 3) {
            *rest = ahead;
            grouped = true;
        } else if (length != 2) {
            break;
        }
    }
    return grouped;
}

static bool take_exponent(text *rest, int *exponent) {
    if (!take_char(rest, 'e') && !take_char(rest, 'E')) {
        return true;
    }
    bool downward = take_sign(rest);
    text digits = take_digits(rest);
    if (digits.length == 0 || digits.length > MAX_EXPONENT_DIGITS) {
        return false;
    }
    *exponent = downward ? -value_of_digits(digits) : value_of_digits(digits);
    return true;
}

static bool take_unsigned(text *rest, numeral_style style, const numeral_marks *marks,
                          numeral_parts *parts) {
    parts->whole = take_digits(rest);
    text mark = grouping_mark(*rest, style, marks);
    bool leading_zero = parts->whole.length > 0 && parts->whole.bytes[0] == '0';
    bool grouped = parts->whole.length > 0 && !leading_zero && take_groups(rest, mark);
    parts->whole.length = (size_t)(rest->bytes - parts->whole.bytes);
    if (style == NUMERAL_AUTO && leading_zero && parts->whole.length > 1) {
        return false;
    }
    if (rest->length > 0 && is_decimal_mark(rest->bytes[0], marks) &&
        !(grouped && mark.bytes[0] == rest->bytes[0])) {
        parts->point = rest->bytes[0];
        *rest = text_after(*rest, 1);
        parts->fraction = take_digits(rest);
    }
    return parts->whole.length + parts->fraction.length > 0 &&
           take_exponent(rest, &parts->exponent);
}

/* An amount may have both a sign and a code that fits it, as in $5 USD. */
static void take_currencies(text *rest, numeral_parts *parts, size_t *count) {
    skip_spaces(rest);
    for (currency unit = take_currency(rest); unit != NO_CURRENCY; unit = take_currency(rest)) {
        parts->unit = currency_meet(parts->unit, unit);
        ++*count;
        skip_spaces(rest);
    }
}

static bool take_minus(text *rest) {
    return take_char(rest, '-') || take_text(rest, text_of(MINUS_SIGN));
}

/* The E of 5EUR starts no exponent. */
static bool take_amount(text *rest, const numeral_marks *marks, numeral_parts *parts) {
    text amount = {rest->bytes, 0};
    for (; amount.length < rest->length; amount.length++) {
        text ahead = text_after(*rest, amount.length);
        if (ahead.bytes[0] == 'E' && take_currency(&ahead) != NO_CURRENCY) {
            break;
        }
    }
    size_t after = rest->length - amount.length;
    bool taken = take_unsigned(&amount, NUMERAL_MONEY, marks, parts);
    *rest = (text){amount.bytes, amount.length + after};
    return taken;
}

/* The currency may stand on either side of the amount, and of its sign or brackets. */
static bool take_money(text *rest, const numeral_marks *marks, numeral_parts *parts) {
    size_t currencies = 0;
    take_currencies(rest, parts, &currencies);
    bool bracketed = take_char(rest, '(');
    parts->negative = bracketed || take_minus(rest);
    bool is_signed = parts->negative || take_char(rest, '+');
    take_currencies(rest, parts, &currencies);
    if (!take_amount(rest, marks, parts)) {
        return false;
    }
    take_currencies(rest, parts, &currencies);
    if (bracketed && !take_char(rest, ')')) {
        return false;
    }
    parts->negative |= !is_signed && take_minus(rest);
    take_currencies(rest, parts, &currencies);
    return parts->unit != MIXED_CURRENCIES && currencies <= 1U + is_currency_code(parts->unit);
}

bool spells_code(text cell) {
    text rest = text_trim(cell);
    bool has_start = take_char(&rest, '+') || (take_digits(&rest).length > 0 &&
                                               (take_char(&rest, 'E') || take_char(&rest, 'e')));
    return has_start && take_digits(&rest).length > 0 && rest.length == 0;
}

/* Those who write $ or £ group by commas. */
static bool may_be_grouped(const numeral_parts *parts, text cell) {
    bool is_english = memchr(cell.bytes, '$', cell.length) != NULL ||
                      memmem(cell.bytes, cell.length, "£", strlen("£")) != NULL;
    return parts->fraction.length == 3 && parts->exponent == 0 && parts->whole.length >= 1 &&
           parts->whole.length <= 3 && parts->whole.bytes[0] != '0' &&
           (parts->point == '.' || is_english);
}

numeral_reading numeral_read_any(number *out, text cell, numeral_style style,
                                 const numeral_marks *marks, numeral_details *details) {
    text rest = text_trim(cell);
    if (rest.length == 0 || (style == NUMERAL_AUTO && marks->codes_are_text && spells_code(rest))) {
        return NUMERAL_NONE;
    }
    numeral_parts parts = {.negative = style != NUMERAL_MONEY && take_sign(&rest)};
    bool taken = style == NUMERAL_MONEY ? take_money(&rest, marks, &parts)
                                        : take_unsigned(&rest, style, marks, &parts);
    if (!taken || rest.length > 0) {
        return NUMERAL_NONE;
    }
    if (!number_set_digits(out, parts.whole, parts.fraction, parts.exponent)) {
        number_clear(out);
        return NUMERAL_TOO_LONG;
    }
    if (parts.negative) {
        number_negate(out, out);
    }
    if (details != NULL) {
        *details = (numeral_details){parts.unit, may_be_grouped(&parts, cell)};
    }
    if (parts.point == 0) {
        return NUMERAL_WHOLE;
    }
    return parts.point == '.' ? NUMERAL_WITH_POINT : NUMERAL_WITH_COMMA;
}

static bool reads_as(text cell, numeral_style style, decimal_mark decimal, text thousands) {
    const numeral_marks marks = {.decimal = decimal, .thousands = thousands};
    number value = {0};
    bool found = numeral_found(numeral_read(&value, cell, style, &marks));
    number_clear(&value);
    return found;
}

static bool reads_with_some_grouping(text cell, numeral_style style) {
    for (const char *const *mark = GROUPING_MARKS; *mark != NULL; mark++) {
        if (memmem(cell.bytes, cell.length, *mark, strlen(*mark)) != NULL &&
            reads_as(cell, style, DECIMAL_EITHER, text_of(*mark))) {
            return true;
        }
    }
    return false;
}

bool needs_money_type(text cell) {
    const text none = {"", 0};
    return reads_as(cell, NUMERAL_MONEY, DECIMAL_EITHER, none) &&
           !reads_as(cell, NUMERAL_NUMBER, DECIMAL_EITHER, none) &&
           !reads_with_some_grouping(cell, NUMERAL_NUMBER);
}

/* Listing an amount among the blanks would discard it. */
static bool may_stand_for_blank(text cell) {
    bool has_digit = false;
    for (size_t i = 0; i < cell.length; i++) {
        has_digit |= is_digit(cell.bytes[i]);
    }
    return !has_digit || cell.bytes[0] == '#';
}

bool add_advice_on_blanks(shf_error *error, text cell) {
    /* Of the usual spellings, only \N needs an escape in JSON. */
    if (cell.length == 0) {
        return fail_input(
            error, NOWHERE,
            "%s; if empty text stands for no value, set \"blanks\": [\"\"] on the view",
            error->message);
    }
    return fail_input(
        error, NOWHERE,
        "%s; if it stands for no value, set \"blanks\": [\"\", \"%s%.*s\"] on the view",
        error->message, text_starts_with(cell, "\\") ? "\\" : "", TEXT_ARG(cell));
}

static const char *remedy_for_words(text cell) {
    if (text_has_extension(text_trim(cell), "DR") || text_has_extension(text_trim(cell), "CR")) {
        return "; turn the mark into a sign with \"define\", as in "
               "replace(replace(amount, 'DR', '-'), 'CR', '') under the type money";
    }
    return "; correct it, or take the number out of it with \"define\" and replace or extract";
}

static const char *remedy_for(text cell, numeral_style style, const numeral_marks *marks) {
    if (reads_with_some_grouping(cell, style)) {
        if (reads_as(cell, style, DECIMAL_POINT, text_of(","))) {
            return "; if its commas group digits, set \"thousands\": \",\" and \"decimal\": \".\" "
                   "on the view";
        }
        return reads_as(cell, style, DECIMAL_COMMA, text_of("."))
                   ? "; if its points group digits, set \"thousands\": \".\" and \"decimal\": "
                     "\",\" on the view"
                   : "; say what its marks mean with the view's \"thousands\" and \"decimal\"";
    }
    decimal_mark other = marks->decimal == DECIMAL_COMMA ? DECIMAL_POINT : DECIMAL_COMMA;
    if (reads_as(cell, style, other, (text){"", 0})) {
        return other == DECIMAL_COMMA ? "; for a decimal comma, set \"decimal\": \",\" on the view"
                                      : "; for a decimal point, set \"decimal\": \".\" on the view";
    }
    if (needs_money_type(cell)) {
        return "; a column of \"type\": \"money\" reads such amounts";
    }
    return remedy_for_words(cell);
}

bool fail_numeral(shf_error *error, numeral_reading reading, text cell, numeral_style style,
                  const numeral_marks *marks) {
    if (reading == NUMERAL_TOO_LONG) {
        return fail_number_limit(error);
    }
    bool may_be_blank = may_stand_for_blank(cell);
    error_set_input(error, NOWHERE, "\"%.*s\" is not %s%s", TEXT_ARG(cell),
                    style == NUMERAL_MONEY ? "an amount of money" : "a number",
                    may_be_blank ? "" : remedy_for(cell, style, marks));
    return may_be_blank && add_advice_on_blanks(error, cell);
}
