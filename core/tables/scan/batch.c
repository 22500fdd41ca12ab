#include "core/tables/scan/batch.h"

#include "core/tables/cell_native.h"

enum {
    /* To work on many rows at once, each definition takes about 50 KiB of a thread's memory. */
    MOST_BATCHED_DEFINITIONS = 256
};

static const column_rule AS_WRITTEN = {.type = COLUMN_TEXT};
/* By its address, it marks a nested value on its way through an expression. */
static const cell_format NESTED_FORMAT = {0};

static void leave_view(batch_of_rows *rows) {
    for (size_t term = 0; rows->terms != NULL && term < rows->view->term_count; term++) {
        evaluator_destroy(rows->terms[term].runner);
    }
    evaluator_destroy(rows->filter);
    arena_clear(&rows->view_pool);
    rows->filter = NULL;
    rows->terms = NULL;
}

static bool enter_view(batch_of_rows *rows, const view_plan *view, instruction_set isa,
                       shf_error *error) {
    leave_view(rows);
    rows->view = view;
    for (uint32_t row = 0; row < BATCH_ROWS; row++) {
        rows->in_order[row] = row;
    }
    rows->terms = arena_allocate(&rows->view_pool, view->term_count, sizeof *rows->terms);
    rows->inputs = arena_allocate(&rows->view_pool, view->term_count, sizeof *rows->inputs);
    bool ok = arena_check(&rows->view_pool, error) &&
              (view->filter == NULL || evaluator_create(&rows->filter, view->filter, isa, error));
    for (size_t term = view->own_count; ok && term < view->term_count; term++) {
        const program *formula = view->formulas[term - view->own_count];
        ok = formula == NULL || evaluator_create(&rows->terms[term].runner, formula, isa, error);
    }
    return ok;
}

bool batch_start(batch_of_rows *rows, const view_plan *view, table_source *source,
                 instruction_set isa, shf_error *error) {
    cursor_turn_to(&rows->cursor, source);
    rows->cursor.most_rows =
        view->stated->definition_count > MOST_BATCHED_DEFINITIONS ? 1 : BATCH_ROWS;
    batch_empty(rows);
    return rows->view == view || enter_view(rows, view, isa, error);
}

void batch_empty(batch_of_rows *rows) {
    rows->cursor.count = 0;
    arena_reset(&rows->room.pool);
}

void batch_clear(batch_of_rows *rows) {
    leave_view(rows);
    workspace_clear(&rows->room);
    cursor_clear(&rows->cursor);
}

static cell_form form_of_text(const dialect *style, const expr_value *value) {
    if (value->format == &COMPUTED_DATE) {
        return CELL_ISO_DATE;
    }
    if (value->format == &NESTED_FORMAT && value->type == EXPR_CELL) {
        return CELL_NESTED;
    }
    return value->format == &style->literal ? CELL_LITERAL : CELL_WRITTEN;
}

static cell spell_value(const dialect *style, const expr_value *value, workspace *room) {
    if (value->type == EXPR_BLANK) {
        return BLANK_CELL;
    }
    if (value->type == EXPR_TEXT || value->type == EXPR_CELL) {
        return (cell){value->text.length == 0 ? "" : value->text.bytes,
                      (uint32_t)value->text.length, form_of_text(style, value)};
    }
    expr_value_write(workspace_begin(room), value);
    text spelling = workspace_keep(room);
    return (cell){spelling.bytes, (uint32_t)spelling.length,
                  value->type == EXPR_NUMBER ? CELL_COMPUTED : CELL_LITERAL};
}

/* Of computed values, only empty text is blank by its spelling. */
static void read_computed(batch_of_rows *rows, uint32_t term, const column_rule *rule,
                          const uint32_t *chosen, size_t count, cell *out) {
    const dialect *style = &rows->cursor.source->style;
    const dialect without_blanks = {.empty_is_text = style->empty_is_text};
    for (size_t i = 0; i < count; i++) {
        out[i] =
            spell_value(style, &rows->terms[term].values[chosen[i] - rows->first], &rows->room);
        if (out[i].form != CELL_BLANK) {
            out[i] = cell_of(rule, &without_blanks, cell_text(out[i]), out[i].form);
        }
    }
}

