/* The rows of one sheet, in order, with typed cells. Rows with nothing but spaces are left out. */
#ifndef READERS_XLSX_SHEET_H
#define READERS_XLSX_SHEET_H

#include "readers/xlsx/workbook.h"

#include <locale.h>

enum {
    SHEET_COLUMNS = 16384
};

typedef struct sheet_row {
    uint64_t number;
    built_cell *cells; /* SHEET_COLUMNS and one more; whoever changes one restores it */
    size_t width;      /* up to the last that is filled */
    size_t unsaved;    /* the first column, from 1, whose formula has no stored result; or 0 */
} sheet_row;

typedef bool row_taker(void *state, const sheet_row *row, shf_error *error);

/* A zeroed one can be closed. Call xml_part_advance on `part` until it has ended. */
typedef struct sheet_reader {
    xml_part part;
    size_t stated_width; /* which writers may get wrong; 0 if there is none */

    const workbook *book;
    row_taker *take;
    void *state;
    locale_t plain_locale;
    bool in_data;
    bool in_row;
    sheet_row row;
    size_t column; /* of the last cell that began, from 1 */
    arena row_pool;

    /* The cell that is being read. */
    bool in_cell;
    char type[sizeof "inlineStr"];
    number_display display;
    bool has_formula;
    bool has_value;
    buffer value;
    size_t run_start;
} sheet_reader;

bool sheet_open(sheet_reader *sheet, const workbook *book, const sheet_entry *entry,
                row_taker *take, void *state, shf_error *error);
void sheet_close(sheet_reader *sheet);

#endif
