/* Decides which of the matched columns are compared, and how. */
#include "core/tables/plan/column_globs.h"
#include "core/tables/plan/match.h"

#include <stdlib.h>

static void apply_options(column_candidate *column, const column_options *options) {
    column_rule *rule = &column->rule;
    if (column->options == NULL || options->has_type || !column->options->has_type) {
        column->options = options;
    }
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

/* Gives the error for a name in `columns` that no compared column has, unless there is none. */
static bool require_column(matching *match, const stated_name *stated, shf_error *error) {
    uint32_t named = NO_COLUMN;
    bool withheld = false;
    if (!is_withheld(match, stated->name, &withheld, error)) {
        return false;
    }
    if (column_set_require(&match->all, stated->name, &named, error) ||
        (withheld && error->status == SHF_BAD_INPUT)) {
        return true;
    }
    error_locate(error, stated->at);
    return false;
}

/* An entry of `columns` that names a column is no glob, and wins over those that are. */
static bool apply_names(matching *match, const uint32_t *candidate_of, bool *is_named,
                        uint64_t *uses, shf_error *error) {
    for (size_t i = 0; i < match->tables->column_count; i++) {
        const column_options *stated = &match->tables->columns[i];
        uint32_t named = NO_COLUMN;
        size_t matches = 0;
        if (!column_set_find(&match->all, stated->column.name, &named, &matches, error)) {
            return false;
        }
        if (matches > 0 && (named == NO_COLUMN || match->all.entries[named].repeated)) {
            if (!require_column(match, &stated->column, error)) {
                return false;
            }
        } else if (matches > 0) {
            apply_options(&match->candidates[candidate_of[named]], stated);
            is_named[named] = true;
            uses[i]++;
        }
    }
    return true;
}

static bool set_rules(matching *match, const run *options, shf_error *error) {
    const table_problem *tables = match->tables;
    uint32_t *candidate_of = arena_allocate(&match->pool, match->count, sizeof *candidate_of);
    bool *is_named = arena_allocate(&match->pool, match->count, sizeof *is_named);
    uint64_t *uses = arena_allocate(&match->pool, tables->column_count, sizeof *uses);
    if (!arena_check(&match->pool, error)) {
        return false;
    }
    for (uint32_t i = 0; i < match->count; i++) {
        match->candidates[i].rule.allowed = options->allowed;
        candidate_of[match->numbers[i]] = i;
    }
    column_globs globs = {.columns = &match->all};
    bool ok = apply_names(match, candidate_of, is_named, uses, error);
    for (size_t i = 0; ok && i < tables->column_count; i++) {
        ok = column_globs_add(&globs, tables->columns[i].column.name, error);
    }
    for (size_t i = 0; ok && i < match->count; i++) {
        uint32_t glob = column_globs_find(&globs, match->numbers[i]);
        column_globs_count_uses(&globs, match->numbers[i], uses);
        if (glob != NO_GLOB && !is_named[match->numbers[i]]) {
            apply_options(&match->candidates[i], &tables->columns[glob]);
        }
    }
    for (size_t i = 0; ok && i < tables->column_count; i++) {
        ok = uses[i] > 0 || tables->names_are_optional ||
             require_column(match, &tables->columns[i].column, error);
    }
    column_globs_clear(&globs);
    matching_declare_types(match);
    return ok;
}

static bool decide_fate(matching *match, size_t index, const column_globs *ignored,
                        shf_error *error) {
    const table_problem *tables = match->tables;
    column_candidate *column = &match->candidates[index];
    /* With no key, every row of the one view that names columns has to be missed in the others. */
    bool is_enough = match->plan->key_count == 0 && match->known_views == 1;
    if (column->fate == FATE_ALONE && (column->holders >= 2 || is_enough)) {
        column->fate = tables->has_compare ? FATE_LEFT_OUT : FATE_COMPARED;
    }
    if (column->fate != FATE_KEY && column_globs_find(ignored, match->numbers[index]) != NO_GLOB) {
        column->fate = FATE_LEFT_OUT;
    }
    if (column->fate == FATE_ALONE && tables->has_compare && !match->plan->gluing) {
        column->fate = FATE_LEFT_OUT;
    }
    if (match->plan->key_count == 0 && column->fate == FATE_COMPARED &&
        column->holders < match->known_views) {
        column->fate = FATE_PATCHY;
    }
    const view_plan *view = column->ambiguous_in;
    if (view == NULL || column->fate == FATE_LEFT_OUT) {
        return true;
    }
    error_set_input(error, NOWHERE,
                    "the column \"%.*s\" matches several of another view, which differ only in "
                    "letter case or spaces; rename it with \"define\", or \"ignore\" it",
                    TEXT_ARG(column->rule.name));
    position header = {view->sources[0].shown, view->sources[0].header_line, 0};
    return fail_in_view(view, header.line > 0 ? header : view->stated->at, error);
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

/* `ignore` also matches a repeated name as it is written. */
static bool ignore_repeats(matching *match, const column_globs *ignored, shf_error *error) {
    for (size_t i = 0; i < match->plan->view_count; i++) {
        const view_plan *view = &match->plan->views[i];
        for (size_t own = 0; own < view->own_count; own++) {
            uint32_t given = match->offers[i][own].candidate;
            uint32_t first = NO_COLUMN;
            size_t matches = 0;
            if (given == NO_COLUMN || view->own[own].repeats.bytes == NULL) {
                continue;
            }
            if (!column_set_find(&match->all, view->own[own].repeats, &first, &matches, error)) {
                return false;
            }
            if (first != NO_COLUMN && match->candidates[given].fate != FATE_KEY &&
                column_globs_find(ignored, first) != NO_GLOB) {
                match->candidates[given].fate = FATE_LEFT_OUT;
            }
        }
    }
    return true;
}

static void note_nested_values(matching *match) {
    for (size_t i = 0; i < match->plan->view_count; i++) {
        const view_plan *view = &match->plan->views[i];
        for (size_t name = 0; name < column_set_count(&view->names); name++) {
            uint32_t given = match->offers[i][name].candidate;
            uint32_t term = view->term_of[name];
            if (given != NO_COLUMN && term < view->own_count && view->own[term].is_nested) {
                match->candidates[given].rule.has_nested = true;
            }
        }
    }
}

/* In `ignore`, a.b leaves a member out of the JSON in the column a, unless it is a column's name.
 */
static bool ignore_member(matching *match, text glob, result *found, shf_error *error) {
    const char *point = memchr(glob.bytes, '.', glob.length);
    if (point == NULL || name_table_find(&match->all.exact, glob) != NO_NAME) {
        return true;
    }
    text name = {glob.bytes, (size_t)(point - glob.bytes)};
    uint32_t named = NO_COLUMN;
    size_t matches = 0;
    if (!column_set_find(&match->all, name, &named, &matches, error)) {
        return false;
    }
    for (size_t i = 0; named != NO_COLUMN && i < match->count; i++) {
        column_rule *rule = &match->candidates[i].rule;
        if (match->numbers[i] != named || rule->is_key ||
            !(rule->has_nested || rule->type == COLUMN_JSON)) {
            continue;
        }
        ignored_member *member = arena_allocate(&match->plan->pool, 1, sizeof *member);
        if (member == NULL) {
            return fail_memory(error);
        }
        *member = (ignored_member){text_after(glob, name.length + 1), rule->ignored_members};
        rule->ignored_members = member;
        return result_warn(found, error, "ignored_columns",
                           "The nested member \"%.*s\" was not compared, as asked.",
                           TEXT_ARG(glob));
    }
    return true;
}

static bool number_columns(matching *match, result *found, shf_error *error) {
    table_plan *plan = match->plan;
    plan->columns = arena_allocate(&plan->pool, match->count, sizeof *plan->columns);
    bool ok = arena_check(&plan->pool, error);
    column_globs ignored = {.columns = &match->all};
    for (size_t i = 0; ok && i < match->tables->ignore.count; i++) {
        ok = column_globs_add(&ignored, match->tables->ignore.items[i].name, error);
    }
    ok = ok && ignore_repeats(match, &ignored, error);
    note_nested_values(match);
    for (size_t i = 0; ok && i < match->tables->ignore.count; i++) {
        ok = ignore_member(match, match->tables->ignore.items[i].name, found, error);
    }
    for (size_t i = 0; ok && i < match->count; i++) {
        ok = decide_fate(match, i, &ignored, error);
        match->candidates[i].column = match->candidates[i].fate <= FATE_COMPARED ? 0 : NO_COLUMN;
    }
    column_globs_clear(&ignored);
    if (ok && plan->gluing) {
        choose_carried(match);
    }
    for (size_t i = 0; ok && i < match->count; i++) {
        column_candidate *chosen = &match->candidates[i];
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

static bool add_slot(view_plan *view, uint32_t name, const column_candidate *column,
                     rollup_word word, shf_error *error) {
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
    /* What is added up is a number however it is written. */
    slot->reading.is_declared &= word == ROLLUP_NONE || is_time;
    if (word == ROLLUP_COUNT) {
        slot->reading.type = COLUMN_TEXT;
    } else if (word != ROLLUP_NONE && column->rule.type < COLUMN_NUMBER) {
        slot->reading.type = COLUMN_NUMBER;
    }
    return true;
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
        const column_candidate *column = &match->candidates[given->candidate];
        /* A glued table shows a folded key as a view spells it. */
        bool spells_key = plan->gluing && column->rule.fold != 0 && !view->stated->rolls_up;
        if (column->fate == FATE_KEY && !spells_key) {
            continue;
        }
        uint32_t unique = 0;
        if (!column_set_require(&view->names, view->names.exact.names[name], &unique, error) ||
            !add_slot(view, name, column, given->word, error)) {
            return fail_in_view(view, view->stated->at, error);
        }
    }
    qsort(view->slots, view->slot_count, sizeof *view->slots, compare_slots);
    return true;
}

/* Rows with no key meet by their exact values, so nothing that combines or loosens them can work.
 */
static bool require_key_if_needed(const matching *match, const run *options, result *found,
                                  shf_error *error) {
    table_plan *plan = match->plan;
    static const char REMEDY[] = "name the columns that tell rows apart: set \"key\": [\"NAME\"]";
    if (plan->key_count > 0) {
        return true;
    }
    if (plan->gluing || plan->keys_only) {
        return fail_input(error, NOWHERE, "%s needs a key; %s",
                          plan->gluing ? "glue" : "checking only keys", REMEDY);
    }
    for (const view_plan *view = plan->views; view < plan->views + plan->view_count; view++) {
        if (view->stated->rolls_up) {
            error_set_input(error, NOWHERE,
                            "\"rollup\" needs a key; for grand totals, define a constant one");
            return fail_in_view(view, view->stated->at, error);
        }
    }
    bool tolerates = !tolerance_is_zero(&options->allowed);
    for (size_t i = 0; i < plan->column_count; i++) {
        tolerates |= !tolerance_is_zero(&plan->columns[i].allowed);
        plan->columns[i].allowed = (tolerance){0};
    }
    if (tolerates && match->tables->names_are_optional) {
        return result_warn(found, error, "unused_tolerance",
                           "Rows with no key are matched by their exact values, so the tolerance "
                           "was not applied to this table.");
    }
    return !tolerates || fail_input(error, NOWHERE,
                                    "a tolerance needs a key, since rows with none are matched by "
                                    "their exact values; %s (\"#row\" matches by position)",
                                    REMEDY);
}

bool plan_choose_columns(table_plan *plan, const shf_problem *problem, const run *options,
                         result *found, shf_error *error) {
    matching match = {.plan = plan, .tables = problem->body};
    for (size_t i = 0; i < plan->view_count; i++) {
        match.known_views += knows_columns(&plan->views[i]);
    }
    bool ok = matching_make(&match, error) && set_rules(&match, options, error) &&
              number_columns(&match, found, error) &&
              require_key_if_needed(&match, options, found, error);
    for (size_t i = 0; ok && i < plan->view_count; i++) {
        ok = make_slots(&match, i, error);
    }
    /* Among many tables, one that is all key has nothing else to check. */
    plan->keys_only |=
        match.tables->names_are_optional && plan->key_count > 0 && match.count == plan->key_count;
    ok = ok && matching_report_uncompared(&match, problem, options, found, error) &&
         (options->part > 0 || matching_report_types(&match, found, error));
    matching_clear(&match);
    return ok;
}
