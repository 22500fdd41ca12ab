/* Linear equations A x = b over Q, Z or Z/n: a solution, or a proof that there is none. */
#ifndef CORE_ALGEBRA_SOLVE_H
#define CORE_ALGEBRA_SOLVE_H

#include "core/algebra/matrix.h"

typedef struct solution {
    bool exists;
    /*
     * If it exists, x. Otherwise integer weights w, one for each equation, such that w A is 0 and
     * w b is not, modulo `modulus`. Residues lie in 0..n-1.
     */
    number *values;
    size_t count;
    number modulus; /* 0 means exactly. It is always 0 over Q, and n over Z/n */
    size_t freedom; /* if it exists: the fewest vectors that generate the solutions of A x = 0 */
} solution;

/*
 * `answer` is zeroed on entry, and has been checked on return. Call solution_clear afterwards, even
 * if it fails. Over Z and Z/n, `right` holds integers of scale 0.
 */
bool solve(solution *answer, const matrix *left, const number *right, const algebra *setting,
           shf_error *error);
/* Substitutes a solution, or sums a certificate. A wrong one is a failure of the run. */
bool solution_check(const solution *answer, const matrix *left, const number *right,
                    const algebra *setting, shf_error *error);
/* Over Q: scales a certificate's weights to integers that have no common factor. */
bool solution_scale_weights(solution *answer, shf_error *error);
void solution_clear(solution *answer);

#endif
