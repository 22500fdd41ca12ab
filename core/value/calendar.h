/* Day counts in the Gregorian calendar; day 0 is 1970-01-01. */
#ifndef CORE_VALUE_CALENDAR_H
#define CORE_VALUE_CALENDAR_H

#include "core/value/moment.h"

#define SECONDS_PER_DAY 86400
#define LAST_YEAR 9999

/* Whether its year, month and day name a day. */
bool moment_day_exists(const moment *when);
/* Sets the year, month and day. */
void moment_set_day(moment *out, int64_t day_number);

/* Sets the day and time that a clock shows so long after 1970. False outside the years. */
bool moment_set_clock(moment *out, int64_t seconds);

/* The parts of moment_read, for a cell with no spaces around it. */
bool is_count_format(const char *format);
bool moment_read_count(moment *out, text cell, const char *format);
bool moment_read_iso(moment *out, text cell);
bool moment_read_format(moment *out, text cell, const char *format);

/*
 * Why a format would read unequal cells as one moment, or NULL if it would not. A format with a
 * flaw reads nothing.
 */
const char *moment_format_flaw(const char *format);

#endif
