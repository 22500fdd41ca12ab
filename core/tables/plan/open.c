/* Opens a view's sources, and tells their readers what a header must offer. */
#include "core/base/memory.h"
#include "core/tables/plan/formulas.h"
#include "core/tables/plan/plan.h"

#include <stdlib.h>

typedef struct header_needs {
    const table_problem *tables;
    const table_view *view;
    column_set defined;
    bool *is_needed;   /* for each definition */
    bool asks_for_all; /* all that the view reads, since the key needs no column */
    bool is_nothing;   /* and the view reads none either */
    size_t flawed;     /* a definition that no header could make right, plus 1 */
    shf_error flaw;
} header_needs;

text take_key_part(text *rest) {
    const char *comma = memchr(rest->bytes, ',', rest->length);
    text part = {rest->bytes, comma == NULL ? rest->length : (size_t)(comma - rest->bytes)};
    *rest = comma == NULL ? (text){0} : text_after(*rest, part.length + 1);
    return part;
}

static bool offers_name(header_needs *needs, column_set *header, text name, shf_error *error) {
    uint32_t column = 0;
    size_t matches = 0;
    if (!column_set_find(&needs->defined, name, &column, &matches, error)) {
        return false;
    }
    if (column != NO_COLUMN) {
        needs->is_needed[column] = true;
        return true;
    }
    return column_set_require(header, name, &column, error);
}

static bool offers_key_entry(header_needs *needs, column_set *header, text name, shf_error *error) {
    bool ok = offers_name(needs, header, name, error);
    if (ok || error->status != SHF_BAD_INPUT || !needs->tables->key_may_split) {
        return ok;
    }
    do {
        ok = offers_name(needs, header, take_key_part(&name), error);
    } while (ok && name.bytes != NULL);
    return ok;
}

static bool offers_definition(header_needs *needs, column_set *header, size_t index,
                              shf_error *error) {
    bool lacks_name = false;
    const formula_scope scope = {.view = needs->view,
                                 .own = header,
                                 .defined = &needs->defined,
                                 .visible = index,
                                 .lacks_name = &lacks_name};
    program *code = NULL;
    uint32_t renamed = 0;
    if (!compile_definition(&scope, needs->view->definitions[index].formula.name, &code, &renamed,
                            error)) {
        if (!lacks_name) {
            needs->flawed = index + 1;
            needs->flaw = *error;
        }
        return false;
    }
    size_t count = 1;
    const uint32_t *inputs = code == NULL ? &renamed : program_inputs(code, &count);
    for (size_t i = 0; i < count; i++) {
        if (inputs[i] >= column_set_count(header)) {
            needs->is_needed[inputs[i] - column_set_count(header)] = true;
        }
    }
    program_destroy(code);
    return true;
}

/* A filter that is wrong in itself is reported where it is bound. */
static bool offers_filter(header_needs *needs, column_set *header, shf_error *error) {
    bool lacks_name = false;
    const formula_scope scope = {.view = needs->view,
                                 .own = header,
                                 .defined = &needs->defined,
                                 .visible = needs->view->definition_count,
                                 .lacks_name = &lacks_name};
    program *code = NULL;
    bool ok = needs->view->where.name.bytes == NULL || compile_filter(&scope, &code, error) ||
              (error->status == SHF_BAD_INPUT && !lacks_name);
    program_destroy(code);
    return ok;
}

static bool is_header(void *state, column_set *header, shf_error *error) {
    header_needs *needs = state;
    const table_view *view = needs->view;
    memset(needs->is_needed, needs->asks_for_all, view->definition_count);
    bool ok = !needs->asks_for_all || offers_filter(needs, header, error);
    for (size_t i = 0; ok && needs->asks_for_all && i < view->rollup_entry_count; i++) {
        ok = offers_name(needs, header, view->rollup_entries[i].column.name, error);
    }
    for (size_t i = 0; ok && i < needs->tables->key.count; i++) {
        ok = offers_key_entry(needs, header, needs->tables->key.items[i].name, error);
    }
    for (size_t i = view->definition_count; ok && i-- > 0;) {
        ok = !needs->is_needed[i] || offers_definition(needs, header, i, error);
    }
    return ok;
}

/* The key needs none if a header with no names but that of the row's number would serve it. */
static bool find_what_key_needs(header_needs *needs, shf_error *error) {
    const text row_number = text_of(ROW_NUMBER_NAME);
    column_set bare = {0};
    uint32_t column = 0;
    bool ok = column_set_merge(&bare, &row_number, 1, &column, error);
    needs->asks_for_all = ok && is_header(needs, &bare, error);
    needs->is_nothing = needs->asks_for_all && is_header(needs, &bare, error);
    needs->flawed = 0;
    column_set_clear(&bare);
    return ok && (needs->is_nothing || error->status == SHF_BAD_INPUT);
}

