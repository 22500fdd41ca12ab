/* Conjugate gradients in doubles, which only propose. */
#ifndef CORE_ALGEBRA_FIT_GRADIENTS_H
#define CORE_ALGEBRA_FIT_GRADIENTS_H

#include "core/algebra/matrix.h"

/*
 * Solves G' W G `step` = `right` as well as doubles and `work_limit` multiplications allow. W has
 * a weight for each row of G. The unknowns that `is_held` marks stay 0.
 */
bool solve_normal_equations(double *step, const matrix *design, const double *weights,
                            const double *right, const bool *is_held, uint64_t work_limit,
                            shf_error *error);

#endif
