#include "core/value/calendar.h"

#define DAYS_IN_400_YEARS 146097
/* Counting starts 400 years before the year 0, so that nothing is negative. */
#define YEAR_SHIFT 400
#define DAYS_BEFORE_1970 865625

static const int DAYS_BEFORE_MONTH[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};

static bool is_leap_year(int year) {
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

/* Month 13 gives the length of the year. */
static int days_before_month(int year, int month) {
    return DAYS_BEFORE_MONTH[month - 1] + (month > 2 && is_leap_year(year));
}

static int64_t first_day_of_year(int year) {
    int64_t years = (int64_t)year + YEAR_SHIFT;
    int64_t leap_days = (years + 3) / 4 - (years + 99) / 100 + (years + 399) / 400;
    return years * 365 + leap_days - DAYS_BEFORE_1970;
}

bool moment_day_exists(const moment *when) {
    if (when->year < 0 || when->year > LAST_YEAR || when->month < 1 || when->month > 12 ||
        when->day < 1) {
        return false;
    }
    return when->day <= 28 || when->day <= days_before_month(when->year, when->month + 1) -
                                               days_before_month(when->year, when->month);
}

int64_t moment_day_number(const moment *when) {
    return first_day_of_year(when->year) + days_before_month(when->year, when->month) + when->day -
           1;
}

void moment_set_day(moment *out, int64_t day_number) {
    /* The mean length of a year gives a guess that is at most one out. */
    out->year = (int)((day_number + DAYS_BEFORE_1970) * 400 / DAYS_IN_400_YEARS) - YEAR_SHIFT + 1;
    while (first_day_of_year(out->year) > day_number) {
        out->year--;
    }
    int day_of_year = (int)(day_number - first_day_of_year(out->year));
    out->month = 12;
    while (days_before_month(out->year, out->month) > day_of_year) {
        out->month--;
    }
    out->day = day_of_year - days_before_month(out->year, out->month) + 1;
}
