/* Carrying dense vectors through the operations that an elimination has logged. */
#ifndef CORE_ALGEBRA_SUBSTITUTION_H
#define CORE_ALGEBRA_SUBSTITUTION_H

#include "core/algebra/elimination.h"

/* Turns the right side of the original equations into that of the reduced ones. */
bool reduce_right_side(const elimination *work, number *right, shf_error *error);
/* Turns weights of the reduced equations into weights of the original ones with the same sum. */
bool restore_weights(const elimination *work, number *weights, shf_error *error);
/*
 * Sets the unknowns of the pivots' columns from the others, which are given. `right` is reduced,
 * and each pivot divides its own.
 */
bool substitute_back(const elimination *work, const number *right, number *unknowns,
                     shf_error *error);

/*
 * Over Q, both for systems that have a solution, and both overwrite the given side. The first
 * solves A x = `right`, keeping the unknowns that have no pivot. The second solves w A = `sums`.
 */
bool solve_eliminated(const elimination *work, number *right, number *unknowns, shf_error *error);
bool solve_transposed(const elimination *work, number *sums, number *weights, shf_error *error);

/*
 * Over a field: a basis of the kernel, as the rows of `basis`, which is zeroed on entry. It has one
 * row for each column that has no pivot and was not left out. No log is needed.
 */
bool kernel_basis(matrix *basis, const elimination *work, const bool *left_out, shf_error *error);

#endif
