/* A bound on the maximal minors of a matrix, from the volume that its rows span. */
#ifndef CORE_ALGEBRA_MODULAR_VOLUME_H
#define CORE_ALGEBRA_MODULAR_VOLUME_H

#include "core/algebra/modular/submatrix.h"
#include "core/base/error.h"

/* No minor that takes every row is as large as 2^`bits`. The rows are independent. */
bool bound_minors(size_t *bits, const submatrix *part, shf_error *error);

#endif
