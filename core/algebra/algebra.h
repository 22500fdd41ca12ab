/*
 * Exact sparse linear algebra over Q, Z and Z/n. Every computation is given an `algebra`: its ring,
 * and the budget at which it stops.
 *
 * A `matrix` is built row by row. `eliminate` copies it to a work_matrix, and takes the pivots that
 * cause least fill-in (pivoting.h), logging each operation if asked. Three calls build on that:
 *
 *   smith_form_of      the rank and invariant factors, from the pivots and what remains (modular/)
 *   solve              replays the log (substitution.h), and checks its solution or certificate
 *   cochains_advance   one elimination for each degree of a cochain complex
 */
#ifndef CORE_ALGEBRA_ALGEBRA_H
#define CORE_ALGEBRA_ALGEBRA_H

#include "core/algebra/integer.h"
#include "core/value/ring.h"

typedef struct algebra {
    const ring *numbers; /* borrowed */
    uint64_t budget;     /* the bytes that one matrix may take, fill-in included */
} algebra;

/* A failure of the run if `bytes` is over the budget. */
bool algebra_check_fill(const algebra *setting, uint64_t bytes, shf_error *error);
/* A failure of the run if one elimination has taken more steps than its budget of bytes allows. */
bool algebra_check_steps(const algebra *setting, uint64_t steps, shf_error *error);
/* Whether a failure is one of those two, after which a cheaper method may still succeed. */
bool algebra_is_past_budget(const shf_error *error);
/* An input error if the value has more than NUMBER_MAX_BITS. */
bool algebra_check_size(const number *value, shf_error *error);

/* Adds a * b to `sum`. Over Q they may be fractions; over Z/n the sum may be left negative. */
void algebra_add_product(const algebra *setting, number *sum, const number *a, const number *b);

#endif
