/* The core schema of YAML 1.2. */
#include "core/formats/yaml/tree.h"

#include "core/value/scan.h"

typedef struct yaml_word {
    const char *spellings[4];
    json_type type;
    const char *value;
} yaml_word;

static const yaml_word WORDS[] = {
    {{"null", "Null", "NULL", "~"}, JSON_NULL, "null"},
    {{""}, JSON_NULL, "null"},
    {{"true", "True", "TRUE"}, JSON_TRUE, "true"},
    {{"false", "False", "FALSE"}, JSON_FALSE, "false"},
    {{".inf", ".Inf", ".INF"}, JSON_STRING, ".inf"},
    {{"+.inf", "+.Inf", "+.INF"}, JSON_STRING, ".inf"},
    {{"-.inf", "-.Inf", "-.INF"}, JSON_STRING, "-.inf"},
    {{".nan", ".NaN", ".NAN"}, JSON_STRING, ".nan"},
};

static bool read_word(json_piece *piece, text written) {
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        const yaml_word *word = &WORDS[i];
        for (size_t form = 0; form < 4 && word->spellings[form] != NULL; form++) {
            if (text_is(written, word->spellings[form])) {
                piece->type = word->type;
                piece->spelling = text_of(word->value);
                piece->tag = word->type == JSON_STRING ? "!!float" : NULL;
                return true;
            }
        }
    }
    return false;
}

static bool consists_of(text digits, const char *choices) {
    for (size_t i = 0; i < digits.length; i++) {
        if (!is_among(digits.bytes[i], choices)) {
            return false;
        }
    }
    return digits.length > 0;
}

/* 8 or 16 for an integer in that base, else 0. */
static int base_of(text written) {
    if (text_starts_with(written, "0o") && consists_of(text_after(written, 2), "01234567")) {
        return 8;
    }
    bool is_hexadecimal = text_starts_with(written, "0x") &&
                          consists_of(text_after(written, 2), "0123456789abcdefABCDEF");
    return is_hexadecimal ? 16 : 0;
}

/* `written` ends in a NUL. */
static bool read_in_base(json_piece *piece, text written, int base, arena *pool, shf_error *error) {
    if ((written.length - 2) * (base == 8 ? 3 : 4) > NUMBER_MAX_BITS) {
        return fail_number_limit(error);
    }
    mpz_t value;
    mpz_init_set_str(value, written.bytes + 2, base);
    char *digits = arena_allocate(pool, mpz_sizeinbase(value, 10) + 2, 1);
    if (digits != NULL) {
        piece->type = JSON_NUMBER;
        piece->spelling = text_of(mpz_get_str(digits, 10, value));
    }
    mpz_clear(value);
    return arena_check(pool, error);
}

/* Leaves the piece as it is if the text is no decimal numeral. */
static bool read_decimal(json_piece *piece, text written, arena *pool, shf_error *error) {
    text rest = written;
    bool is_negative = take_sign(&rest);
    text whole = take_digits(&rest);
    text fraction = take_char(&rest, '.') ? take_digits(&rest) : (text){"", 0};
    text exponent = rest;
    text power = text_of("0");
    if (take_char(&rest, 'e') || take_char(&rest, 'E')) {
        take_sign(&rest);
        power = take_digits(&rest);
    }
    if (rest.length > 0 || whole.length + fraction.length == 0 || power.length == 0) {
        return true;
    }
    if (power.length > MAX_EXPONENT_DIGITS) {
        return fail_input(error, NOWHERE,
                          "YAML reads %.*s as a number, whose exponent is past the limit of three "
                          "digits; if it is text, put it in quotes",
                          TEXT_ARG(written));
    }
    if (written.length > NUMBER_MAX_BITS) {
        return fail_number_limit(error);
    }
    while (take_char(&whole, '0')) {
    }
    piece->type = JSON_NUMBER;
    piece->spelling = arena_format(pool, "%s%s%.*s%s%.*s%.*s", is_negative ? "-" : "",
                                   whole.length == 0 ? "0" : "", (int)whole.length, whole.bytes,
                                   fraction.length > 0 ? "." : "", (int)fraction.length,
                                   fraction.bytes, (int)exponent.length, exponent.bytes);
    return arena_check(pool, error);
}

static bool resolve_plain(json_piece *piece, text written, arena *pool, shf_error *error) {
    int base = base_of(written);
    if (base != 0) {
        return read_in_base(piece, written, base, pool, error);
    }
    return read_word(piece, written) || read_decimal(piece, written, pool, error);
}

static bool fits_tag(const json_piece *piece, text tag, text written) {
    switch (piece->type) {
    case JSON_NULL:
        return text_is(tag, "!!null");
    case JSON_NUMBER:
        take_sign(&written);
        return text_is(tag, "!!float") ||
               (text_is(tag, "!!int") &&
                (base_of(written) != 0 || consists_of(written, "0123456789")));
    case JSON_STRING:
        return piece->tag != NULL && text_is(tag, "!!float");
    default:
        return text_is(tag, "!!bool");
    }
}

bool yaml_resolve_scalar(json_piece *piece, text written, bool is_plain, arena *pool,
                         shf_error *error) {
    piece->type = JSON_STRING;
    piece->spelling = written;
    if (piece->tag == NULL) {
        return !is_plain || resolve_plain(piece, written, pool, error);
    }
    text tag = text_of(piece->tag);
    if (text_is(tag, "!") || text_is(tag, "!!str")) {
        piece->tag = NULL;
    } else if (text_is(tag, "!!null") || text_is(tag, "!!bool") || text_is(tag, "!!int") ||
               text_is(tag, "!!float")) {
        piece->tag = NULL;
        return resolve_plain(piece, written, pool, error) &&
               (fits_tag(piece, tag, written) ||
                fail_input(error, NOWHERE, "\"%.*s\" is no %s; correct it, or remove the tag",
                           TEXT_ARG(written), tag.bytes));
    }
    return true;
}

bool yaml_looks_octal(text written) {
    take_sign(&written);
    bool has_zero = false;
    while (take_char(&written, '0')) {
        has_zero = true;
    }
    return has_zero && written.length > 1 && consists_of(written, "01234567");
}
