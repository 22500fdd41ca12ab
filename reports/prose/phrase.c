#include "reports/prose/phrase.h"

#include "core/base/plural.h"
#include "core/base/printable.h"

#include <inttypes.h>
#include <stdio.h>
#include <utf8proc.h>

#define LONGEST_EXACT 14
#define ROUNDED_DIGITS 6
#define LONGEST_VALUE 100
#define MOST_ITEMS 12
#define MOST_NAMES 6
#define MOST_CELLS 7

text phrase_keep(arena *pool, buffer *written) {
    text kept = arena_copy(pool, buffer_text(written));
    pool->failed = pool->failed || written->failed;
    buffer_clear(written);
    return kept;
}

/* The first character of a non-empty text; negative if it is not valid UTF-8. */
static utf8proc_int32_t first_code(text value) {
    utf8proc_int32_t code = -1;
    utf8proc_iterate((const utf8proc_uint8_t *)value.bytes, (utf8proc_ssize_t)value.length, &code);
    return code;
}

size_t phrase_width(text value) {
    size_t width = 0;
    for (size_t i = 0; i < value.length; i++) {
        if (!is_continuation_byte(value.bytes[i])) {
            utf8proc_int32_t code = first_code(text_after(value, i));
            width += code < 0x80 ? 1 : (size_t)utf8proc_charwidth(code);
        }
    }
    return width;
}

void phrase_add_shortened(buffer *out, text value, size_t characters) {
    size_t end = 0;
    for (size_t taken = 0; taken < characters && end < value.length; taken++) {
        do {
            end++;
        } while (end < value.length && is_continuation_byte(value.bytes[end]));
    }
    buffer_add_bytes(out, value.bytes, end);
    buffer_add_string(out, end < value.length ? ELLIPSIS : "");
}

text phrase_count(arena *pool, uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    buffer out = {0};
    for (int i = 0; i < length; i++) {
        if (length > 4 && i > 0 && (length - i) % 3 == 0) {
            buffer_add_char(&out, ',');
        }
        buffer_add_char(&out, digits[i]);
    }
    return phrase_keep(pool, &out);
}

text phrase_counted(arena *pool, uint64_t count, const char *noun) {
    return arena_format(pool, "%s %s%s", phrase_count(pool, count).bytes, noun,
                        plural_ending(count));
}

/* 0.DIGITS times ten to the `point`, laid out as %g would, but whatever the locale. */
static text place_point(arena *pool, const char *digits, long point) {
    const char *sign = digits[0] == '-' ? "-" : "";
    digits += strlen(sign);
    long length = (long)strlen(digits);
    if (point > ROUNDED_DIGITS || point < -3) {
        return arena_format(pool, "≈%s%c%s%se%ld", sign, digits[0], length > 1 ? "." : "",
                            digits + 1, point - 1);
    }
    if (point <= 0) {
        return arena_format(pool, "≈%s0.%.*s%s", sign, (int)-point, "000", digits);
    }
    if (point >= length) {
        return arena_format(pool, "≈%s%s%.*s", sign, digits, (int)(point - length), "000000");
    }
    return arena_format(pool, "≈%s%.*s.%s", sign, (int)point, digits, digits + point);
}

text phrase_magnitude(arena *pool, text exact) {
    number value = {0};
    shf_error ignored;
    if (exact.length <= LONGEST_EXACT || !number_parse(&value, exact, &ignored) ||
        number_sign(&value) == 0) {
        buffer out = {0};
        phrase_add_shortened(&out, phrase_plain(pool, exact), LONGEST_VALUE);
        return phrase_keep(pool, &out);
    }
    mpq_t ratio;
    mpf_t rounded;
    mpq_init(ratio);
    mpf_init2(rounded, 64);
    number_get_mpq(ratio, &value);
    mpf_set_q(rounded, ratio);
    char digits[ROUNDED_DIGITS + 2];
    mp_exp_t point = 0;
    mpf_get_str(digits, &point, 10, ROUNDED_DIGITS, rounded);
    mpf_clear(rounded);
    mpq_clear(ratio);
    number_clear(&value);
    return place_point(pool, digits, point);
}

/* Odd spaces and format characters cannot be seen, and XML forbids the last two. */
static bool is_invisible(utf8proc_int32_t code) {
    if (code < 0x80) {
        return false;
    }
    utf8proc_category_t category = utf8proc_category(code);
    return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_CF || code == 0xfffe ||
           code == 0xffff;
}

static void add_visible(buffer *out, text value, bool ascii, bool in_quotes) {
    while (value.length > 0) {
        char escape[ESCAPE_SIZE];
        utf8proc_int32_t code = first_code(value);
        text character = printable_next(&value, escape);
        if (is_invisible(code) || (ascii && code >= 0x80)) {
            buffer_format(out, code > 0xffff ? "\\U%08x" : "\\u%04x", (unsigned)code);
            continue;
        }
        if (in_quotes && (code == '"' || code == '\\')) {
            buffer_add_char(out, '\\');
        }
        buffer_add(out, character);
    }
}

text phrase_plain(arena *pool, text value) {
    buffer out = {0};
    add_visible(&out, value, false, false);
    return phrase_keep(pool, &out);
}

static void add_quoted(buffer *out, text value, bool ascii) {
    buffer_add_char(out, '"');
    add_visible(out, value, ascii, true);
    buffer_add_char(out, '"');
}

