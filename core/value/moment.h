/* Dates and timestamps, in the Gregorian calendar, from the year 0 to 9999. */
#ifndef CORE_VALUE_MOMENT_H
#define CORE_VALUE_MOMENT_H

#include "core/value/number.h"

#define DATE_LENGTH 10

/* A day and a time of day as they were written. */
typedef struct moment {
    int year;
    int month;
    int day;
    int second; /* since midnight; 0 if no time was written */
    int zone;   /* seconds ahead of UTC; 0 if no zone was written */
    bool has_zone;
    text fraction;           /* the digits of the fraction of a second, borrowed from the cell */
    number counted_fraction; /* or that fraction itself, inline, where the cell is a count */
} moment;

/*
 * Reads a cell by `format`, or else as ISO 8601. The format is strptime's with %f for a fraction,
 * or "excel", "epoch", "epoch_ms" or "epoch_us", or NULL. Spaces around the cell are ignored. False
 * if it is neither, or there is no such day.
 */
bool moment_read(moment *out, text cell, const char *format);
/* Makes the input error, with no position, for a cell that could not be read; gives false. */
bool fail_moment(shf_error *error, text cell, const char *format);

/* The day as written, counted from 1970-01-01. */
int64_t moment_day_number(const moment *when);
/* Exact seconds since 1970-01-01T00:00:00Z. */
void moment_instant(number *out, const moment *when);
/* The day as written, as 2024-03-09, with no NUL. */
void moment_spell_day(char out[DATE_LENGTH], const moment *when);

/* These write what the two counts above stand for: 2024-03-09, and 2024-03-09T08:00:00.124Z. */
void day_number_write(buffer *out, int64_t day_number);
void instant_write(buffer *out, const number *seconds);

#endif
