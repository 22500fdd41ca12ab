/*
 * The norms that make a linear program. It is the dual that is solved: its variables are the
 * multipliers, it has one equation for each unknown, and its prices are the point. Under `max` and
 * `mass`, one more equation keeps the multipliers' size within 1.
 */
#include "core/algebra/fit/fit.h"
#include "core/algebra/fit/simplex.h"
#include "core/base/memory.h"

static const number MINUS_ONE = {.digits = -1};

static linear_program empty_dual(const fit_problem *problem, bool limits_size) {
    return (linear_program){.columns.column_count = problem->left->column_count + limits_size,
                            .setting = problem->setting,
                            .work_limit = fit_work_limit(problem)};
}

static bool add_row(linear_program *lp, const fit_problem *problem, size_t row, shf_error *error) {
    return matrix_add_row(&lp->columns, &INTEGER_ONE, problem->left, row, 0, &lp->setting, error);
}

/* A multiplier of at most this size, which may be NULL, and of the sign that `role` allows. */
static bool add_multiplier(linear_program *lp, const fit_problem *problem, size_t row,
                           row_role role, const number *size, shf_error *error) {
    number negated = {0};
    number_negate(&negated, size != NULL ? size : &INTEGER_ZERO);
    const number *low = size != NULL ? &negated : NULL;
    bool ok =
        add_row(lp, problem, row, error) &&
        lp_end_variable(lp, &problem->rows[row].right, role == ROW_AT_LEAST ? &INTEGER_ZERO : low,
                        role == ROW_AT_MOST ? &INTEGER_ZERO : size, error);
    number_clear(&negated);
    return ok;
}

/* Its positive part, and then its negative part. */
static bool add_parts(linear_program *lp, const fit_problem *problem, size_t row,
                      shf_error *error) {
    size_t last = problem->left->column_count;
    number share = {0};
    number_divide(&share, &INTEGER_ONE, problem->rows[row].weight);
    bool ok = matrix_add(&lp->columns, last, &share, error) &&
              add_multiplier(lp, problem, row, ROW_AT_LEAST, NULL, error);
    number_negate(&share, &share);
    ok = ok && matrix_add(&lp->columns, last, &share, error) &&
         add_multiplier(lp, problem, row, ROW_AT_MOST, NULL, error);
    number_clear(&share);
    return ok;
}

/* Under `mass`, the rows of a group share one multiplier. Gives the row after those that do. */
static size_t end_of_share(const fit_problem *problem, fit_norm norm, size_t row) {
    size_t end = row + 1;
    while (norm == NORM_MASS && end < problem->left->row_count &&
           problem->roles[row] == ROW_OBSERVED && problem->roles[end] == ROW_OBSERVED &&
           problem->rows[end].group == problem->rows[row].group) {
        end++;
    }
    return end;
}

static bool add_group(linear_program *lp, const fit_problem *problem, size_t first,
                      shf_error *error) {
    number total = {0};
    size_t end = end_of_share(problem, NORM_MASS, first);
    bool ok = matrix_add(&lp->columns, problem->left->column_count, &INTEGER_ONE, error);
    for (size_t row = first; ok && row < end; row++) {
        number_add(&total, &total, &problem->rows[row].right);
        ok = add_row(lp, problem, row, error);
    }
    ok = ok && lp_end_variable(lp, &total, &INTEGER_ZERO, NULL, error);
    number_clear(&total);
    return ok;
}

static bool build_dual(linear_program *lp, const fit_problem *problem, fit_norm norm,
                       shf_error *error) {
    bool ok = true;
    for (size_t row = 0; ok && row < problem->left->row_count;
         row = end_of_share(problem, norm, row)) {
        if (problem->roles[row] != ROW_OBSERVED) {
            ok = add_multiplier(lp, problem, row, problem->roles[row], NULL, error);
        } else if (norm == NORM_SUM) {
            ok = add_multiplier(lp, problem, row, ROW_OBSERVED, problem->rows[row].weight, error);
        } else {
            ok = (norm == NORM_MAX ? add_parts : add_group)(lp, problem, row, error);
        }
    }
    return ok && (norm == NORM_SUM ||
                  (matrix_add(&lp->columns, problem->left->column_count, &MINUS_ONE, error) &&
                   lp_end_variable(lp, &INTEGER_ZERO, NULL, &INTEGER_ONE, error)));
}