bool batch_may_fill(const batch_of_rows *rows, uint32_t term) {
    if (term >= rows->view->own_count) {
        return true;
    }
    const table_source *source = rows->cursor.source;
    uint32_t field = source->field_of[term];
    return field != NO_COLUMN &&
           (field >= source->name_count || source->reader->has_field == NULL ||
            source->reader->has_field(&rows->cursor, field));
}

static cell added_cell(batch_of_rows *rows, uint32_t field, size_t row) {
    const table_source *source = rows->cursor.source;
    if (field == NO_COLUMN) {
        return BLANK_CELL;
    }
    const added_field *added = &source->added[field - source->name_count];
    if (!added->is_row_number) {
        return added->value;
    }
    const number position_in_view =
        number_decimal((int64_t)(rows->cursor.rows_before + row + 1), 0);
    number_write(workspace_begin(&rows->room), &position_in_view);
    text spelling = workspace_keep(&rows->room);
    return (cell){spelling.bytes, (uint32_t)spelling.length, CELL_LITERAL};
}

/* A view's `blanks` also apply to what is native, as it would be spelled. */
static bool spells_blank_natively(const dialect *style, cell item, workspace *room) {
    const text spelling = cell_text(cell_spelled(item, room));
    return is_blank_spelling(&AS_WRITTEN, style, spelling) ||
           (text_is(spelling, "NaN") && is_blank_spelling(&AS_WRITTEN, style, text_of("nan")));
}

static void read_term(batch_of_rows *rows, uint32_t term, const column_rule *rule,
                      const uint32_t *chosen, size_t count, cell *out) {
    const table_source *source = rows->cursor.source;
    if (term >= rows->view->own_count) {
        read_computed(rows, term, rule, chosen, count, out);
        return;
    }
    const uint32_t field = source->field_of[term];
    if (field >= source->name_count) {
        for (size_t i = 0; i < count; i++) {
            out[i] = added_cell(rows, field, chosen[i]);
        }
        if (field == NO_COLUMN || source->added[field - source->name_count].is_row_number) {
            return;
        }
    } else if (source->reader->column(&rows->cursor, field, chosen, count, out, &rows->room.pool) &&
               source->style.blank_count == 0) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (out[i].form != CELL_BLANK && !is_native(out[i])) {
            out[i] = cell_of(rule, &source->style, cell_text(out[i]), out[i].form);
        } else if (is_native(out[i]) && source->style.blank_count > 0 &&
                   spells_blank_natively(&source->style, out[i], &rows->room)) {
            out[i] = BLANK_CELL;
        }
    }
}

void batch_read_column(batch_of_rows *rows, uint32_t term, const column_rule *rule, cell *out) {
    read_term(rows, term, rule, rows->kept, rows->kept_count, out);
    if (rule->type == COLUMN_TEXT && rows->cursor.source->is_typed) {
        for (size_t i = 0; i < rows->kept_count; i++) {
            if (is_native(out[i])) {
                out[i] = cell_spelled(out[i], &rows->room);
            }
        }
    }
}

static bool offer_fields(batch_of_rows *rows, uint32_t term, size_t count, shf_error *error) {
    term_state *state = &rows->terms[term];
    if (state->cells == NULL) {
        state->cells =
            arena_allocate(&rows->view_pool, rows->cursor.most_rows, sizeof *state->cells);
    }
    if (!arena_check(&rows->view_pool, error)) {
        return false;
    }
    cell items[BATCH_ROWS];
    read_term(rows, term, &AS_WRITTEN, rows->in_order + rows->first, count, items);
    text *cells = state->cells;
    for (size_t i = 0; i < count; i++) {
        cells[i] = (text){items[i].form == CELL_BLANK ? NULL : items[i].bytes, items[i].length};
    }
    rows->inputs[term] = (cell_column){
        .cells = state->cells, .stride = 1, .format = &rows->cursor.source->style.format};
    return true;
}

