/*
 * The fewest groups to give up so that the rest can hold exactly. A conflict is a set of groups
 * that cannot all hold: those that a refutation uses. The least `sum` gives a first answer, and
 * disjoint conflicts a first bound. Then ever larger sets that meet every known conflict are tried;
 * each that fails gives a new conflict, and each size that is exhausted raises the bound.
 */
#include "core/algebra/fit/fit.h"

#include "core/base/memory.h"

#include <stdlib.h>

enum {
    /* The work of one solve, for each entry. */
    SOLVE_WORK = 4,
    /* So many members of conflicts are read in the time of one exact entry. */
    SCAN_SPEED = 16,
    DEEPEST_SEARCH = 1000
};

#define NO_CONFLICT SIZE_MAX

typedef struct group_search {
    const fit_problem *problem;
    fit_answer *best;
    size_t best_count;
    row_role *roles;
    bool *given_up;
    uint32_t *kept_at; /* for each group: the depth, from 1, that ruled out giving it up; or 0 */
    uint64_t *seen_at; /* for each group: the latest scan that counted a conflict with it */
    uint64_t scans;
    uint32_t *members; /* the conflicts in turn: each is its size and then its groups */
    size_t member_count;
    size_t member_capacity;
    uint64_t work;

    /* The neighbourhood in which a small conflict is sought. */
    bool *is_far;        /* for each group */
    uint32_t *distances; /* for each unknown, from 1; 0 if it is not reached */
    uint32_t radius;
} group_search;

static bool has_work_left(const group_search *state) {
    return state->work <= fit_work_limit(state->problem);
}

static void offer_point(group_search *state, const number *point) {
    number cost = {0};
    fit_cost(&cost, state->problem, NORM_GROUPS, point);
    if ((size_t)cost.digits < state->best_count) {
        state->best_count = (size_t)cost.digits;
        fit_copy(state->best->point, point, state->best->unknown_count);
    }
}

static bool add_conflict(group_search *state, const number *weights, shf_error *error) {
    const fit_problem *problem = state->problem;
    size_t start = state->member_count;
    if (!reserve(&state->members, &state->member_capacity, start + 1 + problem->group_count,
                 sizeof *state->members, error)) {
        return false;
    }
    uint32_t *conflict = state->members + start;
    conflict[0] = 0;
    for (size_t row = 0; row < problem->left->row_count; row++) {
        uint32_t group = problem->rows[row].group;
        if (problem->roles[row] == ROW_OBSERVED && number_sign(&weights[row]) != 0 &&
            (conflict[0] == 0 || conflict[conflict[0]] != group)) {
            conflict[++conflict[0]] = group;
        }
    }
    state->member_count += 1 + conflict[0];
    return true;
}

/* Solves for the near groups that are not given up. `conflict` gets the place of any new one. */
static bool try_groups(group_search *state, size_t *conflict, shf_error *error) {
    fit_problem kept = *state->problem;
    for (size_t row = 0; row < kept.left->row_count; row++) {
        uint32_t group = kept.rows[row].group;
        bool holds =
            kept.roles[row] == ROW_OBSERVED && !state->given_up[group] && !state->is_far[group];
        state->roles[row] = holds ? ROW_EQUAL : kept.roles[row];
    }
    kept.roles = state->roles;
    state->work += SOLVE_WORK * (kept.left->entry_count + kept.left->row_count);
    solution answer = {0};
    bool ok = fit_feasible(&answer, &kept, error);
    *conflict = answer.exists ? NO_CONFLICT : state->member_count;
    if (ok && answer.exists) {
        offer_point(state, answer.values);
    } else if (ok) {
        ok = add_conflict(state, answer.values, error);
    }
    solution_clear(&answer);
    return ok;
}

