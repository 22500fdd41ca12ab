#include "core/tables/join/patterns.h"

#include "core/tables/summary.h"
#include "core/value/calendar.h"
#include "core/value/moment.h"

#include <inttypes.h>

/* A code holds, from the top: significant digits, their power of ten, two flags, and a view. */
enum {
    VIEW_BITS = 16,
    FLAG_NEGATIVE = 1 << VIEW_BITS,
    FLAG_SPECIAL = 2 << VIEW_BITS, /* an offset is in seconds; a factor divides */
    POWER_SHIFT = VIEW_BITS + 2,
    POWER_BIAS = 32,
    DIGITS_SHIFT = POWER_SHIFT + 6,
    FACTOR_SCALE = 6,
    SECONDS_PER_HOUR = 3600,
    LEAST_HITS = 3
};

typedef enum plain_pattern {
    PATTERN_HOURS,
    PATTERN_ROUNDED,
    PATTERN_TRUNCATED,
    PATTERN_BLANK,
    PLAIN_PATTERN_COUNT
} plain_pattern;

static const struct {
    const char *kind;
    const char *phrase;
} PLAIN_PATTERNS[PLAIN_PATTERN_COUNT] = {
    {"whole_hours", "is off by a whole number of hours, as in another time zone"},
    {"rounding", "has the other value, rounded"},
    {"truncation", "has the other value, cut short"},
    {"blank", "is blank"}};

static void count_code(pattern_list *list, uint64_t code, size_t view) {
    code |= view;
    bool is_full = list->count == PATTERNS_KEPT;
    if (view >> VIEW_BITS != 0 || (is_full && code > list->codes[PATTERNS_KEPT - 1])) {
        return;
    }
    size_t at = 0;
    while (at < list->count && list->codes[at] < code) {
        at++;
    }
    if (at == list->count || list->codes[at] != code) {
        list->count += !is_full;
        size_t moved = (list->count - 1 - at) * sizeof code;
        memmove(list->codes + at + 1, list->codes + at, moved);
        memmove(list->hits + at + 1, list->hits + at, moved);
        list->codes[at] = code;
        list->hits[at] = 0;
    }
    list->hits[at]++;
}

static void count_plain(pattern_counts *counts, plain_pattern pattern, size_t view) {
    count_code(&counts->families[FAMILY_PLAIN], (uint64_t)pattern << DIGITS_SHIFT, view);
}

/* The amount is digits / 10^scale, and not 0. */
static void count_amount(pattern_list *list, uint64_t digits, int32_t scale, uint64_t flags,
                         size_t view) {
    for (; digits % 10 == 0; scale--) {
        digits /= 10;
    }
    if (digits >> (64 - DIGITS_SHIFT) == 0) {
        uint64_t power = (uint64_t)(POWER_BIAS - scale);
        count_code(list, digits << DIGITS_SHIFT | power << POWER_SHIFT | flags, view);
    }
}

static uint128 magnitude(int128 value) {
    return value < 0 ? -(uint128)value : (uint128)value;
}

static void note_factor(pattern_counts *counts, int128 usual, int128 odd, size_t view) {
    bool divides = magnitude(odd) < magnitude(usual);
    uint128 large = magnitude(divides ? usual : odd);
    uint128 small = magnitude(divides ? odd : usual);
    if (small == 0 || large > UINT64_MAX) {
        return;
    }
    large *= (uint64_t)POWERS_OF_TEN[FACTOR_SCALE];
    uint128 ratio = large / small;
    if (ratio * small == large && ratio <= UINT64_MAX) {
        uint64_t flags = divides ? FLAG_SPECIAL : 0;
        flags |= (usual < 0) != (odd < 0) ? FLAG_NEGATIVE : 0;
        count_amount(&counts->families[FAMILY_FACTOR], (uint64_t)ratio, FACTOR_SCALE, flags, view);
    }
}

/* Both are at one scale, at which the coarse one's last place is `unit`. */
static void note_lost_digits(pattern_counts *counts, int128 fine, int128 coarse, int64_t unit,
                             size_t view) {
    uint128 lost = magnitude(fine - coarse);
    if (2 * lost <= (uint64_t)unit) {
        count_plain(counts, PATTERN_ROUNDED, view);
    }
    if (lost < (uint64_t)unit && magnitude(coarse) + lost == magnitude(fine)) {
        count_plain(counts, PATTERN_TRUNCATED, view);
    }
}