void phrase_add_text(buffer *out, text value, bool ascii) {
    if (value.length == 0 || text_trim(value).length != value.length || text_is(value, "(blank)")) {
        add_quoted(out, value, ascii);
        return;
    }
    size_t start = out->length;
    add_visible(out, value, ascii, false);
    /* Quotes tell an escape from a backslash in the text. JSON text has its own. */
    bool is_json = value.bytes[0] == '"' || value.bytes[0] == '[' || value.bytes[0] == '{';
    if (out->length - start != value.length && !is_json) {
        out->length = start;
        add_quoted(out, value, ascii);
    }
}

static void add_value(arena *pool, buffer *out, const datum *value);

static void add_items(arena *pool, buffer *out, const datum *container, const char *separator,
                      size_t most) {
    size_t count = datum_count(container);
    size_t shown = count > most + 1 ? most : count;
    const datum *item = datum_first(container);
    for (size_t i = 0; i < shown; i++, item = item->next) {
        buffer_add_string(out, i > 0 ? separator : "");
        if (container->type == SHF_FIELD_RECORD) {
            buffer_format(out, "%s: ", phrase_plain(pool, text_of(item->name)).bytes);
        }
        add_value(pool, out, item);
    }
    if (shown < count) {
        buffer_format(out, " and %s more", phrase_count(pool, count - shown).bytes);
    }
}

static void add_value(arena *pool, buffer *out, const datum *value) {
    if (value == NULL || value->type == SHF_FIELD_NULL) {
        buffer_add_string(out, "(blank)");
    } else if (value->type == SHF_FIELD_BOOL) {
        buffer_add_string(out, value->truth ? "yes" : "no");
    } else if (value->type == SHF_FIELD_LIST || value->type == SHF_FIELD_RECORD) {
        buffer_add_char(out, value->type == SHF_FIELD_LIST ? '[' : '{');
        add_items(pool, out, value, ", ", MOST_ITEMS);
        buffer_add_char(out, value->type == SHF_FIELD_LIST ? ']' : '}');
    } else {
        buffer whole = {0};
        phrase_add_text(&whole, value->spelling, false);
        phrase_add_shortened(out, buffer_text(&whole), LONGEST_VALUE);
        pool->failed = pool->failed || whole.failed;
        buffer_clear(&whole);
    }
}

text phrase_value(arena *pool, const datum *value) {
    bool is_single = value != NULL && value->type == SHF_FIELD_LIST && datum_count(value) == 1;
    buffer out = {0};
    add_value(pool, &out, is_single ? value->first : value);
    return phrase_keep(pool, &out);
}

text phrase_names(arena *pool, const datum *names) {
    buffer out = {0};
    add_items(pool, &out, names, ", ", MOST_NAMES);
    return phrase_keep(pool, &out);
}

text phrase_path(arena *pool, const datum *path) {
    buffer out = {0};
    add_items(pool, &out, path, " → ", MOST_ITEMS);
    return phrase_keep(pool, &out);
}

text phrase_label(arena *pool, const char *name) {
    buffer out = {0};
    add_visible(&out, text_of(name), false, false);
    for (size_t i = 0; !out.failed && i < out.length; i++) {
        if (out.bytes[i] == '_') {
            out.bytes[i] = ' ';
        }
    }
    return phrase_keep(pool, &out);
}

static void add_key(arena *pool, buffer *out, const datum *key) {
    bool is_composite = datum_count(key) > 1;
    buffer_add_string(out, is_composite ? "key (" : "key ");
    for (const datum *part = datum_first(key); part != NULL; part = part->next) {
        text spelling = datum_text(part);
        if (spelling.length > 0 && spelling.length <= LONGEST_VALUE &&
            memchr(spelling.bytes, ',', spelling.length) != NULL) {
            add_quoted(out, spelling, false);
        } else {
            add_value(pool, out, part);
        }
        buffer_add_string(out, part->next != NULL ? ", " : "");
    }
    buffer_add_string(out, is_composite ? ")" : "");
}

static void add_element(arena *pool, buffer *out, const datum *array, const datum *index) {
    if (index == NULL && datum_text(array).length == 0) {
        buffer_add_string(out, "the array");
        return;
    }
    buffer_add_string(out, index == NULL ? "array " : "");
    if (datum_text(array).length > 0) {
        add_value(pool, out, array);
    } else {
        buffer_add_string(out, "index ");
    }
    if (index != NULL) {
        buffer_add_char(out, '[');
        add_items(pool, out, index, ", ", SIZE_MAX - 1);
        buffer_add_char(out, ']');
    }
}

text phrase_place(arena *pool, const datum *at) {
    buffer out = {0};
    for (const datum *part = datum_first(at); part != NULL && part->name != NULL;
         part = part->next) {
        text name = text_of(part->name);
        if (text_is(name, "index")) {
            continue;
        }
        buffer_add_string(&out, out.length > 0 ? ", " : "");
        if (text_is(name, "key")) {
            add_key(pool, &out, part);
        } else if (text_is(name, "array")) {
            add_element(pool, &out, part, datum_get(at, "index"));
        } else if (text_is(name, "row") && part->type == SHF_FIELD_RECORD) {
            buffer_add_string(&out, "row (");
            add_items(pool, &out, part, ", ", MOST_CELLS);
            buffer_add_char(&out, ')');
        } else if (text_is(name, "pointer")) {
            bool is_root = datum_text(part).length == 0;
            buffer_add(&out, is_root ? text_of("the root") : phrase_value(pool, part));
        } else {
            buffer_format(&out, "%s ", phrase_label(pool, part->name).bytes);
            add_value(pool, &out, part);
        }
    }
    return phrase_keep(pool, &out);
}
