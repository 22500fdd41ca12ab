/* Turns the rows that share a hash into keys, holders and cells. */
#include "core/tables/join/join.h"
#include "core/tables/key.h"
#include "core/tables/scan/total.h"
#include "core/tables/whole_row.h"

#include <stdlib.h>

enum {
    FEW_ROWS = 16,
    MOST_NEAR_KEYS = 32
};

static int compare_origins(const void *a, const void *b) {
    uint64_t first = ((const keyed_row *)a)->row.origin;
    uint64_t second = ((const keyed_row *)b)->row.origin;
    return (first > second) - (first < second);
}

static int compare_keys(const void *a, const void *b) {
    int order = text_compare(((const keyed_row *)a)->key, ((const keyed_row *)b)->key);
    return order != 0 ? order : compare_origins(a, b);
}

/* Each thread's rows arrive in order, so there is little to move. */
static void sort_by_origin(keyed_row *rows, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (rows[i - 1].row.origin <= rows[i].row.origin) {
            continue;
        }
        if (count > FEW_ROWS) {
            qsort(rows, count, sizeof *rows, compare_origins);
            return;
        }
        held_row moved = rows[i].row;
        size_t place = i;
        for (; place > 0 && rows[place - 1].row.origin > moved.origin; place--) {
            rows[place].row = rows[place - 1].row;
        }
        rows[place].row = moved;
    }
}

/* A CSV row that has been split. */
typedef struct split_row {
    const char *bytes;
    const uint32_t *ends;
    size_t field_count;
    const uint32_t *field_of;
    const dialect *style;
    arena *pool;
} split_row;

static inline cell field_cell(const split_row *row, uint32_t term, const column_rule *rule) {
    uint32_t field = row->field_of[term];
    if (field >= row->field_count) {
        return BLANK_CELL;
    }
    uint32_t start = field == 0 ? 0 : row->ends[field - 1] + 1;
    text value = csv_value((text){row->bytes + start, row->ends[field] - start}, row->pool);
    return cell_of(rule, row->style, value, CELL_WRITTEN);
}

static bool read_key(joiner *self, const split_row *fields, const uint32_t *terms, text *key,
                     workspace *room, shf_error *error) {
    const table_plan *plan = self->plan;
    for (size_t i = 0; i < plan->key_count; i++) {
        cell part = field_cell(fields, terms[i], &plan->columns[i]);
        if (has_bare_keys(plan, fields->style) && is_unpadded(part)) {
            *key = cell_text(part);
            return true;
        }
        self->key_cells[i] = part;
    }
    size_t failed_part = 0;
    return key_make(plan, fields->style, self->key_cells, key, &failed_part, room, error);
}

/* Sets the row's key, and `cells` too unless that is NULL. It does not read a roll-up's totals. */
__attribute__((flatten)) static bool read_row(joiner *self, keyed_row *row,
                                              const table_source *source, cell *cells,
                                              workspace *room, shf_error *error) {
    const table_plan *plan = self->plan;
    const view_plan *view = &plan->views[source->view];
    const view_slot *slots = view->slots;
    size_t slot_count = cells == NULL ? 0 : view->slot_count;
    text body = row->row.body;
    if (source->packs) {
        row->key = cell_text(unpack_cell(&body));
        unpack_slots(body, cells, slot_count);
        return true;
    }
    size_t needed = cells == NULL ? source->key_width : source->name_count;
    size_t count =
        self->job->kernels->split_row(body, source->syntax.delimiter, self->ends, needed);
    const split_row fields = {body.bytes,       self->ends,     count,
                              source->field_of, &source->style, &room->pool};
    for (size_t i = 0; i < slot_count; i++) {
        cells[i] = field_cell(&fields, slots[i].term, &slots[i].reading);
    }
    return plan->key_count == 0 || read_key(self, &fields, view->key_terms, &row->key, room, error);
}

bool joiner_read_row(joiner *self, keyed_row *row, workspace *room, shf_error *error) {
    const table_source *source = source_at(self->job, row->row.origin);
    cell *cells = self->views[source->view].cells;
    if (!read_row(self, row, source, cells, room, error)) {
        return false;
    }
    if (self->plan->key_count > 0) {
        return true;
    }
    const row_reading reading = {self->plan, &source->style, room};
    self->spelled_row.length = 0;
    for (size_t column = 0; column < self->plan->column_count; column++) {
        if (!row_add_cell(&self->spelled_row, &reading, column, cells[column], error)) {
            return false;
        }
    }
    row->key = arena_copy(&room->pool, buffer_text(&self->spelled_row));
    return buffer_check(&self->spelled_row, error) && arena_check(&room->pool, error);
}

