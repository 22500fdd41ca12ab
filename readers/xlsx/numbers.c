#include "readers/xlsx/numbers.h"

#include "core/value/calendar.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

enum {
    MILLISECONDS_PER_DAY = 1000 * SECONDS_PER_DAY,
    /* In the 1900 system, which counts a 29 February 1900 that never was. */
    FALSE_LEAP_DAY = 60,
    DAY_OF_1904 = 1462,
    DAY_OF_1970 = 25569,
    DAY_OF_10000 = 2958466
};

/* From 27 on they are those of Chinese, Japanese, Korean and Thai. */
number_display display_of_built_in(size_t format) {
    static const struct {
        size_t first;
        size_t last;
        number_display display;
    } RANGES[] = {
        {14, 17, SHOWS_DATE},          {18, 21, SHOWS_TIME},     {22, 22, SHOWS_DATE_AND_TIME},
        {27, 31, SHOWS_DATE},          {32, 35, SHOWS_TIME},     {36, 36, SHOWS_DATE},
        {45, 45, SHOWS_TIME},          {46, 46, SHOWS_DURATION}, {47, 47, SHOWS_TIME},
        {50, 58, SHOWS_DATE},          {71, 74, SHOWS_DATE},     {75, 76, SHOWS_TIME},
        {77, 77, SHOWS_DATE_AND_TIME}, {78, 78, SHOWS_TIME},     {79, 79, SHOWS_DURATION},
        {80, 80, SHOWS_TIME},          {81, 81, SHOWS_DATE}};
    for (size_t i = 0; i < sizeof RANGES / sizeof *RANGES; i++) {
        if (format >= RANGES[i].first && format <= RANGES[i].last) {
            return RANGES[i].display;
        }
    }
    return SHOWS_NUMBER;
}

/* Of a quoted text, a bracket, or a character that is escaped, padded with or repeated. */
static size_t literal_length(const char *code) {
    if (*code == '"' || *code == '[') {
        const size_t inside = strcspn(code + 1, *code == '"' ? "\"" : "]");
        return 1 + inside + (code[1 + inside] != '\0');
    }
    return strchr("\\_*", *code) != NULL && code[1] != '\0' ? 2 : 0;
}

number_display display_of_code(const char *code) {
    bool has_day = false;
    bool has_month_or_minute = false;
    bool has_time = false;
    while (*code != '\0' && *code != ';') {
        const size_t length = literal_length(code);
        if (*code == '[' && length > 2 && strspn(code + 1, "hmsHMS") == length - 2) {
            return SHOWS_DURATION;
        }
        const int letter = length > 0 ? ' ' : tolower((unsigned char)*code);
        /* Zeros after seconds are their fraction. */
        if (letter == '#' || letter == '?' || (letter == '0' && !has_time)) {
            return SHOWS_NUMBER;
        }
        has_day |= letter == 'y' || letter == 'd';
        has_month_or_minute |= letter == 'm';
        has_time |= letter == 'h' || letter == 's';
        code += length > 0 ? length : 1;
    }
    if (has_time) {
        return has_day ? SHOWS_DATE_AND_TIME : SHOWS_TIME;
    }
    return has_day || has_month_or_minute ? SHOWS_DATE : SHOWS_NUMBER;
}

static text spell_time(int64_t milliseconds, arena *pool) {
    const int64_t seconds = imaxabs(milliseconds) / 1000;
    text spelled = arena_format(pool, "%s%02" PRId64 ":%02d:%02d.%03d", milliseconds < 0 ? "-" : "",
                                seconds / 3600, (int)(seconds / 60 % 60), (int)(seconds % 60),
                                (int)(imaxabs(milliseconds) % 1000));
    while (text_has_extension(spelled, "0")) {
        spelled.length--;
    }
    spelled.length -= text_has_extension(spelled, ".");
    return spelled;
}

void apply_display(built_cell *cell, number_display display, bool counts_from_1904, arena *pool) {
    const double days = cell->kind == FIELD_INTEGER ? (double)cell->integer : cell->real;
    if (display == SHOWS_NUMBER || fabs(days) >= DAY_OF_10000) {
        return;
    }
    const int64_t milliseconds = llround(days * MILLISECONDS_PER_DAY);
    if (display == SHOWS_DURATION || (display == SHOWS_TIME && days >= 0 && days < 1)) {
        *cell = (built_cell){true, FIELD_TEXT, .bytes = spell_time(milliseconds, pool)};
        return;
    }
    const int64_t time = milliseconds % MILLISECONDS_PER_DAY;
    int64_t day = milliseconds / MILLISECONDS_PER_DAY + (counts_from_1904 ? DAY_OF_1904 : 0);
    if (milliseconds < 0 || day == 0 || day == FALSE_LEAP_DAY || day >= DAY_OF_10000) {
        return;
    }
    day += (day < FALSE_LEAP_DAY) - DAY_OF_1970;
    if (display == SHOWS_DATE && time == 0) {
        *cell = (built_cell){true, FIELD_DATE, .integer = day};
    } else {
        *cell = (built_cell){true, FIELD_TIMESTAMP,
                             .integer = (day * MILLISECONDS_PER_DAY + time) * 1000};
    }
}
