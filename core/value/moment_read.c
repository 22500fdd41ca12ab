/* Reads dates and times: ISO 8601 with the liberties that databases take, and strptime formats. */
#include "core/value/calendar.h"
#include "core/value/scan.h"

#include <locale.h>
#include <time.h>

#define MAX_FRACTION_DIGITS 1000
/* Room for a format or a cell, which strptime needs with a NUL at the end. */
#define SPELLING_SIZE 256

static inline bool take_fixed(text *rest, size_t count, int *value) {
    if (rest->length < count) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!is_digit(rest->bytes[i])) {
            return false;
        }
    }
    *value = value_of_digits((text){rest->bytes, count});
    *rest = text_after(*rest, count);
    return true;
}

/* The "10-6" of 2024-W10-6. A week belongs to the year that has its Thursday. */
static bool take_week_day(text *rest, bool dashes, moment *out) {
    int year = out->year;
    int week = 0;
    int weekday = 0;
    if (!take_fixed(rest, 2, &week) || take_char(rest, '-') != dashes ||
        !take_fixed(rest, 1, &weekday) || weekday < 1 || weekday > 7) {
        return false;
    }
    int64_t new_year = moment_day_number(&(moment){.year = year, .month = 1, .day = 1});
    /* Day 0 was a Thursday. */
    int64_t thursday = new_year + (7 - new_year % 7) % 7 + 7 * (int64_t)(week - 1);
    moment_set_day(out, thursday);
    if (out->year != year) {
        return false;
    }
    moment_set_day(out, thursday + weekday - 4);
    return true;
}

/* The "069" of 2024-069. */
static bool take_ordinal_day(text *rest, moment *out) {
    int year = out->year;
    int ordinal = 0;
    if (!take_fixed(rest, 3, &ordinal)) {
        return false;
    }
    moment_set_day(out, moment_day_number(&(moment){.year = year, .month = 1, .day = ordinal}));
    return out->year == year;
}

static bool take_day(text *rest, moment *out) {
    if (!take_fixed(rest, 4, &out->year)) {
        return false;
    }
    bool dashes = take_char(rest, '-');
    if (take_char(rest, 'W')) {
        return take_week_day(rest, dashes, out);
    }
    if (dashes && rest->length > 2 && is_digit(rest->bytes[2])) {
        return take_ordinal_day(rest, out);
    }
    return take_fixed(rest, 2, &out->month) && take_char(rest, '-') == dashes &&
           take_fixed(rest, 2, &out->day);
}

/* Takes hh, hh:mm or hh:mm:ss, with or without colons. Gives how many parts, or 0 if invalid. */
static int take_clock(text *rest, int *seconds) {
    static const int unit[] = {3600, 60, 1};
    int parts = 0;
    int value = 0;
    *seconds = 0;
    text ahead = *rest;
    while (parts < 3 && take_fixed(&ahead, 2, &value)) {
        if (value > 59) {
            return 0;
        }
        *seconds += value * unit[parts++];
        *rest = ahead;
        take_char(&ahead, ':');
    }
    return parts;
}

static bool read_zone(text rest, int *zone) {
    take_char(&rest, ' ');
    if (text_is(rest, "Z") || text_is(rest, "z") || text_is(rest, "UTC") || text_is(rest, "GMT")) {
        return true;
    }
    bool behind = take_char(&rest, '-');
    if ((!behind && !take_char(&rest, '+')) || take_clock(&rest, zone) == 0 ||
        *zone >= SECONDS_PER_DAY) {
        return false;
    }
    *zone = behind ? -*zone : *zone;
    return rest.length == 0;
}

static bool read_time(text rest, moment *out) {
    int parts = take_clock(&rest, &out->second);
    if (parts == 3 && (take_char(&rest, '.') || take_char(&rest, ','))) {
        out->fraction = take_digits(&rest);
        if (out->fraction.length == 0 || out->fraction.length > MAX_FRACTION_DIGITS) {
            return false;
        }
        while (out->fraction.length > 0 && out->fraction.bytes[out->fraction.length - 1] == '0') {
            out->fraction.length--;
        }
    }
    /* 24:00:00 is the end of the day. */
    bool within_day = out->second + (out->fraction.length > 0) <= SECONDS_PER_DAY;
    return parts > 0 && within_day && (rest.length == 0 || read_zone(rest, &out->zone));
}

