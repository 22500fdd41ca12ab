/* Rounds the unknowns that the tight constraints leave free, and solves for the others. */
#include "core/algebra/fit/digits.h"
#include "core/algebra/fit/fit.h"
#include "core/algebra/substitution.h"
#include "core/base/memory.h"

#include <stdlib.h>

enum {
    FEWEST_DIGITS = 16,
    MOST_DIGITS = 64
};

static bool any_is_long(const number *values, size_t count) {
    bool found = false;
    for (size_t i = 0; !found && i < count; i++) {
        found = number_is_long(&values[i]);
    }
    return found;
}

/* Sets `right` to the reduced right side. */
static bool eliminate_tight_rows(elimination *work, number *right, const fit_problem *problem,
                                 const number *point, shf_error *error) {
    size_t count = problem->left->row_count;
    row_role *roles = allocate(count, sizeof *roles, error);
    if (roles == NULL) {
        return false;
    }
    fit_mark_tight_rows(roles, problem, point);
    fit_problem tight = *problem;
    tight.roles = roles;
    matrix equations = {0};
    bool ok = fit_select_equations(&equations, right, &tight, error) &&
              eliminate(work, &equations, NULL, &problem->setting, FOR_LOG, error) &&
              reduce_right_side(work, right, error);
    matrix_clear(&equations);
    free(roles);
    return ok;
}

bool fit_shorten(fit_answer *answer, const fit_problem *problem, fit_norm norm, shf_error *error) {
    size_t count = answer->unknown_count;
    if (!any_is_long(answer->point, count)) {
        return true;
    }
    number *point = allocate(count, sizeof *point, error);
    number *right = allocate(answer->row_count, sizeof *right, error);
    number bound = {0};
    number cost = {0};
    elimination work = {0};
    fit_bound(&bound, problem, norm, answer->multipliers);
    bool ok = point != NULL && right != NULL &&
              eliminate_tight_rows(&work, right, problem, answer->point, error);
    for (long digits = FEWEST_DIGITS; ok && digits <= MOST_DIGITS; digits *= 2) {
        for (size_t i = 0; i < count; i++) {
            number_set(&point[i], &answer->point[i]);
            number_keep_digits(&point[i], digits, true);
        }
        ok = substitute_back(&work, right, point, error);
        fit_cost(&cost, problem, norm, point);
        if (ok && !any_is_long(point, count) && fit_holds(problem, point) &&
            fit_gap_is_small(&cost, &bound)) {
            fit_copy(answer->point, point, count);
            break;
        }
    }
    elimination_clear(&work);
    number_clear(&bound);
    number_clear(&cost);
    numbers_free(right, answer->row_count);
    numbers_free(point, count);
    return ok;
}
