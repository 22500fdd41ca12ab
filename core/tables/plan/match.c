#include "core/tables/plan/match.h"

#include "core/base/memory.h"

#include <stdlib.h>

static bool add_candidate(matching *match, text name, column_fate fate, shf_error *error) {
    if (!reserve(&match->candidates, &match->capacity, match->count + 1, sizeof(column_candidate),
                 error)) {
        return false;
    }
    column_rule rule = {.name = arena_copy(&match->plan->pool, name),
                        .type = fate == FATE_KEY ? COLUMN_TEXT : COLUMN_AUTO,
                        .is_key = fate == FATE_KEY,
                        .blank_is_unknown = match->tables->blank_is_unknown};
    match->candidates[match->count++] = (column_candidate){.rule = rule, .fate = fate};
    return arena_check(&match->plan->pool, error);
}

static bool list_offers(matching *match, size_t index, shf_error *error) {
    view_plan *view = &match->plan->views[index];
    const table_view *stated = view->stated;
    size_t count = column_set_count(&view->names);
    offer *offers = match->offers[index] = arena_allocate(&match->pool, count, sizeof *offers);
    if (!arena_check(&match->pool, error)) {
        return false;
    }
    for (size_t name = 0; name < count; name++) {
        bool is_withheld = (stated->rolls_up && stated->rollup == ROLLUP_NONE) ||
                           (name < view->own_count && !view->own[name].is_offered);
        offers[name] = (offer){NO_COLUMN, stated->rollup, is_withheld};
    }
    for (size_t i = 0; count > 0 && i < stated->rollup_entry_count; i++) {
        const rollup_entry *listed = &stated->rollup_entries[i];
        uint32_t name = 0;
        if (!column_set_require(&view->names, listed->column.name, &name, error)) {
            return fail_in_view(view, listed->column.at, error);
        }
        offers[name] = (offer){NO_COLUMN, listed->word, false};
    }
    return true;
}

/* For the column that was added last. */
static bool check_offer(const matching *match, const view_plan *view, const offer *given,
                        const stated_name *listed, shf_error *error) {
    bool is_key = match->candidates[match->count - 1].fate == FATE_KEY;
    if (given->candidate != NO_COLUMN) {
        return fail_input(error, listed->at, "\"%.*s\" is already in \"%s\"; leave it out here",
                          TEXT_ARG(listed->name),
                          match->candidates[given->candidate].fate == FATE_KEY ? "key" : "compare");
    }
    if (is_key && view->stated->rollup_entries != NULL && !given->withheld) {
        error_set_input(error, NOWHERE,
                        "\"rollup\" names the key column \"%.*s\"; to count rows, \"define\" a "
                        "column as \"1\" and roll that up",
                        TEXT_ARG(listed->name));
        return fail_in_view(view, view->stated->at, error);
    }
    return true;
}

/* Lets each view offer its match for a name in `key` or `compare`. */
static bool match_listed(matching *match, const stated_name *listed, column_fate fate,
                         shf_error *error) {
    uint32_t number_of = (uint32_t)match->count;
    if (!add_candidate(match, listed->name, fate, error)) {
        return false;
    }
    column_candidate *column = &match->candidates[number_of];
    view_plan *lacking = NULL;
    bool is_missed = false;
    uint32_t name = 0;
    for (size_t i = 0; i < match->plan->view_count; i++) {
        view_plan *view = &match->plan->views[i];
        size_t matches = 0;
        if (!column_set_find(&view->names, listed->name, &name, &matches, error)) {
            return false;
        }
        if (matches == 0) {
            lacking = lacking == NULL ? view : lacking;
            is_missed |= must_have_columns(match->plan, view);
            continue;
        }
        if (!column_set_require(&view->names, listed->name, &name, error)) {
            return fail_in_view(view, listed->at, error);
        }
        offer *given = &match->offers[i][name];
        if (!check_offer(match, view, given, listed, error)) {
            return false;
        }
        if (fate == FATE_KEY || !given->withheld) {
            *given = (offer){number_of, given->word, false};
            column->holders++;
        } else {
            is_missed |= must_have_columns(match->plan, view);
        }
    }
    if (fate == FATE_KEY || column->holders >= 2 || (column->holders == 1 && is_missed)) {
        return true;
    }
    if (lacking != NULL && !column_set_require(&lacking->names, listed->name, &name, error) &&
        error->status == SHF_BAD_INPUT) {
        return fail_input(error, listed->at,
                          "\"compare\" needs a column that two views have; in \"%.*s\": %s",
                          TEXT_ARG(lacking->stated->name), error->message);
    }
    return lacking == NULL &&
           fail_input(error, listed->at,
                      "\"compare\" names \"%.*s\", which fewer than two views have",
                      TEXT_ARG(listed->name));
}

