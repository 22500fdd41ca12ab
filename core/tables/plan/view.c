/* Opens a view's files, and binds its definitions, filter and key to their columns. */
#include "core/tables/plan/plan.h"

typedef struct name_scope {
    column_set *names;
    const uint32_t *term_of; /* NULL while the names are the view's own columns */
    const table_view *view;
} name_scope;

/* What a header has to offer. */
typedef struct key_needs {
    const stated_list *key;
    const table_view *view;
    column_set defined; /* numbered as the definitions are */
} key_needs;

bool fail_in_view(const view_plan *view, position at, shf_error *error) {
    if (error->status == SHF_BAD_INPUT) {
        error_set_input(error, at, "in the view \"%.*s\": %s", TEXT_ARG(view->stated->name),
                        error->message);
    }
    return false;
}

static bool resolve_column(const void *state, text name, uint32_t *input, shf_error *error) {
    const name_scope *scope = state;
    if (!column_set_require(scope->names, name, input, error)) {
        return false;
    }
    *input = scope->term_of == NULL ? *input : scope->term_of[*input];
    return true;
}

static bool compile(program **code, text source, program_use use, const name_scope *names,
                    shf_error *error) {
    expr_scope scope = {.use = use,
                        .resolve = resolve_column,
                        .state = names,
                        .settings = names->view->settings,
                        .empty_is_text = names->view->style.empty_is_text};
    return program_compile(code, &source, 1, &scope, NULL, error);
}