static bool merge_totals(joiner *self, key_holder *held, key_run records, cell *cells,
                         shf_error *error) {
    const view_plan *view = &self->plan->views[held->view];
    bool ok = true;
    held->row_count = 0;
    for (size_t i = 0; i < records.count; i++) {
        wire_reader in = {.rest = records.rows[i].row.body};
        unpack_cell(&in.rest);
        held->row_count += wire_get_integer(&in);
        for (size_t k = 0; ok && k < view->slot_count; k++) {
            ok = total_add_packed(&self->totals[k], view->slots[k].word, &in, error) ||
                 fail_in_column(&view->slots[k].reading, error);
        }
    }
    for (size_t k = 0; k < view->slot_count; k++) {
        cells[k] = total_to_cell(&self->totals[k], &view->slots[k], held->row_count, &self->room);
        self->totals[k].count = 0;
    }
    if (!ok) {
        error_locate(error, position_at(self->job, held->origin));
    }
    return ok;
}

static inline void start_holder(const joiner *self, key_holder *held, uint64_t origin) {
    const table_source *source = source_at(self->job, origin);
    held->view = source->view;
    held->source = source;
    held->origin = origin;
    held->row_count = 1;
}

static bool start_key(joiner *self, text key, shf_error *error) {
    self->key = key;
    self->order.length = 0;
    key_add_order(&self->order, self->plan, key);
    self->key_order_length = self->order.length;
    return !(self->order.failed || self->room.pool.failed) || fail_memory(error);
}

static void find_holders(joiner *self, key_run held_rows) {
    key_holder *held = NULL;
    self->holder_count = 0;
    for (const keyed_row *row = held_rows.rows; row < held_rows.rows + held_rows.count; row++) {
        if (held == NULL || source_at(self->job, row->row.origin)->view != held->view) {
            held = &self->holders[self->holder_count++];
            start_holder(self, held, row->row.origin);
            held->cells = NULL;
            held->rows = (key_run){row, 0};
            held->row_count = 0;
        }
        held->rows.count++;
        held->row_count += 1 + row->row.left_out;
    }
}

static bool take_run(joiner *self, key_run held_rows, shf_error *error) {
    find_holders(self, held_rows);
    if (!start_key(self, held_rows.rows[0].key, error)) {
        return false;
    }
    if (self->plan->key_count == 0) {
        return joiner_compare_copies(self, error);
    }
    bool is_repeated = false;
    for (key_holder *held = self->holders; held < self->holders + self->holder_count; held++) {
        keyed_row row = held->rows.rows[0];
        cell *cells = self->views[held->view].cells;
        if (!held->source->rolls_up && held->row_count > 1) {
            is_repeated = true;
            continue;
        }
        held->cells = cells;
        if (held->source->rolls_up ? !merge_totals(self, held, held->rows, cells, error)
                                   : !joiner_read_row(self, &row, &self->room, error)) {
            return false;
        }
    }
    return is_repeated && allows(self->plan->waived, ALLOW_REPEATED_KEYS) && self->sink == NULL
               ? joiner_compare_repeated(self, error)
               : joiner_compare(self, error);
}

static size_t end_of_run(const keyed_row *rows, size_t count, size_t first) {
    size_t end = first + 1;
    while (end < count && same_text(rows[end].key, rows[first].key)) {
        end++;
    }
    return end;
}

bool joiner_sort_group(joiner *self, size_t count, shf_error *error) {
    keyed_row *rows = self->group;
    sort_by_origin(rows, count);
    for (size_t i = 0; i < count; i++) {
        const table_source *source = source_at(self->job, rows[i].row.origin);
        if (self->plan->key_count == 0
                ? !joiner_read_row(self, &rows[i], &self->room, error)
                : !read_row(self, &rows[i], source, NULL, &self->room, error)) {
            return false;
        }
    }
    if (end_of_run(rows, count, 0) < count) {
        qsort(rows, count, sizeof *rows, compare_keys);
    }
    return true;
}

/* Any group at all: with roll-ups, repeated keys, or several keys. */
static bool take_any_group(joiner *self, size_t count, shf_error *error) {
    const keyed_row *rows = self->group;
    if (!joiner_sort_group(self, count, error)) {
        return false;
    }
    if (same_text(rows[0].key, rows[count - 1].key)) {
        return take_run(self, (key_run){rows, count}, error);
    }
    key_run runs[MOST_NEAR_KEYS];
    size_t first = 0;
    bool ok = true;
    while (ok && first < count) {
        self->runs = runs;
        for (self->run_count = 0; first < count && self->run_count < MOST_NEAR_KEYS;) {
            size_t end = end_of_run(rows, count, first);
            runs[self->run_count++] = (key_run){rows + first, end - first};
            first = end;
        }
        ok = self->plan->key_count == 0 || tally_near_keys(self, error);
        for (self->run = runs; ok && self->run < runs + self->run_count; self->run++) {
            ok = take_run(self, *self->run, error);
        }
    }
    self->runs = self->run = NULL;
    self->run_count = 0;
    return ok;
}

