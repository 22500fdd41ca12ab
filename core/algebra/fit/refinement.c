/*
 * Least squares by iterative refinement. The equations are solved exactly, as x = origin + K t.
 * Each round adds a short decimal step to t, which floating point finds from the exact gradient.
 * The multipliers of that point nearly sum to 0; those of a basis of rows (in a network, a spanning
 * tree) are then corrected, so that they do exactly.
 */
#include "core/algebra/fit/digits.h"
#include "core/algebra/fit/gradients.h"
#include "core/algebra/fit/least_squares.h"
#include "core/algebra/substitution.h"
#include "core/base/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_ROUNDS = 6,
    STEP_DIGITS = 14,
    NOISY_DIGITS = 4,
    /* About so many doubles are multiplied in the time of one exact entry. */
    FLOAT_SPEED = 50
};

typedef struct refinement {
    const fit_problem *problem;
    fit_answer *answer;
    elimination equations;
    matrix kernel;     /* K, with a row for each of t */
    matrix design;     /* the observed rows in terms of t */
    elimination basis; /* of its transpose */
    /* For each row. */
    number *residuals;
    number *scratch;
    double *weights;
    /* For each of t. */
    number *sums;
    number *step;
    double *floats; /* the gradient, and then the step */
    bool *is_held;  /* the observations do not depend on it */
} refinement;

static bool solve_equations(refinement *state, bool *exists, shf_error *error) {
    const fit_problem *problem = state->problem;
    matrix rows = {0};
    bool ok = fit_select_equations(&rows, state->scratch, problem, error) &&
              eliminate(&state->equations, &rows, NULL, &problem->setting, FOR_LOG, error) &&
              solve_eliminated(&state->equations, state->scratch, state->answer->point, error);
    matrix_clear(&rows);
    *exists = ok;
    for (size_t row = 0; *exists && row < problem->left->row_count; row++) {
        *exists =
            problem->roles[row] != ROW_EQUAL || fit_row_holds(problem, row, state->answer->point);
    }
    return ok;
}

static bool eliminate_design(refinement *state, shf_error *error) {
    const fit_problem *problem = state->problem;
    matrix observed = {0};
    matrix by_unknown = {0};
    matrix transpose = {0};
    bool ok = kernel_basis(&state->kernel, &state->equations, NULL, error) &&
              matrix_transpose(&by_unknown, &state->kernel, error) &&
              fit_select(&observed, problem, ROW_OBSERVED, error) &&
              matrix_multiply(&state->design, &observed, &by_unknown, &problem->setting, error) &&
              matrix_transpose(&transpose, &state->design, error) &&
              eliminate(&state->basis, &transpose, NULL, &problem->setting, FOR_LOG, error);
    for (size_t i = 0; ok && i < state->kernel.row_count; i++) {
        state->is_held[i] = !state->basis.table.rows[i].retired;
    }
    for (size_t row = 0; ok && row < problem->left->row_count; row++) {
        if (problem->roles[row] == ROW_OBSERVED) {
            fit_residual(&state->residuals[row], problem, row, state->answer->point);
            state->weights[row] = number_estimate(problem->rows[row].weight);
        }
    }
    matrix_clear(&observed);
    matrix_clear(&by_unknown);
    matrix_clear(&transpose);
    return ok;
}

static void take_step(refinement *state) {
    const algebra *setting = &state->problem->setting;
    for (size_t i = 0; i < state->kernel.row_count; i++) {
        matrix_add_multiple(state->answer->point, &state->step[i], matrix_row_at(&state->kernel, i),
                            setting);
    }
    for (size_t row = 0; row < state->design.row_count; row++) {
        matrix_add_dot(&state->residuals[row], matrix_row_at(&state->design, row), state->step,
                       setting);
    }
}

/* No rounded point comes relatively near to a cost of 0, so that case is solved on the basis. */
static bool try_perfect_fit(refinement *state, bool *is_perfect, shf_error *error) {
    for (size_t row = 0; row < state->design.row_count; row++) {
        number_negate(&state->scratch[row], &state->residuals[row]);
    }
    bool ok = solve_transposed(&state->basis, state->scratch, state->step, error);
    *is_perfect = ok;
    for (size_t row = 0; *is_perfect && row < state->design.row_count; row++) {
        *is_perfect = number_sign(&state->scratch[row]) == 0;
    }
    if (*is_perfect) {
        take_step(state);
    }
    return ok;
}

/* Sets the multipliers that suit the residuals, and in `sums` the sum of their rows. */
static void sum_multipliers(refinement *state, long digits) {
    const fit_problem *problem = state->problem;
    for (size_t i = 0; i < state->kernel.row_count; i++) {
        number_clear(&state->sums[i]);
    }
    for (size_t row = 0; row < state->design.row_count; row++) {
        number *multiplier = &state->answer->multipliers[row];
        number_clear(multiplier);
        if (problem->roles[row] == ROW_OBSERVED) {
            least_squares_multiplier(multiplier, &problem->rows[row], &state->residuals[row]);
            number_keep_digits(multiplier, digits, true);
            matrix_add_multiple(state->sums, multiplier, matrix_row_at(&state->design, row),
                                &problem->setting);
        }
    }
}