static bool match_others(matching *match, size_t index, shf_error *error) {
    const view_plan *view = &match->plan->views[index];
    offer *offers = match->offers[index];
    size_t name_count = column_set_count(&view->names);
    text *names = arena_allocate(&match->pool, name_count, sizeof *names);
    uint32_t *found = arena_allocate(&match->pool, name_count, sizeof *found);
    if (!arena_check(&match->pool, error)) {
        return false;
    }
    size_t count = 0;
    for (size_t name = 0; name < name_count; name++) {
        if (offers[name].candidate == NO_COLUMN && !offers[name].withheld) {
            names[count++] = view->names.exact.names[name];
        }
    }
    if (!column_set_merge(&match->others, names, count, found, error)) {
        return false;
    }
    while (match->count < match->listed + column_set_count(&match->others)) {
        uint32_t other = (uint32_t)(match->count - match->listed);
        if (!add_candidate(match, column_set_name(&match->others, other), FATE_ALONE, error)) {
            return false;
        }
        if (match->others.entries[other].ambiguous) {
            match->candidates[match->count - 1].ambiguous_in = view;
        }
    }
    for (size_t name = 0; name < name_count; name++) {
        if (offers[name].candidate == NO_COLUMN && !offers[name].withheld) {
            offers[name].candidate = (uint32_t)match->listed + *found++;
            match->candidates[offers[name].candidate].holders++;
        }
    }
    return true;
}

static bool match_names(matching *match, shf_error *error) {
    const table_problem *tables = match->tables;
    const table_plan *plan = match->plan;
    match->offers = arena_allocate(&match->pool, plan->view_count, sizeof(offer *));
    bool ok = arena_check(&match->pool, error);
    for (size_t i = 0; ok && i < plan->view_count; i++) {
        ok = list_offers(match, i, error);
    }
    for (size_t i = 0; ok && i < tables->key.count; i++) {
        ok = match_listed(match, &tables->key.items[i], FATE_KEY, error);
    }
    for (size_t i = 0; ok && i < tables->compare.count; i++) {
        ok = match_listed(match, &tables->compare.items[i], FATE_COMPARED, error);
    }
    match->listed = match->count;
    /* Views with names that differ only in case go first, so that an exact match wins. */
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; ok && i < plan->view_count; i++) {
            if (column_set_has_twins(&plan->views[i].names) == (round == 0)) {
                ok = match_others(match, i, error);
            }
        }
    }
    return ok;
}

static bool name_candidates(matching *match, shf_error *error) {
    text *names = arena_allocate(&match->pool, match->count, sizeof *names);
    match->numbers = arena_allocate(&match->pool, match->count, sizeof *match->numbers);
    if (!arena_check(&match->pool, error)) {
        return false;
    }
    for (size_t i = 0; i < match->count; i++) {
        names[i] = match->candidates[i].rule.name;
    }
    return column_set_merge(&match->all, names, match->count, match->numbers, error);
}

bool matching_make(matching *match, shf_error *error) {
    return match_names(match, error) && name_candidates(match, error);
}

void matching_clear(matching *match) {
    free(match->candidates);
    column_set_clear(&match->others);
    column_set_clear(&match->all);
    arena_clear(&match->pool);
}