static void note_numbers(pattern_counts *counts, bool is_time, viewed_value usual,
                         viewed_value odd) {
    const number *a = &usual.value->amount;
    const number *b = &odd.value->amount;
    if (a->is_big || b->is_big) {
        return;
    }
    int32_t scale = a->scale > b->scale ? a->scale : b->scale;
    int128 first = (int128)a->digits * POWERS_OF_TEN[scale - a->scale];
    int128 second = (int128)b->digits * POWERS_OF_TEN[scale - b->scale];
    uint128 offset = magnitude(second - first);
    if (offset == 0) {
        return;
    }
    if (offset <= UINT64_MAX) {
        uint64_t flags = is_time ? FLAG_SPECIAL : 0;
        flags |= second < first ? FLAG_NEGATIVE : 0;
        count_amount(&counts->families[FAMILY_OFFSET], (uint64_t)offset, scale, flags, odd.view);
    }
    uint128 second_unit = (uint64_t)POWERS_OF_TEN[scale];
    if (!is_time) {
        note_factor(counts, first, second, odd.view);
    } else if (offset < second_unit * SECONDS_PER_DAY &&
               offset % (second_unit * SECONDS_PER_HOUR) == 0) {
        count_plain(counts, PATTERN_HOURS, odd.view);
    }
    if (b->scale < scale) {
        note_lost_digits(counts, first, second, POWERS_OF_TEN[scale - b->scale], odd.view);
    } else if (a->scale < scale) {
        note_lost_digits(counts, second, first, POWERS_OF_TEN[scale - a->scale], usual.view);
    }
}

static bool read_instant(text words, cell_value *out) {
    moment when;
    if (words.length < DATE_LENGTH || words.bytes[4] != '-' || !moment_read(&when, words, NULL)) {
        return false;
    }
    moment_instant(&out->amount, &when);
    return true;
}

static void note_texts(pattern_counts *counts, viewed_value usual, viewed_value odd) {
    cell_value times[2] = {0};
    viewed_value shorter = odd.value->words.length < usual.value->words.length ? odd : usual;
    size_t length = shorter.value->words.length;
    /* One letter is more likely a code, such as t for true. */
    if (length > 1 && memcmp(usual.value->words.bytes, odd.value->words.bytes, length) == 0) {
        count_plain(counts, PATTERN_TRUNCATED, shorter.view);
    } else if (read_instant(usual.value->words, &times[0]) &&
               read_instant(odd.value->words, &times[1])) {
        note_numbers(counts, true, (viewed_value){&times[0], usual.view},
                     (viewed_value){&times[1], odd.view});
    }
    number_clear(&times[0].amount);
    number_clear(&times[1].amount);
}

void patterns_note(pattern_counts *counts, const column_rule *rule, viewed_value usual,
                   viewed_value odd) {
    value_type first = usual.value->type;
    value_type second = odd.value->type;
    if (first == VALUE_BLANK || second == VALUE_BLANK) {
        count_plain(counts, PATTERN_BLANK, first == VALUE_BLANK ? usual.view : odd.view);
    } else if (first == VALUE_NUMBER && second == VALUE_NUMBER) {
        note_numbers(counts, is_time_type(rule->type), usual, odd);
    } else if (first == VALUE_TEXT && second == VALUE_TEXT) {
        note_texts(counts, usual, odd);
    }
}

bool patterns_tally(const pattern_counts *counts, size_t column, tally_set *tallies,
                    shf_error *error) {
    bool ok = true;
    for (size_t family = 0; family < FAMILY_COUNT; family++) {
        const pattern_list *list = &counts->families[family];
        for (size_t i = 0; ok && i < list->count; i++) {
            tally_key key = {TALLY_PATTERNS, column * FAMILY_COUNT + family, list->codes[i]};
            ok = tally_add(tallies, key, list->hits[i], error);
        }
    }
    return ok;
}

static size_t view_in(uint64_t code) {
    return code & ((1U << VIEW_BITS) - 1);
}

/* A tie goes to the earlier family, and then to the simpler amount. */
static const tally *commonest_pattern(const result *found, size_t column) {
    const tally_set *set = &found->tallies;
    const tally *best = NULL;
    for (size_t family = 0; family < FAMILY_COUNT; family++) {
        uint64_t subject = column * FAMILY_COUNT + family;
        size_t first = tally_set_seek(set, TALLY_PATTERNS, subject);
        for (size_t i = first; i < set->count && i < first + PATTERNS_KEPT; i++) {
            const tally *figure = &set->tallies[i];
            /* A damaged part can hold any code. */
            bool is_sound = view_in(figure->key.detail) < found->view_count &&
                            (family != FAMILY_PLAIN ||
                             figure->key.detail >> DIGITS_SHIFT < PLAIN_PATTERN_COUNT);
            if (figure->key.topic == TALLY_PATTERNS && figure->key.subject == subject && is_sound &&
                (best == NULL || figure->count > best->count)) {
                best = figure;
            }
        }
    }
    return best;
}

