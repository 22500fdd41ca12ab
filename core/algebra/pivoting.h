/* The choice of pivots, which decides how much fill-in an elimination causes. */
#ifndef CORE_ALGEBRA_PIVOTING_H
#define CORE_ALGEBRA_PIVOTING_H

#include "core/algebra/elimination.h"

/* What a round of elimination accepts as a pivot. */
typedef enum pivot_rule {
    UNITS,
    DIVISORS, /* an entry that divides the rest of its row and column */
    ANY_ENTRY /* over Z/n, where adding rows and columns makes any entry such a divisor */
} pivot_rule;

static inline const number *modulus_of(const elimination *work) {
    return &work->table.setting.numbers->modulus;
}

/* The entry of a row that is still being reduced; NULL if there is none. */
static inline const number *open_entry(const work_matrix *table, uint32_t row, uint32_t column) {
    const work_matrix_row *held = &table->rows[row];
    return held->retired || held->live == 0 ? NULL : work_matrix_get(table, row, column);
}

/* The most entries that a pivot can create: its Markowitz count. */
uint64_t fill_of(const work_matrix *table, pivot at);
/* A row or column that has no pivot leaves its queue, until a change puts it back. */
bool find_pivot(elimination *work, pivot_rule rule, pivot *at);
/* Finds an entry in the column or row of `at` that is no multiple of the entry there. */
bool find_non_multiple(const elimination *work, pivot at, pivot *other);

#endif