static expr_value value_of_cell(const dialect *style, cell item, workspace *room) {
    /* A number that passes through an expression comes out as text of the view's dialect. */
    if (item.form == CELL_DECIMAL && writes_plain_numbers(style) &&
        style->format.date_format == NULL) {
        return (expr_value){.type = EXPR_NUMBER, .number = count_in(item)};
    }
    if (is_native(item)) {
        item = cell_spelled(item, room);
    }
    const cell_format *format = item.form == CELL_WRITTEN ? &style->format : &style->literal;
    if (item.form == CELL_NESTED || item.form == CELL_ISO_DATE) {
        format = item.form == CELL_NESTED ? &NESTED_FORMAT : &COMPUTED_DATE;
    }
    return (expr_value){.type = item.form == CELL_BLANK ? EXPR_BLANK : EXPR_CELL,
                        .text = cell_text(item),
                        .format = format};
}

/* For cells that may each have a format of their own. */
static bool offer_values(batch_of_rows *rows, uint32_t term, size_t count, shf_error *error) {
    term_state *state = &rows->terms[term];
    if (state->copies == NULL) {
        state->copies =
            arena_allocate(&rows->view_pool, rows->cursor.most_rows, sizeof *state->copies);
    }
    if (!arena_check(&rows->view_pool, error)) {
        return false;
    }
    cell items[BATCH_ROWS];
    read_term(rows, term, &AS_WRITTEN, rows->in_order + rows->first, count, items);
    const dialect *style = &rows->cursor.source->style;
    for (size_t i = 0; i < count; i++) {
        state->copies[i] = value_of_cell(style, items[i], &rows->room);
    }
    rows->inputs[term] = (cell_column){.values = state->copies};
    return true;
}

static bool offer_own_inputs(batch_of_rows *rows, const program *code, size_t count,
                             shf_error *error) {
    size_t input_count = 0;
    const uint32_t *inputs = program_inputs(code, &input_count);
    bool ok = true;
    for (size_t i = 0; ok && i < input_count && inputs[i] < rows->view->own_count; i++) {
        if (!rows->terms[inputs[i]].ready) {
            rows->terms[inputs[i]].ready = true;
            ok = rows->cursor.source->keeps_rows ? offer_fields(rows, inputs[i], count, error)
                                                 : offer_values(rows, inputs[i], count, error);
        }
    }
    return ok;
}

/* The term after the last stands for the filter. */
static bool fail_in_term(const batch_of_rows *rows, size_t term, shf_error *error) {
    const view_plan *view = rows->view;
    if (error->status != SHF_BAD_INPUT) {
        return false;
    }
    if (term == view->term_count) {
        return fail_input(error, NOWHERE, "in \"where\": %s", error->message);
    }
    return fail_input(error, NOWHERE, "in the definition of \"%.*s\": %s",
                      TEXT_ARG(view->stated->definitions[term - view->own_count].name),
                      error->message);
}

static bool compute(batch_of_rows *rows, uint32_t term, size_t count, const bool *wanted,
                    shf_error *error) {
    term_state *state = &rows->terms[term];
    if (state->runner == NULL || state->ready) {
        return true;
    }
    state->ready = true;
    size_t index = term - rows->view->own_count;
    const cell_rows given = {count, rows->inputs};
    size_t failed_row = 0;
    if (!offer_own_inputs(rows, rows->view->formulas[index], count, error)) {
        return false;
    }
    if (!evaluate_column(state->runner, &given, wanted, &state->values, &failed_row, error)) {
        return fail_in_term(rows, term, error);
    }
    rows->inputs[term] = (cell_column){.values = state->values};
    return true;
}

