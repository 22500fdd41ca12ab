#include "core/algebra/fit/simplex.h"

#include "core/algebra/substitution.h"
#include "core/base/memory.h"
#include "core/base/module.h"

#include <stdlib.h>

#define NO_VARIABLE SIZE_MAX

/* Up to this many variables times equations, the module is not asked. */
#define SMALL_PROGRAM 1000

typedef struct simplex {
    linear_program *lp;
    size_t size;        /* of a basis */
    size_t first_slack; /* the slacks are fixed at 0, and complete any basis */
    basis_state *states;
    size_t *basis;
    elimination factors; /* of the basic variables' rows */
    number *given;       /* the side that a solve overwrites */
    number *direction;   /* how each basic variable changes with the move */
    uint64_t work;
    size_t stalled; /* steps of length 0 in a row */
} simplex;

typedef struct simplex_move {
    size_t entering;
    int sign;
    size_t leaving; /* a place in the basis, or NO_VARIABLE if the entering one reaches its end */
    bool is_bounded;
    number length;
} simplex_move;

bool lp_end_variable(linear_program *lp, const number *cost, const number *low, const number *high,
                     shf_error *error) {
    size_t index = lp->columns.row_count;
    if (!reserve(&lp->variables, &lp->variable_capacity, index + 1, sizeof *lp->variables, error)) {
        return false;
    }
    lp_variable *added = &lp->variables[index];
    *added = (lp_variable){.has_low = low != NULL, .has_high = high != NULL};
    if (!matrix_end_row(&lp->columns, &lp->setting, error)) {
        return false;
    }
    number_set(&added->cost, cost);
    number_set(&added->low, low != NULL ? low : &INTEGER_ZERO);
    number_set(&added->high, high != NULL ? high : &INTEGER_ZERO);
    return true;
}

void lp_clear(linear_program *lp) {
    for (size_t i = 0; i < lp->columns.row_count; i++) {
        number_clear(&lp->variables[i].cost);
        number_clear(&lp->variables[i].low);
        number_clear(&lp->variables[i].high);
        number_clear(&lp->variables[i].value);
    }
    free(lp->variables);
    numbers_free(lp->prices, lp->columns.column_count);
    matrix_clear(&lp->columns);
}

/* Eliminates the basis, and sets the prices that leave its variables no reduced cost. */
static bool factor_basis(simplex *state, shf_error *error) {
    linear_program *lp = state->lp;
    matrix rows = {.column_count = state->size};
    bool ok = true;
    for (size_t i = 0; ok && i < state->size; i++) {
        number_set(&state->given[i], &lp->variables[state->basis[i]].cost);
        ok = matrix_add_row(&rows, &INTEGER_ONE, &lp->columns, state->basis[i], 0, &lp->setting,
                            error) &&
             matrix_end_row(&rows, &lp->setting, error);
    }
    elimination_clear(&state->factors);
    ok = ok && eliminate(&state->factors, &rows, NULL, &lp->setting, FOR_LOG, error) &&
         solve_eliminated(&state->factors, state->given, lp->prices, error);
    state->work += state->factors.table.steps + 4 * rows.entry_count;
    matrix_clear(&rows);
    return ok;
}

static void clear_given(simplex *state) {
    for (size_t i = 0; i < state->size; i++) {
        number_clear(&state->given[i]);
    }
}

static void start_at_zero(simplex *state) {
    for (size_t i = 0; i < state->lp->columns.row_count; i++) {
        number_clear(&state->lp->variables[i].value);
    }
}

static bool start_with_slacks(simplex *state, shf_error *error) {
    for (size_t i = 0; i < state->size; i++) {
        state->basis[i] = state->first_slack + i;
    }
    start_at_zero(state);
    return factor_basis(state, error);
}

static bool is_within(const lp_variable *variable) {
    return (!variable->has_low || number_compare(&variable->value, &variable->low) >= 0) &&
           (!variable->has_high || number_compare(&variable->value, &variable->high) <= 0);
}

