/* Reads ISO 8601 dates and times, with the liberties that databases take. */
#include "core/value/calendar.h"
#include "core/value/scan.h"

#define MAX_FRACTION_DIGITS 1000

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
    out->has_zone = rest.length > 0;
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
