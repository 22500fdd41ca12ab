/* Describes findings and witnesses. They are ordered by key, then by column or view. */
#include "core/formats/cell_reference.h"
#include "core/formats/json_write.h"
#include "core/tables/join/join.h"
#include "core/tables/key.h"
#include "core/tables/read/reader.h"

#include <inttypes.h>

datum *describe_key(joiner *self, entry *item) {
    datum *at = datum_add_record(&item->pool, item->record, "at");
    datum *parts = datum_add_list(&item->pool, at, "key");
    text rest = self->key;
    for (size_t i = 0; i < self->plan->key_count; i++) {
        text part = key_next_part(self->plan, &rest);
        if (key_part_is_null(part)) {
            datum_add_null(&item->pool, parts, NULL);
        } else {
            datum_add_text(&item->pool, parts, NULL, part);
        }
    }
    return at;
}

void describe_place(joiner *self, entry *item, size_t column) {
    datum_add_text(&item->pool, describe_key(self, item), "column",
                   self->plan->columns[column].name);
}

static void describe_value(joiner *self, entry *item, datum *record, size_t column,
                           size_t claimant) {
    const cell_value *value = &self->values[claimant];
    if (value->type == VALUE_BLANK) {
        datum_add_null(&item->pool, record, "value");
    } else {
        datum_add_text(&item->pool, record, "value",
                       cell_value_spell(&self->plan->columns[column], value, &self->room));
    }
}

void describe_values(joiner *self, entry *item, size_t column) {
    bool *listed = arena_allocate(&self->room.pool, self->claim_count, sizeof *listed);
    for (size_t i = 0; listed != NULL && i < self->claim_count; i++) {
        if (listed[i]) {
            continue;
        }
        datum *group = finding_add_value(item);
        describe_value(self, item, group, column, i);
        for (size_t k = i; k < self->claim_count; k++) {
            if (!listed[k] && cell_value_equal(&self->values[i], &self->values[k])) {
                listed[k] = true;
                finding_add_view(&self->found, item, group, self->claims[k].holder->view);
            }
        }
    }
}

static datum *describe_holder(joiner *self, entry *item, const key_holder *held) {
    datum *source = finding_add_provenance(&self->found, item, held->view,
                                           position_at(self->job, held->origin));
    if (held->source->rolls_up) {
        datum_add_count(&item->pool, source, "rows", held->row_count);
    }
    return source;
}

/* A column that an expression gives lies in no cell. */
static void describe_sheet_cell(joiner *self, entry *item, datum *record, cell_claim claim) {
    const key_holder *held = claim.holder;
    const view_plan *view = &self->plan->views[held->view];
    const uint32_t term = view->slots[claim.item - held->cells].term;
    if (term < view->own_count && held->source->field_of[term] < held->source->name_count) {
        const cell_reference name = cell_reference_of(held->source->field_of[term] + 1,
                                                      position_at(self->job, held->origin).line);
        datum_add_string(&item->pool, record, "cell", name.spelling);
    }
}

/* Ends the draft with a full stop, and adds it. */
static void add_sentence(joiner *self, entry *item, const char *name) {
    buffer_add_char(&self->room.draft, '.');
    datum_add_text(&item->pool, item->record, name, workspace_keep(&self->room));
}

static bool are_empty_or_blank(const joiner *self) {
    bool all = true;
    for (const cell_claim *claim = self->claims; claim < self->claims + self->claim_count;
         claim++) {
        all &= claim->item->form == CELL_BLANK ||
               (claim->item->length == 0 && claim->holder->source->style.tells_empty);
    }
    return all;
}

static void hint_at_mismatch(joiner *self, entry *item, size_t column) {
    const column_rule *rule = &self->plan->columns[column];
    if (are_empty_or_blank(self)) {
        datum_add_string(&item->pool, item->record, "hint", waiver_hint(ALLOW_EMPTY_AS_BLANK));
        return;
    }
    styled_cell *cells = arena_allocate(&self->room.pool, self->claim_count, sizeof *cells);
    if (cells == NULL) {
        return;
    }
    for (size_t i = 0; i < self->claim_count; i++) {
        cells[i] = (styled_cell){cell_spelled(*self->claims[i].item, &self->room),
                                 &self->claims[i].holder->source->style};
    }
    size_t remedy = remedy_find(rule, cells, self->claim_count, &self->room);
    if (remedy != NO_REMEDY) {
        size_t subject = remedy_subject(remedy, rule, cells, self->claim_count, &self->room);
        remedy_write(workspace_begin(&self->room), remedy, rule->name,
                     self->found.view_names[self->claims[subject].holder->view]);
        add_sentence(self, item, "hint");
    }
}

static text spelling_of(joiner *self, size_t claimant) {
    return cell_text(cell_spelled(*self->claims[claimant].item, &self->room));
}

static bool has_only_numbers(const joiner *self) {
    bool only = true;
    for (size_t i = 0; i < self->claim_count; i++) {
        only &= self->values[i].type == VALUE_NUMBER;
    }
    return only;
}

static void explain_mismatch(joiner *self, entry *item, size_t column) {
    const column_rule *rule = &self->plan->columns[column];
    buffer *message = workspace_begin(&self->room);
    buffer_format(message, "The views disagree on \"%.*s\"", TEXT_ARG(rule->name));
    if (has_only_numbers(self)) {
        buffer_add_string(message, " by ");
        number_write(message, &self->gap);
        buffer_add_string(message, is_time_type(rule->type) ? " seconds" : "");
        buffer_add_string(message,
                          tolerance_is_zero(&rule->allowed) ? "" : ", more than the tolerance");
    }
    add_sentence(self, item, "message");
    /* Few spellings can explain a difference between numbers. */
    bool may_be_spelling = !has_only_numbers(self);
    for (size_t i = 0; i < self->claim_count; i++) {
        may_be_spelling |= may_be_respelled_number(spelling_of(self, i));
    }
    if (may_be_spelling) {
        hint_at_mismatch(self, item, column);
    }
}

