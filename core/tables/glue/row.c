/* Spells the lines of a glued table. */
#include "core/tables/glue/glue.h"

#include "core/formats/csv_guard.h"
#include "core/formats/json_write.h"
#include "core/problem/prefer.h"
#include "core/tables/key.h"
#include "core/value/scan.h"

static const table_glue *glue_of(const joiner *self) {
    return (const table_glue *)self->sink;
}

static line_writer *writer_of(const joiner *self) {
    return &glue_of(self)->writers[self->worker];
}

static bool reads_as_number(text value, numeral_style style) {
    number amount = {0};
    numeral_reading reading = numeral_read(&amount, value, style, &PLAIN_DIALECT.format.marks);
    number_clear(&amount);
    return numeral_found(reading);
}

void glue_write_text(buffer *out, const table_glue *glue, text value, uint64_t *guarded_count) {
    if (glue->request->verbatim) {
        csv_write_field(out, value);
    } else {
        *guarded_count += csv_write_guarded(out, value);
    }
}

static buffer *start_field(joiner *self, size_t column) {
    buffer *line = &writer_of(self)->line;
    buffer_add_string(line, column == 0 ? "" : ",");
    if (glue_of(self)->as_json) {
        json_write_string(line, self->plan->columns[column].name);
        buffer_add_char(line, ':');
    }
    return line;
}

static void write_text(joiner *self, size_t column, text value) {
    buffer *line = start_field(self, column);
    if (glue_of(self)->as_json) {
        json_write_string(line, value);
    } else {
        glue_write_text(line, glue_of(self), value, &writer_of(self)->counts.guarded);
    }
}

static void write_blank(joiner *self, size_t column) {
    buffer_add_string(start_field(self, column), glue_of(self)->as_json ? "null" : "");
}

/* No decimal spells a third: it stays exact as "1/3". */
static void write_number(joiner *self, size_t column, text spelling) {
    bool is_fraction = memchr(spelling.bytes, '/', spelling.length) != NULL;
    writer_of(self)->counts.fractions += is_fraction;
    if (is_fraction) {
        write_text(self, column, spelling);
    } else {
        buffer_add(start_field(self, column), spelling);
    }
}

/* As against nan, or an amount with its currency. */
static bool is_bare_number(const column_rule *rule, text spelling) {
    return is_number_type(rule->type) && is_digit(spelling.bytes[spelling.length - 1]) &&
           (!rule->is_declared || reads_as_number(spelling, NUMERAL_AUTO));
}

/* A folded key column has a slot, to keep the view's own spelling. NULL if there is none. */
static const cell *key_cell_of(const table_plan *plan, const key_holder *held, size_t column) {
    const view_plan *view = &plan->views[held->view];
    for (size_t i = 0; held->cells != NULL && i < view->slot_count - view->claim_count; i++) {
        if (view->slots[i].column == column && held->cells[i].form > CELL_BLANK) {
            return &held->cells[i];
        }
    }
    return NULL;
}

static bool start_row(joiner *self, shf_error *error) {
    const table_plan *plan = self->plan;
    buffer *line = &writer_of(self)->line;
    text rest = self->key;
    line->length = 0;
    buffer_add_string(line, glue_of(self)->as_json ? "{" : "");
    for (size_t column = 0; column < plan->key_count; column++) {
        const column_rule *rule = &plan->columns[column];
        text part = key_next_part(plan, &rest);
        bool is_folded = rule->fold != 0 && rule->type == COLUMN_TEXT && part.length > 0;
        for (size_t i = self->holder_count; is_folded && i-- > 0;) {
            const cell *spelled = key_cell_of(plan, &self->holders[i], column);
            part = spelled == NULL ? part : text_trim(cell_text(*spelled));
        }
        if (plan->keys_tell_empty ? key_part_is_null(part) : part.length == 0) {
            write_blank(self, column);
        } else if (part.length > 0 && is_bare_number(rule, part)) {
            write_number(self, column, part);
        } else {
            write_text(self, column, part);
        }
    }
    return buffer_check(line, error);
}

/* Whether the text is compact JSON, which JSON Lines can hold as it is. */
static bool is_json_value(joiner *self, text spelling, bool *is_value, shf_error *error) {
    *is_value = false;
    if (!json_parse(&writer_of(self)->nested, NULL, spelling, error)) {
        return error->status == SHF_BAD_INPUT;
    }
    json_write_compact(workspace_begin(&self->room), writer_of(self)->nested.nodes);
    *is_value = text_equal(workspace_keep(&self->room), spelling);
    return true;
}