/* Sets either `code` or `column`. A column's exact name wins over an expression. */
static bool bind_formula(const table_view *view, column_set *own, text formula, program **code,
                         uint32_t *column, shf_error *error) {
    size_t matches = 0;
    if (!column_set_find(own, formula, column, &matches, error)) {
        return false;
    }
    if (matches == 0 || name_table_find(&own->exact, formula) == NO_NAME) {
        const name_scope scope = {own, NULL, view};
        if (compile(code, formula, PROGRAM_COLUMN, &scope, error)) {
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
    return column_set_require(own, formula, column, error);
}

static bool offers_key(void *state, column_set *header, shf_error *error) {
    key_needs *needs = state;
    bool ok = true;
    for (size_t i = 0; ok && i < needs->key->count; i++) {
        text name = needs->key->items[i].name;
        uint32_t column = 0;
        size_t matches = 0;
        if (!column_set_find(&needs->defined, name, &column, &matches, error)) {
            return false;
        }
        if (column == NO_COLUMN) {
            ok = column_set_require(header, name, &column, error);
        } else {
            program *code = NULL;
            ok = bind_formula(needs->view, header, needs->view->definitions[column].formula.name,
                              &code, &column, error);
            program_destroy(code);
        }
    }
    return ok;
}

static bool merge_defined_names(column_set *set, const table_view *view, uint32_t **numbers,
                                arena *pool, shf_error *error) {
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

static bool open_sources(table_plan *plan, size_t index, shf_problem *problem, const run *options,
                         shf_error *error) {
    view_plan *view = &plan->views[index];
    const table_problem *tables = problem->body;
    key_needs needs = {&tables->key, view->stated, {.merges = 0}};
    source_request request = {.problem = problem,
                              .options = options,
                              .view = view->stated,
                              .is_header = offers_key,
                              .state = &needs,
                              .memory = options->memory / 16 / plan->source_count,
                              .pool = &plan->pool};
    uint32_t *numbers = NULL;
    bool ok = merge_defined_names(&needs.defined, view->stated, &numbers, &plan->pool, error);
    for (; ok && request.file < view->source_count; request.file++) {
        view->sources[request.file].view = index;
        ok = source_open(&view->sources[request.file], &request, error);
    }
    column_set_clear(&needs.defined);
    return ok;
}

/* R and pandas write their index under no name, so "" names a column where it is asked for. */
static bool asks_for_unnamed(const table_view *view, const stated_list *key) {
    bool asked = false;
    for (size_t i = 0; i < key->count; i++) {
        asked |= key->items[i].name.length == 0;
    }
    for (size_t i = 0; i < view->definition_count; i++) {
        asked |= view->definitions[i].formula.name.length == 0;
    }
    return asked;
}

/* Gives each named field of a source its column in `columns`, and each other NO_COLUMN. */
static bool merge_fields(view_plan *view, const table_source *source, uint32_t **columns,
                         arena *pool, shf_error *error) {
    text *named = arena_allocate(pool, source->name_count, sizeof *named);
    *columns = arena_allocate(pool, source->name_count, sizeof **columns);
    if (!arena_check(pool, error)) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < source->name_count; i++) {
        if (is_column_name(view, source->names[i])) {
            named[count++] = source->names[i];
        }
    }
    if (!column_set_merge(&view->names, named, count, *columns, error)) {
        return false;
    }
    for (size_t i = source->name_count; i-- > 0;) {
        (*columns)[i] = is_column_name(view, source->names[i]) ? (*columns)[--count] : NO_COLUMN;
    }
    return true;
}

static bool bind_fields(view_plan *view, arena *pool, shf_error *error) {
    uint32_t **columns = arena_allocate(pool, view->source_count, sizeof *columns);
    bool ok = arena_check(pool, error);
    for (size_t i = 0; ok && i < view->source_count; i++) {
        ok = merge_fields(view, &view->sources[i], &columns[i], pool, error);
    }
    view->own_count = column_set_count(&view->names);
    for (size_t i = 0; ok && i < view->source_count; i++) {
        table_source *source = &view->sources[i];
        source->field_of = arena_allocate(pool, view->own_count, sizeof *source->field_of);
        if (!arena_check(pool, error)) {
            return false;
        }
        memset(source->field_of, 0xff, view->own_count * sizeof *source->field_of);
        for (uint32_t field = 0; field < source->name_count; field++) {
            if (columns[i][field] != NO_COLUMN) {
                source->field_of[columns[i][field]] = field;
            }
        }
    }
    return ok;
}

static bool bind_definitions(view_plan *view, arena *pool, shf_error *error) {
    const table_view *stated = view->stated;
    size_t term_count = view->own_count + stated->definition_count;
    uint32_t *terms = arena_allocate(pool, stated->definition_count, sizeof *terms);
    view->formulas = arena_allocate(pool, stated->definition_count, sizeof(program *));
    view->term_of = arena_allocate(pool, term_count, sizeof *view->term_of);
    view->renamed = arena_allocate(pool, view->own_count, sizeof *view->renamed);
    if (!arena_check(pool, error)) {
        return false;
    }
    view->term_count = term_count;
    for (size_t i = 0; i < stated->definition_count; i++) {
        const stated_name *formula = &stated->definitions[i].formula;
        if (!bind_formula(stated, &view->names, formula->name, &view->formulas[i], &terms[i],
                          error)) {
            return fail_in_view(view, formula->at, error);
        }
        if (view->formulas[i] != NULL) {
            terms[i] = (uint32_t)(view->own_count + i);
        } else {
            view->renamed[terms[i]] = true;
        }
    }
    uint32_t *names = NULL;
    if (!merge_defined_names(&view->names, stated, &names, pool, error)) {
        return false;
    }
    for (uint32_t own = 0; own < view->own_count; own++) {
        view->term_of[own] = own;
    }
    for (size_t i = 0; i < stated->definition_count; i++) {
        view->term_of[names[i]] = terms[i];
        view->names.entries[names[i]].repeated = false;
        if (names[i] < view->own_count) {
            view->renamed[names[i]] = false;
        }
    }
    return true;
}

static bool bind_expressions(view_plan *view, const run *options, arena *pool, shf_error *error) {
    uint64_t started = clock_nanoseconds();
    const stated_name *where = &view->stated->where;
    if (!bind_definitions(view, pool, error)) {
        return false;
    }
    const name_scope scope = {&view->names, view->term_of, view->stated};
    if (where->name.bytes != NULL &&
        !compile(&view->filter, where->name, PROGRAM_FILTER, &scope, error)) {
        return fail_in_view(view, where->at, error);
    }
    size_t nodes = view->filter == NULL ? 0 : program_node_count(view->filter);
    for (size_t i = 0; i < view->stated->definition_count; i++) {
        nodes += view->formulas[i] == NULL ? 0 : program_node_count(view->formulas[i]);
    }
    if (nodes > 0) {
        timings_record(options->clock, STAGE_COMPILE, started, nodes);
    }
    return true;
}

static bool bind_key(view_plan *view, const stated_list *key, arena *pool, shf_error *error) {
    const name_scope scope = {&view->names, view->term_of, view->stated};
    view->key_terms = arena_allocate(pool, key->count, sizeof *view->key_terms);
    if (!arena_check(pool, error)) {
        return false;
    }
    for (size_t i = 0; i < key->count; i++) {
        if (!resolve_column(&scope, key->items[i].name, &view->key_terms[i], error)) {
            position at = {view->sources[0].shown, 1, 0};
            if (error->status == SHF_BAD_INPUT) {
                error_set_input(error, view->stated->rows != NULL ? view->stated->at : at,
                                "the rows lack a key column: %s", error->message);
            }
            return false;
        }
    }
    return true;
}

bool plan_open_view(table_plan *plan, size_t index, shf_problem *problem, const run *options,
                    shf_error *error) {
    const table_problem *tables = problem->body;
    view_plan *view = &plan->views[index];
    uint64_t started = clock_nanoseconds();
    view->reads_unnamed = asks_for_unnamed(view->stated, &tables->key);
    if (!open_sources(plan, index, problem, options, error) ||
        !bind_fields(view, &plan->pool, error)) {
        return false;
    }
    uint64_t bytes = 0;
    for (size_t i = 0; i < view->source_count; i++) {
        bytes += view->sources[i].file.contents.length;
    }
    timings_record(options->clock, STAGE_READ, started, bytes);
    return view->own_count == 0 || (bind_expressions(view, options, &plan->pool, error) &&
                                    bind_key(view, &tables->key, &plan->pool, error));
}
