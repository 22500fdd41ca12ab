/*
 * A sparse matrix of integers that row and column operations change in place. Over Q its rows are
 * scaled to integers. An entry that cancels stays as a 0 until its column is finished, so a column
 * lists no row twice, and a short row is added to a long one without moving the long one.
 */
#ifndef CORE_ALGEBRA_WORK_MATRIX_H
#define CORE_ALGEBRA_WORK_MATRIX_H

#include "core/algebra/matrix.h"

typedef struct work_matrix_row {
    matrix_entry *entries; /* in ascending order of column */
    uint32_t length;
    uint32_t capacity;
    uint32_t live; /* how many are not 0 */
    bool own_storage;
    bool retired; /* it holds a pivot, and changes no more */
} work_matrix_row;

typedef struct work_matrix_column {
    uint32_t *rows; /* those that have, or once had, an entry here */
    uint32_t length;
    uint32_t capacity;
    uint32_t live; /* how many are not 0 in rows that are not retired */
    bool own_storage;
    bool retired;
} work_matrix_column;

typedef enum operation_kind {
    ADD_ROW,   /* row `target` gains `factor` times row `source` */
    SCALE_ROW, /* row `target` is multiplied by `factor`, a fraction */
    ADD_COLUMN /* column `target` gains `factor` times column `source` */
} operation_kind;

typedef struct line_operation {
    number factor;
    operation_kind kind;
    uint32_t target;
    uint32_t source;
    uint32_t retired_rows; /* how many there were at the time */
} line_operation;

typedef struct work_matrix {
    algebra setting;
    size_t row_count;
    size_t column_count;
    size_t retired_rows;
    work_matrix_row *rows;
    work_matrix_column *columns;
    uint64_t bytes;
    uint64_t steps; /* one for each entry that was updated, and each word of a big one */

    bool logs; /* whether operations are recorded */
    line_operation *log;
    size_t log_length;
    size_t log_capacity;

    matrix_entry *first_entries; /* where rows and columns lie until they grow */
    uint32_t *first_rows;
    matrix_entry *fill; /* the entries that the operation in hand creates */
    size_t fill_capacity;
} work_matrix;

/* Copies the matrix, less the columns that `left_out` marks, which may be NULL. Always clear it. */
bool work_matrix_init(work_matrix *table, const matrix *source, const bool *left_out,
                      const algebra *setting, bool logs, shf_error *error);
void work_matrix_clear(work_matrix *table);

/* NULL for a 0. It is valid until the row changes. */
const number *work_matrix_get(const work_matrix *table, uint32_t row, uint32_t column);
/* The rows that are not retired, in their places; the others are empty. `out` is zeroed. */
bool work_matrix_remainder(const work_matrix *table, matrix *out, shf_error *error);

/* Takes a row out of the counts, and drops its zeros. */
void work_matrix_retire_row(work_matrix *table, uint32_t row);
bool work_matrix_add_row(work_matrix *table, uint32_t target, const number *factor, uint32_t source,
                         shf_error *error);
/* Retired rows stay as they are. */
bool work_matrix_add_column(work_matrix *table, uint32_t target, const number *factor,
                            uint32_t source, shf_error *error);
/* These two are for Q. The second divides a row by the greatest common divisor of its entries. */
bool work_matrix_multiply_row(work_matrix *table, uint32_t row, const number *factor,
                              shf_error *error);
bool work_matrix_make_primitive(work_matrix *table, uint32_t row, shf_error *error);

#endif
