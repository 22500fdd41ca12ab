/* Turns the rows of a batch into records or running totals. */
#include "core/base/memory.h"
#include "core/tables/key.h"
#include "core/tables/scan/scan.h"

/* The hash, as a fraction of 1, times the share count: a share, and a place within it. */
static inline size_t share_of(const table_job *job, uint64_t hash, size_t *partition) {
    uint128 scaled = (uint128)hash * job->options->part_count;
    *partition = (size_t)((uint64_t)scaled >> 1 >> (63 - job->partition_bits));
    return (size_t)(scaled >> 64);
}

static bool queue_record(scanner *self, size_t rank, record_head head, text body,
                         shf_error *error) {
    char *next = buffer_extend(&self->outboxes[rank], sizeof head + body.length);
    if (next == NULL) {
        return fail_memory(error);
    }
    record_write(next, head.hash, head.origin, body);
    return true;
}

/* Another process has the file at another address, so the record holds the row's offset. */
static inline bool queue_offset(scanner *self, size_t rank, record_head head, text row,
                                shf_error *error) {
    uint64_t offset = (uint64_t)(row.bytes - self->source->file.contents.bytes);
    char *next = buffer_extend(&self->outboxes[rank], sizeof(record_offset));
    if (next == NULL) {
        return fail_memory(error);
    }
    head.length |= RECORD_BORROWED;
    *(record_offset *)next = (record_offset){head, offset};
    return true;
}

/* The general case of send_record. */
static bool send_slowly(scanner *self, record_head head, text body, bool may_borrow,
                        shf_error *error) {
    const table_job *job = self->shared->job;
    size_t partition = 0;
    size_t share = share_of(job, head.hash, &partition);
    if (share != job->options->part) {
        return !self->shared->exchanges || queue_record(self, share, head, body, error);
    }
    const char *address = body.bytes;
    if (may_borrow) {
        head.length |= RECORD_BORROWED;
        body = (text){(const char *)&address, sizeof address};
    }
    return store_append(&self->writer, partition, (text){(const char *)&head, sizeof head}, body,
                        error);
}

__attribute__((always_inline)) static inline bool send_record(scanner *self, uint64_t hash,
                                                              uint64_t origin, text body,
                                                              bool may_borrow, shf_error *error) {
    const table_job *job = self->shared->job;
    size_t partition = 0;
    char *room = NULL;
    const record_head head = {hash, origin, (uint32_t)body.length};
    size_t share = share_of(job, hash, &partition);
    if (share == job->options->part) {
        size_t size = sizeof(record_head) + (may_borrow ? sizeof body.bytes : body.length);
        room = store_take_room(&self->writer, partition, size);
    } else if (may_borrow && self->shared->on_one_machine) {
        return queue_offset(self, share, head, body, error);
    }
    if (room == NULL) {
        return send_slowly(self, head, body, may_borrow, error);
    }
    if (may_borrow) {
        record_write_borrowed(room, hash, origin, body);
    } else {
        record_write(room, hash, origin, body);
    }
    return true;
}

static inline bool send_copy(scanner *self, uint64_t hash, uint64_t origin, text body,
                             shf_error *error) {
    if (body.length > CSV_MAX_ROW) {
        return fail_input(error, NOWHERE, "this row is longer than the limit of 1 GiB");
    }
    return send_record(self, hash, origin, body, false, error);
}

static bool receive_offset(scanner *self, size_t sender, record_offset sent, shf_error *error) {
    const table_plan *plan = &self->shared->job->plan;
    text whole = plan->sources[segment_of(sent.head.origin) - sender].file.contents;
    size_t length = sent.head.length & ~RECORD_BORROWED;
    if (sent.offset + length + CSV_BLOCK > whole.length) {
        return fail_run(error, "a file changed while the ranks were reading it");
    }
    return send_record(self, sent.head.hash, sent.head.origin,
                       (text){whole.bytes + sent.offset, length}, true, error);
}

bool scanner_receive(scanner *self, size_t sender, text records, shf_error *error) {
    bool ok = true;
    while (ok && records.length > 0) {
        record_head head = *(const record_head *)records.bytes;
        if ((head.length & RECORD_BORROWED) != 0) {
            ok = receive_offset(self, sender, *(const record_offset *)records.bytes, error);
            records = text_after(records, sizeof(record_offset));
        } else {
            text body = record_next(&records, &head);
            ok = send_record(self, head.hash, head.origin, body, false, error);
        }
    }
    return ok;
}

