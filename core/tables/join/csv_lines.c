/* Spells the findings that come in millions straight into the CSV report, without their records. */
#include "core/tables/join/join.h"
#include "core/tables/key.h"
#include "core/tables/whole_row.h"

static void add_blanks(csv_writer *out, size_t count) {
    for (size_t i = 0; i < count; i++) {
        csv_add_field(out, text_of(""));
    }
}

static void begin_line(joiner *self, text column) {
    csv_writer *out = &self->found.csv;
    text rest = self->key;
    csv_begin_line(out);
    for (size_t i = 0; i < self->plan->key_count; i++) {
        text part = key_next_part(self->plan, &rest);
        csv_add_field(out, key_part_is_null(part) ? text_of("") : part);
    }
    csv_add_field(out, column);
}

/* A number needs neither quotes nor a guard. */
static void add_number(csv_writer *out, const number *value) {
    buffer_add_char(&out->item, ',');
    number_write(&out->item, value);
}

static void add_value(joiner *self, const column_rule *rule, const cell_value *value) {
    if (value->type == VALUE_NUMBER && !is_time_type(rule->type) && value->unit == NO_CURRENCY) {
        add_number(&self->found.csv, &value->amount);
    } else {
        csv_add_field(&self->found.csv, cell_value_spell(rule, value, &self->room));
    }
}

bool stream_mismatch(joiner *self, size_t column, text order, shf_error *error) {
    csv_writer *out = &self->found.csv;
    const column_rule *rule = &self->plan->columns[column];
    csv_begin_finding(out, OBSTRUCTION_MISMATCH, order);
    begin_line(self, rule->name);
    if (self->has_gap) {
        add_number(out, &self->gap);
    } else {
        add_blanks(out, 1);
    }
    size_t next_view = 0;
    for (size_t i = 0; i < self->claim_count; i++) {
        add_blanks(out, self->claims[i].holder->view - next_view);
        add_value(self, rule, &self->values[i]);
        next_view = self->claims[i].holder->view + 1;
    }
    add_blanks(out, self->plan->view_count - next_view);
    return csv_end_finding(out, error);
}

/* The column of the holder's cell in that slot; NO_COLUMN past its last. */
static uint32_t column_at(const joiner *self, const key_holder *held, size_t slot) {
    const view_plan *view = &self->plan->views[held->view];
    return held->cells != NULL && slot < view->slot_count ? view->slots[slot].column : NO_COLUMN;
}

static uint32_t next_column(const joiner *self, const size_t *slots) {
    uint32_t least = NO_COLUMN;
    for (size_t i = 0; i < self->holder_count; i++) {
        uint32_t column = column_at(self, &self->holders[i], slots[i]);
        least = column < least ? column : least;
    }
    return least;
}

/* `slots` has each holder's next slot, and moves past this column. */
static bool add_line_of_cells(joiner *self, uint32_t column, size_t *slots, shf_error *error) {
    const column_rule *rule = &self->plan->columns[column];
    begin_line(self, rule->name);
    add_blanks(&self->found.csv, 1);
    size_t next_view = 0;
    for (size_t i = 0; i < self->holder_count; i++) {
        const key_holder *held = &self->holders[i];
        if (column_at(self, held, slots[i]) != column) {
            continue;
        }
        if (!cell_read(rule, &held->source->style, held->cells[slots[i]++], self->values,
                       &self->room, error)) {
            error_locate(error, position_at(self->job, held->origin));
            return false;
        }
        add_blanks(&self->found.csv, held->view - next_view);
        add_value(self, rule, self->values);
        next_view = held->view + 1;
    }
    add_blanks(&self->found.csv, self->plan->view_count - next_view);
    return true;
}

bool stream_missing_row(joiner *self, text order, shf_error *error) {
    size_t *slots = arena_allocate(&self->room.pool, self->holder_count, sizeof *slots);
    if (slots == NULL) {
        return fail_memory(error);
    }
    csv_begin_finding(&self->found.csv, OBSTRUCTION_MISSING_ROW, order);
    uint32_t column = next_column(self, slots);
    if (column == NO_COLUMN) {
        begin_line(self, text_of(""));
        add_blanks(&self->found.csv, 1 + self->plan->view_count);
    }
    for (; column != NO_COLUMN; column = next_column(self, slots)) {
        if (!add_line_of_cells(self, column, slots, error)) {
            return false;
        }
    }
    return csv_end_finding(&self->found.csv, error);
}

bool stream_unmatched_row(joiner *self, text order, shf_error *error) {
    csv_writer *out = &self->found.csv;
    csv_begin_finding(out, OBSTRUCTION_UNMATCHED_ROW, order);
    csv_begin_line(out);
    for (text rest = self->key; rest.length > 0;) {
        text value = row_next_value(&rest);
        csv_add_field(out, value.bytes == NULL ? text_of("") : value);
    }
    add_blanks(out, 2);
    for (size_t view = 0, next = 0; view < self->plan->view_count; view++) {
        bool holds = next < self->holder_count && self->holders[next].view == view;
        number copies = number_decimal(holds ? (int64_t)self->holders[next++].row_count : 0, 0);
        if (holds || !self->plan->views[view].partial) {
            add_number(out, &copies);
        } else {
            add_blanks(out, 1);
        }
    }
    return csv_end_finding(out, error);
}