static bool may_be_implied(text name) {
    return memchr(name.bytes, '.', name.length) != NULL ||
           memchr(name.bytes, '#', name.length) != NULL;
}

static bool want_name(name_table *wanted, text name, shf_error *error) {
    uint32_t id = 0;
    return !may_be_implied(name) || name_table_add(wanted, text_trim(name), &id, error);
}

static bool want_names_in(name_table *wanted, const table_view *view, text formula,
                          shf_error *error) {
    name_table names = {0};
    bool ok = formula.bytes == NULL || !may_be_implied(formula) ||
              list_names_in(view, formula, &names, error);
    for (size_t i = 0; ok && i < names.count; i++) {
        ok = want_name(wanted, names.names[i], error);
    }
    name_table_clear(&names);
    return ok;
}

/* `#row` and nested members are columns only for a view that names them. */
static bool list_implied_names(name_table *wanted, const table_problem *tables,
                               const table_view *view, shf_error *error) {
    bool ok = want_names_in(wanted, view, view->where.name, error);
    for (size_t i = 0; ok && i < view->definition_count; i++) {
        ok = want_names_in(wanted, view, view->definitions[i].formula.name, error);
    }
    for (size_t i = 0; ok && i < view->rollup_entry_count; i++) {
        ok = want_name(wanted, view->rollup_entries[i].column.name, error);
    }
    for (size_t i = 0; ok && i < tables->compare.count; i++) {
        ok = want_name(wanted, tables->compare.items[i].name, error);
    }
    for (size_t i = 0; ok && i < tables->key.count; i++) {
        text rest = tables->key.items[i].name;
        ok = want_name(wanted, rest, error);
        while (ok && tables->key_may_split && rest.bytes != NULL) {
            ok = want_name(wanted, take_key_part(&rest), error);
        }
    }
    return ok;
}

/* R and pandas write their index under no name, so "" names a column where it is asked for. */
static bool asks_for_empty_name(const table_view *view, const stated_list *key) {
    bool asked = false;
    for (size_t i = 0; i < key->count; i++) {
        asked |= key->items[i].name.length == 0;
    }
    for (size_t i = 0; i < view->definition_count; i++) {
        asked |= view->definitions[i].formula.name.length == 0;
    }
    return asked;
}

/* In a partial view, the rows of a part that came out empty would be missed by nothing else. */
static bool open_each(view_plan *view, source_request *request, shf_error *error) {
    bool has_text = false;
    for (; request->file < view->source_count; request->file++) {
        table_source *source = &view->sources[request->file];
        request->may_be_empty =
            !view->partial && (has_text || request->file + 1 < view->source_count);
        if (!source_open(source, request, error)) {
            return false;
        }
        has_text |= !source->is_empty;
    }
    return true;
}

bool plan_open_view(table_plan *plan, size_t index, shf_problem *problem, const run *options,
                    shf_error *error) {
    view_plan *view = &plan->views[index];
    const table_problem *tables = problem->body;
    const table_view *stated = view->stated;
    uint64_t started = clock_nanoseconds();
    header_needs needs = {.tables = tables,
                          .view = stated,
                          .is_needed = allocate(stated->definition_count, sizeof(bool), error)};
    name_table wanted = {0};
    uint32_t *numbers = NULL;
    bool ok = needs.is_needed != NULL &&
              merge_defined_names(&needs.defined, stated, &numbers, &plan->pool, error) &&
              find_what_key_needs(&needs, error) &&
              list_implied_names(&wanted, tables, stated, error);
    source_request request = {.problem = problem,
                              .options = options,
                              .view = stated,
                              .is_header = is_header,
                              .state = &needs,
                              .key_needs_no_column = needs.asks_for_all,
                              .keeps_empty_name = asks_for_empty_name(stated, &tables->key),
                              .numbers_rows =
                                  name_table_find(&wanted, text_of(ROW_NUMBER_NAME)) != NO_NAME,
                              .paths = &wanted,
                              .memory = options->memory / 16 / plan->source_count,
                              .pool = &plan->pool};
    view->numbers_rows = request.numbers_rows;
    view->takes_any_header = needs.is_nothing;
    uint64_t bytes = 0;
    ok = ok && open_each(view, &request, error);
    for (size_t i = 0; i < view->source_count; i++) {
        view->sources[i].view = index;
        bytes += view->sources[i].file.contents.length;
    }
    timings_record(options->clock, STAGE_READ, started, bytes);
    if (!ok && view->sources[request.file].lacks_header && needs.flawed > 0) {
        *error = needs.flaw;
        fail_in_view(view, stated->definitions[needs.flawed - 1].formula.at, error);
    } else if (!ok && view->sources[request.file].lacks_header) {
        plan->keyless_source = view->sources[request.file].shown;
    }
    name_table_clear(&wanted);
    column_set_clear(&needs.defined);
    free(needs.is_needed);
    return ok;
}
