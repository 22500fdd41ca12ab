#include "core/expr/compile/token.h"

#include "core/base/variables.h"
#include "core/value/fold.h"
#include "core/value/scan.h"

#include <strings.h>
#include <utf8proc.h>

/* Longer symbols stand before their prefixes. */
static const char *const SYMBOLS[] = {"!=", "<=", ">=", "(", ")", ",", "+", "-",
                                      "*",  "/",  "%",  "^", "=", "<", ">", NULL};

#define QUOTE_REMEDY "put a text in 'single quotes', and a name in `backquotes`"

/* What other languages and word processors write. */
typedef struct foreign_spelling {
    const char *written;
    const char *remedy;
} foreign_spelling;

static const foreign_spelling FOREIGN_SYMBOLS[] = {
    {"==", "write ="},
    {"<>", "write !="},
    {"**", "write ^ for a power"},
    {"${", "write $NAME, without braces"},
    {"&&", "write and"},
    {"||", "write or, or concat(a, b) to join texts"},
    {"\"", QUOTE_REMEDY},
    {"‘", QUOTE_REMEDY},
    {"’", QUOTE_REMEDY},
    {"“", QUOTE_REMEDY},
    {"−", "write a plain -"},
};

static const foreign_spelling FOREIGN_WORDS[] = {
    {"true", "write the text 'true'"},
    {"false", "write the text 'false'"},
    {"null", "test for a blank with is_blank(x)"},
    {"is", "test for a blank with is_blank(x), and compare with ="},
    {"between", "write x >= a and x <= b"},
    {"like", "compare a part of the text, as in substr(x, 1, 2) = 'ab', or use extract"},
};

/* The size of the letter, digit, mark or underscore that `rest` starts with; else 0. */
static size_t name_character_size(text rest) {
    if (rest.length > 0 && (unsigned char)rest.bytes[0] < 0x80) {
        char letter = (char)(rest.bytes[0] | 0x20);
        return (letter >= 'a' && letter <= 'z') || is_digit(rest.bytes[0]) || rest.bytes[0] == '_';
    }
    utf8proc_int32_t code = 0;
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)rest.bytes,
                                             (utf8proc_ssize_t)rest.length, &code);
    if (size <= 0) {
        return 0;
    }
    utf8proc_category_t category = utf8proc_category(code);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO ? (size_t)size : 0;
}

/* A name may start with a #, as #row does, and hold points, as the nested member a.b does. */
static size_t name_part_size(text rest, char joining) {
    size_t joined = take_char(&rest, joining);
    size_t size = name_character_size(rest);
    return size == 0 ? 0 : joined + size;
}

static void skip_word(text *rest) {
    for (size_t size = name_part_size(*rest, '#'); size > 0; size = name_part_size(*rest, '.')) {
        *rest = text_after(*rest, size);
    }
}

static bool skip_number(text *rest, shf_error *error) {
    take_digits(rest);
    if (take_char(rest, '.')) {
        take_digits(rest);
    }
    text ahead = *rest;
    if (take_char(&ahead, 'e') || take_char(&ahead, 'E')) {
        take_sign(&ahead);
        if (take_digits(&ahead).length > 0) {
            *rest = ahead;
        }
    }
    return name_character_size(*rest) == 0 ||
           fail_input(error, NOWHERE,
                      "a number runs into a name; put * between them, or put a name that starts "
                      "with a digit in `backquotes`");
}

/* A quote that is written twice stands for itself. */
static bool skip_quoted(text *rest, shf_error *error) {
    char quote = rest->bytes[0];
    while (take_char(rest, quote)) {
        const char *end = memchr(rest->bytes, quote, rest->length);
        if (end == NULL) {
            return fail_input(error, NOWHERE, "this %c is never closed", quote);
        }
        *rest = text_after(*rest, (size_t)(end - rest->bytes) + 1);
    }
    return true;
}

static bool starts_with(text rest, const char *symbol) {
    return rest.bytes[0] == symbol[0] && text_starts_with(rest, symbol);
}

static bool skip_symbol(text *rest, shf_error *error) {
    for (size_t i = 0; i < sizeof FOREIGN_SYMBOLS / sizeof *FOREIGN_SYMBOLS; i++) {
        if (starts_with(*rest, FOREIGN_SYMBOLS[i].written)) {
            return fail_input(error, NOWHERE, "unexpected %s; %s", FOREIGN_SYMBOLS[i].written,
                              FOREIGN_SYMBOLS[i].remedy);
        }
    }
    for (const char *const *symbol = SYMBOLS; *symbol != NULL; symbol++) {
        if (starts_with(*rest, *symbol)) {
            *rest = text_after(*rest, strlen(*symbol));
            return true;
        }
    }
    text character = {rest->bytes, 1};
    while (character.length < rest->length && is_continuation_byte(rest->bytes[character.length])) {
        character.length++;
    }
    return fail_input(error, NOWHERE,
                      "unexpected \"%.*s\"; a name with such a character goes in `backquotes`",
                      TEXT_ARG(character));
}

static bool skip_token(text *rest, token_kind *kind, shf_error *error) {
    char first = rest->bytes[0];
    if (is_digit(first) || (first == '.' && rest->length > 1 && is_digit(rest->bytes[1]))) {
        *kind = TOKEN_NUMBER;
        return skip_number(rest, error);
    }
    if (first == '\'' || first == '`') {
        *kind = first == '`' ? TOKEN_QUOTED_NAME : TOKEN_TEXT;
        return skip_quoted(rest, error);
    }
    text variable = variable_name_at(text_after(*rest, 1));
    if (first == '$' && variable.length > 0) {
        *kind = TOKEN_VARIABLE;
        *rest = text_after(*rest, 1 + variable.length);
        return true;
    }
    if (name_part_size(*rest, '#') > 0) {
        *kind = TOKEN_WORD;
        skip_word(rest);
        return true;
    }
    *kind = TOKEN_SYMBOL;
    return skip_symbol(rest, error);
}

bool token_take(text *rest, token *out, shf_error *error) {
    *rest = skip_white_space(*rest);
    *out = (token){TOKEN_END, *rest};
    if (rest->length > 0 && !skip_token(rest, &out->kind, error)) {
        return false;
    }
    out->spelling.length -= rest->length;
    return true;
}

bool token_is(const token *next, const char *spelling) {
    if (next->kind == TOKEN_SYMBOL) {
        return next->spelling.bytes[0] == spelling[0] && text_is(next->spelling, spelling);
    }
    return next->kind == TOKEN_WORD && next->spelling.length == strlen(spelling) &&
           strncasecmp(next->spelling.bytes, spelling, next->spelling.length) == 0;
}

bool token_refuse_foreign(const token *word, shf_error *error) {
    for (size_t i = 0; i < sizeof FOREIGN_WORDS / sizeof *FOREIGN_WORDS; i++) {
        if (token_is(word, FOREIGN_WORDS[i].written)) {
            return fail_input(error, NOWHERE, "expressions have no word \"%.*s\"; %s",
                              TEXT_ARG(word->spelling), FOREIGN_WORDS[i].remedy);
        }
    }
    return true;
}

void token_unquote(buffer *out, const token *quoted) {
    text written = quoted->spelling;
    out->length = 0;
    for (size_t i = 1; i + 1 < written.length; i++) {
        buffer_add_char(out, written.bytes[i]);
        i += written.bytes[i] == written.bytes[0];
    }
}
