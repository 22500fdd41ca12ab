/*
 * The rank of a dense matrix of integers, by elimination modulo primes, where nothing grows.
 *
 * One prime gives a minor that is not 0, so the rank is at least its size. If that leaves both rows
 * and columns over, Cramer's rule gives a kernel vector for each of the fewer: its entries are
 * minors, found modulo enough primes to pass a bound on them (volume.h). Multiplying those out
 * exactly shows that the rank is no more. If the first prime was unlucky, another is taken.
 */
#ifndef CORE_ALGEBRA_MODULAR_RANK_H
#define CORE_ALGEBRA_MODULAR_RANK_H

#include "core/algebra/matrix.h"

/*
 * Sets `is_done` and the rank, unless the matrix is too sparse or small for this to pay, or its
 * entries too long. If `minors` is not NULL, it gets the greatest common divisor of some minors of
 * that size, which is a multiple of every invariant factor.
 */
bool modular_rank(size_t *rank, number *minors, bool *is_done, const matrix *source,
                  const algebra *setting, shf_error *error);

#endif
