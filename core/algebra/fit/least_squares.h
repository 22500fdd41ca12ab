/* Weighted least squares under equations. Inequalities are ignored, and get no multiplier. */
#ifndef CORE_ALGEBRA_FIT_LEAST_SQUARES_H
#define CORE_ALGEBRA_FIT_LEAST_SQUARES_H

#include "core/algebra/fit/fit.h"

/*
 * Both fill an answer that was just initialised, unless the equations have no solution. The second
 * is for problems whose optimum would be very long: it is within fit_gap_is_small, or `ran_out`.
 */
bool least_squares_exactly(fit_answer *answer, const fit_problem *problem, bool *exists,
                           shf_error *error);
bool least_squares_closely(fit_answer *answer, const fit_problem *problem, bool *exists,
                           shf_error *error);

/* Whether the unknowns fall into small groups, or have few more rows than they need. */
bool least_squares_looks_short(const fit_problem *problem, bool *is_short, shf_error *error);

/* -2 w r: the best multiplier of an observed row with this residual. */
void least_squares_multiplier(number *out, const fit_row *row, const number *residual);

#endif