/* And their hashes, unless they are rolled up. */
static bool make_keys(scanner *self, shf_error *error) {
    const table_plan *plan = &self->shared->job->plan;
    batch_of_rows *rows = &self->rows;
    const dialect *style = &self->source->style;
    const cell *cells = self->cells;
    for (size_t part = 0; part < plan->key_count; part++) {
        batch_read_column(rows, rows->view->key_terms[part], &plan->columns[part],
                          self->cells + part * rows->cursor.most_rows);
    }
    const bool may_be_bare = has_bare_keys(plan, style);
    const size_t count = rows->kept_count;
    if (keys_of_integers(plan, cells, count, self->keys, self->hashes, &rows->room.pool)) {
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        if (may_be_bare && is_unpadded(cells[i])) {
            self->keys[i] = cell_text(cells[i]);
            continue;
        }
        for (size_t part = 0; part < plan->key_count; part++) {
            self->key_cells[part] = cells[part * rows->cursor.most_rows + i];
        }
        size_t failed_part = 0;
        if (!key_make(plan, style, self->key_cells, &self->keys[i], &failed_part, &rows->room,
                      error)) {
            self->failed_term = rows->view->key_terms[failed_part];
            return false;
        }
    }
    for (size_t i = 0; !self->source->rolls_up && i < count; i++) {
        self->hashes[i] = key_loose_hash(plan, self->keys[i], &rows->room);
    }
    return true;
}

static bool send_chosen_rows(scanner *self, const uint32_t *chosen, size_t count,
                             shf_error *error) {
    const batch_of_rows *rows = &self->rows;
    const csv_index index = rows->cursor.index;
    /* The join reads up to a block past a row, so the last rows of a file are copied. */
    const text whole = self->source->file.contents;
    const bool borrows = self->shared->job->borrows_rows;
    for (size_t i = 0; i < count; i++) {
        uint32_t kept = rows->kept[chosen[i]];
        text row = csv_row_text(&index, rows->cursor.indexed[kept]);
        bool may_borrow =
            borrows && whole.bytes + whole.length - (row.bytes + row.length) >= CSV_BLOCK;
        uint64_t origin = origin_at(rows->cursor.segment, rows->cursor.lines[kept]);
        if (!send_record(self, self->hashes[chosen[i]], origin, row, may_borrow, error)) {
            return false;
        }
    }
    return true;
}

/* Whether a row is this part's own cannot be predicted, so the rows are first sorted by that. */
static bool send_rows(scanner *self, shf_error *error) {
    const table_job *job = self->shared->job;
    batch_of_rows *rows = &self->rows;
    uint32_t own[BATCH_ROWS];
    uint32_t foreign[BATCH_ROWS];
    size_t own_count = 0;
    size_t foreign_count = 0;
    for (uint32_t i = 0; i < rows->kept_count; i++) {
        size_t partition = 0;
        bool is_own = share_of(job, self->hashes[i], &partition) == job->options->part;
        __builtin_prefetch(self->writer.blocks[partition].next, 1);
        own[own_count] = i;
        foreign[foreign_count] = i;
        own_count += is_own;
        foreign_count += !is_own;
    }
    return send_chosen_rows(self, own, own_count, error) &&
           (!self->shared->exchanges || send_chosen_rows(self, foreign, foreign_count, error));
}

/* Reads the slots that the batch may fill, since JSON rows can each have members of their own. */
static bool read_filled_slots(scanner *self, size_t *count, shf_error *error) {
    batch_of_rows *rows = &self->rows;
    const view_plan *view = rows->view;
    if (!reserve(&self->absent_before, &self->absent_capacity, view->slot_count + 1,
                 sizeof *self->absent_before, error)) {
        return false;
    }
    self->absent_before[0] = 0;
    for (uint32_t slot = 0; slot < view->slot_count; slot++) {
        if (batch_may_fill(rows, view->slots[slot].term)) {
            self->absent_before[++*count] = 0;
        } else {
            self->absent_before[*count]++;
        }
    }
    if (!reserve(&self->cells, &self->cell_capacity, *count * rows->kept_count, sizeof(cell),
                 error)) {
        return false;
    }
    const view_slot *slot = view->slots;
    for (size_t k = 0; k < *count; k++, slot++) {
        slot += self->absent_before[k];
        batch_read_column(rows, slot->term, &slot->reading, self->cells + k * rows->kept_count);
    }
    return true;
}

/* Gives each row room in `body`, whatever its heads take. */
static bool room_for_rows(scanner *self, size_t count, size_t filled_count, char **starts,
                          shf_error *error) {
    const size_t most_added = (2 * filled_count + 1) * MOST_CELL_HEAD + COUNT_CELL_ROOM;
    size_t sizes[BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        sizes[i] = most_added + self->keys[i].length;
    }
    for (size_t k = 0; k < filled_count; k++) {
        const cell *column = self->cells + k * count;
        for (size_t i = 0; i < count; i++) {
            sizes[i] += column[i].length;
        }
    }
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += sizes[i];
    }
    self->body.length = 0;
    char *room = buffer_extend(&self->body, size);
    if (room == NULL) {
        return fail_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        starts[i] = room;
        room += sizes[i];
    }
    return true;
}

