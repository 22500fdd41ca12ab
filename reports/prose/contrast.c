#include "reports/prose/contrast.h"

#include "core/base/order.h"
#include "core/value/scan.h"

#include <stdlib.h>
#include <utf8proc.h>

#define LONGEST_TEXT 60
#define LEAD_IN 20
#define MOST_SIGNIFICANT_DIGITS 40
#define LONGEST_VECTOR 6
#define MOST_COORDINATES 4
/* Normalising is the slow part, and a cell may be megabytes long. */
#define LONGEST_NORMALISED 4096

/* The length of the whole characters that both start with. */
static size_t common_prefix(text a, text b) {
    size_t length = 0;
    while (length < a.length && length < b.length && a.bytes[length] == b.bytes[length]) {
        length++;
    }
    while (length > 0 && length < a.length && is_continuation_byte(a.bytes[length])) {
        length--;
    }
    return length;
}

static text normal_form(arena *pool, text value) {
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_ssize_t length =
        utf8proc_map((const utf8proc_uint8_t *)value.bytes, (utf8proc_ssize_t)value.length, &mapped,
                     UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    if (length < 0) {
        pool->failed = pool->failed || length == UTF8PROC_ERROR_NOMEM;
        return value;
    }
    text kept = arena_copy(pool, (text){(const char *)mapped, (size_t)length});
    free(mapped);
    return kept;
}

/* Whether `b` is `a` with one ASCII character swapped for a Greek or Cyrillic one. */
static bool swaps_alphabet(text a, text b) {
    size_t at = common_prefix(a, b);
    if (at == a.length || b.length != a.length + 1) {
        return false;
    }
    unsigned char lead = (unsigned char)b.bytes[at];
    return lead >= 0xce && lead <= 0xd1 && text_equal(text_after(a, at + 1), text_after(b, at + 2));
}

static bool look_alike(arena *pool, text a, text b) {
    if (text_equal(a, b) || a.length > LONGEST_NORMALISED || b.length > LONGEST_NORMALISED) {
        return false;
    }
    return swaps_alphabet(a, b) || swaps_alphabet(b, a) ||
           text_equal(normal_form(pool, a), normal_form(pool, b));
}

static bool any_look_alike(arena *pool, const datum *const *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (look_alike(pool, datum_text(values[i]), datum_text(values[j]))) {
                return true;
            }
        }
    }
    return false;
}

static text cut_around(arena *pool, text whole, size_t difference) {
    size_t start = 0;
    if (phrase_width(whole) > LONGEST_TEXT && difference > LONGEST_TEXT - LEAD_IN) {
        start = difference - LEAD_IN;
        while (start > 0 && is_continuation_byte(whole.bytes[start])) {
            start--;
        }
    }
    buffer out = {0};
    buffer_add_string(&out, start > 0 ? ELLIPSIS : "");
    phrase_add_shortened(&out, text_after(whole, start), LONGEST_TEXT);
    return phrase_keep(pool, &out);
}

/* An opening quote on only one of the two does not count as their difference. */
static size_t first_difference(text shown, text other) {
    size_t quote = text_starts_with(shown, "\"") ? 1 : 0;
    size_t other_quote = text_starts_with(other, "\"") ? 1 : 0;
    return quote + common_prefix(text_after(shown, quote), text_after(other, other_quote));
}

static text without_outer_zeros(text digits) {
    while (take_char(&digits, '0')) {
    }
    while (digits.length > 0 && digits.bytes[digits.length - 1] == '0') {
        digits.length--;
    }
    return digits;
}

/* A cut would leave only the zeros of a very large or small number, so it gets an exponent. */
static text with_exponent(arena *pool, text spelling) {
    text rest = spelling;
    bool negative = take_char(&rest, '-');
    bool is_small = text_starts_with(rest, "0.");
    rest = text_after(rest, is_small ? 2 : 0);
    text all = take_digits(&rest);
    text digits = without_outer_zeros(all);
    if (all.length <= LONGEST_TEXT || rest.length > 0 || digits.length == 0 ||
        digits.length > MOST_SIGNIFICANT_DIGITS) {
        return spelling;
    }
    size_t leading = (size_t)(digits.bytes - all.bytes);
    /* With a needless zero it is a text, which must not look like another. */
    if (is_small ? leading + digits.length < all.length : leading > 0) {
        return spelling;
    }
    return arena_format(pool, "%s%c%s%.*se%s%zu", negative ? "-" : "", digits.bytes[0],
                        digits.length > 1 ? "." : "", (int)digits.length - 1, digits.bytes + 1,
                        is_small ? "-" : "", is_small ? leading + 1 : all.length - 1);
}

static void contrast_scalars(arena *pool, const datum *const *values, size_t count, text *shown) {
    bool ascii = any_look_alike(pool, values, count);
    text whole[CONTRAST_MOST_VALUES];
    for (size_t i = 0; i < count; i++) {
        if (values[i] == NULL || values[i]->type != SHF_FIELD_TEXT) {
            whole[i] = phrase_value(pool, values[i]);
            continue;
        }
        buffer out = {0};
        phrase_add_text(&out, with_exponent(pool, values[i]->spelling), ascii);
        whole[i] = phrase_keep(pool, &out);
    }
    for (size_t i = 0; i < count; i++) {
        /* Each shows where it leaves the value that it is most like. */
        size_t difference = 0;
        for (size_t other = 0; other < count; other++) {
            size_t shared = other == i ? 0 : first_difference(whole[i], whole[other]);
            difference = larger(shared, difference);
        }
        shown[i] = cut_around(pool, whole[i], difference);
    }
}

static bool all_equal(const datum *const *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (!text_equal(datum_text(items[0]), datum_text(items[i]))) {
            return false;
        }
    }
    return true;
}

static void contrast_vectors(arena *pool, const datum *const *values, size_t count, text *shown) {
    size_t length = datum_count(values[0]);
    bool in_full = length <= LONGEST_VECTOR;
    const datum *items[CONTRAST_MOST_VALUES];
    buffer lines[CONTRAST_MOST_VALUES] = {0};
    for (size_t i = 0; i < count; i++) {
        items[i] = datum_first(values[i]);
        buffer_add_string(&lines[i], length == 1 ? "" : "[");
    }
    size_t wanted = 0;
    for (size_t axis = 0; axis < length; axis++) {
        if ((in_full || !all_equal(items, count)) && (wanted++ < MOST_COORDINATES || in_full)) {
            text parts[CONTRAST_MOST_VALUES];
            contrast_scalars(pool, items, count, parts);
            text label = in_full ? NO_TEXT : arena_format(pool, "x%zu = ", axis);
            for (size_t i = 0; i < count; i++) {
                buffer_format(&lines[i], "%s%s%s", wanted > 1 ? ", " : "", label.bytes,
                              parts[i].bytes);
            }
        }
        for (size_t i = 0; i < count; i++) {
            items[i] = items[i]->next;
        }
    }
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(&lines[i], in_full ? "" : ", " ELLIPSIS);
        buffer_add_string(&lines[i], length == 1 ? "" : "]");
        shown[i] = phrase_keep(pool, &lines[i]);
    }
}

static bool are_vectors(const datum *const *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (values[i] == NULL || values[i]->type != SHF_FIELD_LIST ||
            datum_count(values[i]) != datum_count(values[0])) {
            return false;
        }
    }
    return count > 1;
}

void contrast_values(arena *pool, const datum *const *values, size_t count, text *shown) {
    if (are_vectors(values, count)) {
        contrast_vectors(pool, values, count, shown);
    } else {
        contrast_scalars(pool, values, count, shown);
    }
}
