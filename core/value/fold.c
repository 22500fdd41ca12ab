#include "core/value/fold.h"

#include <utf8proc.h>

#define NOT_UTF8 (-1)
#define SHARP_S 0xdf
#define DOTTED_CAPITAL_I 0x130
#define CAPITAL_SIGMA 0x3a3
/* No character folds and decomposes into more. */
#define MAX_EXPANSION 16

const char *const FOLD_NAMES[] = {"space", "case", "accents", NULL};

typedef struct character {
    int32_t code; /* NOT_UTF8 for a stray byte */
    text bytes;
} character;

static inline character take_character(text *rest) {
    character next = {(unsigned char)rest->bytes[0], {rest->bytes, 1}};
    if (next.code >= 0x80) {
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)rest->bytes,
                                                 (utf8proc_ssize_t)rest->length, &next.code);
        next.code = size > 0 ? next.code : NOT_UTF8;
        next.bytes.length = size > 0 ? (size_t)size : 1;
    }
    *rest = text_after(*rest, next.bytes.length);
    return next;
}

static void add_code(buffer *out, int32_t code) {
    utf8proc_uint8_t bytes[4];
    buffer_add_bytes(out, bytes, (size_t)utf8proc_encode_char(code, bytes));
}

static bool is_white_space(int32_t code) {
    if (code < 0x80) {
        return code == ' ' || (code >= '\t' && code <= '\r');
    }
    utf8proc_category_t category = utf8proc_category(code);
    return code == 0x85 || category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL ||
           category == UTF8PROC_CATEGORY_ZP;
}

/*
 * Marks above or below a letter, and Hebrew and Arabic points. Other marks, such as Indic vowels,
 * kana voicing and the stroke of "not equal", make a different character.
 */
static bool is_accent(int32_t code) {
    int class = utf8proc_get_property(code)->combining_class;
    return class >= 200 || (class >= 10 && class <= 35);
}

static void fold_beyond_ascii(buffer *out, character next, unsigned flags) {
    int options = ((flags & FOLD_CASE) ? UTF8PROC_CASEFOLD : 0) |
                  ((flags & (FOLD_ACCENTS | FOLD_FORM)) ? UTF8PROC_DECOMPOSE : 0);
    utf8proc_int32_t codes[MAX_EXPANSION];
    int boundary = 0;
    utf8proc_ssize_t count = utf8proc_decompose_char(next.code, codes, MAX_EXPANSION,
                                                     (utf8proc_option_t)options, &boundary);
    if (count < 0 || count > MAX_EXPANSION) {
        buffer_add(out, next.bytes);
        return;
    }
    for (utf8proc_ssize_t i = 0; i < count; i++) {
        if (!(flags & FOLD_ACCENTS) || !is_accent(codes[i])) {
            add_code(out, codes[i]);
        }
    }
}

/* Takes the run of ASCII from `least` up that `rest` starts with, which is all of most texts. */
static void change_ascii_case(buffer *out, text *rest, signed char least, bool upward) {
    size_t length = 0;
    while (length < rest->length && (signed char)rest->bytes[length] >= least) {
        length++;
    }
    char *changed = buffer_extend(out, length);
    for (size_t i = 0; changed != NULL && i < length; i++) {
        bool changes = (unsigned char)(rest->bytes[i] - (upward ? 'a' : 'A')) <= 'z' - 'a';
        changed[i] = (char)(rest->bytes[i] ^ (changes ? 'a' ^ 'A' : 0));
    }
    *rest = text_after(*rest, length);
}

void fold_text(buffer *out, text value, unsigned flags) {
    text rest = (flags & FOLD_SPACE) ? trim_white_space(value) : value;
    bool after_space = false;
    if (flags & FOLD_CASE) {
        change_ascii_case(out, &rest, (flags & FOLD_SPACE) ? '!' : 0, false);
    }
    while (rest.length > 0) {
        character next = take_character(&rest);
        bool space = (flags & FOLD_SPACE) && is_white_space(next.code);
        if (space) {
            buffer_add_string(out, after_space ? "" : " ");
        } else if (next.code >= 0x80) {
            fold_beyond_ascii(out, next, flags);
        } else if ((flags & FOLD_CASE) && next.code >= 'A' && next.code <= 'Z') {
            buffer_add_char(out, (char)(next.code - 'A' + 'a'));
        } else {
            buffer_add_char(out, next.bytes.bytes[0]);
        }
        after_space = space;
    }
}

static bool is_cased_letter(int32_t code) {
    utf8proc_category_t category = utf8proc_category(code);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LT;
}

static bool starts_with_cased_letter(text rest) {
    return rest.length > 0 && is_cased_letter(take_character(&rest).code);
}

/* utf8proc maps one character to one, and knows nothing of its neighbours. */
static void change_case(buffer *out, text rest, bool upward) {
    text whole = rest;
    change_ascii_case(out, &rest, 0, upward);
    bool in_word = rest.length > 0 && rest.length < whole.length && is_cased_letter(rest.bytes[-1]);
    while (rest.length > 0) {
        character next = take_character(&rest);
        if (next.code == NOT_UTF8) {
            buffer_add(out, next.bytes);
        } else if (upward && next.code == SHARP_S) {
            buffer_add_string(out, "SS");
        } else if (!upward && next.code == DOTTED_CAPITAL_I) {
            buffer_add_string(out, "i\u0307");
        } else if (!upward && next.code == CAPITAL_SIGMA) {
            buffer_add_string(out, in_word && !starts_with_cased_letter(rest) ? "ς" : "σ");
        } else {
            add_code(out, upward ? utf8proc_toupper(next.code) : utf8proc_tolower(next.code));
        }
        in_word = is_cased_letter(next.code) || (in_word && is_accent(next.code));
    }
}

void lower_text(buffer *out, text value) {
    change_case(out, value, false);
}

void upper_text(buffer *out, text value) {
    change_case(out, value, true);
}

text skip_white_space(text value) {
    text rest = value;
    while (rest.length > 0 && is_white_space(take_character(&rest).code)) {
        value = rest;
    }
    return value;
}

text trim_white_space(text value) {
    value = skip_white_space(value);
    while (value.length > 0) {
        size_t last = value.length - 1;
        while (last > 0 && is_continuation_byte(value.bytes[last])) {
            last--;
        }
        text rest = text_after(value, last);
        if (!is_white_space(take_character(&rest).code) || rest.length > 0) {
            break;
        }
        value.length = last;
    }
    return value;
}