/* Reaches the unknowns of the rows that are near. Each row that has one then comes near too. */
static bool widen_neighbourhood(group_search *state) {
    const fit_problem *problem = state->problem;
    bool has_grown = false;
    state->work += problem->left->entry_count / SCAN_SPEED;
    for (size_t row = 0; row < problem->left->row_count; row++) {
        bool is_observed = problem->roles[row] == ROW_OBSERVED;
        uint32_t group = problem->rows[row].group;
        matrix_row terms = matrix_row_at(problem->left, row);
        bool is_near = is_observed && !state->is_far[group];
        for (size_t i = 0; !is_near && i < terms.count; i++) {
            uint32_t distance = state->distances[terms.entries[i].column];
            is_near = distance > 0 && distance <= state->radius;
        }
        if (!is_near || (is_observed && state->given_up[group])) {
            continue;
        }
        if (is_observed) {
            has_grown |= state->is_far[group];
            state->is_far[group] = false;
        }
        for (size_t i = 0; i < terms.count; i++) {
            uint32_t *distance = &state->distances[terms.entries[i].column];
            has_grown |= *distance == 0;
            *distance = *distance == 0 ? state->radius + 1 : *distance;
        }
    }
    state->radius++;
    return has_grown;
}

/* Looks ever farther for a conflict, since a small one leaves room for others. Gives it up whole.
 */
static bool take_conflict_around(group_search *state, size_t group, shf_error *error) {
    fit_answer *best = state->best;
    memset(state->is_far, true, state->problem->group_count * sizeof *state->is_far);
    memset(state->distances, 0, best->unknown_count * sizeof *state->distances);
    state->is_far[group] = false;
    state->given_up[group] = false;
    state->radius = 0;
    size_t place = NO_CONFLICT;
    bool ok = true;
    for (bool grows = true; ok && grows && place == NO_CONFLICT;) {
        for (uint32_t end = 2 * state->radius + 3; grows && state->radius < end;) {
            grows = widen_neighbourhood(state);
        }
        ok = try_groups(state, &place, error);
    }
    state->given_up[group] = true;
    if (!ok || place == NO_CONFLICT) {
        return ok;
    }
    best->conflict_count++;
    for (size_t i = 1; i <= state->members[place]; i++) {
        state->given_up[state->members[place + i]] = true;
        best->conflict_of[state->members[place + i]] = (uint32_t)best->conflict_count;
    }
    return true;
}

static void give_up_moved_groups(group_search *state) {
    const fit_problem *problem = state->problem;
    number residual = {0};
    for (size_t row = 0; row < problem->left->row_count; row++) {
        if (problem->roles[row] == ROW_OBSERVED) {
            fit_residual(&residual, problem, row, state->best->point);
            state->given_up[problem->rows[row].group] |= number_sign(&residual) != 0;
        }
    }
    number_clear(&residual);
}

/* To prove the best answer optimal, each conflict must hold just one of the groups that it moves.
 */
static bool find_disjoint_conflicts(group_search *state, shf_error *error) {
    fit_answer *best = state->best;
    size_t count = state->problem->group_count;
    bool ok = true;
    give_up_moved_groups(state);
    for (size_t group = 0; ok && group < count && has_work_left(state); group++) {
        if (state->given_up[group] && best->conflict_of[group] == 0) {
            ok = take_conflict_around(state, group, error);
        }
    }
    memset(state->given_up, 0, count * sizeof *state->given_up);
    memset(state->is_far, 0, count * sizeof *state->is_far);
    return ok;
}

