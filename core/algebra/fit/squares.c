/*
 * Least squares under inequalities: the active ones are taken as equations. The first rounds change
 * the whole active set at once, which is quick but may cycle or contradict itself. If it does, the
 * primal active-set method goes on from the feasible point, one inequality at a time.
 */
#include "core/algebra/fit/least_squares.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

#define NO_ROW SIZE_MAX

enum {
    WHOLE_SET_ROUNDS = 30,
    /* The budget, in bytes, of an exact attempt that refinement can replace. */
    ATTEMPT_BYTES = 1 << 23,
    ATTEMPT_BYTES_FOR_AN_ENTRY = 512,
    /* The work of one solve, for each entry. */
    SOLVE_WORK = 16
};

typedef struct active_set {
    const fit_problem *problem;
    fit_answer *best;
    number best_bound;
    row_role *roles;  /* ROW_EQUAL for an inequality that is active */
    fit_answer trial; /* the optimum with those roles */
    bool has_trial;
    bool tries_exactly;
    uint64_t work;
} active_set;

static bool has_wrong_sign(const active_set *state, size_t row) {
    int sign = number_sign(&state->trial.multipliers[row]);
    return sign != 0 && state->problem->roles[row] == (sign > 0 ? ROW_AT_MOST : ROW_AT_LEAST);
}

static size_t first_wrong_sign(const active_set *state) {
    for (size_t row = 0; row < state->trial.row_count; row++) {
        if (has_wrong_sign(state, row)) {
            return row;
        }
    }
    return NO_ROW;
}

static bool find_trial(active_set *state, shf_error *error) {
    fit_problem active = *state->problem;
    active.roles = state->roles;
    size_t size = active.left->entry_count + active.left->row_count + 1;
    state->work += SOLVE_WORK * size;
    fit_answer_clear(&state->trial);
    if (!fit_answer_init(&state->trial, &active, error)) {
        return false;
    }
    if (state->tries_exactly) {
        fit_problem attempt = active;
        if (!active.insists) {
            attempt.setting.budget =
                smaller(active.setting.budget, ATTEMPT_BYTES + ATTEMPT_BYTES_FOR_AN_ENTRY * size);
        }
        bool ok = least_squares_exactly(&state->trial, &attempt, &state->has_trial, error);
        if (ok || active.insists || !algebra_is_past_budget(error)) {
            return ok;
        }
        state->tries_exactly = false;
    }
    return least_squares_closely(&state->trial, &active, &state->has_trial, error);
}

/* Multipliers of the right signs prove a bound, whether or not their point is feasible. */
static void keep_bound(active_set *state) {
    number bound = {0};
    fit_bound(&bound, state->problem, NORM_SQUARES, state->trial.multipliers);
    if (number_compare(&bound, &state->best_bound) > 0) {
        number_set(&state->best_bound, &bound);
        fit_copy(state->best->multipliers, state->trial.multipliers, state->trial.row_count);
    }
    number_clear(&bound);
}

/* Solves for the active set, and sets `is_done` if that solves the problem. */
static bool try_active_set(active_set *state, bool *is_done, shf_error *error) {
    if (!find_trial(state, error)) {
        return false;
    }
    fit_answer *best = state->best;
    best->proposed |= state->trial.proposed;
    if (!state->has_trial || first_wrong_sign(state) != NO_ROW) {
        return true;
    }
    *is_done = fit_holds(state->problem, state->trial.point);
    if (*is_done) {
        fit_copy(best->point, state->trial.point, best->unknown_count);
        best->ran_out = state->trial.ran_out;
    }
    if (*is_done && !best->ran_out) {
        fit_copy(best->multipliers, state->trial.multipliers, best->row_count);
    } else {
        keep_bound(state);
    }
    return true;
}

static bool change_whole_set(active_set *state, bool *is_done, shf_error *error) {
    const fit_problem *problem = state->problem;
    for (int round = 0; round < WHOLE_SET_ROUNDS; round++) {
        if (!try_active_set(state, is_done, error)) {
            return false;
        }
        if (*is_done || !state->has_trial) {
            break;
        }
        for (size_t row = 0; row < problem->left->row_count; row++) {
            if (has_wrong_sign(state, row)) {
                state->roles[row] = problem->roles[row];
            } else if (!fit_row_holds(problem, row, state->trial.point)) {
                state->roles[row] = ROW_EQUAL;
            }
        }
    }
    return true;
}

/* Moves the best point towards the trial, and gives the first inequality that stops it. */
static size_t advance(active_set *state) {
    const fit_problem *problem = state->problem;
    number *point = state->best->point;
    size_t blocking = NO_ROW;
    number share = INTEGER_ONE;
    number here = {0};
    number there = {0};
    for (size_t row = 0; row < problem->left->row_count; row++) {
        if (fit_row_holds(problem, row, state->trial.point)) {
            continue;
        }
        fit_residual(&here, problem, row, point);
        fit_residual(&there, problem, row, state->trial.point);
        number_subtract(&there, &here, &there);
        number_divide(&here, &here, &there);
        if (number_compare(&here, &share) < 0) {
            number_set(&share, &here);
            blocking = row;
        }
    }
    for (size_t i = 0; i < state->best->unknown_count; i++) {
        number_subtract(&there, &state->trial.point[i], &point[i]);
        algebra_add_product(&problem->setting, &point[i], &share, &there);
        state->work += heap_bytes_of(&point[i]);
    }
    number_clear(&share);
    number_clear(&here);
    number_clear(&there);
    return blocking;
}

static bool change_one_by_one(active_set *state, shf_error *error) {
    const fit_problem *problem = state->problem;
    /* From a vertex, such as 0, the systems start small. */
    fit_mark_tight_rows(state->roles, problem, state->best->point);
    bool is_done = false;
    while (state->work <= fit_work_limit(problem)) {
        if (!try_active_set(state, &is_done, error)) {
            return false;
        }
        if (is_done) {
            break;
        }
        size_t blocking = advance(state);
        if (blocking != NO_ROW) {
            state->roles[blocking] = ROW_EQUAL;
        } else {
            size_t released = first_wrong_sign(state);
            state->roles[released] = problem->roles[released];
        }
    }
    return true;
}

bool minimise_squares(fit_answer *answer, const fit_problem *problem, shf_error *error) {
    active_set state = {.problem = problem,
                        .best = answer,
                        .roles = allocate(answer->row_count, sizeof *state.roles, error),
                        .tries_exactly = true};
    for (size_t row = 0; state.roles != NULL && row < answer->row_count; row++) {
        state.roles[row] = problem->roles[row];
    }
    bool is_done = false;
    answer->ran_out = true;
    bool ok =
        state.roles != NULL &&
        (problem->insists || least_squares_looks_short(problem, &state.tries_exactly, error)) &&
        change_whole_set(&state, &is_done, error) && (is_done || change_one_by_one(&state, error));
    fit_answer_clear(&state.trial);
    number_clear(&state.best_bound);
    free(state.roles);
    return ok;
}
