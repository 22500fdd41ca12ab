/* Binds each view's definitions, filter and key to its columns. */
#include "core/tables/plan/formulas.h"
#include "core/tables/plan/plan.h"

#include <stdlib.h>

bool fail_in_view(const view_plan *view, position at, shf_error *error) {
    if (error->status == SHF_BAD_INPUT) {
        error_set_input(error, at, "in the view \"%.*s\": %s", TEXT_ARG(view->stated->name),
                        error->message);
    }
    return false;
}

static bool tells_empty_text(const view_plan *view) {
    bool tells = true;
    for (size_t i = 0; i < view->source_count; i++) {
        bool was_skipped = view->sources[i].names == NULL;
        tells &= was_skipped || view->sources[i].style.empty_is_text;
    }
    return tells;
}

static void mark_inputs(const program *code, bool *marks) {
    size_t count = 0;
    const uint32_t *inputs = code == NULL ? NULL : program_inputs(code, &count);
    for (size_t i = 0; i < count; i++) {
        marks[inputs[i]] = true;
    }
}

/* `terms` gets the term that each own column and each definition stands for. */
static bool compile_definitions(view_plan *view, uint32_t *terms, arena *pool, shf_error *error) {
    const table_view *stated = view->stated;
    column_set defined = {0};
    uint32_t *numbers = NULL;
    formula_scope scope = {.view = stated,
                           .empty_is_text = tells_empty_text(view),
                           .own = &view->names,
                           .defined = &defined,
                           .term_of = terms,
                           .is_read = view->is_read};
    for (uint32_t term = 0; term < view->term_count; term++) {
        terms[term] = term;
    }
    bool ok = merge_defined_names(&defined, stated, &numbers, pool, error);
    for (; ok && scope.visible < stated->definition_count; scope.visible++) {
        const stated_name *formula = &stated->definitions[scope.visible].formula;
        program **code = &view->formulas[scope.visible];
        uint32_t renamed = 0;
        ok = compile_definition(&scope, formula->name, code, &renamed, error) ||
             fail_in_view(view, formula->at, error);
        if (ok && *code == NULL) {
            terms[view->own_count + scope.visible] = renamed;
            if (renamed < view->own_count) {
                view->renamed[renamed] = true;
            }
        }
    }
    column_set_clear(&defined);
    return ok;
}

static bool bind_definitions(view_plan *view, arena *pool, shf_error *error) {
    const table_view *stated = view->stated;
    size_t term_count = view->own_count + stated->definition_count;
    uint32_t *terms = arena_allocate(pool, term_count, sizeof *terms);
    view->formulas = arena_allocate(pool, stated->definition_count, sizeof(program *));
    view->term_of = arena_allocate(pool, term_count, sizeof *view->term_of);
    view->renamed = arena_allocate(pool, view->own_count, sizeof *view->renamed);
    view->is_read = arena_allocate(pool, term_count, sizeof *view->is_read);
    view->feeds_filter = arena_allocate(pool, term_count, sizeof *view->feeds_filter);
    if (!arena_check(pool, error)) {
        return false;
    }
    view->term_count = term_count;
    uint32_t *names = NULL;
    if (!compile_definitions(view, terms, pool, error) ||
        !merge_defined_names(&view->names, stated, &names, pool, error)) {
        return false;
    }
    memcpy(view->term_of, terms, view->own_count * sizeof *terms);
    for (size_t i = 0; i < stated->definition_count; i++) {
        view->term_of[names[i]] = terms[view->own_count + i];
        /* From the definition's number to its name's, which is never greater. */
        bool is_read = view->is_read[view->own_count + i];
        view->is_read[view->own_count + i] = false;
        view->is_read[names[i]] |= is_read;
        view->names.entries[names[i]].repeated = false;
        if (names[i] < view->own_count) {
            view->renamed[names[i]] = false;
            view->own[names[i]].is_offered = view->own[names[i]].is_redefined = true;
        }
    }
    return true;
}

static bool bind_filter(view_plan *view, shf_error *error) {
    const stated_name *where = &view->stated->where;
    const formula_scope scope = {.view = view->stated,
                                 .empty_is_text = tells_empty_text(view),
                                 .own = &view->names,
                                 .term_of = view->term_of,
                                 .is_read = view->is_read};
    if (where->name.bytes != NULL && !compile_filter(&scope, &view->filter, error)) {
        return fail_in_view(view, where->at, error);
    }
    mark_inputs(view->filter, view->feeds_filter);
    for (size_t term = view->term_count; term-- > view->own_count;) {
        if (view->feeds_filter[term]) {
            mark_inputs(view->formulas[term - view->own_count], view->feeds_filter);
        }
    }
    return true;
}

