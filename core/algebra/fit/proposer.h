/* What readers/clp exports: a floating-point solver, of which only a basis is asked. */
#ifndef CORE_ALGEBRA_FIT_PROPOSER_H
#define CORE_ALGEBRA_FIT_PROPOSER_H

#include <stdbool.h>

typedef enum basis_state {
    STATE_AT_ZERO,
    STATE_AT_LOW,
    STATE_AT_HIGH,
    STATE_BASIC
} basis_state;

/* Maximise costs z, where M z = 0. M is given column by column, and DBL_MAX is an open end. */
typedef struct float_program {
    int variable_count;
    int equation_count;
    int *starts;
    int *equations;
    double *entries;
    double *costs;
    double *lows;
    double *highs;
    double *rights; /* a 0 for each equation */
} float_program;

typedef struct basis_proposer {
    /*
     * Sets a state for each variable and then for each equation's slack. If `careful`, it starts
     * from the given states, with tight tolerances and neither scaling nor perturbation.
     */
    void (*propose)(const float_program *program, bool careful, basis_state *states);
} basis_proposer;

#endif