static bool write_value_or_text(joiner *self, size_t column, text spelling, shf_error *error) {
    bool is_value = false;
    if (glue_of(self)->as_json && !is_json_value(self, spelling, &is_value, error)) {
        return false;
    }
    if (is_value) {
        buffer_add(start_field(self, column), spelling);
    } else {
        write_text(self, column, spelling);
    }
    return true;
}

/* 1.50 keeps its zero. With no stated type, +3361 or 12E3 may be a code, and is kept whole. */
static bool write_amount(joiner *self, size_t column, cell item, const cell_value *value,
                         shf_error *error) {
    const column_rule *rule = &self->plan->columns[column];
    text spelling = text_trim(cell_text(item));
    number again = {0};
    bool is_plain = numeral_read_plain(spelling, '.', false, &again);
    bool may_be_code =
        !is_plain && rule->type == COLUMN_AUTO &&
        (spelling.bytes[0] == '+' || memchr(spelling.bytes, 'E', spelling.length) != NULL ||
         memchr(spelling.bytes, 'e', spelling.length) != NULL) &&
        numeral_found(numeral_read(&again, spelling, NUMERAL_AUTO, &PLAIN_DIALECT.format.marks));
    bool reads_back = (is_plain || may_be_code) && value->unit == NO_CURRENCY &&
                      number_equal(&again, &value->amount);
    number_clear(&again);
    if (reads_back && may_be_code) {
        return write_value_or_text(self, column, spelling, error);
    }
    write_number(self, column, reads_back ? spelling : cell_value_spell(rule, value, &self->room));
    return true;
}

static bool is_truth(cell item) {
    return item.form == CELL_LITERAL &&
           (text_is(cell_text(item), "true") || text_is(cell_text(item), "false"));
}

/* Whether a value of an `auto` column is text that the default dialect would read as a number. */
static bool is_numeral_text(const column_rule *rule, const cell_value *value) {
    return rule->type == COLUMN_AUTO && value->type == VALUE_TEXT &&
           reads_as_number(value->words, NUMERAL_AUTO);
}

static bool write_claim(joiner *self, size_t column, size_t claimant, shf_error *error) {
    const column_rule *rule = &self->plan->columns[column];
    const cell_value *value = &self->values[claimant];
    cell item = cell_spelled(*self->claims[claimant].item, &self->room);
    if (value->type == VALUE_BLANK) {
        write_blank(self, column);
    } else if (is_time_type(rule->type)) {
        write_text(self, column, cell_value_spell(rule, value, &self->room));
    } else if (value->type == VALUE_NUMBER) {
        return write_amount(self, column, item, value, error);
    } else if (value->json.bytes != NULL || rule->type == COLUMN_BOOLEAN) {
        return write_value_or_text(self, column, cell_value_spell(rule, value, &self->room), error);
    } else if (is_truth(item)) {
        return write_value_or_text(self, column, cell_text(item), error);
    } else {
        writer_of(self)->counts.retyped += item.length == 0 || is_numeral_text(rule, value);
        write_text(self, column, cell_text(item));
    }
    return true;
}

static bool note_override(joiner *self, size_t column, size_t view, shf_error *error) {
    text order = joiner_order(self, column, 0);
    self->found.overridden_count++;
    if (!listing_wants(&self->found.overridden, order)) {
        return true;
    }
    entry item = overridden_begin(order);
    describe_place(self, &item, column);
    datum_add_text(&item.pool, item.record, "view", self->found.view_names[view]);
    describe_values(self, &item, column);
    return listing_take(&self->found.overridden, &item, error);
}

static bool take_place(joiner *self, size_t column, bool *settled, shf_error *error) {
    const size_t *preference = glue_of(self)->preference;
    if (self->claim_count == 0) {
        write_blank(self, column);
        return true;
    }
    size_t chosen = 0;
    for (size_t i = 1; i < self->claim_count; i++) {
        if (preference[self->claims[i].holder->view] <
            preference[self->claims[chosen].holder->view]) {
            chosen = i;
        }
    }
    size_t view = self->claims[chosen].holder->view;
    bool overrides = !*settled && preference[view] != NOT_PREFERRED;
    *settled |= overrides;
    return (!overrides || note_override(self, column, view, error)) &&
           write_claim(self, column, chosen, error);
}

static bool end_row(joiner *self, shf_error *error) {
    line_writer *writer = writer_of(self);
    buffer_add_string(&writer->line, glue_of(self)->as_json ? "}\n" : "\n");
    sorted_item item = {{self->order.bytes, self->key_order_length}, buffer_text(&writer->line)};
    /* After an obstruction, nothing will be written. */
    return buffer_check(&writer->line, error) &&
           (result_obstructions(&self->found) > 0 || run_writer_add(&writer->out, item, error));
}

const row_sink GLUED_ROWS = {start_row, take_place, end_row};