static void read_multipliers(number *multipliers, const linear_program *lp,
                             const fit_problem *problem, fit_norm norm) {
    const lp_variable *variable = lp->variables;
    for (size_t row = 0; row < problem->left->row_count; variable++) {
        size_t first = row;
        for (size_t end = end_of_share(problem, norm, first); row < end; row++) {
            number_set(&multipliers[row], &variable->value);
        }
        if (norm == NORM_MAX && problem->roles[first] == ROW_OBSERVED) {
            variable++;
            number_add(&multipliers[first], &multipliers[first], &variable->value);
        }
    }
}

static bool improves(const fit_problem *problem, fit_norm norm, const number *point,
                     const number *earlier) {
    number costs[2] = {0};
    fit_cost(&costs[0], problem, norm, point);
    fit_cost(&costs[1], problem, norm, earlier);
    bool is_better = fit_holds(problem, point) && number_compare(&costs[0], &costs[1]) < 0;
    number_clear(&costs[0]);
    number_clear(&costs[1]);
    return is_better;
}

bool minimise_linear_norm(fit_answer *answer, const fit_problem *problem, fit_norm norm,
                          shf_error *error) {
    linear_program lp = empty_dual(problem, norm != NORM_SUM);
    bool ok = build_dual(&lp, problem, norm, error) && lp_maximise(&lp, error);
    if (ok) {
        read_multipliers(answer->multipliers, &lp, problem, norm);
        if (lp.is_optimal || improves(problem, norm, lp.prices, answer->point)) {
            fit_copy(answer->point, lp.prices, answer->unknown_count);
        }
        answer->ran_out = !lp.is_optimal;
        answer->proposed = lp.was_proposed;
    }
    lp_clear(&lp);
    return ok;
}

static bool read_refutation(solution *answer, const linear_program *lp, const fit_problem *problem,
                            shf_error *error) {
    solution_clear(answer);
    answer->count = problem->left->row_count;
    answer->values = allocate(answer->count, sizeof *answer->values, error);
    if (answer->values == NULL) {
        return false;
    }
    const lp_variable *variable = lp->variables;
    for (size_t row = 0; row < answer->count; row++) {
        if (problem->roles[row] != ROW_OBSERVED) {
            number_set(&answer->values[row], &(variable++)->value);
        }
    }
    return solution_scale_weights(answer, error);
}

/* The least total by which the constraints are broken. Multipliers that show any are a proof. */
bool meet_inequalities(solution *answer, const fit_problem *problem, shf_error *error) {
    linear_program lp = empty_dual(problem, false);
    bool ok = true;
    for (size_t row = 0; ok && row < problem->left->row_count; row++) {
        ok = problem->roles[row] == ROW_OBSERVED ||
             add_multiplier(&lp, problem, row, problem->roles[row], &INTEGER_ONE, error);
    }
    ok = ok && lp_maximise(&lp, error);
    number total = {0};
    for (size_t i = 0; ok && i < lp.columns.row_count; i++) {
        algebra_add_product(&lp.setting, &total, &lp.variables[i].cost, &lp.variables[i].value);
    }
    if (ok && number_sign(&total) > 0) {
        ok = read_refutation(answer, &lp, problem, error);
    } else if (ok && fit_holds(problem, lp.prices)) {
        fit_copy(answer->values, lp.prices, answer->count);
    } else if (ok) {
        ok = fail_run(error, "exact pivoting passes its budget of work before it can tell whether "
                             "the bounds can be met; round the numbers to fewer digits");
    }
    number_clear(&total);
    lp_clear(&lp);
    return ok;
}