/* Whether the last digits are all noise around 0, as when the optimum is a short decimal. */
static bool is_round(const double *step, size_t count, double exponent) {
    double scale = pow(10, -exponent);
    bool is_near = true;
    for (size_t i = 0; is_near && i < count; i++) {
        is_near = fabs(remainder(step[i] * scale, 1)) < 0.1;
    }
    return is_near;
}

/* The step is 0 if the doubles overflow. */
static bool propose_step(refinement *state, shf_error *error) {
    size_t count = state->kernel.row_count;
    double *step = state->floats + count;
    for (size_t i = 0; i < count; i++) {
        state->floats[i] = number_estimate(&state->sums[i]) / 2;
    }
    if (!solve_normal_equations(step, &state->design, state->weights, state->floats, state->is_held,
                                FLOAT_SPEED * fit_work_limit(state->problem), error)) {
        return false;
    }
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fmax(largest, isfinite(step[i]) ? fabs(step[i]) : INFINITY);
    }
    bool is_usable = largest > 1e-280 && largest < 1e280;
    double exponent = is_usable ? ceil(log10(largest)) - STEP_DIGITS : 0;
    if (is_usable && is_round(step, count, exponent + NOISY_DIGITS)) {
        exponent += NOISY_DIGITS;
    }
    double scale = pow(10, -exponent);
    number unit = {0};
    number_set_power_of_ten(&unit, (long)exponent);
    for (size_t i = 0; i < count; i++) {
        number_set_int64(&state->step[i], is_usable ? llround(step[i] * scale) : 0);
        number_multiply(&state->step[i], &state->step[i], &unit);
    }
    number_clear(&unit);
    return true;
}

static bool correct_multipliers(refinement *state, shf_error *error) {
    const fit_problem *problem = state->problem;
    fit_answer *answer = state->answer;
    for (size_t row = 0; row < answer->row_count; row++) {
        number_clear(&state->scratch[row]);
    }
    fit_copy(state->step, state->sums, state->kernel.row_count);
    number *sums = allocate(answer->unknown_count, sizeof *sums, error);
    bool ok = sums != NULL && solve_eliminated(&state->basis, state->step, state->scratch, error);
    for (size_t row = 0; ok && row < answer->row_count; row++) {
        number_subtract(&answer->multipliers[row], &answer->multipliers[row], &state->scratch[row]);
        matrix_add_multiple(sums, &answer->multipliers[row], matrix_row_at(problem->left, row),
                            &problem->setting);
    }
    /* What is left is a sum of the equations. */
    ok = ok && solve_transposed(&state->equations, sums, state->scratch, error);
    for (size_t row = 0; ok && row < answer->row_count; row++) {
        number_subtract(&answer->multipliers[row], &answer->multipliers[row], &state->scratch[row]);
    }
    numbers_free(sums, answer->unknown_count);
    return ok;
}

static bool refine(refinement *state, shf_error *error) {
    fit_answer *answer = state->answer;
    number cost = {0};
    number bound = {0};
    bool ok = true;
    answer->proposed = true;
    answer->ran_out = true;
    sum_multipliers(state, 2L * STEP_DIGITS);
    for (long round = 1; ok && answer->ran_out && round <= MOST_ROUNDS; round++) {
        ok = propose_step(state, error);
        if (ok) {
            take_step(state);
            sum_multipliers(state, (round + 1) * STEP_DIGITS);
            ok = correct_multipliers(state, error);
        }
        fit_cost(&cost, state->problem, NORM_SQUARES, answer->point);
        fit_bound(&bound, state->problem, NORM_SQUARES, answer->multipliers);
        answer->ran_out = !fit_gap_is_small(&cost, &bound);
    }
    number_clear(&cost);
    number_clear(&bound);
    return ok;
}

bool least_squares_closely(fit_answer *answer, const fit_problem *problem, bool *exists,
                           shf_error *error) {
    size_t rows = answer->row_count;
    size_t unknowns = answer->unknown_count;
    number *numbers = allocate(2 * (rows + unknowns), sizeof *numbers, error);
    double *floats = allocate(rows + 2 * unknowns, sizeof *floats, error);
    bool *is_held = allocate(unknowns, sizeof *is_held, error);
    bool ok = numbers != NULL && floats != NULL && is_held != NULL;
    if (ok) {
        refinement state = {.problem = problem,
                            .answer = answer,
                            .residuals = numbers,
                            .scratch = numbers + rows,
                            .sums = numbers + 2 * rows,
                            .step = numbers + 2 * rows + unknowns,
                            .weights = floats,
                            .floats = floats + rows,
                            .is_held = is_held};
        bool is_perfect = false;
        ok = solve_equations(&state, exists, error) &&
             (!*exists ||
              (eliminate_design(&state, error) && try_perfect_fit(&state, &is_perfect, error) &&
               (is_perfect || refine(&state, error))));
        elimination_clear(&state.equations);
        elimination_clear(&state.basis);
        matrix_clear(&state.kernel);
        matrix_clear(&state.design);
    }
    numbers_free(numbers, 2 * (rows + unknowns));
    free(floats);
    free(is_held);
    return ok;
}
