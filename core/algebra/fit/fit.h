/*
 * The point x that keeps to some linear constraints and is nearest to some observations, over Q.
 *
 * Each row says `a x = b`, `a x >= b` or `a x <= b`, or observes that `a x` should be b. An answer
 * gives each row a multiplier y, such that the sum of y a is 0. By weak duality, the sum of y b
 * then bounds the cost of every point. Floating point only proposes, so both sides are exact.
 *
 *   fit_feasible   a point that keeps to the constraints, or multipliers that show there is none
 *   fit_minimise   from that point: linear_norms.c (simplex.h), squares.c or fewest_groups.c
 *   fit_shorten    trades an optimum of very long numbers for a short point beside it
 */
#ifndef CORE_ALGEBRA_FIT_FIT_H
#define CORE_ALGEBRA_FIT_FIT_H

#include "core/algebra/fit/norm.h"
#include "core/algebra/solve.h"

typedef enum row_role {
    ROW_OBSERVED,
    ROW_EQUAL,
    ROW_AT_LEAST, /* its multiplier is not negative */
    ROW_AT_MOST   /* nor is this one's positive */
} row_role;

typedef struct fit_row {
    number right;
    const number *weight; /* positive, if it is observed */
    uint32_t group;       /* a group's observed rows are next to each other */
} fit_row;

/* It borrows everything, so a copy with other `roles` is a problem too. */
typedef struct fit_problem {
    const matrix *left;
    const fit_row *rows;
    const row_role *roles;
    size_t group_count;
    algebra setting;
    bool insists; /* on the optimum itself, with all the work that the setting's budget allows */
} fit_problem;

typedef struct fit_answer {
    number *point;
    size_t unknown_count;
    number *multipliers;
    size_t row_count;
    bool ran_out;  /* of work, so the point is only the best that was found */
    bool proposed; /* floating point took part */
    /* NORM_GROUPS has no multipliers. */
    size_t least_groups;
    uint32_t *conflict_of; /* for each group: which disjoint conflict holds it, from 1; or 0 */
    size_t conflict_count;
} fit_answer;

/* Over any ring, if no row is an inequality. `freedom` is that of the equations alone. */
bool fit_feasible(solution *answer, const fit_problem *problem, shf_error *error);
/* `start` is feasible. Call fit_answer_clear afterwards, even if it fails. */
bool fit_minimise(fit_answer *answer, const fit_problem *problem, fit_norm norm,
                  const number *start, shf_error *error);
void fit_answer_clear(fit_answer *answer);

/* Whether the bound is below the cost by at most 10^-12 of itself. */
bool fit_gap_is_small(const number *cost, const number *bound);

/* The rest is shared by the files of this folder. */

/* The entries that a search may handle before it gives the best that it has found. */
uint64_t fit_work_limit(const fit_problem *problem);

/* The point and the multipliers start as 0. */
bool fit_answer_init(fit_answer *answer, const fit_problem *problem, shf_error *error);
void fit_copy(number *to, const number *from, size_t count);
/* The rows of one role in their places; the others are empty. `out` is zeroed on entry. */
bool fit_select(matrix *out, const fit_problem *problem, row_role role, shf_error *error);

/* The same for the equations, with their right sides in `right`, which is 0 on entry. */
bool fit_select_equations(matrix *out, number *right, const fit_problem *problem, shf_error *error);
/* a x - b. */
void fit_residual(number *out, const fit_problem *problem, size_t row, const number *point);
bool fit_row_holds(const fit_problem *problem, size_t row, const number *point);
bool fit_holds(const fit_problem *problem, const number *point);
/* The problem's roles, but ROW_EQUAL for each inequality that the point only just meets. */
void fit_mark_tight_rows(row_role *roles, const fit_problem *problem, const number *point);
void fit_cost(number *cost, const fit_problem *problem, fit_norm norm, const number *point);
/* What multipliers prove, if they are admissible for the norm. */
void fit_bound(number *bound, const fit_problem *problem, fit_norm norm, const number *multipliers);

/* Each starts from a feasible point in `answer`, and never leaves a worse one. */
bool minimise_linear_norm(fit_answer *answer, const fit_problem *problem, fit_norm norm,
                          shf_error *error);
bool minimise_squares(fit_answer *answer, const fit_problem *problem, shf_error *error);
bool minimise_groups(fit_answer *answer, const fit_problem *problem, shf_error *error);
bool fit_shorten(fit_answer *answer, const fit_problem *problem, fit_norm norm, shf_error *error);

/* Replaces a solution of the equations that breaks an inequality. */
bool meet_inequalities(solution *answer, const fit_problem *problem, shf_error *error);

#endif
