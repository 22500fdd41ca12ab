#include "core/tables/scan/batch.h"

#include "core/base/memory.h"
#include "core/formats/json_write.h"

#include <stdlib.h>

enum {
    MOST_MEMBER_CELLS = 1 << 16
};

static const column_rule AS_WRITTEN = {.type = COLUMN_TEXT};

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

bool batch_start(batch_of_rows *rows, const view_plan *view, const table_source *source,
                 instruction_set isa, shf_error *error) {
    rows->source = source;
    rows->capacity = BATCH_ROWS;
    batch_empty(rows);
    if (rows->view != view && !enter_view(rows, view, isa, error)) {
        return false;
    }
    if (source->format == TABLE_CSV) {
        return true;
    }
    if (source->name_count * BATCH_ROWS > MOST_MEMBER_CELLS) {
        rows->capacity = (MOST_MEMBER_CELLS - 1) / source->name_count + 1;
    }
    return reserve(&rows->members, &rows->member_capacity, rows->capacity * source->name_count + 1,
                   sizeof *rows->members, error);
}

void batch_empty(batch_of_rows *rows) {
    rows->count = 0;
    arena_reset(&rows->room.pool);
}

void batch_clear(batch_of_rows *rows) {
    leave_view(rows);
    workspace_clear(&rows->room);
    free(rows->members);
}

bool batch_add_object(batch_of_rows *rows, const json_node *object, uint64_t line,
                      shf_error *error) {
    const table_source *source = rows->source;
    cell *cells = rows->members + rows->count * source->name_count;
    for (size_t i = 0; i < source->name_count; i++) {
        cells[i] = BLANK_CELL;
    }
    uint32_t field = NO_NAME;
    for (const json_node *value = json_first(object); value != NULL; value = json_next(value)) {
        text spelling = json_text(value);
        field = find_member(&source->members, json_text(json_name(value)), field + 1);
        if (json_is_container(value)) {
            json_write_compact(workspace_begin(&rows->room), value);
            spelling = workspace_keep(&rows->room);
        } else if (value->is_decoded) {
            spelling = arena_copy(&rows->room.pool, spelling);
        }
        if (spelling.length > CSV_MAX_CELL) {
            return fail_input(error, NOWHERE, "a cell is longer than the limit of 16 MiB");
        }
        if (field == NO_NAME) {
            return fail_input(error, NOWHERE, "the file changed while it was being read");
        }
        if (json_type_of(value) != JSON_NULL) {
            cell_form form = json_type_of(value) == JSON_STRING ? CELL_WRITTEN : CELL_LITERAL;
            cells[field] = (cell){spelling.bytes, (uint32_t)spelling.length, form};
        }
    }
    rows->lines[rows->count++] = line;
    return arena_check(&rows->room.pool, error);
}

static cell_form form_of_text(const expr_value *value) {
    if (value->format == &COMPUTED_DATE) {
        return CELL_ISO_DATE;
    }
    return value->format == &PLAIN_DIALECT.format ? CELL_LITERAL : CELL_WRITTEN;
}

static cell spell_value(const expr_value *value, workspace *room) {
    if (value->type == EXPR_BLANK) {
        return BLANK_CELL;
    }
    if (value->type == EXPR_TEXT || value->type == EXPR_CELL) {
        return (cell){value->text.length == 0 ? "" : value->text.bytes,
                      (uint32_t)value->text.length, form_of_text(value)};
    }
    expr_value_write(workspace_begin(room), value);
    text spelling = workspace_keep(room);
    return (cell){spelling.bytes, (uint32_t)spelling.length,
                  value->type == EXPR_NUMBER ? CELL_COMPUTED : CELL_LITERAL};
}

static cell held_cell(batch_of_rows *rows, uint32_t term, size_t row, const column_rule *rule) {
    const table_source *source = rows->source;
    cell item = BLANK_CELL;
    if (term >= rows->view->own_count) {
        item = spell_value(&rows->terms[term].values[row - rows->first], &rows->room);
    } else if (source->field_of[term] != NO_COLUMN) {
        item = rows->members[row * source->name_count + source->field_of[term]];
    }
    return item.form == CELL_BLANK ? item
                                   : cell_of(rule, &source->style, cell_text(item), item.form);
}

/*
 * One field of some rows, as written. True if each starts with a character that rules out quotes
 * and padding, as is usual.
 */