/* Under `auto` NaN is text, but beside a number it is as grave. */
static bool has_non_finite(const joiner *self, size_t column) {
    const column_rule *rule = &self->plan->columns[column];
    bool found = false;
    bool has_number = false;
    bool has_word = false;
    for (size_t i = 0; i < self->claim_count; i++) {
        const cell_value *value = &self->values[i];
        found |= cell_value_is_non_finite(rule, value);
        has_number |= value->type == VALUE_NUMBER;
        has_word |= value->type == VALUE_TEXT && spells_non_finite(text_trim(value->words));
    }
    return found || (has_word && has_number);
}

bool list_mismatch(joiner *self, size_t column, shf_error *error) {
    const mismatch_rank rank = {.subject = column,
                                .non_finite = has_non_finite(self, column),
                                .gap = self->has_gap ? &self->gap : NULL,
                                .order = joiner_order(self, column, 0)};
    if (joiner_streams(self) && !stream_mismatch(self, column, rank.order, error)) {
        return false;
    }
    if (!mismatch_wanted(&self->found, &rank)) {
        return true;
    }
    entry item = finding_begin(&self->found, OBSTRUCTION_MISMATCH, rank.order);
    describe_place(self, &item, column);
    datum_add_exact(&item.pool, item.record, "gap", rank.gap);
    describe_values(self, &item, column);
    for (size_t i = 0; i < self->claim_count; i++) {
        const key_holder *held = self->claims[i].holder;
        datum *source = describe_holder(self, &item, held);
        if (!held->source->rolls_up && held->source->reader == &SHEET_READER) {
            describe_sheet_cell(self, &item, source, self->claims[i]);
        }
        if (!held->source->rolls_up) {
            datum_add_text(&item.pool, source, "text", spelling_of(self, i));
        }
    }
    explain_mismatch(self, &item, column);
    return mismatch_keep(&self->found, &rank, &item, error);
}

bool list_witnesses(joiner *self, size_t column, shf_error *error) {
    for (size_t i = 0; i < self->claim_count; i++) {
        text order = joiner_order(self, column, self->claims[i].holder->view);
        if (!listing_wants(&self->found.witnesses, order)) {
            break;
        }
        entry item = witness_begin(&self->found, self->claims[i].holder->view, order);
        describe_place(self, &item, column);
        describe_value(self, &item, item.record, column, i);
        if (!listing_take(&self->found.witnesses, &item, error)) {
            return false;
        }
    }
    return true;
}

static bool has_local_date(const joiner *self) {
    text rest = self->key;
    moment when;
    bool found = false;
    for (size_t i = 0; i < self->plan->key_count; i++) {
        text part = key_next_part(self->plan, &rest);
        found |= !is_time_type(self->plan->columns[i].type) && read_local_date(&when, part) &&
                 !moment_read(&when, part, NULL);
    }
    return found;
}

static void hint_at_missing_row(joiner *self, entry *item, size_t view) {
    near_key near;
    bool is_near = find_near_key(self, view, &near);
    buffer *hint = workspace_begin(&self->room);
    if (is_near) {
        position at = position_at(self->job, near.origin);
        buffer_format(hint, "%s:%" PRIu64 " has ", at.file, at.line);
        key_write(hint, self->plan, near.key);
        buffer_add_string(hint, ". ");
        remedy_write(hint, near.remedy, self->plan->columns[near.column].name,
                     self->found.view_names[near.view]);
        buffer_add_string(hint, " (making the view partial would only hide it)");
    } else {
        buffer_add_string(hint, "If the view may lack rows, set \"partial\": true on view ");
        json_write_string(hint, self->found.view_names[view]);
        buffer_add_string(hint, "; any rows that it lost would then go unchecked");
        buffer_add_string(hint, has_local_date(self)
                                    ? ". If the views spell dates differently, give the column "
                                      "\"type\": \"date\" and the view a \"date_format\""
                                    : "");
    }
    add_sentence(self, item, "hint");
}

bool list_missing_row(joiner *self, size_t view, shf_error *error) {
    text order = joiner_order(self, view, 0);
    if (joiner_streams(self) && !stream_missing_row(self, order, error)) {
        return false;
    }
    if (!finding_wanted(&self->found, OBSTRUCTION_MISSING_ROW, order)) {
        return true;
    }
    entry item = finding_begin(&self->found, OBSTRUCTION_MISSING_ROW, order);
    describe_key(self, &item);
    finding_add_view(&self->found, &item, item.record, view);
    for (size_t i = 0; i < self->holder_count && i < MOST_ROWS_SHOWN; i++) {
        describe_holder(self, &item, &self->holders[i]);
    }
    buffer *message = workspace_begin(&self->room);
    buffer_format(message, "\"%.*s\" lacks this key, which \"%.*s\"",
                  TEXT_ARG(self->found.view_names[view]),
                  TEXT_ARG(self->found.view_names[self->holders[0].view]));
    if (self->holder_count > 1) {
        buffer_format(message, " and %zu more hold", self->holder_count - 1);
    } else {
        buffer_add_string(message, " holds");
    }
    add_sentence(self, &item, "message");
    hint_at_missing_row(self, &item, view);
    return finding_keep(&self->found, &item, error);
}
