/* A sheet stores a date or a time as a count of days, which only its format tells from a number. */
#ifndef READERS_XLSX_NUMBERS_H
#define READERS_XLSX_NUMBERS_H

#include "core/base/arena.h"
#include "core/formats/arrow_builder.h"

typedef enum number_display {
    SHOWS_NUMBER,
    SHOWS_DATE,
    SHOWS_DATE_AND_TIME,
    SHOWS_TIME,
    SHOWS_DURATION
} number_display;

number_display display_of_built_in(size_t format);
number_display display_of_code(const char *code);

/*
 * Turns a cell that holds a number into what it shows: a date, a timestamp to the millisecond, or
 * the text of a time. A count that is no such thing stays a number. The caller checks the pool.
 */
void apply_display(built_cell *cell, number_display display, bool counts_from_1904, arena *pool);

#endif
