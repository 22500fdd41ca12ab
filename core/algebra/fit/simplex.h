/*
 * Linear programs of one form: maximise c z, where M z = 0 and each variable lies in an interval
 * that holds 0. So z = 0 is feasible with every basis, and no first phase is needed. The caller
 * knows that the maximum is finite.
 *
 * A large program starts from the basis that the module proposes. Each basis is solved exactly,
 * both ways, and the primal simplex method goes on from it until no reduced cost can be used.
 */
#ifndef CORE_ALGEBRA_FIT_SIMPLEX_H
#define CORE_ALGEBRA_FIT_SIMPLEX_H

#include "core/algebra/fit/proposer.h"
#include "core/algebra/matrix.h"

typedef struct lp_variable {
    number cost;
    number low;
    number high;
    bool has_low;
    bool has_high;
    number value;
} lp_variable;

/* Set `columns.column_count`, `setting` and `work_limit`, and zero the rest. */
typedef struct linear_program {
    matrix columns; /* one row for each variable, and one column for each equation */
    lp_variable *variables;
    size_t variable_capacity;
    algebra setting;
    uint64_t work_limit;

    /* The values are always feasible. If they are not optimal, the work ran out. */
    number *prices; /* one for each equation */
    bool is_optimal;
    bool was_proposed;
} linear_program;

/* Ends the unfinished row of `columns` as a variable. A NULL end leaves that side open. */
bool lp_end_variable(linear_program *lp, const number *cost, const number *low, const number *high,
                     shf_error *error);
/* It appends variables of its own. Without the module, to run out of work is an input error. */
bool lp_maximise(linear_program *lp, shf_error *error);
void lp_clear(linear_program *lp);

/* Sets `proposed`, and if so a state for each variable and then for each equation's slack. */
bool lp_propose(const linear_program *lp, size_t variable_count, const basis_proposer *proposer,
                bool careful, basis_state *states, bool *proposed, shf_error *error);

#endif