bool moment_read_iso(moment *out, text cell) {
    *out = (moment){0};
    if (!take_day(&cell, out) || !moment_day_exists(out)) {
        return false;
    }
    if (take_char(&cell, 'T') || take_char(&cell, ' ') || take_char(&cell, 't')) {
        return read_time(cell, out);
    }
    return cell.length == 0;
}

/* A format as strptime can take it. */
typedef struct plain_format {
    char directives[SPELLING_SIZE];
    bool has_fraction;
    size_t fraction_at; /* where %f stood */
    bool counts_seconds;
} plain_format;

/* strptime lacks %f. It also skips any name for %Z, so that only UTC can be read rightly. */
static bool make_plain(plain_format *out, const char *format) {
    size_t length = 0;
    while (*format != '\0') {
        text piece = {format, format[0] == '%' && format[1] != '\0' ? 2 : 1};
        format += piece.length;
        if (text_is(piece, "%f")) {
            out->has_fraction = true;
            out->fraction_at = length;
            continue;
        }
        out->counts_seconds = out->counts_seconds || text_is(piece, "%s");
        piece = text_is(piece, "%Z") ? text_of("UTC") : piece;
        if (length + piece.length >= SPELLING_SIZE) {
            return false;
        }
        memcpy(out->directives + length, piece.bytes, piece.length);
        length += piece.length;
    }
    out->directives[length] = '\0';
    return true;
}

/* Month names are English whatever the locale of the program that uses the library. */
static char *parse_in_c_locale(const char *spelling, const char *directives, struct tm *fields) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (plain == (locale_t)0) {
        return NULL;
    }
    *fields = (struct tm){.tm_mday = 1};
    char *end = strptime_l(spelling, directives, fields, plain);
    freelocale(plain);
    return end;
}

/* Moves the digits that %f stands for from the copy of the cell to the moment. */
static bool cut_fraction(char *spelling, text cell, plain_format *format, moment *out) {
    struct tm fields;
    char next = format->directives[format->fraction_at];
    format->directives[format->fraction_at] = '\0';
    char *digits = parse_in_c_locale(spelling, format->directives, &fields);
    format->directives[format->fraction_at] = next;
    if (digits == NULL) {
        return false;
    }
    text rest = text_after(cell, (size_t)(digits - spelling));
    out->fraction = take_digits(&rest);
    memmove(digits, digits + out->fraction.length, rest.length + 1);
    return out->fraction.length > 0;
}

bool moment_read_format(moment *out, text cell, const char *format) {
    char spelling[SPELLING_SIZE];
    plain_format plain = {0};
    if (cell.length == 0 || cell.length >= sizeof spelling ||
        memchr(cell.bytes, '\0', cell.length) != NULL || !make_plain(&plain, format)) {
        return false;
    }
    memcpy(spelling, cell.bytes, cell.length);
    spelling[cell.length] = '\0';
    *out = (moment){0};
    if (plain.has_fraction && !cut_fraction(spelling, cell, &plain, out)) {
        return false;
    }
    struct tm fields;
    const char *end = parse_in_c_locale(spelling, plain.directives, &fields);
    /* strptime would take the 24 of 09/03/24 as a whole %Y. */
    if (end == NULL || *end != '\0' || fields.tm_sec > 59 || fields.tm_year < 1000 - 1900 ||
        fields.tm_year > LAST_YEAR - 1900) {
        return false;
    }
    out->year = fields.tm_year + 1900;
    out->month = fields.tm_mon + 1;
    out->day = fields.tm_mday;
    out->second = fields.tm_hour * 3600 + fields.tm_min * 60 + fields.tm_sec;
    out->zone = (int)fields.tm_gmtoff;
    if (plain.counts_seconds && moment_day_exists(out)) {
        /* strptime gives %s in the machine's own zone. */
        int64_t seconds = moment_day_number(out) * SECONDS_PER_DAY + out->second - out->zone;
        moment_set_day(out, seconds / SECONDS_PER_DAY);
        out->second = (int)(seconds % SECONDS_PER_DAY);
        out->zone = 0;
    }
    return moment_day_exists(out);
}
