/*
 * A sparse matrix, built row by row. A zeroed matrix has no rows: set `column_count`, add the
 * entries of a row in any order, and end the row. It owns its numbers; matrix_clear frees it, also
 * after a failure. Rows and columns are counted in 32 bits.
 */
#ifndef CORE_ALGEBRA_MATRIX_H
#define CORE_ALGEBRA_MATRIX_H

#include "core/algebra/algebra.h"

#define MATRIX_MAX_SIZE (UINT32_MAX - 1)

typedef struct matrix_entry {
    number value;
    uint32_t column;
} matrix_entry;

/* In ascending order of column, with no zeros. */
typedef struct matrix_row {
    const matrix_entry *entries;
    size_t count;
} matrix_row;

typedef struct matrix {
    size_t row_count;
    size_t column_count;
    size_t *ends; /* where each row ends in `entries` */
    size_t row_capacity;
    matrix_entry *entries;
    size_t entry_count;
    size_t entry_capacity;
    uint64_t heap_bytes; /* of its big numbers */
} matrix;

static inline matrix_row matrix_row_at(const matrix *source, size_t row) {
    size_t start = row == 0 ? 0 : source->ends[row - 1];
    size_t count = source->ends[row] - start;
    return (matrix_row){count == 0 ? NULL : source->entries + start, count};
}

/* Adds to the unfinished row. Over Z and Z/n the value is an integer. */
bool matrix_add(matrix *out, size_t column, const number *value, shf_error *error);
/* Adds `factor` times a row of any matrix, `out` too, moved `shift` columns to the right. */
bool matrix_add_row(matrix *out, const number *factor, const matrix *source, size_t row,
                    size_t shift, const algebra *setting, shf_error *error);
/* Sums entries of one column, takes residues nearest to 0, drops zeros and checks the budgets. */
bool matrix_end_row(matrix *out, const algebra *setting, shf_error *error);

/* `out` is zeroed on entry. */
bool matrix_multiply(matrix *out, const matrix *left, const matrix *right, const algebra *setting,
                     shf_error *error);
bool matrix_transpose(matrix *out, const matrix *source, shf_error *error);
/* Adds one row's product with a dense vector to `sum`. */
void matrix_add_dot(number *sum, matrix_row row, const number *vector, const algebra *setting);
/* Adds a multiple of one row to a dense vector. */
void matrix_add_multiple(number *vector, const number *factor, matrix_row row,
                         const algebra *setting);

/* Neither looks at `column_count`. */
bool matrix_rows_equal(const matrix *a, const matrix *b);
bool matrix_has_identity_rows(const matrix *source);
uint64_t matrix_bytes(const matrix *source);
void matrix_clear(matrix *out);

#endif
