/* Reads dates and times that are written as a count: of days in a spreadsheet, or of seconds. */
#include "core/value/calendar.h"
#include "core/value/numeral.h"

enum {
    /* Excel counts a 29 February 1900 that never was. */
    EXCEL_FALSE_LEAP_DAY = 60,
    EXCEL_1970 = 25569,
    MILLISECONDS_PER_DAY = 1000 * SECONDS_PER_DAY
};

static const int64_t FIRST_SECOND = -62167219200; /* of the year 0 */
static const int64_t END_SECOND = 253402300800;   /* of the year 9999 */

bool moment_set_clock(moment *out, int64_t seconds) {
    if (seconds < FIRST_SECOND || seconds >= END_SECOND) {
        return false;
    }
    out->second = (int)((seconds - FIRST_SECOND) % SECONDS_PER_DAY);
    moment_set_day(out, (seconds - out->second) / SECONDS_PER_DAY);
    return true;
}

/* A spreadsheet keeps milliseconds: further digits are those of a binary fraction of a day. */
static bool excel_to_milliseconds(number *count) {
    const number per_day = number_decimal(MILLISECONDS_PER_DAY, 0);
    const number half = number_decimal(5, 1);
    int64_t whole = 0;
    number_multiply(count, count, &per_day);
    number_add(count, count, &half);
    number_floor(count, count);
    int64_t day = number_get_int64(count, &whole) ? whole / MILLISECONDS_PER_DAY : 0;
    if (day < 1 || day == EXCEL_FALSE_LEAP_DAY) {
        return false;
    }
    int64_t days_to_1970 = EXCEL_1970 - (day < EXCEL_FALSE_LEAP_DAY);
    number_set_int64(count, whole - days_to_1970 * MILLISECONDS_PER_DAY);
    return true;
}

static const struct count_format {
    const char *name;
    int32_t scale; /* of its unit, in seconds */
    bool is_excel;
} COUNT_FORMATS[] = {
    {"excel", 3, true}, {"epoch", 0, false}, {"epoch_ms", 3, false}, {"epoch_us", 6, false}};

static const struct count_format *find_format(const char *name) {
    for (size_t i = 0; name[0] == 'e' && i < sizeof COUNT_FORMATS / sizeof *COUNT_FORMATS; i++) {
        if (strcmp(name, COUNT_FORMATS[i].name) == 0) {
            return &COUNT_FORMATS[i];
        }
    }
    return NULL;
}

bool is_count_format(const char *format) {
    return find_format(format) != NULL;
}

bool moment_read_count(moment *out, text cell, const char *format) {
    static const numeral_marks either = {.decimal = DECIMAL_EITHER};
    const struct count_format *counting = find_format(format);
    const number unit = number_decimal(1, counting->scale);
    number count = {0};
    number whole = {0};
    int64_t seconds = 0;
    *out = (moment){.has_zone = !counting->is_excel};
    bool ok = numeral_found(numeral_read(&count, cell, NUMERAL_NUMBER, &either)) &&
              (!counting->is_excel || excel_to_milliseconds(&count));
    number_multiply(&count, &count, &unit);
    number_floor(&whole, &count);
    number_subtract(&count, &count, &whole);
    ok =
        ok && !count.is_big && number_get_int64(&whole, &seconds) && moment_set_clock(out, seconds);
    if (ok) {
        out->counted_fraction = count;
    }
    number_clear(&count);
    number_clear(&whole);
    return ok;
}