static bool cut_fields(const batch_of_rows *rows, uint32_t field, const uint32_t *chosen,
                       size_t count, cell *out) {
    const csv_index index = *rows->index; /* a copy can stay in registers */
    bool all_plain = true;
    for (size_t i = 0; i < count; i++) {
        size_t row = rows->indexed[chosen[i]];
        if (field >= csv_field_count(&index, row)) {
            out[i] = BLANK_CELL;
            continue;
        }
        text written = csv_field(&index, row, field);
        out[i] = (cell){written.bytes, (uint32_t)written.length, CELL_WRITTEN};
        if (written.length == 0 || (signed char)written.bytes[0] <= '"') {
            all_plain = false;
        }
    }
    return all_plain;
}

static void read_fields(batch_of_rows *rows, uint32_t term, const column_rule *rule,
                        const uint32_t *chosen, size_t count, cell *out) {
    const dialect *style = &rows->source->style;
    if (cut_fields(rows, rows->source->field_of[term], chosen, count, out) &&
        style->blank_count == 0) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (out[i].form != CELL_BLANK) {
            text value = csv_value(cell_text(out[i]), &rows->room.pool);
            out[i] = cell_of(rule, style, value, CELL_WRITTEN);
        }
    }
}

void batch_read_column(batch_of_rows *rows, uint32_t term, const column_rule *rule, cell *out) {
    if (term < rows->view->own_count && rows->source->format == TABLE_CSV) {
        read_fields(rows, term, rule, rows->kept, rows->kept_count, out);
        return;
    }
    for (size_t i = 0; i < rows->kept_count; i++) {
        out[i] = held_cell(rows, term, rows->kept[i], rule);
    }
}

static bool offer_fields(batch_of_rows *rows, uint32_t term, size_t count, shf_error *error) {
    term_state *state = &rows->terms[term];
    if (state->cells == NULL) {
        state->cells = arena_allocate(&rows->view_pool, BATCH_ROWS, sizeof *state->cells);
    }
    if (!arena_check(&rows->view_pool, error)) {
        return false;
    }
    cell items[BATCH_ROWS];
    read_fields(rows, term, &AS_WRITTEN, rows->in_order + rows->first, count, items);
    text *cells = state->cells;
    for (size_t i = 0; i < count; i++) {
        cells[i] = (text){items[i].form == CELL_BLANK ? NULL : items[i].bytes, items[i].length};
    }
    rows->inputs[term] =
        (cell_column){.cells = state->cells, .stride = 1, .format = &rows->source->style.format};
    return true;
}

/* For JSON, whose literals have a format of their own, and for results that `blanks` may name. */
static bool offer_values(batch_of_rows *rows, uint32_t term, size_t count, shf_error *error) {
    term_state *state = &rows->terms[term];
    if (state->copies == NULL) {
        state->copies = arena_allocate(&rows->view_pool, BATCH_ROWS, sizeof *state->copies);
    }
    if (!arena_check(&rows->view_pool, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        cell item = held_cell(rows, term, rows->first + i, &AS_WRITTEN);
        const dialect *style = item.form == CELL_WRITTEN ? &rows->source->style : &PLAIN_DIALECT;
        if (item.form == CELL_BLANK) {
            state->copies[i] = (expr_value){0};
        } else if (term >= rows->view->own_count) {
            state->copies[i] = state->values[i];
        } else {
            state->copies[i] =
                (expr_value){.type = EXPR_CELL, .text = cell_text(item), .format = &style->format};
        }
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
            ok = rows->source->format == TABLE_CSV ? offer_fields(rows, inputs[i], count, error)
                                                   : offer_values(rows, inputs[i], count, error);
        }
    }
    return ok;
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
        return error->status == SHF_BAD_INPUT &&
               fail_input(error, NOWHERE, "in the definition of \"%.*s\": %s",
                          TEXT_ARG(rows->view->stated->definitions[index].name), error->message);
    }
    rows->inputs[term] = (cell_column){.values = state->values};
    return true;
}

static bool apply_filter(batch_of_rows *rows, size_t count, bool *keep, shf_error *error) {
    size_t input_count = 0;
    const uint32_t *inputs = program_inputs(rows->view->filter, &input_count);
    bool ok = offer_own_inputs(rows, rows->view->filter, count, error);
    for (size_t i = 0; ok && i < input_count; i++) {
        if (inputs[i] >= rows->view->own_count) {
            ok = compute(rows, inputs[i], count, NULL, error) &&
                 (rows->source->style.blank_count == 0 ||
                  offer_values(rows, inputs[i], count, error));
        }
    }
    const cell_rows given = {count, rows->inputs};
    size_t failed_row = 0;
    if (ok && !evaluate_filter(rows->filter, &given, keep, &failed_row, error)) {
        return error->status == SHF_BAD_INPUT &&
               fail_input(error, NOWHERE, "in \"where\": %s", error->message);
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
    keep_rows(rows, 0, rows->count);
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
    return arena_check(&rows->room.pool, error);
}
