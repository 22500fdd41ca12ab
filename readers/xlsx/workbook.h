/* What a workbook's sheets share: their list, the strings, and how each style shows a number. */
#ifndef READERS_XLSX_WORKBOOK_H
#define READERS_XLSX_WORKBOOK_H

#include "core/base/arena.h"
#include "readers/xlsx/numbers.h"
#include "readers/xlsx/package.h"

typedef struct sheet_entry {
    text name;
    const char *part; /* NULL for a chart */
} sheet_entry;

/* A zeroed one can be closed. */
typedef struct workbook {
    package file;
    sheet_entry *sheets;
    size_t sheet_count;
    bool counts_from_1904;

    number_display *styles;
    size_t style_count;

    buffer strings;
    size_t *string_ends;
    size_t string_count;
    arena pool;
} workbook;

bool workbook_open(workbook *book, text contents, shf_error *error);
void workbook_close(workbook *book);

static inline text workbook_string(const workbook *book, size_t index) {
    const size_t start = index == 0 ? 0 : book->string_ends[index - 1];
    return (text){buffer_text(&book->strings).bytes + start, book->string_ends[index] - start};
}

#endif