/* Takes the proposed basis if it is one, and its values if they are feasible. */
static bool start_with_states(simplex *state, shf_error *error) {
    linear_program *lp = state->lp;
    size_t count = 0;
    for (size_t i = 0; i < lp->columns.row_count; i++) {
        if (state->states[i] == STATE_BASIC && count++ < state->size) {
            state->basis[count - 1] = i;
        }
    }
    if (count == state->size && !factor_basis(state, error)) {
        return false;
    }
    if (count != state->size || state->factors.pivot_count < state->size) {
        return start_with_slacks(state, error);
    }
    start_at_zero(state);
    clear_given(state);
    for (size_t i = 0; i < state->first_slack; i++) {
        lp_variable *variable = &lp->variables[i];
        if (state->states[i] == STATE_AT_LOW || state->states[i] == STATE_AT_HIGH) {
            bool is_low = state->states[i] == STATE_AT_LOW;
            number_set(&variable->value, is_low ? &variable->low : &variable->high);
            matrix_add_multiple(state->given, &variable->value, matrix_row_at(&lp->columns, i),
                                &lp->setting);
        }
    }
    bool ok = solve_transposed(&state->factors, state->given, state->direction, error);
    bool is_feasible = true;
    for (size_t i = 0; ok && i < state->size; i++) {
        lp_variable *variable = &lp->variables[state->basis[i]];
        number_negate(&variable->value, &state->direction[i]);
        is_feasible = is_feasible && is_within(variable);
    }
    if (!is_feasible) {
        start_at_zero(state);
    }
    return ok;
}

/* The largest reduced cost; after a long stall the first, by Bland's rule, which cannot cycle. */
static void choose_entering(simplex *state, simplex_move *move) {
    const linear_program *lp = state->lp;
    bool takes_first = state->stalled > 4 * state->size;
    number excess = {0};
    number largest = {0};
    move->entering = NO_VARIABLE;
    for (size_t i = 0; i < state->first_slack; i++) {
        const lp_variable *variable = &lp->variables[i];
        matrix_row column = matrix_row_at(&lp->columns, i);
        number_negate(&excess, &variable->cost);
        matrix_add_dot(&excess, column, lp->prices, &lp->setting);
        state->work += (column.count + 1) * (1 + heap_bytes_of(&excess) / sizeof(number));
        int sign = -number_sign(&excess);
        bool is_at_end = sign > 0
                             ? variable->has_high && number_equal(&variable->value, &variable->high)
                             : variable->has_low && number_equal(&variable->value, &variable->low);
        number_abs(&excess, &excess);
        if (!is_at_end && number_compare(&excess, &largest) > 0) {
            number_set(&largest, &excess);
            move->entering = i;
            move->sign = sign;
            if (takes_first) {
                break;
            }
        }
    }
    number_clear(&excess);
    number_clear(&largest);
}

/* Shortens the move if a variable that changes at this rate reaches its end sooner. */
static void limit_move(const simplex *state, simplex_move *move, size_t place, const number *rate) {
    size_t index = place == NO_VARIABLE ? move->entering : state->basis[place];
    const lp_variable *variable = &state->lp->variables[index];
    int sign = number_sign(rate);
    if (sign == 0 || !(sign > 0 ? variable->has_high : variable->has_low)) {
        return;
    }
    number length = {0};
    number_subtract(&length, sign > 0 ? &variable->high : &variable->low, &variable->value);
    number_divide(&length, &length, rate);
    int order = move->is_bounded ? number_compare(&length, &move->length) : -1;
    /* Bland's rule numbers the slacks first, which drives them out early. */
    size_t count = state->lp->columns.row_count;
    if (order < 0 ||
        (order == 0 && move->leaving != NO_VARIABLE &&
         (index + state->size) % count < (state->basis[move->leaving] + state->size) % count)) {
        move->is_bounded = true;
        move->leaving = place;
        number_set(&move->length, &length);
    }
    number_clear(&length);
}

