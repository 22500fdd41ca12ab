/* Checks the cells of a batch, and turns its rows into records or running totals. */
#include "core/tables/key.h"
#include "core/tables/scan.h"
#include "core/value/fold.h"

static const column_rule ANY_VALUE = {.type = COLUMN_AUTO};

bool scanner_fail_at(scanner *self, uint64_t line, shf_error *error) {
    self->failed_at = origin_at(self->segment, line);
    error_locate(error, (position){self->source->shown, line, 0});
    return false;
}

/* The hash, as a fraction of 1, times the share count: a share, and a place within it. */
static inline size_t share_of(const table_job *job, uint64_t hash, size_t *partition) {
    uint128 scaled = (uint128)hash * job->options->part_count;
    *partition = (size_t)((uint64_t)scaled >> 1 >> (63 - job->partition_bits));
    return (size_t)(scaled >> 64);
}

static inline bool send_record(scanner *self, record_head head, text body, bool may_borrow,
                               shf_error *error) {
    const table_job *job = self->shared->job;
    const text head_bytes = {(const char *)&head, sizeof head};
    size_t partition = 0;
    size_t share = share_of(job, head.hash, &partition);
    if (share == job->options->part && may_borrow) {
        head.length |= RECORD_BORROWED;
        text address = {(const char *)&body.bytes, sizeof body.bytes};
        return store_append(&self->writer, partition, head_bytes, address, error);
    }
    if (share == job->options->part) {
        return store_append(&self->writer, partition, head_bytes, body, error);
    }
    if (!self->shared->exchanges) {
        return true;
    }
    char *next = buffer_extend(&self->outboxes[share], sizeof head + body.length);
    if (next == NULL) {
        return fail_memory(error);
    }
    memcpy(next, &head, sizeof head);
    memcpy(next + sizeof head, body.bytes, body.length);
    return true;
}

bool scanner_send(scanner *self, uint64_t hash, uint64_t origin, text body, shf_error *error) {
    if (body.length > CSV_MAX_ROW) {
        return fail_input(error, NOWHERE, "this row is longer than the limit of 1 GiB");
    }
    return send_record(self, (record_head){hash, origin, (uint32_t)body.length}, body, false,
                       error);
}

static inline bool read_cell(scanner *self, uint32_t term, size_t row, cell item,
                             const column_rule *rule, shf_error *error) {
    if (!cell_read(rule, &self->source->style, item, &self->value, &self->rows.room, error)) {
        return rule->name.bytes != NULL && fail_in_column(rule, error);
    }
    if (self->value.reading > NUMERAL_WHOLE && item.form == CELL_WRITTEN &&
        self->source->style.format.marks.decimal == DECIMAL_EITHER) {
        size_t mark = self->value.reading == NUMERAL_WITH_COMMA;
        note_first(&self->source->first_marks[2 * (size_t)term + mark],
                   origin_at(self->segment, self->rows.lines[row]));
    }
    return true;
}

static bool check_term(scanner *self, uint32_t term, const column_rule *rule, shf_error *error) {
    batch_of_rows *rows = &self->rows;
    uint32_t field = batch_csv_field(rows, term);
    column_rule unfolded = *rule;
    unfolded.fold &= FOLD_SPACE;
    for (size_t i = 0; rule->type != COLUMN_TEXT && i < rows->kept_count; i++) {
        cell item = batch_cell(rows, term, field, rows->kept[i], rule);
        if (!read_cell(self, term, rows->kept[i], item, &unfolded, error)) {
            return false;
        }
    }
    return true;
}

static bool has_rule(const scanner *self, uint32_t term) {
    const view_plan *view = self->rows.view;
    bool found = false;
    for (size_t i = 0; i < self->shared->job->plan.key_count; i++) {
        found |= view->key_terms[i] == term;
    }
    for (size_t i = 0; i < view->slot_count; i++) {
        found |= view->slots[i].term == term;
    }
    return found;
}

