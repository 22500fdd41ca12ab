/* Random matrices in FLINT, which is the oracle for the sparse algebra. */
#ifndef TESTS_UNIT_ALGEBRA_DENSE_H
#define TESTS_UNIT_ALGEBRA_DENSE_H

#include "core/algebra/matrix.h"

/* FLINT declares its GMP conversions only if gmp.h came first. */
#include <gmp.h>

#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>

#define AMPLE_BUDGET (UINT64_C(1) << 32)

/* Primes, prime powers and products, on both sides of 2^32 and 2^63. */
#define RING_COUNT 14
extern const char *const RING_NAMES[RING_COUNT];

ring ring_named(const char *name);
void number_to_fmpz(fmpz_t out, const number *value);
void number_from_fmpz(number *out, const fmpz_t value);

/* Zero, small, smooth, near the edge of a word, or wider; `style` weights the choice. */
void random_entry(fmpz_t out, uint64_t *seed, uint64_t style);
/* Initialises `out` with up to `most` rows and columns, often of low rank and without a 1 or -1. */
void random_dense(fmpz_mat_t out, uint64_t *seed, uint64_t most);
matrix sparse_of(const fmpz_mat_t dense, const algebra *setting);

/* Initialises `out` to the Smith form over Z of `dense` with n times the identity beside it. */
void smith_modulo(fmpz_mat_t out, const fmpz_mat_t dense, const number *modulus);
/* The entry on the diagonal, which is 0 beyond the matrix. */
const fmpz *diagonal_entry(const fmpz_mat_t dense, slong index);

#endif
