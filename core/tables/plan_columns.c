/* Matches the views' columns, and decides which of them are compared, and how. */
#include "core/tables/plan.h"

#include "core/base/memory.h"

#include <stdlib.h>

typedef enum column_fate {
    FATE_KEY,
    FATE_COMPARED,
    FATE_ALONE,    /* only one view has it */
    FATE_LEFT_OUT, /* by `ignore` or `compare` */
} column_fate;

/* A column that some view has. The key's come first, then those of `compare`, then the rest. */
typedef struct candidate {
    column_rule rule;
    column_fate fate;
    size_t holders;
    bool ambiguous;
    uint32_t column; /* in the plan, or NO_COLUMN */
} candidate;

/* What a view does with one of its names. */
typedef struct offer {
    uint32_t candidate; /* NO_COLUMN while it has none */
    rollup_word word;
    bool withheld; /* its `rollup` names other columns */
} offer;

typedef struct matching {
    table_plan *plan;
    const table_problem *tables;
    candidate *candidates;
    size_t count;
    size_t capacity;
    size_t listed; /* how many come from `key` and `compare` */
    offer **offers;
    column_set others;
    column_set all;
    uint32_t *numbers; /* each candidate's in `all` */
    arena pool;
} matching;

static bool add_candidate(matching *match, text name, column_fate fate, shf_error *error) {
    if (!reserve(&match->candidates, &match->capacity, match->count + 1, sizeof(candidate),
                 error)) {
        return false;
    }
    column_rule rule = {.name = arena_copy(&match->plan->pool, name),
                        .type = fate == FATE_KEY ? COLUMN_TEXT : COLUMN_AUTO,
                        .blank_is_unknown = match->tables->blank_is_unknown};
    match->candidates[match->count++] = (candidate){.rule = rule, .fate = fate};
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
        offers[name] =
            (offer){NO_COLUMN, stated->rollup, stated->rolls_up && stated->rollup == ROLLUP_NONE};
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

/* Lets each view offer its match for a name in `key` or `compare`. */
static bool match_listed(matching *match, const stated_name *listed, column_fate fate,
                         shf_error *error) {
    uint32_t number_of = (uint32_t)match->count;
    if (!add_candidate(match, listed->name, fate, error)) {
        return false;
    }
    candidate *column = &match->candidates[number_of];
    view_plan *lacking = NULL;
    uint32_t name = 0;
    for (size_t i = 0; i < match->plan->view_count; i++) {
        view_plan *view = &match->plan->views[i];
        size_t matches = 0;
        if (!column_set_find(&view->names, listed->name, &name, &matches, error)) {
            return false;
        }
        if (matches == 0) {
            lacking = lacking == NULL ? view : lacking;
            continue;
        }
        if (!column_set_require(&view->names, listed->name, &name, error)) {
            return fail_in_view(view, listed->at, error);
        }
        offer *given = &match->offers[i][name];
        if (given->candidate != NO_COLUMN) {
            return fail_input(error, listed->at,
                              "\"%.*s\" is named twice in \"key\" and \"compare\"",
                              TEXT_ARG(listed->name));
        }
        if (fate == FATE_KEY || !given->withheld) {
            *given = (offer){number_of, given->word, false};
            column->holders++;
        }
    }
    if (fate == FATE_KEY || column->holders >= 2) {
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
        match->candidates[match->count - 1].ambiguous = match->others.entries[other].ambiguous;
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

static void apply_options(column_rule *rule, const column_options *options) {
    rule->fold = options->rule.fold;
    if (options->has_type) {
        rule->type = options->rule.type;
    }
    if (options->has_blank) {
        rule->blank_is_unknown = options->rule.blank_is_unknown;
    }
    if (options->has_tolerance) {
        rule->allowed = options->rule.allowed;
    }
    if (is_time_type(rule->type)) {
        rule->allowed = (tolerance){.absolute = options->rule.allowed.absolute};
    }
}

/* Options for a column that only a roll-up leaves out are no mistake. */
static bool is_withheld(const matching *match, text name, bool *withheld, shf_error *error) {
    *withheld = false;
    for (size_t i = 0; i < match->plan->view_count; i++) {
        uint32_t column = NO_COLUMN;
        size_t matches = 0;
        if (!column_set_find(&match->plan->views[i].names, name, &column, &matches, error)) {
            return false;
        }
        *withheld |= column != NO_COLUMN && match->offers[i][column].withheld;
    }
    return true;
}

static bool set_rules(matching *match, const run *options, shf_error *error) {
    for (size_t i = 0; i < match->count; i++) {
        match->candidates[i].rule.allowed = options->allowed;
    }
    for (size_t i = 0; i < match->tables->column_count; i++) {
        const column_options *stated = &match->tables->columns[i];
        uint32_t named = NO_COLUMN;
        bool withheld = false;
        if (!is_withheld(match, stated->column.name, &withheld, error)) {
            return false;
        }
        if (!column_set_require(&match->all, stated->column.name, &named, error) &&
            !(withheld && error->status == SHF_BAD_INPUT)) {
            error_locate(error, stated->column.at);
            return false;
        }
        for (size_t k = 0; k < match->count; k++) {
            if (match->numbers[k] == named) {
                apply_options(&match->candidates[k].rule, stated);
            }
        }
    }
    return true;
}

static bool decide_fate(matching *match, size_t index, shf_error *error) {
    const table_problem *tables = match->tables;
    candidate *column = &match->candidates[index];
    if (column->fate == FATE_ALONE && column->holders >= 2) {
        column->fate = tables->has_compare ? FATE_LEFT_OUT : FATE_COMPARED;
    }
    for (size_t i = 0; column->fate != FATE_KEY && i < tables->ignore.count; i++) {
        bool ignored = false;
        if (!column_set_matches(&match->all, match->numbers[index], tables->ignore.items[i].name,
                                &ignored, error)) {
            return false;
        }
        column->fate = ignored ? FATE_LEFT_OUT : column->fate;
    }
    if (column->fate == FATE_ALONE && tables->has_compare && !match->plan->gluing) {
        column->fate = FATE_LEFT_OUT;
    }
    return !column->ambiguous || column->fate == FATE_LEFT_OUT ||
           fail_input(error, NOWHERE,
                      "the column \"%.*s\" matches several of another view, which differ only in "
                      "letter case or spaces; rename it with \"define\", or \"ignore\" it",
                      TEXT_ARG(column->rule.name));
}

/* A column that one view alone has goes into a glued table, unless it has no value there. */
static void choose_carried(matching *match) {
    for (size_t i = 0; i < match->plan->view_count; i++) {
        const view_plan *view = &match->plan->views[i];
        for (size_t name = 0; name < column_set_count(&view->names); name++) {
            uint32_t given = match->offers[i][name].candidate;
            bool renamed = name < view->own_count && view->renamed[name];
            if (given != NO_COLUMN && match->candidates[given].fate == FATE_ALONE && !renamed &&
                view->stated->rollup == ROLLUP_NONE) {
                match->candidates[given].column = 0;
            }
        }
    }
}

static bool number_columns(matching *match, shf_error *error) {
    table_plan *plan = match->plan;
    plan->columns = arena_allocate(&plan->pool, match->count, sizeof *plan->columns);
    bool ok = arena_check(&plan->pool, error);
    for (size_t i = 0; ok && i < match->count; i++) {
        ok = decide_fate(match, i, error);
        match->candidates[i].column = match->candidates[i].fate <= FATE_COMPARED ? 0 : NO_COLUMN;
    }
    if (ok && plan->gluing) {
        choose_carried(match);
    }
    for (size_t i = 0; ok && i < match->count; i++) {
        candidate *chosen = &match->candidates[i];
        if (plan->gluing) {
            chosen->rule.allowed = (tolerance){0};
        }
        if (chosen->column != NO_COLUMN) {
            chosen->column = (uint32_t)plan->column_count;
            plan->columns[plan->column_count++] = chosen->rule;
        }
    }
    return ok;
}

static bool add_slot(view_plan *view, uint32_t name, const candidate *column, rollup_word word,
                     shf_error *error) {
    view_slot *slot = &view->slots[view->slot_count++];
    *slot = (view_slot){column->column, view->term_of[name], word, column->rule};
    view->claim_count += column->fate != FATE_KEY;
    view->has_unknowns |= column->rule.blank_is_unknown;
    bool is_time = is_time_type(column->rule.type);
    if (is_time && word != ROLLUP_NONE && word != ROLLUP_MIN && word != ROLLUP_MAX) {
        return fail_input(error, NOWHERE, "the %s of \"%.*s\" is no %s; use \"min\" or \"max\"",
                          ROLLUP_NAMES[word], TEXT_ARG(column->rule.name),
                          COLUMN_TYPE_NAMES[column->rule.type]);
    }
    if (word == ROLLUP_COUNT) {
        slot->reading.type = COLUMN_TEXT;
    } else if (word != ROLLUP_NONE && column->rule.type < COLUMN_NUMBER) {
        slot->reading.type = COLUMN_NUMBER;
    }
    return column_set_require(&view->names, view->names.exact.names[name], &name, error);
}

static int compare_slots(const void *a, const void *b) {
    return ((const view_slot *)a)->column < ((const view_slot *)b)->column ? -1 : 1;
}

static bool make_slots(matching *match, size_t index, shf_error *error) {
    table_plan *plan = match->plan;
    view_plan *view = &plan->views[index];
    size_t name_count = column_set_count(&view->names);
    view->slots = arena_allocate(&plan->pool, name_count, sizeof *view->slots);
    if (!arena_check(&plan->pool, error)) {
        return false;
    }
    for (uint32_t name = 0; name < name_count; name++) {
        const offer *given = &match->offers[index][name];
        if (given->withheld || match->candidates[given->candidate].column == NO_COLUMN) {
            continue;
        }
        const candidate *column = &match->candidates[given->candidate];
        /* A glued table shows a folded key as a view spells it. */
        bool spells_key = plan->gluing && column->rule.fold != 0 && !view->stated->rolls_up;
        if ((column->fate != FATE_KEY || spells_key) &&
            !add_slot(view, name, column, given->word, error)) {
            return fail_in_view(view, view->stated->at, error);
        }
    }
    qsort(view->slots, view->slot_count, sizeof *view->slots, compare_slots);
    return true;
}

static bool warn_of_columns(const matching *match, size_t index, column_fate fate, result *found,
                            shf_error *error) {
    const view_plan *view = &match->plan->views[index];
    text *names = allocate(column_set_count(&view->names), sizeof *names, error);
    if (names == NULL) {
        return false;
    }
    size_t count = 0;
    for (uint32_t name = 0; name < column_set_count(&view->names); name++) {
        const offer *given = &match->offers[index][name];
        column_fate own =
            given->withheld ? FATE_LEFT_OUT : match->candidates[given->candidate].fate;
        if (own == fate && !(name < view->own_count && view->renamed[name])) {
            names[count++] = column_set_name(&view->names, name);
        }
    }
    buffer list = {0};
    write_name_list(&list, names, count);
    bool ok = buffer_check(&list, error);
    if (ok && count > 0) {
        bool alone = fate == FATE_ALONE;
        ok = result_warn(found, error, alone ? "uncompared_columns" : "ignored_columns",
                         "The column%s %s of \"%.*s\" %s not compared%s.", count == 1 ? "" : "s",
                         buffer_string(&list), TEXT_ARG(view->stated->name),
                         count == 1 ? "was" : "were",
                         alone ? ", for no other view has such a column" : ", as asked");
    }
    buffer_clear(&list);
    free(names);
    return ok;
}

bool plan_choose_columns(table_plan *plan, const table_problem *tables, const run *options,
                         result *found, shf_error *error) {
    matching match = {.plan = plan, .tables = tables};
    bool ok = match_names(&match, error) && name_candidates(&match, error) &&
              set_rules(&match, options, error) && number_columns(&match, error);
    for (size_t i = 0; ok && i < plan->view_count; i++) {
        ok = make_slots(&match, i, error) && warn_of_columns(&match, i, FATE_ALONE, found, error) &&
             warn_of_columns(&match, i, FATE_LEFT_OUT, found, error);
    }
    free(match.candidates);
    column_set_clear(&match.others);
    column_set_clear(&match.all);
    arena_clear(&match.pool);
    return ok;
}
