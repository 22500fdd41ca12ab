/* Some rows and columns of a dense matrix of integers, in a chosen order. It borrows everything. */
#ifndef CORE_ALGEBRA_MODULAR_SUBMATRIX_H
#define CORE_ALGEBRA_MODULAR_SUBMATRIX_H

#include <stddef.h>
#include <stdint.h>

typedef struct line_choice {
    size_t *offsets; /* an entry lies at the sum of its row's and its column's */
    size_t count;
} line_choice;

typedef struct submatrix {
    int64_t *entries;
    line_choice rows;
    line_choice columns;
} submatrix;

static inline int64_t submatrix_at(const submatrix *part, size_t row, size_t column) {
    return part->entries[part->rows.offsets[row] + part->columns.offsets[column]];
}

static inline submatrix submatrix_transposed(const submatrix *part) {
    return (submatrix){part->entries, part->columns, part->rows};
}

#endif