/* Both decimal marks in a column are as doubtful where a key or an expression reads it. */
static bool check_other_marks(scanner *self, shf_error *error) {
    const table_plan *plan = &self->shared->job->plan;
    const view_plan *view = self->rows.view;
    bool ok = true;
    for (size_t i = 0; ok && i < plan->key_count; i++) {
        ok = check_term(self, view->key_terms[i], &plan->columns[i], error);
    }
    for (uint32_t term = 0; ok && term < view->own_count; term++) {
        if (self->rows.terms[term].ready && !has_rule(self, term)) {
            ok = check_term(self, term, &ANY_VALUE, error);
        }
    }
    return ok;
}

/* The join compares bytes where it can, so a cell that can be wrong has to be read here. */
static bool check_cells(scanner *self, shf_error *error) {
    const view_plan *view = self->rows.view;
    bool either_mark = self->source->style.format.marks.decimal == DECIMAL_EITHER;
    bool ok = !either_mark || check_other_marks(self, error);
    for (size_t i = 0; ok && !view->stated->rolls_up && i < view->slot_count; i++) {
        const view_slot *slot = &view->slots[i];
        if (slot->reading.type != COLUMN_AUTO || either_mark || self->has_long_rows) {
            ok = check_term(self, slot->term, &slot->reading, error);
        }
    }
    return ok;
}

static bool make_keys(scanner *self, shf_error *error) {
    const table_plan *plan = &self->shared->job->plan;
    batch_of_rows *rows = &self->rows;
    const uint32_t *terms = rows->view->key_terms;
    const uint32_t first_field = batch_csv_field(rows, terms[0]);
    for (size_t i = 0; i < rows->kept_count; i++) {
        self->key_cells[0] = batch_cell(rows, terms[0], first_field, rows->kept[i], plan->columns);
        for (size_t part = 1; part < plan->key_count; part++) {
            self->key_cells[part] =
                batch_cell(rows, terms[part], batch_csv_field(rows, terms[part]), rows->kept[i],
                           &plan->columns[part]);
        }
        if (!key_make(plan, &self->source->style, self->key_cells, &self->keys[i], &rows->room,
                      error)) {
            return false;
        }
    }
    return true;
}

static bool send_rows(scanner *self, shf_error *error) {
    const table_job *job = self->shared->job;
    batch_of_rows *rows = &self->rows;
    const text whole = self->source->file.contents;
    for (size_t i = 0; i < rows->kept_count; i++) {
        text row = csv_row_text(rows->index, rows->indexed[rows->kept[i]]);
        record_head head = {key_loose_hash(&job->plan, self->keys[i], &rows->room),
                            origin_at(self->segment, rows->lines[rows->kept[i]]),
                            (uint32_t)row.length};
        /* The join reads a block past each row. */
        size_t following = whole.length - (size_t)(row.bytes - whole.bytes) - row.length;
        if (!send_record(self, head, row, job->borrows_rows && following >= CSV_BLOCK, error)) {
            return false;
        }
    }
    return true;
}

static bool send_packed(scanner *self, text key, uint64_t origin, shf_error *error) {
    uint64_t hash = key_loose_hash(&self->shared->job->plan, key, &self->rows.room);
    return buffer_check(&self->body, error) && arena_check(&self->rows.room.pool, error) &&
           scanner_send(self, hash, origin, buffer_text(&self->body), error);
}

static bool pack_rows(scanner *self, shf_error *error) {
    batch_of_rows *rows = &self->rows;
    for (size_t i = 0; i < rows->kept_count; i++) {
        self->body.length = 0;
        pack_key(&self->body, self->keys[i]);
        for (size_t k = 0; k < rows->view->slot_count; k++) {
            const view_slot *slot = &rows->view->slots[k];
            pack_cell(&self->body, batch_cell(rows, slot->term, batch_csv_field(rows, slot->term),
                                              rows->kept[i], &slot->reading));
        }
        if (!send_packed(self, self->keys[i], origin_at(self->segment, rows->lines[rows->kept[i]]),
                         error)) {
            return false;
        }
    }
    return true;
}

