#include "core/value/moment.h"

#include "core/value/calendar.h"

bool moment_read(moment *out, text cell, const char *format) {
    cell = text_trim(cell);
    bool by_format =
        format != NULL &&
        (is_count_format(format) ? moment_read_count : moment_read_format)(out, cell, format);
    return by_format || moment_read_iso(out, cell);
}

bool fail_moment(shf_error *error, text cell, const char *format) {
    const char *flaw = format != NULL ? moment_format_flaw(format) : NULL;
    if (flaw != NULL) {
        return fail_input(error, NOWHERE,
                          "the date_format \"%.*s\" would lose part of \"%.*s\": %s",
                          TEXT_ARG(text_of(format)), TEXT_ARG(cell), flaw);
    }
    if (format != NULL) {
        return fail_input(error, NOWHERE,
                          "\"%.*s\" is not a date by the date_format \"%.*s\", nor by ISO 8601",
                          TEXT_ARG(cell), TEXT_ARG(text_of(format)));
    }
    return fail_input(error, NOWHERE,
                      "\"%.*s\" is not an ISO 8601 date, such as 2024-03-09 or "
                      "2024-03-09T10:00:00Z; for another spelling, such as 09/03/2024, set "
                      "\"date_format\": \"%%d/%%m/%%Y\" on the view",
                      TEXT_ARG(cell));
}

void moment_instant(number *out, const moment *when) {
    const number whole =
        number_decimal(moment_day_number(when) * SECONDS_PER_DAY + when->second - when->zone, 0);
    /* The readers keep a fraction far shorter than the limit. */
    (void)number_set_digits(out, (text){"", 0}, when->fraction, 0);
    number_add(out, out, &whole);
    number_add(out, out, &when->counted_fraction);
}

static void spell_two_digits(char *out, int value) {
    out[0] = (char)('0' + value / 10);
    out[1] = (char)('0' + value % 10);
}

void moment_spell_day(char out[DATE_LENGTH], const moment *when) {
    spell_two_digits(out, when->year / 100);
    spell_two_digits(out + 2, when->year % 100);
    out[4] = '-';
    spell_two_digits(out + 5, when->month);
    out[7] = '-';
    spell_two_digits(out + 8, when->day);
}

void day_number_write(buffer *out, int64_t day_number) {
    moment when = {0};
    moment_set_day(&when, day_number);
    if (moment_day_exists(&when)) {
        char spelling[DATE_LENGTH];
        moment_spell_day(spelling, &when);
        buffer_add_bytes(out, spelling, sizeof spelling);
    } else {
        /* A zone can carry an instant just past the years that have four digits. */
        buffer_format(out, "%+05d-%02d-%02d", when.year, when.month, when.day);
    }
}

void instant_write(buffer *out, const number *seconds) {
    number part = {0};
    int64_t whole = 0;
    number_floor(&part, seconds);
    (void)number_get_int64(&part, &whole);
    int second = (int)((whole % SECONDS_PER_DAY + SECONDS_PER_DAY) % SECONDS_PER_DAY);
    day_number_write(out, (whole - second) / SECONDS_PER_DAY);
    buffer_format(out, "T%02d:%02d:%d", second / 3600, second / 60 % 60, second % 60 / 10);
    /* The last digit of the seconds is written with their fraction, as one number. */
    const number tens = number_decimal(whole - second % 10, 0);
    number_subtract(&part, seconds, &tens);
    number_write(out, &part);
    buffer_add_char(out, 'Z');
    number_clear(&part);
}