static bool bind_expressions(view_plan *view, const run *options, arena *pool, shf_error *error) {
    uint64_t started = clock_nanoseconds();
    if (!bind_definitions(view, pool, error) || !bind_filter(view, error)) {
        return false;
    }
    size_t nodes = view->filter == NULL ? 0 : program_node_count(view->filter);
    for (size_t i = 0; i < view->stated->definition_count; i++) {
        nodes += view->formulas[i] == NULL ? 0 : program_node_count(view->formulas[i]);
    }
    if (nodes > 0) {
        timings_record(options->clock, STAGE_COMPILE, started, nodes);
    }
    for (size_t own = 0; own < view->own_count; own++) {
        if (view->is_read[own] && view->own[own].parent != NO_COLUMN) {
            view->is_read[view->own[own].parent] = true;
        }
    }
    return true;
}

/* A column that is there only on request is compared if the problem lists it. */
static bool offer_listed(view_plan *view, const stated_list *listed, shf_error *error) {
    for (size_t i = 0; i < listed->count; i++) {
        uint32_t column = NO_COLUMN;
        size_t matches = 0;
        if (!column_set_find(&view->names, listed->items[i].name, &column, &matches, error)) {
            return false;
        }
        if (column < view->own_count) {
            view->own[column].is_offered = true;
        }
    }
    return true;
}

/* An entry that is a column's whole name stays whole. */
static bool split_key(view_plan *view, shf_problem *problem, shf_error *error) {
    table_problem *tables = problem->body;
    stated_list split = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < tables->key.count; i++) {
        stated_name rest = tables->key.items[i];
        uint32_t column = NO_COLUMN;
        size_t matches = 0;
        ok = column_set_find(&view->names, rest.name, &column, &matches, error) &&
             (matches == 0 || tables_add_name(problem, &split, rest, error));
        while (ok && matches == 0 && rest.name.bytes != NULL) {
            ok = tables_add_name(problem, &split, (stated_name){take_key_part(&rest.name), rest.at},
                                 error);
        }
    }
    free(ok ? tables->key.items : split.items);
    tables->key = ok ? split : tables->key;
    tables->key_may_split = !ok;
    return ok;
}

static bool bind_key(table_plan *plan, view_plan *view, const stated_list *key, shf_error *error) {
    view->key_terms = arena_allocate(&plan->pool, key->count, sizeof *view->key_terms);
    if (!arena_check(&plan->pool, error)) {
        return false;
    }
    for (size_t i = 0; i < key->count; i++) {
        uint32_t column = 0;
        if (!column_set_require(&view->names, key->items[i].name, &column, error)) {
            position at = {view->sources[0].shown, 1, 0};
            if (error->status == SHF_BAD_INPUT) {
                plan->keyless_source = at.file;
                error_set_input(error, view->stated->rows != NULL ? view->stated->at : at,
                                "the rows lack a key column: %s", error->message);
            }
            return false;
        }
        view->key_terms[i] = view->term_of[column];
    }
    return true;
}

static bool bind_view(table_plan *plan, view_plan *view, shf_problem *problem, const run *options,
                      shf_error *error) {
    const table_problem *tables = problem->body;
    plan->keys_tell_empty &= tells_empty_text(view);
    if (view->own_count == 0) {
        return true;
    }
    view->allows_blank_terms = allows(problem->waived, ALLOW_BLANK_TERMS);
    return bind_expressions(view, options, &plan->pool, error) &&
           (!tables->key_may_split || split_key(view, problem, error)) &&
           bind_key(plan, view, &tables->key, error) && offer_listed(view, &tables->key, error) &&
           offer_listed(view, &tables->compare, error);
}

/* All are opened first, since each gets the others' unnamed columns. Errors keep the views' order.
 */
bool plan_bind_views(table_plan *plan, shf_problem *problem, const run *options, shf_error *error) {
    const table_problem *tables = problem->body;
    const bool drops_unnamed = allows(problem->waived, ALLOW_UNNAMED_COLUMNS);
    shf_error failure;
    size_t opened = 0;
    while (opened < plan->view_count && plan_open_view(plan, opened, problem, options, &failure)) {
        opened++;
    }
    name_table unnamed = {0};
    bool ok = plan_list_unnamed(plan, &unnamed, error);
    plan->keys_tell_empty = true;
    for (view_plan *view = plan->views; ok && view < plan->views + opened; view++) {
        ok = view_bind_fields(view, &unnamed, drops_unnamed, &plan->pool, error) &&
             bind_view(plan, view, problem, options, error);
    }
    name_table_clear(&unnamed);
    plan->key_count = tables->key.count;
    if (ok && opened < plan->view_count) {
        *error = failure;
        return false;
    }
    return ok;
}