/* Whether each row is of another view, and none of a roll-up. If so, they are the holders. */
static bool hold_one_each(joiner *self, size_t count) {
    if (count > self->plan->view_count) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        key_holder *held = &self->holders[i];
        start_holder(self, held, self->group[i].row.origin);
        if ((i > 0 && held->view == held[-1].view) || held->source->rolls_up) {
            return false;
        }
    }
    self->holder_count = count;
    return true;
}

static bool is_twin_of_first(const joiner *self, size_t i) {
    return self->holders[i].source->shape_class == self->holders[0].source->shape_class &&
           same_text(self->group[i].row.body, self->group[0].row.body);
}

/* The first `twins` rows are known to be the same. `taken` is false if the keys differ. */
static bool take_one_each(joiner *self, size_t twins, bool *taken, shf_error *error) {
    keyed_row *rows = self->group;
    for (size_t i = 0; i < self->holder_count; i++) {
        key_holder *held = &self->holders[i];
        if (i > 0 && (i < twins || (i > twins && is_twin_of_first(self, i)))) {
            held->cells = self->holders[0].cells;
            continue;
        }
        cell *cells = self->views[held->view].cells;
        held->cells = cells;
        if (!read_row(self, &rows[i], held->source, cells, &self->room, error)) {
            return false;
        }
        if (i > 0 && !same_text(rows[i].key, rows[0].key)) {
            return true;
        }
    }
    *taken = true;
    return start_key(self, rows[0].key, error) && joiner_compare(self, error);
}

/* Whether a row of another view has the first row's cells, though perhaps in other fields. */
static bool has_cells_of_first(joiner *self, keyed_row *row, const table_source *source) {
    const table_source *first = source_at(self->job, self->group[0].row.origin);
    cell *expected = self->views[first->view].cells;
    cell *cells = self->views[source->view].cells;
    shf_error unused; /* with no key, reading cells cannot fail */
    bool same = source->view != first->view && source->dialect_class == first->dialect_class &&
                read_row(self, self->group, first, expected, &self->room, &unused) &&
                read_row(self, row, source, cells, &self->room, &unused);
    for (size_t i = 0; same && i < self->plan->column_count; i++) {
        same = same_cell(&expected[i], &cells[i]);
    }
    return same;
}

/* Rows with one spelling are copies of one row, whatever their cells mean. */
static bool take_identical_rows(joiner *self, size_t count) {
    keyed_row *rows = self->group;
    uint32_t shape = source_at(self->job, rows[0].row.origin)->shape_class;
    for (size_t i = 1; i < count; i++) {
        const table_source *source = source_at(self->job, rows[i].row.origin);
        if (!(source->shape_class == shape && same_text(rows[i].row.body, rows[0].row.body)) &&
            !has_cells_of_first(self, &rows[i], source)) {
            return false;
        }
    }
    find_holders(self, (key_run){rows, count});
    return joiner_take_copies_unseen(self);
}

static bool take_group(joiner *self, size_t count, shf_error *error) {
    sort_by_origin(self->group, count);
    if (self->plan->key_count == 0) {
        return take_identical_rows(self, count) || take_any_group(self, count, error);
    }
    if (!hold_one_each(self, count)) {
        return take_any_group(self, count, error);
    }
    size_t twins = 1;
    while (twins < count && is_twin_of_first(self, twins)) {
        twins++;
    }
    if (twins == count) {
        if (!read_row(self, self->group, self->holders[0].source, NULL, &self->room, error) ||
            !start_key(self, self->group[0].key, error)) {
            return false;
        }
        if (joiner_can_skip_cells(self)) {
            return joiner_compare_identical(self, error);
        }
    }
    bool taken = false;
    return take_one_each(self, twins, &taken, error) &&
           (taken || take_any_group(self, count, error));
}

bool joiner_take_group(joiner *self, size_t count, shf_error *error) {
    bool ok = take_group(self, count, error);
    if (self->room.pool.failed || self->order.failed) {
        return fail_memory(error);
    }
    arena_reset(&self->room.pool);
    return ok;
}
