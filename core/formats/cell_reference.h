/* A sheet's name for a cell, such as B7. */
#ifndef CORE_FORMATS_CELL_REFERENCE_H
#define CORE_FORMATS_CELL_REFERENCE_H

#include <inttypes.h>
#include <stdio.h>

enum {
    COLUMN_LETTERS = 26
};

typedef struct cell_reference {
    char spelling[sizeof "ZZZZZZZZZZZZZZ18446744073709551615"];
} cell_reference;

/* Both count from 1. */
static inline cell_reference cell_reference_of(uint64_t column, uint64_t row) {
    cell_reference out;
    size_t length = 0;
    for (uint64_t rest = column; rest > 0; rest = (rest - 1) / COLUMN_LETTERS) {
        length++;
    }
    snprintf(out.spelling + length, sizeof out.spelling - length, "%" PRIu64, row);
    for (uint64_t rest = column; rest > 0; rest = (rest - 1) / COLUMN_LETTERS) {
        out.spelling[--length] = (char)('A' + (rest - 1) % COLUMN_LETTERS);
    }
    return out;
}

#endif
