/*
 * Sparse Gaussian elimination. Each pivot clears its column from the rows that have no pivot yet,
 * and divides every entry of its own row, so the pivots are a diagonal form of the matrix. Over Q
 * and Z/n nothing is left. Over Z there may be a remainder in which no entry can be such a pivot.
 * FOR_RANK over Z and Q also leaves as a remainder what has become dense and begun to grow.
 */
#ifndef CORE_ALGEBRA_ELIMINATION_H
#define CORE_ALGEBRA_ELIMINATION_H

#include "core/algebra/line_queue.h"
#include "core/algebra/work_matrix.h"

typedef struct pivot {
    uint32_t row;
    uint32_t column;
} pivot;

/* What the caller will read afterwards. */
typedef enum elimination_goal {
    FOR_RANK, /* only what smith_form_of needs; not for a composite modulus */
    FOR_ROWS, /* also the reduced rows */
    FOR_LOG   /* also the operations that led to them */
} elimination_goal;

typedef struct elimination {
    elimination_goal goal;
    work_matrix table;
    pivot *pivots; /* in the order in which they were taken */
    size_t pivot_count;
    size_t unit_count; /* the first so many are units of the ring */
    bool has_remainder;
    bool stopped_early; /* the remainder still has pivots */

    line_queue rows;
    line_queue columns;
} elimination;

/* It reads the matrix as work_matrix_init does. Call elimination_clear, even if it fails. */
bool eliminate(elimination *work, const matrix *source, const bool *left_out,
               const algebra *setting, elimination_goal goal, shf_error *error);
void elimination_clear(elimination *work);

const number *elimination_pivot_value(const elimination *work, size_t index);
/* Over Z and Z/n: the positive number, a divisor of n, that has the same multiples as the pivot. */
void elimination_pivot_ideal(const elimination *work, size_t index, number *ideal);
/* After a logged elimination over Q: the size of the minor of the pivots' rows and columns. */
bool elimination_minor(const elimination *work, number *minor, shf_error *error);

#endif
