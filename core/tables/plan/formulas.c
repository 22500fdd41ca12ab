#include "core/tables/plan/formulas.h"

bool merge_defined_names(column_set *set, const table_view *view, uint32_t **numbers, arena *pool,
                         shf_error *error) {
    text *names = arena_allocate(pool, view->definition_count, sizeof *names);
    *numbers = arena_allocate(pool, view->definition_count, sizeof **numbers);
    if (!arena_check(pool, error)) {
        return false;
    }
    for (size_t i = 0; i < view->definition_count; i++) {
        names[i] = view->definitions[i].name;
    }
    return column_set_merge(set, names, view->definition_count, *numbers, error);
}

/* Sets `matches` to how many columns, or else earlier definitions, have that name. */
static bool find_input(const formula_scope *scope, text name, uint32_t *input, size_t *matches,
                       shf_error *error) {
    if (!column_set_find(scope->own, name, input, matches, error)) {
        return false;
    }
    if (*matches > 0 || scope->visible == 0) {
        return true;
    }
    if (!column_set_find(scope->defined, name, input, matches, error)) {
        return false;
    }
    *matches = *input < scope->visible;
    *input += (uint32_t)column_set_count(scope->own);
    return true;
}

static bool resolve_input(const void *state, text name, uint32_t *input, shf_error *error) {
    const formula_scope *scope = state;
    size_t matches = 0;
    if (!find_input(scope, name, input, &matches, error)) {
        return false;
    }
    bool is_defined = matches == 1 && *input >= column_set_count(scope->own);
    if (!is_defined && !column_set_require(scope->own, name, input, error)) {
        if (scope->lacks_name != NULL) {
            *scope->lacks_name = true;
        }
        return false;
    }
    if (scope->is_read != NULL) {
        scope->is_read[*input] = true;
    }
    *input = scope->term_of == NULL ? *input : scope->term_of[*input];
    return true;
}

static bool compile(const formula_scope *names, text source, program_use use, program **code,
                    shf_error *error) {
    expr_scope scope = {.use = use,
                        .resolve = resolve_input,
                        .state = names,
                        .settings = names->view->settings,
                        .empty_is_text = names->empty_is_text};
    return program_compile(code, &source, 1, &scope, NULL, error);
}

bool compile_definition(const formula_scope *scope, text formula, program **code, uint32_t *input,
                        shf_error *error) {
    size_t matches = 0;
    if (!find_input(scope, formula, input, &matches, error)) {
        return false;
    }
    bool is_exact =
        matches > 0 && (name_table_find(&scope->own->exact, formula) != NO_NAME ||
                        name_table_find(&scope->defined->exact, formula) < scope->visible);
    if (!is_exact) {
        if (compile(scope, formula, PROGRAM_COLUMN, code, error)) {
            return true;
        }
        if (error->status != SHF_BAD_INPUT) {
            return false;
        }
        if (matches == 0) {
            return fail_input(error, NOWHERE, "\"%.*s\" is no column, and as an expression: %s",
                              TEXT_ARG(formula), error->message);
        }
    }
    return resolve_input(scope, formula, input, error);
}

bool compile_filter(const formula_scope *scope, program **code, shf_error *error) {
    return compile(scope, scope->view->where.name, PROGRAM_FILTER, code, error);
}

static bool resolve_any(const void *state, text name, uint32_t *input, shf_error *error) {
    return name_table_add(*(name_table *const *)state, name, input, error);
}

bool list_names_in(const table_view *view, text formula, name_table *names, shf_error *error) {
    const expr_scope scope = {
        .use = PROGRAM_COLUMN, .resolve = resolve_any, .state = &names, .settings = view->settings};
    program *code = NULL;
    uint32_t id = 0;
    bool ok = name_table_add(names, formula, &id, error) &&
              (program_compile(&code, &formula, 1, &scope, NULL, error) ||
               error->status == SHF_BAD_INPUT);
    program_destroy(code);
    return ok;
}