static bool make_move(simplex *state, simplex_move *move, shf_error *error) {
    linear_program *lp = state->lp;
    const number rate = number_decimal(move->sign, 0);
    const number opposite = number_decimal(-move->sign, 0);
    clear_given(state);
    matrix_add_multiple(state->given, &opposite, matrix_row_at(&lp->columns, move->entering),
                        &lp->setting);
    if (!solve_transposed(&state->factors, state->given, state->direction, error)) {
        return false;
    }
    limit_move(state, move, NO_VARIABLE, &rate);
    for (size_t i = 0; i < state->size; i++) {
        limit_move(state, move, i, &state->direction[i]);
    }
    if (!move->is_bounded) {
        return fail_run(error, "a linear program has no maximum; this is a bug");
    }
    algebra_add_product(&lp->setting, &lp->variables[move->entering].value, &move->length, &rate);
    for (size_t i = 0; i < state->size; i++) {
        algebra_add_product(&lp->setting, &lp->variables[state->basis[i]].value, &move->length,
                            &state->direction[i]);
    }
    state->stalled = number_sign(&move->length) == 0 ? state->stalled + 1 : 0;
    if (move->leaving == NO_VARIABLE) {
        return true;
    }
    state->basis[move->leaving] = move->entering;
    return factor_basis(state, error);
}

static bool pivot_until(simplex *state, uint64_t work_limit, shf_error *error) {
    bool ok = true;
    while (ok) {
        simplex_move move = {0};
        choose_entering(state, &move);
        state->lp->is_optimal = move.entering == NO_VARIABLE;
        if (state->lp->is_optimal || state->work > work_limit) {
            break;
        }
        ok = make_move(state, &move, error);
        number_clear(&move.length);
    }
    return ok;
}

/* A solver may call a basis optimal that is not. Asking again is far quicker than exact pivots. */
static bool start_with_proposal(simplex *state, const basis_proposer *proposer, shf_error *error) {
    linear_program *lp = state->lp;
    bool ok = true;
    for (int attempt = 0; ok && !lp->is_optimal && attempt < 2; attempt++) {
        ok = lp_propose(lp, state->first_slack, proposer, attempt > 0, state->states,
                        &lp->was_proposed, error) &&
             start_with_states(state, error) && pivot_until(state, 0, error);
    }
    return ok;
}

static bool run_simplex(simplex *state, shf_error *error) {
    linear_program *lp = state->lp;
    shf_error absence = {0};
    const basis_proposer *proposer = NULL;
    if (state->size * state->first_slack > SMALL_PROGRAM) {
        proposer = module_load(MODULE_CLP, NOWHERE, &absence);
    }
    bool ok = proposer != NULL ? start_with_proposal(state, proposer, error)
                               : start_with_slacks(state, error);
    ok = ok && (lp->is_optimal || pivot_until(state, lp->work_limit, error));
    if (ok && !lp->is_optimal && absence.status != SHF_OK) {
        return fail_input(error, NOWHERE, "this problem is too large for exact pivoting, and %s",
                          absence.message);
    }
    return ok;
}

bool lp_maximise(linear_program *lp, shf_error *error) {
    size_t size = lp->columns.column_count;
    simplex state = {.lp = lp, .size = size, .first_slack = lp->columns.row_count};
    bool ok = true;
    for (size_t i = 0; ok && i < size; i++) {
        ok = matrix_add(&lp->columns, i, &INTEGER_ONE, error) &&
             lp_end_variable(lp, &INTEGER_ZERO, &INTEGER_ZERO, &INTEGER_ZERO, error);
    }
    lp->prices = allocate(size, sizeof *lp->prices, error);
    state.states = allocate(lp->columns.row_count, sizeof *state.states, error);
    state.basis = allocate(size, sizeof *state.basis, error);
    state.given = allocate(size, sizeof *state.given, error);
    state.direction = allocate(size, sizeof *state.direction, error);
    ok = ok && lp->prices != NULL && state.states != NULL && state.basis != NULL &&
         state.given != NULL && state.direction != NULL && run_simplex(&state, error);
    elimination_clear(&state.factors);
    numbers_free(state.direction, size);
    numbers_free(state.given, size);
    free(state.basis);
    free(state.states);
    return ok;
}
