/* Dense elimination modulo primes so small that a row's updates add up in a word unreduced. */
#ifndef CORE_ALGEBRA_MODULAR_ECHELON_H
#define CORE_ALGEBRA_MODULAR_ECHELON_H

#include "core/algebra/modular/submatrix.h"
#include "core/base/error.h"

typedef struct modular_echelon {
    uint32_t prime;
    size_t stride;
    size_t rank;
    uint32_t determinant; /* of the first `rank` rows and columns */
    uint32_t *basis;      /* row i is 0 before column i, and 1 there */
    uint64_t *sums;       /* the row in hand */
} modular_echelon;

/* For submatrices of at most this rank and width. Always clear it. */
bool modular_echelon_init(modular_echelon *form, size_t rank, size_t width, shf_error *error);
void modular_echelon_clear(modular_echelon *form);

/* Both take a prime that was not used before. */

/* Reorders the rows and columns, so that no leading minor up to the `rank` is 0. */
void modular_echelon_find_basis(modular_echelon *form, submatrix *part);
/*
 * For rows of which no leading minor is 0. Afterwards, the columns of `basis` from `rank` on are
 * those of the reduced echelon form.
 */
void modular_echelon_solve(modular_echelon *form, const submatrix *part);

#endif