static bool add_to_totals(scanner *self, size_t index, rollup_group *const *groups,
                          shf_error *error) {
    batch_of_rows *rows = &self->rows;
    const view_slot *slot = &rows->view->slots[index];
    uint32_t field = batch_csv_field(rows, slot->term);
    /* A computed number needs no spelling, unless a rule has to look at that. */
    bool takes_numbers = slot->term >= rows->view->own_count && slot->word != ROLLUP_COUNT &&
                         self->source->style.blank_count == 0 && !is_time_type(slot->reading.type);
    const expr_value *values = takes_numbers ? rows->terms[slot->term].values : NULL;
    for (size_t i = 0; i < rows->kept_count; i++) {
        size_t row = rows->kept[i];
        total *running = &groups[i]->totals[index];
        const number *amount = &self->value.amount;
        if (values != NULL && values[row - rows->first].type == EXPR_NUMBER) {
            amount = &values[row - rows->first].number;
        } else {
            cell item = batch_cell(rows, slot->term, field, row, &slot->reading);
            if (item.form == CELL_BLANK || slot->word == ROLLUP_COUNT) {
                running->count += item.form != CELL_BLANK;
                continue;
            }
            if (!read_cell(self, slot->term, row, item, &slot->reading, error)) {
                return false;
            }
        }
        if (!total_add(running, slot->word, amount, 1, error)) {
            return fail_in_column(&slot->reading, error);
        }
    }
    return true;
}

static bool roll_up(scanner *self, shf_error *error) {
    const batch_of_rows *rows = &self->rows;
    rollup_group *groups[BATCH_ROWS];
    if (!rollup_table_find(&self->totals, self->keys, rows->kept_count, groups, error)) {
        return false;
    }
    for (size_t i = 0; i < rows->kept_count; i++) {
        if (groups[i]->rows++ == 0) {
            groups[i]->origin = origin_at(self->segment, rows->lines[rows->kept[i]]);
        }
    }
    bool ok = true;
    for (size_t slot = 0; ok && slot < rows->view->slot_count; slot++) {
        ok = add_to_totals(self, slot, groups, error);
    }
    return ok;
}

bool scanner_flush_totals(scanner *self, shf_error *error) {
    rollup_table *table = &self->totals;
    bool ok = true;
    for (const rollup_group *group = rollup_table_next(table, NULL); ok && group != NULL;
         group = rollup_table_next(table, group)) {
        text key = rollup_group_key(table, group);
        batch_empty(&self->rows);
        self->body.length = 0;
        pack_key(&self->body, key);
        wire_put_integer(&self->body, group->rows);
        for (size_t i = 0; i < table->total_count; i++) {
            total_pack(&self->body, &group->totals[i], &self->rows.room);
        }
        ok = send_packed(self, key, group->origin, error);
    }
    rollup_table_clear(table);
    return ok;
}

static bool take_rows(scanner *self, size_t first, size_t count, shf_error *error) {
    batch_of_rows *rows = &self->rows;
    if (rows->view->key_terms == NULL) {
        return fail_input(error, NOWHERE, "the rows have no columns, and so no key");
    }
    bool ok = batch_evaluate(rows, first, count, error) && make_keys(self, error) &&
              check_cells(self, error);
    if (ok && rows->view->stated->rolls_up) {
        ok = roll_up(self, error);
    } else if (ok) {
        ok = self->source->packs ? pack_rows(self, error) : send_rows(self, error);
    }
    return arena_check(&rows->room.pool, error) && ok;
}

/* A batch is read column by column, so its first error is found by going over it row by row. */
static bool locate_error(scanner *self, shf_error *error) {
    shf_error earlier;
    for (size_t row = 0; error->status == SHF_BAD_INPUT && row < self->rows.count; row++) {
        if (!take_rows(self, row, 1, &earlier)) {
            *error = earlier;
            return scanner_fail_at(self, self->rows.lines[row], error);
        }
    }
    return scanner_fail_at(self, self->rows.lines[0], error);
}

bool scanner_take_batch(scanner *self, shf_error *error) {
    batch_of_rows *rows = &self->rows;
    if (rows->count == 0) {
        return true;
    }
    if (!take_rows(self, 0, rows->count, error)) {
        return locate_error(self, error);
    }
    self->row_count += rows->kept_count;
    self->dropped_count += rows->count - rows->kept_count;
    batch_empty(rows);
    return !rollup_table_is_full(&self->totals, self->shared->job->worker_memory) ||
           scanner_flush_totals(self, error);
}
