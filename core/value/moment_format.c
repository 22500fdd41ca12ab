/* Reads dates and times by a strptime format. */
#include "core/value/calendar.h"
#include "core/value/numeral_plain.h"
#include "core/value/scan.h"

#include <locale.h>
#include <stdio.h>
#include <time.h>

/* Room for a format or a cell, which strptime needs with a NUL at the end. */
#define SPELLING_SIZE 256

/* One bit for each directive's letter. */
typedef uint64_t letter_set;

static letter_set set_of(const char *letters) {
    letter_set set = 0;
    for (; *letters != '\0'; letters++) {
        set |= *letters >= 'A' && *letters <= 'z' ? (letter_set)1 << (*letters - 'A') : 0;
    }
    return set;
}

static letter_set directives_in(const char *format) {
    letter_set used = 0;
    for (const char *next = strchr(format, '%'); next != NULL; next = strchr(next, '%')) {
        next += 1 + strspn(next + 1, "_-^#0123456789EO");
        used |= set_of((const char[]){*next, '\0'});
        next += *next != '\0';
    }
    return used;
}

const char *moment_format_flaw(const char *format) {
    letter_set used = directives_in(format);
    if (used & set_of("GgV")) {
        return "strptime skips %G, %g and %V; dates such as 2024-W10-6 need no format";
    }
    if ((used & set_of("UW")) && !(used & set_of("aAuwdejDF"))) {
        return "strptime skips a week's number unless a weekday goes with it";
    }
    if ((used & set_of("pP")) && !(used & set_of("Il"))) {
        return "strptime skips %p unless the hour is %I";
    }
    return NULL;
}

/* A directive that is read here, and taken out of the format. */
typedef struct own_directive {
    char letter;
    size_t offset;
} own_directive;

/* A format as strptime can take it. */
typedef struct plain_format {
    char directives[SPELLING_SIZE];
    own_directive own[2];
    size_t own_count;
} plain_format;

/*
 * strptime lacks %f, and gives %s in the machine's own zone. It also skips any name for %Z, so that
 * only UTC can be read rightly.
 */
static bool make_plain(plain_format *out, const char *format, const char *name_of_utc) {
    size_t length = 0;
    while (*format != '\0') {
        text piece = {format, format[0] == '%' && format[1] != '\0' ? 2 : 1};
        format += piece.length;
        if (text_is(piece, "%f") || text_is(piece, "%s")) {
            if (out->own_count == sizeof out->own / sizeof *out->own) {
                return false;
            }
            out->own[out->own_count++] = (own_directive){piece.bytes[1], length};
            continue;
        }
        piece = text_is(piece, "%Z") ? text_of(name_of_utc) : piece;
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

/* Takes a directive's digits out of the copy of the cell, and gives them as they lie in the cell.
 */
static text cut_digits(char *spelling, text cell, plain_format *format, size_t offset) {
    struct tm fields;
    char next = format->directives[offset];
    format->directives[offset] = '\0';
    char *start = parse_in_c_locale(spelling, format->directives, &fields);
    format->directives[offset] = next;
    if (start == NULL) {
        return text_of("");
    }
    text rest = text_after(cell, cell.length - strlen(start));
    text digits = take_digits(&rest);
    memmove(start, start + digits.length, rest.length + 1);
    return digits;
}

/* With %z, the day and time are those of that zone. */
static bool count_seconds(moment *out, text digits) {
    number seconds = {0};
    return numeral_read_plain(digits, '.', true, &seconds) &&
           moment_set_clock(out, seconds.digits + out->zone);
}

/* strptime would take the 24 of 09/03/24 as a whole %Y. */
static bool has_whole_year(const char *spelling, int year) {
    if (year < 0 || year >= 1000) {
        return year >= 0;
    }
    char padded[sizeof "0999"];
    snprintf(padded, sizeof padded, "%04d", year);
    return strstr(spelling, padded) != NULL;
}

bool moment_read_format(moment *out, text cell, const char *format) {
    char spelling[SPELLING_SIZE];
    plain_format plain = {0};
    if (cell.length == 0 || cell.length >= sizeof spelling ||
        memchr(cell.bytes, '\0', cell.length) != NULL || moment_format_flaw(format) != NULL) {
        return false;
    }
    memcpy(spelling, cell.bytes, cell.length);
    spelling[cell.length] = '\0';
    *out = (moment){0};
    if (!make_plain(&plain, format, strstr(spelling, "GMT") != NULL ? "GMT" : "UTC")) {
        return false;
    }
    text seconds = {0};
    for (const own_directive *own = plain.own; own < plain.own + plain.own_count; own++) {
        text *digits = own->letter == 's' ? &seconds : &out->fraction;
        *digits = cut_digits(spelling, cell, &plain, own->offset);
        if (digits->length == 0) {
            return false;
        }
    }
    struct tm fields;
    const char *end = parse_in_c_locale(spelling, plain.directives, &fields);
    if (end == NULL || *end != '\0' || fields.tm_sec > 59 || fields.tm_year > LAST_YEAR - 1900 ||
        !has_whole_year(spelling, fields.tm_year + 1900)) {
        return false;
    }
    out->year = fields.tm_year + 1900;
    out->month = fields.tm_mon + 1;
    out->day = fields.tm_mday;
    out->second = fields.tm_hour * 3600 + fields.tm_min * 60 + fields.tm_sec;
    out->zone = (int)fields.tm_gmtoff;
    out->has_zone = (directives_in(format) & set_of("szZ")) != 0;
    return seconds.length > 0 ? count_seconds(out, seconds) : moment_day_exists(out);
}
