#include "core/algebra/fit/fit.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

/* Some seconds of exact arithmetic. */
#define USUAL_WORK_LIMIT 40000000

uint64_t fit_work_limit(const fit_problem *problem) {
    uint64_t budget = problem->setting.budget;
    return problem->insists ? budget : smaller(budget, USUAL_WORK_LIMIT);
}

bool fit_answer_init(fit_answer *answer, const fit_problem *problem, shf_error *error) {
    size_t unknowns = problem->left->column_count;
    size_t rows = problem->left->row_count;
    *answer = (fit_answer){.point = allocate(unknowns, sizeof(number), error),
                           .unknown_count = unknowns,
                           .multipliers = allocate(rows, sizeof(number), error),
                           .row_count = rows};
    return answer->point != NULL && answer->multipliers != NULL;
}

void fit_answer_clear(fit_answer *answer) {
    numbers_free(answer->point, answer->unknown_count);
    numbers_free(answer->multipliers, answer->row_count);
    free(answer->conflict_of);
    *answer = (fit_answer){0};
}

void fit_copy(number *to, const number *from, size_t count) {
    for (size_t i = 0; i < count; i++) {
        number_set(&to[i], &from[i]);
    }
}

bool fit_select(matrix *out, const fit_problem *problem, row_role role, shf_error *error) {
    out->column_count = problem->left->column_count;
    bool ok = true;
    for (size_t row = 0; ok && row < problem->left->row_count; row++) {
        ok = (problem->roles[row] != role ||
              matrix_add_row(out, &INTEGER_ONE, problem->left, row, 0, &problem->setting, error)) &&
             matrix_end_row(out, &problem->setting, error);
    }
    return ok;
}

bool fit_select_equations(matrix *out, number *right, const fit_problem *problem,
                          shf_error *error) {
    for (size_t row = 0; row < problem->left->row_count; row++) {
        if (problem->roles[row] == ROW_EQUAL) {
            number_set(&right[row], &problem->rows[row].right);
        }
    }
    return fit_select(out, problem, ROW_EQUAL, error);
}

void fit_residual(number *out, const fit_problem *problem, size_t row, const number *point) {
    number_negate(out, &problem->rows[row].right);
    matrix_add_dot(out, matrix_row_at(problem->left, row), point, &problem->setting);
}

bool fit_row_holds(const fit_problem *problem, size_t row, const number *point) {
    row_role role = problem->roles[row];
    if (role == ROW_OBSERVED) {
        return true;
    }
    number residual = {0};
    fit_residual(&residual, problem, row, point);
    int sign = number_sign(&residual);
    number_clear(&residual);
    return sign == 0 || role == (sign > 0 ? ROW_AT_LEAST : ROW_AT_MOST);
}

bool fit_holds(const fit_problem *problem, const number *point) {
    bool holds = true;
    for (size_t row = 0; holds && row < problem->left->row_count; row++) {
        holds = fit_row_holds(problem, row, point);
    }
    return holds;
}

void fit_mark_tight_rows(row_role *roles, const fit_problem *problem, const number *point) {
    number residual = {0};
    for (size_t row = 0; row < problem->left->row_count; row++) {
        fit_residual(&residual, problem, row, point);
        bool is_tight = problem->roles[row] != ROW_OBSERVED && number_sign(&residual) == 0;
        roles[row] = is_tight ? ROW_EQUAL : problem->roles[row];
    }
    number_clear(&residual);
}

void fit_cost(number *cost, const fit_problem *problem, fit_norm norm, const number *point) {
    cost_sum sum = {.norm = norm};
    number residual = {0};
    for (size_t row = 0; row < problem->left->row_count; row++) {
        if (problem->roles[row] == ROW_OBSERVED) {
            fit_residual(&residual, problem, row, point);
            cost_sum_add(&sum, problem->rows[row].group, problem->rows[row].weight, &residual);
        }
    }
    cost_sum_finish(&sum, cost);
    number_clear(&residual);
}

void fit_bound(number *bound, const fit_problem *problem, fit_norm norm,
               const number *multipliers) {
    bound_sum sum = {.norm = norm};
    for (size_t row = 0; row < problem->left->row_count; row++) {
        const fit_row *given = &problem->rows[row];
        bound_sum_add_right(&sum, &multipliers[row], &given->right);
        if (problem->roles[row] == ROW_OBSERVED) {
            bound_sum_add_observed(&sum, given->group, given->weight, &multipliers[row]);
        }
    }
    bound_sum_finish(&sum, bound);
}

bool fit_gap_is_small(const number *cost, const number *bound) {
    number most = number_decimal(POWERS_OF_TEN[12] + 1, 12);
    number_multiply(&most, &most, bound);
    bool is_small = number_compare(cost, &most) <= 0;
    number_clear(&most);
    return is_small;
}

bool fit_feasible(solution *answer, const fit_problem *problem, shf_error *error) {
    size_t count = problem->left->row_count;
    bool has_inequality = false;
    number *right = allocate(count, sizeof *right, error);
    for (size_t row = 0; row < count; row++) {
        has_inequality |= problem->roles[row] == ROW_AT_LEAST || problem->roles[row] == ROW_AT_MOST;
    }
    matrix equations = {0};
    bool ok = right != NULL && fit_select_equations(&equations, right, problem, error) &&
              solve(answer, &equations, right, &problem->setting, error);
    matrix_clear(&equations);
    numbers_free(right, count);
    return ok && (!answer->exists || !has_inequality || fit_holds(problem, answer->values) ||
                  meet_inequalities(answer, problem, error));
}

bool fit_minimise(fit_answer *answer, const fit_problem *problem, fit_norm norm,
                  const number *start, shf_error *error) {
    if (!fit_answer_init(answer, problem, error)) {
        return false;
    }
    fit_copy(answer->point, start, answer->unknown_count);
    if (norm == NORM_GROUPS) {
        return minimise_groups(answer, problem, error);
    }
    bool ok = norm == NORM_SQUARES ? minimise_squares(answer, problem, error)
                                   : minimise_linear_norm(answer, problem, norm, error);
    return ok && (problem->insists || fit_shorten(answer, problem, norm, error));
}