static bool apply_filter(batch_of_rows *rows, size_t count, bool *keep, shf_error *error) {
    const view_plan *view = rows->view;
    bool ok = offer_own_inputs(rows, view->filter, count, error);
    for (size_t term = view->own_count; ok && term < view->term_count; term++) {
        ok = !view->feeds_filter[term] || compute(rows, (uint32_t)term, count, NULL, error);
    }
    const cell_rows given = {count, rows->inputs};
    size_t failed_row = 0;
    if (ok && !evaluate_filter(rows->filter, &given, keep, &failed_row, error)) {
        return fail_in_term(rows, view->term_count, error);
    }
    size_t kept_count = 0;
    for (size_t i = 0; ok && i < count; i++) {
        rows->kept[kept_count] = (uint32_t)(rows->first + i);
        kept_count += keep[i];
    }
    rows->kept_count = kept_count;
    return ok;
}

static void keep_rows(batch_of_rows *rows, size_t first, size_t count) {
    memcpy(rows->kept, rows->in_order + first, count * sizeof *rows->kept);
    rows->kept_count = count;
}

void batch_keep_all(batch_of_rows *rows) {
    keep_rows(rows, 0, rows->cursor.count);
}

/* A sum of a blank cell and a filled one loses the latter. Only kept rows matter. */
static bool check_blank_terms(batch_of_rows *rows, size_t count, shf_error *error) {
    const view_plan *view = rows->view;
    const cell_rows given = {count, rows->inputs};
    bool is_counted[BATCH_ROWS] = {0};
    uint64_t uses = 0;
    for (size_t term = view->own_count; term <= view->term_count; term++) {
        bool is_filter = term == view->term_count;
        const program *code = is_filter ? view->filter : view->formulas[term - view->own_count];
        evaluator *runner = is_filter ? rows->filter : rows->terms[term].runner;
        for (size_t i = 0; code != NULL && program_adds_cells(code) && i < rows->kept_count; i++) {
            if (is_counted[i] ||
                evaluate_terms(runner, &given, rows->kept[i] - rows->first, error)) {
                continue;
            }
            if (error->status != SHF_BAD_INPUT || !view->allows_blank_terms) {
                return fail_in_term(rows, term, error);
            }
            is_counted[i] = true;
            uses++;
        }
    }
    if (uses > 0) {
        rows->cursor.source->counts.blank_term_rows += uses;
    }
    return true;
}

uint64_t batch_count_empty_texts(batch_of_rows *rows, uint32_t term) {
    const table_source *source = rows->cursor.source;
    if (term >= rows->view->own_count || source->field_of[term] >= source->name_count ||
        !batch_may_fill(rows, term)) {
        return 0;
    }
    cell items[BATCH_ROWS];
    uint64_t count = 0;
    source->reader->column(&rows->cursor, source->field_of[term], rows->kept, rows->kept_count,
                           items, &rows->room.pool);
    for (size_t i = 0; i < rows->kept_count; i++) {
        count += items[i].form == CELL_WRITTEN && items[i].length == 0;
    }
    return count;
}

/* A definition that `where` does not use is computed for the kept rows only, so it can guard it. */
bool batch_evaluate(batch_of_rows *rows, size_t first, size_t count, shf_error *error) {
    const view_plan *view = rows->view;
    bool keep[BATCH_ROWS];
    rows->first = first;
    for (size_t term = 0; term < view->term_count; term++) {
        rows->terms[term].ready = false;
    }
    if (view->filter == NULL) {
        keep_rows(rows, first, count);
    } else if (!apply_filter(rows, count, keep, error)) {
        return false;
    }
    const bool *wanted = rows->kept_count < count ? keep : NULL;
    for (size_t term = view->own_count; term < view->term_count; term++) {
        if (!compute(rows, (uint32_t)term, count, wanted, error)) {
            return false;
        }
    }
    return check_blank_terms(rows, count, error) && arena_check(&rows->room.pool, error);
}
