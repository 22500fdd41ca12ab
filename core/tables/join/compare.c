/* Compares the holders of one key, column by column. */
#include "core/tables/cell_native.h"
#include "core/tables/join/join.h"
#include "core/tables/summary.h"

static bool may_list(joiner *self, obstruction_kind kind) {
    return finding_wanted(&self->found, kind, (text){self->order.bytes, self->key_order_length});
}

static bool may_list_witnesses(const joiner *self) {
    return listing_wants(&self->found.witnesses, (text){self->order.bytes, self->key_order_length});
}

bool joiner_lacks_view(const joiner *self) {
    const table_plan *plan = self->plan;
    size_t whole_holders = 0;
    for (size_t i = 0; plan->whole_view_count > 0 && i < self->holder_count; i++) {
        whole_holders += !plan->views[self->holders[i].view].partial;
    }
    return whole_holders < plan->whole_view_count;
}

bool joiner_check_missing_rows(joiner *self, shf_error *error) {
    const table_plan *plan = self->plan;
    if (!joiner_lacks_view(self)) {
        return true;
    }
    bool listed = joiner_streams(self) || may_list(self, OBSTRUCTION_MISSING_ROW);
    for (size_t view = 0, next = 0; view < plan->view_count; view++) {
        if (next < self->holder_count && self->holders[next].view == view) {
            next++;
        } else if (!plan->views[view].partial) {
            self->found.by_kind[OBSTRUCTION_MISSING_ROW]++;
            self->views[view].missing_rows++;
            if (listed && !list_missing_row(self, view, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool check_duplicates(joiner *self, shf_error *error) {
    for (size_t i = 0; i < self->holder_count; i++) {
        if (self->holders[i].cells == NULL) {
            self->found.by_kind[OBSTRUCTION_DUPLICATE_KEY]++;
            self->views[self->holders[i].view].duplicate_keys++;
            if (!list_duplicate_key(self, &self->holders[i], error)) {
                return false;
            }
        }
    }
    return true;
}

/* Where only keys are checked, sharing one is enough. */
static void meet_at_key(joiner *self) {
    const key_holder *first = NULL;
    for (const key_holder *held = self->holders; held < self->holders + self->holder_count;
         held++) {
        if (held->cells != NULL && first != NULL) {
            self->found.coverage[first->view].met = true;
            self->found.coverage[held->view].met = true;
            joiner_link_views(self, held->view, first->view);
        } else if (held->cells != NULL) {
            first = held;
        }
    }
}

static inline bool same_spelling(cell_claim a, cell_claim b) {
    if (a.item->form == CELL_BLANK) {
        return b.item->form == CELL_BLANK;
    }
    return a.holder->source->dialect_class == b.holder->source->dialect_class &&
           same_cell(a.item, b.item);
}

/* Adds the holder's cell to its column's claims, and tells whether it is the first. */
static inline bool add_claim(joiner *self, const key_holder *held, size_t slot, size_t column) {
    cell_form silent = self->plan->columns[column].blank_is_unknown ? CELL_BLANK : CELL_MISSING;
    if (held->cells[slot].form <= silent) {
        return false;
    }
    column_figures *figures = &self->columns[column];
    figures->claims[figures->claim_count++] = (cell_claim){held, &held->cells[slot]};
    self->found.coverage[held->view].claims++;
    return figures->claim_count == 1;
}

/* Takes and counts a column's claims, and tells whether they are all spelled alike. */
static inline bool take_claims(joiner *self, size_t column) {
    column_figures *figures = &self->columns[column];
    const cell_claim *claims = self->claims = figures->claims;
    const size_t count = self->claim_count = figures->claim_count;
    figures->claim_count = 0;
    if (count < 2) {
        return true;
    }
    figures->overlaps++;
    bool alike = true;
    for (size_t i = 0; i < count; i++) {
        view_coverage *counts = &self->found.coverage[claims[i].holder->view];
        counts->compared++;
        counts->met |= claims[i].item->form != CELL_BLANK;
        if (i > 0) {
            joiner_link_views(self, claims[i].holder->view, claims[0].holder->view);
            alike = alike && same_spelling(claims[0], claims[i]);
        }
    }
    return alike;
}

/* A cell that spells a computed fraction, as a glued table does, is that fraction. */
static void match_fraction(joiner *self, size_t computed) {
    text spelling = cell_text(*self->claims[computed].item);
    for (size_t i = 0; i < self->claim_count; i++) {
        if (self->values[i].type == VALUE_TEXT && text_equal(self->values[i].words, spelling)) {
            self->values[i].type = VALUE_NUMBER;
            number_set(&self->values[i].amount, &self->values[computed].amount);
        }
    }
}

static bool is_typed_claim(const joiner *self, cell_claim claim) {
    const table_source *source = claim.holder->source;
    const view_plan *view = &self->plan->views[claim.holder->view];
    const uint32_t term = view->slots[claim.item - claim.holder->cells].term;
    return source->is_typed && !source->rolls_up && term < view->own_count &&
           source->field_of[term] < source->name_count;
}

/* Where a column has no one type, the typed cells at a place declare one for it, if they agree. */
static column_type type_of_place(const joiner *self) {
    column_type type = COLUMN_AUTO;
    for (const cell_claim *claim = self->claims; claim < self->claims + self->claim_count;
         claim++) {
        const column_type own = cell_own_type(*claim->item);
        /* A view that states its decimal marks has numbers in its text. */
        const bool may_be_numeral =
            own == COLUMN_TEXT && !writes_plain_numbers(&claim->holder->source->style);
        if (own == COLUMN_AUTO || own == type || may_be_numeral || !is_typed_claim(self, *claim)) {
            continue;
        }
        if (type != COLUMN_AUTO && !(is_time_type(type) && is_time_type(own))) {
            return COLUMN_AUTO;
        }
        type = type == COLUMN_AUTO ? own : COLUMN_TIMESTAMP;
    }
    return type;
}

static bool read_claims(joiner *self, const column_rule *rule, shf_error *error) {
    for (size_t i = 0; i < self->claim_count; i++) {
        const key_holder *held = self->claims[i].holder;
        if (!cell_read(rule, &held->source->style, *self->claims[i].item, &self->values[i],
                       &self->room, error)) {
            error_locate(error, position_at(self->job, held->origin));
            return false;
        }
    }
    return true;
}

/* The column is `auto`, in which a time has to be text. */
static bool read_typed_claims(joiner *self, column_rule rule, shf_error *error) {
    rule.type = type_of_place(self);
    rule.is_declared = rule.type != COLUMN_AUTO;
    if (!read_claims(self, &rule, error)) {
        return false;
    }
    for (size_t i = 0; is_time_type(rule.type) && i < self->claim_count; i++) {
        cell_value *value = &self->values[i];
        if (value->type == VALUE_NUMBER) {
            value->words = cell_value_spell(&rule, value, &self->room);
            value->json.bytes = NULL;
            value->type = VALUE_TEXT;
        }
    }
    return true;
}

static bool read_values(joiner *self, size_t column, shf_error *error) {
    const column_rule *rule = &self->plan->columns[column];
    if (!(rule->type == COLUMN_AUTO && rule->has_typed_cells ? read_typed_claims(self, *rule, error)
                                                             : read_claims(self, rule, error))) {
        return false;
    }
    for (size_t i = 0; i < self->claim_count; i++) {
        if (self->values[i].amount.is_big && self->values[i].type == VALUE_NUMBER &&
            self->claims[i].item->form == CELL_COMPUTED) {
            match_fraction(self, i);
        }
    }
    cell_values_reconcile(rule, self->values, self->claim_count, &self->room);
    return true;
}

static bool count_mismatch(joiner *self, size_t column, shf_error *error) {
    self->found.by_kind[OBSTRUCTION_MISMATCH]++;
    self->columns[column].mismatches++;
    return joiner_blame(self, column, error) && list_mismatch(self, column, error);
}

/* A view that cannot tell empty text from a blank agrees with either. */
static bool agree_as_empty(const joiner *self) {
    const cell_claim *empty = self->claims;
    while (empty < self->claims + self->claim_count - 1 && empty->item->form == CELL_BLANK) {
        empty++;
    }
    bool agree = true;
    for (size_t i = 0; agree && i < self->claim_count; i++) {
        cell_claim other = self->claims[i];
        agree = other.item->form == CELL_BLANK
                    ? claim_may_be_empty(*empty, other)
                    : other.item->length == 0 && other.holder->source->style.tells_empty;
    }
    return agree;
}

static bool judge_values(joiner *self, size_t column) {
    const column_rule *rule = &self->plan->columns[column];
    column_figures *figures = &self->columns[column];
    bool agree = cell_values_agree(self->values, self->claim_count, &rule->allowed, &self->gap,
                                   &self->has_gap);
    self->judged_count++;
    if (self->has_gap && number_sign(&self->gap) > 0 &&
        number_compare(&self->gap, &figures->gap) > 0) {
        number_set(&figures->gap, &self->gap);
    }
    return agree || agree_as_empty(self);
}

/* For values that agree though they are not spelled alike. */
static bool count_code_spellings(joiner *self, size_t column, shf_error *error) {
    const column_rule *rule = &self->plan->columns[column];
    uint64_t count = 0;
    for (size_t i = 0; reads_as_auto(rule) && i < self->claim_count; i++) {
        const cell *item = self->claims[i].item;
        count += item->form == CELL_WRITTEN && self->values[i].type == VALUE_NUMBER &&
                 spells_code(cell_text(*item));
    }
    return count == 0 || waiver_count(&self->found, ALLOW_CODE_SPELLINGS, count, rule->name, error);
}

static bool compare_column(joiner *self, size_t column, bool witnessed, shf_error *error) {
    bool alike = take_claims(self, column);
    witnessed = witnessed && self->claim_count > 1;
    if (alike && !witnessed && self->sink == NULL) {
        return true;
    }
    if (!read_values(self, column, error) || (witnessed && !list_witnesses(self, column, error))) {
        return false;
    }
    bool agree = alike || judge_values(self, column);
    if (agree && !alike && !count_code_spellings(self, column, error)) {
        return false;
    }
    if (self->sink != NULL && !self->sink->take_place(self, column, &agree, error)) {
        return false;
    }
    return agree || count_mismatch(self, column, error);
}

/* Whether all holders claim, in the same columns and one dialect. */
static bool are_comparable_as_bytes(const joiner *self) {
    const view_plan *views = self->plan->views;
    const key_holder *first = self->holders;
    bool comparable = self->holder_count > 1;
    for (const key_holder *held = first; held < first + self->holder_count; held++) {
        comparable &= held->cells != NULL &&
                      held->source->dialect_class == first->source->dialect_class &&
                      views[held->view].column_class == views[first->view].column_class;
    }
    return comparable;
}

static inline bool is_unanimous(const key_holder *holders, size_t count, size_t slot) {
    const cell *first = &holders[0].cells[slot];
    bool alike = first->form > CELL_BLANK;
    for (size_t i = 1; alike && i < count; i++) {
        alike = same_cell(first, &holders[i].cells[slot]);
    }
    return alike;
}

/* Counts columns in which every holder has a claim that is not blank. */
static void count_shared_claims(joiner *self, uint64_t columns) {
    for (size_t i = 0; columns > 0 && i < self->holder_count; i++) {
        view_coverage *counts = &self->found.coverage[self->holders[i].view];
        counts->claims += columns;
        counts->compared += columns;
        counts->met = true;
        if (i > 0) {
            joiner_link_views(self, self->holders[i].view, self->holders[0].view);
        }
    }
}

static bool compare_as_bytes(joiner *self, shf_error *error) {
    const view_plan *view = &self->plan->views[self->holders[0].view];
    const size_t holder_count = self->holder_count;
    uint64_t unanimous = 0;
    for (size_t slot = 0; slot < view->slot_count; slot++) {
        size_t column = view->slots[slot].column;
        if (is_unanimous(self->holders, holder_count, slot)) {
            self->columns[column].overlaps++;
            unanimous++;
            continue;
        }
        for (size_t i = 0; i < holder_count; i++) {
            add_claim(self, &self->holders[i], slot, column);
        }
        if (!compare_column(self, column, false, error)) {
            return false;
        }
    }
    count_shared_claims(self, unanimous);
    return true;
}

/* Gives every claim to its column, and lists the columns that got one. */
static size_t distribute_claims(joiner *self) {
    size_t count = 0;
    for (const key_holder *held = self->holders; held < self->holders + self->holder_count;
         held++) {
        const view_plan *view = &self->plan->views[held->view];
        for (size_t slot = view->slot_count - view->claim_count;
             held->cells != NULL && slot < view->slot_count; slot++) {
            if (add_claim(self, held, slot, view->slots[slot].column)) {
                self->claimed_columns[count++] = view->slots[slot].column;
            }
        }
    }
    return count;
}

static bool compare_columns(joiner *self, shf_error *error) {
    const table_plan *plan = self->plan;
    const bool witnessed = self->holder_count > 1 && may_list_witnesses(self);
    if (!witnessed && self->sink == NULL && are_comparable_as_bytes(self)) {
        return compare_as_bytes(self, error);
    }
    size_t claimed = distribute_claims(self);
    size_t count = self->sink == NULL ? claimed : plan->column_count - plan->key_count;
    for (size_t i = 0; i < count; i++) {
        size_t column = self->sink == NULL ? self->claimed_columns[i] : plan->key_count + i;
        if (!compare_column(self, column, witnessed, error)) {
            return false;
        }
    }
    return true;
}

bool joiner_compare(joiner *self, shf_error *error) {
    if (self->plan->keys_only) {
        meet_at_key(self);
    }
    return joiner_check_missing_rows(self, error) && check_duplicates(self, error) &&
           (self->sink == NULL || self->sink->start_row(self, error)) &&
           compare_columns(self, error) && (self->sink == NULL || self->sink->end_row(self, error));
}

/* Rows with one spelling agree. Their cells matter only to tell the blanks, or to be shown. */
bool joiner_can_skip_cells(const joiner *self) {
    if (self->sink != NULL || self->plan->views[self->holders[0].view].has_unknowns ||
        (joiner_streams(self) && joiner_lacks_view(self))) {
        return false;
    }
    bool all_met = true;
    for (size_t i = 0; i < self->holder_count; i++) {
        all_met &= self->found.coverage[self->holders[i].view].met;
    }
    return self->holder_count == 1 || (all_met && !may_list_witnesses(self));
}

bool joiner_compare_identical(joiner *self, shf_error *error) {
    size_t first = self->holders[0].view;
    size_t claims = self->plan->views[first].claim_count;
    bool overlap = self->holder_count > 1;
    self->views[first].identical_keys += overlap;
    for (size_t i = 0; i < self->holder_count; i++) {
        view_coverage *counts = &self->found.coverage[self->holders[i].view];
        counts->claims += claims;
        counts->compared += overlap ? claims : 0;
        if (i > 0 && (claims > 0 || self->plan->keys_only)) {
            joiner_link_views(self, self->holders[i].view, first);
        }
    }
    return joiner_check_missing_rows(self, error);
}

static bool add_unless_zero(joiner *self, tally_key key, uint64_t count, shf_error *error) {
    return count == 0 || tally_add(&self->found.tallies, key, count, error);
}

static bool settle_view(joiner *self, size_t view, shf_error *error) {
    const table_plan *plan = self->plan;
    const view_figures *figures = &self->views[view];
    for (size_t i = 0; i < plan->views[view].slot_count; i++) {
        self->columns[plan->views[view].slots[i].column].overlaps += figures->identical_keys;
    }
    self->found.restriction_witnesses += self->found.coverage[view].compared;
    return add_unless_zero(self, (tally_key){TALLY_MISSING_ROWS, view, 0}, figures->missing_rows,
                           error) &&
           add_unless_zero(self, (tally_key){TALLY_DUPLICATE_KEYS, view, 0},
                           figures->duplicate_keys, error);
}

static bool settle_column(joiner *self, size_t column, shf_error *error) {
    const column_figures *figures = &self->columns[column];
    tally *overlaps = tally_at(&self->found.tallies, (tally_key){TALLY_OVERLAPS, column, 0}, error);
    if (overlaps == NULL) {
        return false;
    }
    overlaps->count += figures->overlaps + self->row_overlaps;
    tally_raise_gap(overlaps, &figures->gap);
    self->found.checked_overlaps += figures->overlaps;
    if (!is_time_type(self->plan->columns[column].type)) {
        result_raise_gap(&self->found, &figures->gap);
    }
    return add_unless_zero(self, (tally_key){TALLY_MISMATCHES, column, 0}, figures->mismatches,
                           error);
}

bool joiner_settle(joiner *self, shf_error *error) {
    self->found.checked_overlaps += self->row_overlaps;
    bool ok =
        buffer_check(&self->found.scratch, error) && joiner_settle_blame(self, error) &&
        waiver_count(&self->found, ALLOW_REPEATED_KEYS, self->repeated_keys, text_of(""), error);
    for (size_t view = 0; ok && view < self->plan->view_count; view++) {
        ok = settle_view(self, view, error);
    }
    for (size_t column = self->plan->key_count; ok && column < self->plan->column_count; column++) {
        ok = settle_column(self, column, error);
    }
    return ok;
}