/* A column at a time, since its cells are much alike. */
__attribute__((noinline)) static void pack_columns(const scanner *self, size_t count,
                                                   size_t filled_count, char **ends) {
    uint32_t skipped[BATCH_ROWS];
    memset(skipped, 0, count * sizeof *skipped);
    bool any_skipped = false;
    for (size_t k = 0; k < filled_count; k++) {
        const cell *column = self->cells + k * count;
        const uint32_t absent = self->absent_before[k];
        size_t i = any_skipped || absent > 0 ? 0 : pack_alike(ends, column, count);
        for (any_skipped = false; i < count; i++) {
            skipped[i] += absent;
            ends[i] = pack_slot(ends[i], column[i], &skipped[i]);
            any_skipped |= skipped[i] > 0;
        }
    }
}

/* All are packed before any is sent, since bytes that were only just written are slow to copy. */
static bool pack_rows(scanner *self, shf_error *error) {
    const batch_of_rows *rows = &self->rows;
    const size_t count = rows->kept_count;
    size_t filled_count = 0;
    char *starts[BATCH_ROWS];
    char *ends[BATCH_ROWS];
    if (count == 0) {
        return true;
    }
    if (!read_filled_slots(self, &filled_count, error) || !arena_check(&rows->room.pool, error) ||
        !room_for_rows(self, count, filled_count, starts, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        ends[i] = pack_key(starts[i], self->keys[i]);
    }
    pack_columns(self, count, filled_count, ends);
    for (size_t i = 0; i < count; i++) {
        uint64_t origin = origin_at(rows->cursor.segment, rows->cursor.lines[rows->kept[i]]);
        text body = {starts[i], (size_t)(ends[i] - starts[i])};
        if (!send_copy(self, self->hashes[i], origin, body, error)) {
            return false;
        }
    }
    return true;
}

/* Computed numbers need no spelling, unless a rule has to look at that. NULL if they do. */
static const expr_value *computed_numbers(const scanner *self, const view_slot *slot) {
    const batch_of_rows *rows = &self->rows;
    if (slot->term < rows->view->own_count || slot->word == ROLLUP_COUNT ||
        (slot->reading.type != COLUMN_NUMBER && slot->reading.type != COLUMN_MONEY)) {
        return NULL;
    }
    const expr_value *values = rows->terms[slot->term].values;
    bool only_numbers = true;
    for (size_t i = 0; i < rows->kept_count; i++) {
        only_numbers &= values[rows->kept[i] - rows->first].type <= EXPR_NUMBER;
    }
    return only_numbers ? values : NULL;
}

static bool add_numbers(const batch_of_rows *rows, size_t index, const expr_value *values,
                        rollup_group *const *groups, shf_error *error) {
    const view_slot *slot = &rows->view->slots[index];
    for (size_t i = 0; i < rows->kept_count; i++) {
        const expr_value *value = &values[rows->kept[i] - rows->first];
        if (value->type == EXPR_NUMBER &&
            !total_add(&groups[i]->totals[index], slot->word, &value->number, 1, error)) {
            return fail_in_column(&slot->reading, error);
        }
    }
    return true;
}

/*
 * Adds the cells from `next` on while they are short decimals, and gives the first that is not.
 * Out of line, it keeps its constants in registers.
 */
__attribute__((noinline)) static size_t sum_short_decimals(const cell *cells, size_t next,
                                                           size_t count, size_t index,
                                                           rollup_group *const *groups) {
    int64_t digits = 0;
    int32_t scale = 0;
    while (next < count && cells[next].form != CELL_BLANK &&
           read_short_decimal(cells[next].bytes, cells[next].length, &digits, &scale) &&
           total_add_alike(&groups[next]->totals[index], digits, scale)) {
        next++;
    }
    return next;
}

static bool add_cells(scanner *self, size_t index, rollup_group *const *groups, shf_error *error) {
    batch_of_rows *rows = &self->rows;
    const view_slot *slot = &rows->view->slots[index];
    const bool sums_plainly = total_is_sum(slot->word) && slot->reading.type == COLUMN_NUMBER &&
                              writes_plain_numbers(&self->source->style) && !self->source->is_typed;
    const size_t count = rows->kept_count;
    const cell *cells = self->cells;
    batch_read_column(rows, slot->term, &slot->reading, self->cells);
    for (size_t i = 0; i < count; i++) {
        i = sums_plainly ? sum_short_decimals(cells, i, count, index, groups) : i;
        if (i == count) {
            break;
        }
        total *running = &groups[i]->totals[index];
        if (cells[i].form == CELL_BLANK || slot->word == ROLLUP_COUNT) {
            running->count += cells[i].form != CELL_BLANK;
        } else if (!scanner_read_cell(self, slot->term, rows->kept[i], cells[i], &slot->reading,
                                      error)) {
            return false;
        } else if (self->value.type != VALUE_NUMBER) {
            self->failed_term = slot->term;
            const text spelling = cell_text(cell_spelled(cells[i], &rows->room));
            error_set_input(error, NOWHERE, "\"%.*s\" is not a %s, so there is no %s",
                            TEXT_ARG(spelling),
                            is_time_type(slot->reading.type) ? COLUMN_TYPE_NAMES[slot->reading.type]
                                                             : "finite number",
                            ROLLUP_NAMES[slot->word]);
            add_advice_on_blanks(error, spelling);
            return fail_in_column(&slot->reading, error);
        } else if (!total_add(running, slot->word, &self->value.amount, 1, error)) {
            return fail_in_column(&slot->reading, error);
        } else if (self->value.unit != NO_CURRENCY) {
            total_add_currency(running, self->value.unit);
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
            groups[i]->origin = origin_at(rows->cursor.segment, rows->cursor.lines[rows->kept[i]]);
        }
    }
    bool ok = true;
    for (size_t slot = 0; ok && slot < rows->view->slot_count; slot++) {
        const expr_value *values = computed_numbers(self, &rows->view->slots[slot]);
        ok = values != NULL ? add_numbers(rows, slot, values, groups, error)
                            : add_cells(self, slot, groups, error);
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
        char *start = buffer_extend(&self->body, MOST_CELL_HEAD + key.length);
        self->body.length = start == NULL ? 0 : (size_t)(pack_key(start, key) - start);
        wire_put_integer(&self->body, group->rows);
        for (size_t i = 0; i < table->total_count; i++) {
            total_pack(&self->body, &group->totals[i], &self->rows.room);
        }
        uint64_t hash = key_loose_hash(&self->shared->job->plan, key, &self->rows.room);
        ok = buffer_check(&self->body, error) && arena_check(&self->rows.room.pool, error) &&
             send_copy(self, hash, group->origin, buffer_text(&self->body), error);
    }
    rollup_table_clear(table);
    return ok;
}

static bool store_rows(scanner *self, shf_error *error) {
    const table_plan *plan = &self->shared->job->plan;
    if (plan->column_count == 0) {
        return true;
    }
    return self->source->packs ? pack_rows(self, error) : send_rows(self, error);
}

static bool take_rows(scanner *self, size_t first, size_t count, shf_error *error) {
    batch_of_rows *rows = &self->rows;
    bool has_key = self->shared->job->plan.key_count > 0;
    self->failed_term = NO_COLUMN;
    bool ok = batch_evaluate(rows, first, count, error) &&
              (has_key ? make_keys(self, error) : scanner_hash_rows(self, error)) &&
              scanner_check_cells(self, error) &&
              (self->source->rolls_up ? roll_up(self, error) : store_rows(self, error));
    return arena_check(&rows->room.pool, error) && ok;
}

/* A batch is read column by column, so its first error is found by going over it row by row. */
static bool locate_error(scanner *self, shf_error *error) {
    shf_error earlier;
    for (size_t row = 0; error->status == SHF_BAD_INPUT && row < self->rows.cursor.count; row++) {
        if (!take_rows(self, row, 1, &earlier)) {
            *error = earlier;
            return scanner_fail_at(self, row, error);
        }
    }
    self->failed_term = NO_COLUMN;
    return scanner_fail_at(self, 0, error);
}

bool scanner_take_batch(scanner *self, shf_error *error) {
    batch_of_rows *rows = &self->rows;
    if (rows->cursor.count == 0) {
        return true;
    }
    if (rows->view->key_terms == NULL) {
        error_set_input(error, NOWHERE, "the rows have no columns, and so no key");
        return scanner_fail_at(self, 0, error);
    }
    scanner_note_marks(self);
    if (!take_rows(self, 0, rows->cursor.count, error)) {
        return locate_error(self, error);
    }
    self->row_count += rows->kept_count;
    self->dropped_count += rows->cursor.count - rows->kept_count;
    batch_empty(rows);
    return !rollup_table_is_full(&self->totals, self->shared->job->worker_memory) ||
           scanner_flush_totals(self, error);
}