/* Gives the unmet conflict with the fewest choices, and counts some that have none in common. */
static size_t scan_conflicts(group_search *state, size_t *disjoint) {
    size_t narrowest = NO_CONFLICT;
    size_t fewest = SIZE_MAX;
    state->scans++;
    state->work += 1 + state->member_count / SCAN_SPEED;
    for (size_t place = 0; place < state->member_count; place += 1 + state->members[place]) {
        const uint32_t *groups = state->members + place + 1;
        size_t choices = 0;
        bool is_met = false;
        bool is_apart = true;
        for (size_t i = 0; !is_met && i < state->members[place]; i++) {
            is_met = state->given_up[groups[i]];
            if (state->kept_at[groups[i]] == 0) {
                choices++;
                is_apart = is_apart && state->seen_at[groups[i]] != state->scans;
            }
        }
        for (size_t i = 0; !is_met && is_apart && i < state->members[place]; i++) {
            state->seen_at[groups[i]] = state->scans;
        }
        *disjoint += !is_met && is_apart;
        if (!is_met && choices < fewest) {
            fewest = choices;
            narrowest = place;
        }
    }
    return narrowest;
}

/* Tries every way to give up `most` groups in all, of which `depth` are chosen. */
static bool search(group_search *state, uint32_t depth, size_t most, shf_error *error) {
    size_t needed = depth;
    size_t place = scan_conflicts(state, &needed);
    if (place == NO_CONFLICT && !try_groups(state, &place, error)) {
        return false;
    }
    if (place == NO_CONFLICT || needed > most || depth == most) {
        return true;
    }
    bool ok = true;
    size_t size = state->members[place];
    for (size_t i = 1; ok && i <= size && state->best_count > most && has_work_left(state); i++) {
        uint32_t group = state->members[place + i];
        if (state->kept_at[group] == 0) {
            state->given_up[group] = true;
            ok = search(state, depth + 1, most, error);
            state->given_up[group] = false;
            state->kept_at[group] = depth + 1;
        }
    }
    for (size_t i = 1; i <= size; i++) {
        uint32_t *kept_at = &state->kept_at[state->members[place + i]];
        *kept_at = *kept_at == depth + 1 ? 0 : *kept_at;
    }
    return ok;
}

static bool start_from_least_sum(group_search *state, shf_error *error) {
    fit_answer sparse;
    bool ok = fit_answer_init(&sparse, state->problem, error);
    if (ok) {
        fit_copy(sparse.point, state->best->point, sparse.unknown_count);
        ok = minimise_linear_norm(&sparse, state->problem, NORM_SUM, error);
    }
    if (ok) {
        offer_point(state, sparse.point);
        state->best->proposed = sparse.proposed;
    }
    fit_answer_clear(&sparse);
    return ok;
}

bool minimise_groups(fit_answer *answer, const fit_problem *problem, shf_error *error) {
    size_t groups = problem->group_count;
    group_search state = {.problem = problem,
                          .best = answer,
                          .best_count = SIZE_MAX,
                          .roles = allocate(answer->row_count, sizeof *state.roles, error),
                          .given_up = allocate(groups, sizeof *state.given_up, error),
                          .kept_at = allocate(groups, sizeof *state.kept_at, error),
                          .seen_at = allocate(groups, sizeof *state.seen_at, error)};
    state.is_far = allocate(groups, sizeof *state.is_far, error);
    state.distances = allocate(answer->unknown_count, sizeof *state.distances, error);
    answer->conflict_of = allocate(groups, sizeof *answer->conflict_of, error);
    bool ok = state.roles != NULL && state.given_up != NULL && state.kept_at != NULL &&
              state.seen_at != NULL && state.is_far != NULL && state.distances != NULL &&
              answer->conflict_of != NULL && start_from_least_sum(&state, error) &&
              find_disjoint_conflicts(&state, error);
    answer->least_groups = answer->conflict_count;
    while (ok && answer->least_groups < state.best_count && has_work_left(&state) &&
           answer->least_groups < DEEPEST_SEARCH) {
        ok = search(&state, 0, answer->least_groups, error);
        answer->least_groups += answer->least_groups < state.best_count && has_work_left(&state);
    }
    answer->ran_out = answer->least_groups < state.best_count;
    free(state.roles);
    free(state.given_up);
    free(state.kept_at);
    free(state.seen_at);
    free(state.is_far);
    free(state.distances);
    free(state.members);
    return ok;
}