static void read_amount(uint64_t code, number *amount) {
    const number ten = number_decimal(10, 0);
    number_set_int64(amount, (int64_t)(code >> DIGITS_SHIFT));
    int power = (int)(code >> POWER_SHIFT & (2 * POWER_BIAS - 1)) - POWER_BIAS;
    for (; power != 0; power += power < 0 ? 1 : -1) {
        (power < 0 ? number_divide : number_multiply)(amount, amount, &ten);
    }
}

static void write_duration(buffer *out, const number *seconds) {
    static const struct {
        int64_t seconds;
        const char *name;
    } UNITS[] = {
        {SECONDS_PER_DAY, "day"}, {SECONDS_PER_HOUR, "hour"}, {60, "minute"}, {1, "second"}};
    int64_t whole = 0;
    if (!number_get_int64(seconds, &whole)) {
        number_write(out, seconds);
        buffer_add_string(out, " seconds");
        return;
    }
    size_t i = 0;
    while (whole % UNITS[i].seconds != 0) {
        i++;
    }
    whole /= UNITS[i].seconds;
    buffer_format(out, "%" PRId64 " %s%s", whole, UNITS[i].name, whole == 1 ? "" : "s");
}

/* Appends what the view's value is, and sets `amount` to what is added or multiplied by. */
static void describe_amount(buffer *out, pattern_family family, uint64_t code, number *amount) {
    bool is_negative = (code & FLAG_NEGATIVE) != 0;
    bool is_special = (code & FLAG_SPECIAL) != 0;
    read_amount(code, amount);
    if (family == FAMILY_FACTOR) {
        buffer_format(out, "has the other value %s %s", is_special ? "divided by" : "times",
                      is_negative ? "-" : "");
        number_write(out, amount);
    } else if (is_special) {
        buffer_add_string(out, "is exactly ");
        write_duration(out, amount);
        buffer_add_string(out, is_negative ? " earlier" : " later");
    } else {
        buffer_add_string(out, "is exactly ");
        number_write(out, amount);
        buffer_add_string(out, is_negative ? " lower" : " higher");
    }
    const number one = number_decimal(1, 0);
    if (family == FAMILY_FACTOR && is_special && number_sign(amount) != 0) {
        number_divide(amount, &one, amount);
    }
    if (is_negative) {
        number_negate(amount, amount);
    }
}

void patterns_summarise(result *found, size_t column, uint64_t mismatches, datum *record) {
    const tally *best = mismatches < LEAST_HITS ? NULL : commonest_pattern(found, column);
    if (best == NULL || best->count < LEAST_HITS || best->count <= mismatches / 2) {
        return;
    }
    arena *pool = &found->pool;
    const uint64_t code = best->key.detail;
    const pattern_family family = (pattern_family)(best->key.subject % FAMILY_COUNT);
    const text view = found->view_names[view_in(code)];
    const char *kind = family == FAMILY_OFFSET ? "offset" : "factor";
    number amount = {0};
    buffer message = {0};
    if (best->count == mismatches) {
        buffer_format(&message, "In all %" PRIu64, mismatches);
    } else {
        buffer_format(&message, "In %" PRIu64 " of %" PRIu64, best->count, mismatches);
    }
    buffer_format(&message, " mismatches, \"%.*s\" ", TEXT_ARG(view));
    if (family == FAMILY_PLAIN) {
        kind = PLAIN_PATTERNS[code >> DIGITS_SHIFT].kind;
        buffer_add_string(&message, PLAIN_PATTERNS[code >> DIGITS_SHIFT].phrase);
    } else {
        describe_amount(&message, family, code, &amount);
    }
    buffer_add_char(&message, '.');
    datum *pattern = datum_add_record(pool, record, "pattern");
    datum_add_string(pool, pattern, "kind", kind);
    datum_add_text(pool, pattern, "view", view);
    datum_add_exact(pool, pattern, "amount", family == FAMILY_PLAIN ? NULL : &amount);
    datum_add_count(pool, pattern, "mismatches", best->count);
    datum_add_text(pool, pattern, "message", buffer_text(&message));
    pool->failed |= message.failed;
    buffer_clear(&message);
    number_clear(&amount);
}
