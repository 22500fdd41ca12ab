/* Finds what is wrong with the cells of a batch. */
#include "core/tables/key.h"
#include "core/tables/scan/scan.h"
#include "core/value/fold.h"

bool scanner_read_cell(scanner *self, uint32_t term, size_t row, cell item, const column_rule *rule,
                       shf_error *error) {
    if (!cell_read(rule, &self->source->style, item, &self->value, &self->rows.room, error)) {
        self->failed_term = term;
        return fail_in_column(rule, error);
    }
    if (term >= self->rows.view->own_count && self->source->mark_count > 0) {
        scanner_note_mark(self, term, row, item, rule);
    }
    return true;
}

static void note_key_currency(_Atomic currency *seen, currency unit) {
    currency before = *seen;
    while (currency_meet(before, unit) != before &&
           !atomic_compare_exchange_weak(seen, &before, currency_meet(before, unit))) {
    }
}

static bool check_term(scanner *self, uint32_t term, size_t column, const column_rule *rule,
                       shf_error *error) {
    const table_plan *plan = &self->shared->job->plan;
    batch_of_rows *rows = &self->rows;
    if (rule->type == COLUMN_TEXT) {
        return true;
    }
    cell items[BATCH_ROWS];
    batch_read_column(rows, term, rule, items);
    column_rule unfolded = *rule;
    unfolded.fold &= FOLD_SPACE;
    currency common = NO_CURRENCY;
    for (size_t i = 0; i < rows->kept_count; i++) {
        if (!scanner_read_cell(self, term, rows->kept[i], items[i], &unfolded, error)) {
            return false;
        }
        if (self->value.unit != common) {
            common = currency_meet(common, self->value.unit);
        }
    }
    const bool may_be_spelled = column < plan->key_count || plan->key_count == 0 || plan->gluing ||
                                allows(plan->waived, ALLOW_REPEATED_KEYS);
    if (may_be_spelled) {
        note_key_currency(&self->shared->key_currencies[column], common);
    }
    return true;
}

/* Counts the empty texts that are taken for blanks, though the source tells the two apart. */
static void count_empty_texts(scanner *self) {
    const table_plan *plan = &self->shared->job->plan;
    const view_plan *view = self->rows.view;
    table_source *source = self->source;
    const bool hides_in_keys = source->style.tells_empty && !plan->keys_tell_empty;
    if (!source->hides_empty_text && !hides_in_keys) {
        return;
    }
    uint64_t count = 0;
    for (size_t i = 0; i < plan->key_count; i++) {
        count += batch_count_empty_texts(&self->rows, view->key_terms[i]);
    }
    for (size_t i = 0; (!hides_in_keys || plan->key_count == 0) && i < view->slot_count; i++) {
        count += batch_count_empty_texts(&self->rows, view->slots[i].term);
    }
    *(hides_in_keys ? &source->counts.empty_keys : &source->counts.empty_as_blank) += count;
}

/* With a key, the join counts these. With none, it never sees how rows that match were spelled. */
static void count_codes(scanner *self, const view_slot *slot) {
    cell items[BATCH_ROWS];
    uint64_t count = 0;
    batch_read_column(&self->rows, slot->term, &slot->reading, items);
    for (size_t i = 0; i < self->rows.kept_count; i++) {
        count += items[i].form == CELL_WRITTEN && spells_code(text_trim(cell_text(items[i])));
    }
    self->source->counts.codes_as_numbers += count;
}

static bool may_refuse_cells(const column_rule *rule, const table_source *source) {
    return rule->is_declared ? rule->type == COLUMN_TIMESTAMP && source->style.zone != NULL
                             : rule->type != COLUMN_AUTO;
}

/* The join compares bytes where it can, so a cell that can be wrong has to be read here. */
bool scanner_check_cells(scanner *self, shf_error *error) {
    const table_plan *plan = &self->shared->job->plan;
    const view_plan *view = self->rows.view;
    const bool counts_codes = plan->key_count == 0 && allows(plan->waived, ALLOW_CODE_SPELLINGS);
    bool ok = true;
    count_empty_texts(self);
    for (size_t i = 0; ok && i < plan->key_count; i++) {
        ok = plan->columns[i].type != COLUMN_MONEY ||
             check_term(self, view->key_terms[i], i, &plan->columns[i], error);
    }
    for (size_t i = 0; ok && !self->source->rolls_up && i < view->slot_count; i++) {
        const view_slot *slot = &view->slots[i];
        if (counts_codes && reads_as_auto(&slot->reading)) {
            count_codes(self, slot);
        }
        bool has_new_marks = slot->term >= view->own_count && self->source->mark_count > 0;
        if (may_refuse_cells(&slot->reading, self->source) || has_new_marks ||
            self->rows.cursor.has_long_rows) {
            ok = !batch_may_fill(&self->rows, slot->term) ||
                 check_term(self, slot->term, slot->column, &slot->reading, error);
        }
    }
    return ok;
}

bool scanner_fail_at(scanner *self, size_t row, shf_error *error) {
    const batch_of_rows *rows = &self->rows;
    position at = {self->source->shown, rows->cursor.lines[row], 0};
    self->failed_at = origin_at(self->rows.cursor.segment, at.line);
    const table_source *source = self->source;
    if (source->reader->locate != NULL && self->failed_term < rows->view->own_count &&
        source->field_of[self->failed_term] < source->name_count) {
        at = source->reader->locate(&rows->cursor, row, source->field_of[self->failed_term]);
    }
    error_locate(error, at);
    return false;
}
