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

/* Solves for the groups that are not given up. `conflict` gets the place of a new one, if any. */
static bool try_groups(group_search *state, size_t *conflict, shf_error *error) {
    fit_problem kept = *state->problem;
    for (size_t row = 0; row < kept.left->row_count; row++) {
        bool holds = kept.roles[row] == ROW_OBSERVED && !state->given_up[kept.rows[row].group];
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

static bool find_disjoint_conflicts(group_search *state, shf_error *error) {
    fit_answer *best = state->best;
    size_t place = 0;
    while (has_work_left(state) && best->conflict_count < state->best_count) {
        if (!try_groups(state, &place, error)) {
            return false;
        }
        if (place == NO_CONFLICT) {
            break;
        }
        best->conflict_count++;
        for (size_t i = 1; i <= state->members[place]; i++) {
            state->given_up[state->members[place + i]] = true;
            best->conflict_of[state->members[place + i]] = (uint32_t)best->conflict_count;
        }
    }
    memset(state->given_up, 0, state->problem->group_count * sizeof *state->given_up);
    return true;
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
    answer->conflict_of = allocate(groups, sizeof *answer->conflict_of, error);
    bool ok = state.roles != NULL && state.given_up != NULL && state.kept_at != NULL &&
              state.seen_at != NULL && answer->conflict_of != NULL &&
              start_from_least_sum(&state, error) && find_disjoint_conflicts(&state, error);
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
    free(state.members);
    return ok;
}
