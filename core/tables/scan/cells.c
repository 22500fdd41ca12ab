/* Finds what is wrong with the cells of a batch. */
#include "core/tables/key.h"
#include "core/tables/scan/scan.h"
#include "core/value/fold.h"

static const column_rule AS_NUMBER = {.type = COLUMN_NUMBER};

static bool allows_either_mark(const scanner *self) {
    return self->source->style.format.marks.decimal == DECIMAL_EITHER;
}

static void note_mark(scanner *self, uint32_t term, size_t row, numeral_reading reading) {
    if (reading > NUMERAL_WHOLE) {
        note_first(&self->source->first_marks[2 * (size_t)term + (reading == NUMERAL_WITH_COMMA)],
                   origin_at(self->rows.cursor.segment, self->rows.cursor.lines[row]));
    }
}

static void note_marks_of_term(scanner *self, uint32_t term, const column_rule *rule) {
    batch_of_rows *rows = &self->rows;
    if (term >= rows->view->own_count || rule->type == COLUMN_TEXT || is_time_type(rule->type)) {
        return;
    }
    batch_read_column(rows, term, rule, self->cells);
    for (size_t i = 0; i < rows->kept_count; i++) {
        if (self->cells[i].form == CELL_WRITTEN) {
            note_mark(self, term, rows->kept[i],
                      numeral_read(&self->value.amount, cell_text(self->cells[i]),
                                   numeral_style_of(rule->type),
                                   &self->source->style.format.marks));
        }
    }
}

static void note_marks_of_inputs(scanner *self, const program *code) {
    size_t count = 0;
    const uint32_t *inputs = code == NULL ? NULL : program_inputs(code, &count);
    for (size_t i = 0; i < count; i++) {
        note_marks_of_term(self, inputs[i], &AS_NUMBER);
    }
}

/* Rows that `where` drops count too: it may have dropped them for a misread number. */
void scanner_note_marks(scanner *self) {
    const table_plan *plan = &self->shared->job->plan;
    const view_plan *view = self->rows.view;
    if (!allows_either_mark(self)) {
        return;
    }
    batch_keep_all(&self->rows);
    for (size_t i = 0; i < plan->key_count; i++) {
        note_marks_of_term(self, view->key_terms[i], &plan->columns[i]);
    }
    for (size_t i = 0; i < view->slot_count; i++) {
        note_marks_of_term(self, view->slots[i].term, &view->slots[i].reading);
    }
    for (size_t term = view->own_count; term < view->term_count; term++) {
        note_marks_of_inputs(self, view->formulas[term - view->own_count]);
    }
    note_marks_of_inputs(self, view->filter);
}

bool scanner_read_cell(scanner *self, uint32_t term, size_t row, cell item, const column_rule *rule,
                       shf_error *error) {
    if (!cell_read(rule, &self->source->style, item, &self->value, &self->rows.room, error)) {
        self->failed_term = term;
        return fail_in_column(rule, error);
    }
    if (term >= self->rows.view->own_count && item.form == CELL_WRITTEN &&
        allows_either_mark(self)) {
        note_mark(self, term, row, self->value.reading);
    }
    return true;
}

static bool check_term(scanner *self, uint32_t term, const column_rule *rule, shf_error *error) {
    batch_of_rows *rows = &self->rows;
    if (rule->type == COLUMN_TEXT) {
        return true;
    }
    batch_read_column(rows, term, rule, self->cells);
    column_rule unfolded = *rule;
    unfolded.fold &= FOLD_SPACE;
    for (size_t i = 0; i < rows->kept_count; i++) {
        if (!scanner_read_cell(self, term, rows->kept[i], self->cells[i], &unfolded, error)) {
            return false;
        }
    }
    return true;
}

/* The join compares bytes where it can, so a cell that can be wrong has to be read here. */
bool scanner_check_cells(scanner *self, shf_error *error) {
    const view_plan *view = self->rows.view;
    bool ok = true;
    for (size_t i = 0; ok && !self->source->rolls_up && i < view->slot_count; i++) {
        const view_slot *slot = &view->slots[i];
        bool has_new_marks = slot->term >= view->own_count && allows_either_mark(self);
        if (slot->reading.type != COLUMN_AUTO || has_new_marks || self->rows.cursor.has_long_rows) {
            ok = check_term(self, slot->term, &slot->reading, error);
        }
    }
    return ok;
}

bool scanner_fail_at(scanner *self, size_t row, shf_error *error) {
    const batch_of_rows *rows = &self->rows;
    position at = {self->source->shown, rows->cursor.lines[row], 0};
    self->failed_at = origin_at(self->rows.cursor.segment, at.line);
    const table_source *source = self->source;
    if (source->reader->locate != NULL && self->failed_term < rows->view->own_count) {
        at = source->reader->locate(&rows->cursor, row, source->field_of[self->failed_term]);
    }
    error_locate(error, at);
    return false;
}
