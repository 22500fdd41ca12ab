/* Compares the holders of one key, column by column. */
#include "core/tables/join/join.h"
#include "core/tables/summary.h"

static void link_views(joiner *self, size_t view, size_t other) {
    if (self->views[view].linked_to != other + 1) {
        self->views[view].linked_to = other + 1;
        result_link_views(&self->found, view, other);
    }
}

static bool may_list(joiner *self, obstruction_kind kind) {
    return finding_wanted(&self->found, kind, (text){self->order.bytes, self->key_order_length});
}

static bool may_list_witnesses(const joiner *self) {
    return listing_wants(&self->found.witnesses, (text){self->order.bytes, self->key_order_length});
}

static bool check_missing_rows(joiner *self, shf_error *error) {
    const table_plan *plan = self->plan;
    size_t whole_holders = 0;
    for (size_t i = 0; i < self->holder_count; i++) {
        whole_holders += !plan->views[self->holders[i].view].partial;
    }
    if (whole_holders == plan->whole_view_count) {
        return true;
    }
    bool listed = may_list(self, OBSTRUCTION_MISSING_ROW);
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
            link_views(self, held->view, first->view);
        } else if (held->cells != NULL) {
            first = held;
        }
    }
}

static inline bool same_cell(const cell *a, const cell *b) {
    return a == b || (a->form == b->form && a->length == b->length &&
                      same_bytes(a->bytes, b->bytes, a->length));
}

static inline bool same_spelling(const key_holder *a, const key_holder *b, size_t column) {
    if (a->cells[column].form == CELL_BLANK) {
        return b->cells[column].form == CELL_BLANK;
    }
    return a->source->dialect_class == b->source->dialect_class &&
           same_cell(&a->cells[column], &b->cells[column]);
}

/* Lists and counts a column's claims, and tells whether they are all spelled alike. */
static inline bool gather_claims(joiner *self, size_t column) {
    cell_form silent = self->plan->columns[column].blank_is_unknown ? CELL_BLANK : CELL_MISSING;
    const key_holder **claimants = self->claimants;
    view_coverage *coverage = self->found.coverage;
    size_t count = 0;
    for (const key_holder *held = self->holders; held < self->holders + self->holder_count;
         held++) {
        if (held->cells != NULL && held->cells[column].form > silent) {
            claimants[count++] = held;
            coverage[held->view].claims++;
        }
    }
    self->claimant_count = count;
    if (count < 2) {
        return true;
    }
    self->columns[column].overlaps++;
    bool alike = true;
    for (size_t i = 0; i < count; i++) {
        view_coverage *counts = &coverage[claimants[i]->view];
        counts->compared++;
        counts->met |= claimants[i]->cells[column].form != CELL_BLANK;
        if (i > 0) {
            link_views(self, claimants[i]->view, claimants[0]->view);
            alike = alike && same_spelling(claimants[0], claimants[i], column);
        }
    }
    return alike;
}

/* A cell that spells a computed fraction, as a glued table does, is that fraction. */
static void match_fraction(joiner *self, size_t column, size_t computed) {
    text spelling = cell_text(self->claimants[computed]->cells[column]);
    for (size_t i = 0; i < self->claimant_count; i++) {
        if (self->values[i].type == VALUE_TEXT && text_equal(self->values[i].words, spelling)) {
            self->values[i].type = VALUE_NUMBER;
            number_set(&self->values[i].amount, &self->values[computed].amount);
        }
    }
}

static bool read_values(joiner *self, size_t column, shf_error *error) {
    for (size_t i = 0; i < self->claimant_count; i++) {
        const key_holder *held = self->claimants[i];
        if (!cell_read(&self->plan->columns[column], &held->source->style, held->cells[column],
                       &self->values[i], &self->room, error)) {
            error_locate(error, position_at(self->job, held->origin));
            return false;
        }
    }
    for (size_t i = 0; i < self->claimant_count; i++) {
        if (self->values[i].amount.is_big && self->values[i].type == VALUE_NUMBER &&
            self->claimants[i]->cells[column].form == CELL_COMPUTED) {
            match_fraction(self, column, i);
        }
    }
    return true;
}

/* The value that more than half of the claimants hold, by Boyer and Moore's vote; else NULL. */
static const cell_value *majority_of(const cell_value *values, size_t count) {
    if (count == 2) {
        return NULL;
    }
    const cell_value *leader = values;
    size_t lead = 0;
    for (size_t i = 0; i < count; i++) {
        leader = lead == 0 ? &values[i] : leader;
        lead = cell_value_equal(leader, &values[i]) ? lead + 1 : lead - 1;
    }
    size_t votes = 0;
    for (size_t i = 0; i < count; i++) {
        votes += cell_value_equal(leader, &values[i]);
    }
    return 2 * votes > count ? leader : NULL;
}

static bool count_mismatch(joiner *self, size_t column, shf_error *error) {
    const cell_value *majority = majority_of(self->values, self->claimant_count);
    for (size_t i = 0; i < self->claimant_count; i++) {
        self->dissents[self->claimants[i]->view * self->plan->column_count + column] +=
            majority == NULL || !cell_value_equal(majority, &self->values[i]);
    }
    self->found.by_kind[OBSTRUCTION_MISMATCH]++;
    self->columns[column].mismatches++;
    return !may_list(self, OBSTRUCTION_MISMATCH) || list_mismatch(self, column, error);
}

static bool judge_values(joiner *self, size_t column) {
    const column_rule *rule = &self->plan->columns[column];
    column_figures *figures = &self->columns[column];
    bool agree = cell_values_agree(self->values, self->claimant_count, &rule->allowed, &self->gap,
                                   &self->has_gap);
    self->judged_count++;
    if (self->has_gap && number_sign(&self->gap) > 0 &&
        number_compare(&self->gap, &figures->gap) > 0) {
        number_set(&figures->gap, &self->gap);
    }
    return agree;
}

static bool compare_column(joiner *self, size_t column, bool witnessed, shf_error *error) {
    bool alike = gather_claims(self, column);
    witnessed = witnessed && self->claimant_count > 1;
    if (alike && !witnessed && self->sink == NULL) {
        return true;
    }
    if (!read_values(self, column, error) || (witnessed && !list_witnesses(self, column, error))) {
        return false;
    }
    bool agree = alike || judge_values(self, column);
    if (self->sink != NULL && !self->sink->take_place(self, column, &agree, error)) {
        return false;
    }
    return agree || count_mismatch(self, column, error);
}

/* Whether all holders claim, in one dialect. */
static bool are_comparable_as_bytes(const joiner *self) {
    bool comparable = self->holder_count > 1;
    for (size_t i = 0; i < self->holder_count; i++) {
        comparable &= self->holders[i].cells != NULL && self->holders[i].source->dialect_class ==
                                                            self->holders[0].source->dialect_class;
    }
    return comparable;
}

static inline bool is_unanimous(const key_holder *holders, size_t count, size_t column) {
    const cell *first = &holders[0].cells[column];
    bool alike = first->form > CELL_BLANK;
    for (size_t i = 1; alike && i < count; i++) {
        alike = same_cell(first, &holders[i].cells[column]);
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
            link_views(self, self->holders[i].view, self->holders[0].view);
        }
    }
}

static bool compare_columns(joiner *self, shf_error *error) {
    const bool witnessed = self->holder_count > 1 && may_list_witnesses(self);
    const bool by_bytes = !witnessed && self->sink == NULL && are_comparable_as_bytes(self);
    const size_t column_count = self->plan->column_count;
    const size_t holder_count = self->holder_count;
    uint64_t unanimous = 0;
    for (size_t column = self->plan->key_count; column < column_count; column++) {
        if (by_bytes && is_unanimous(self->holders, holder_count, column)) {
            self->columns[column].overlaps++;
            unanimous++;
        } else if (!compare_column(self, column, witnessed, error)) {
            return false;
        }
    }
    count_shared_claims(self, unanimous);
    return true;
}

bool joiner_compare(joiner *self, shf_error *error) {
    if (self->plan->keys_only) {
        meet_at_key(self);
    }
    return check_missing_rows(self, error) && check_duplicates(self, error) &&
           (self->sink == NULL || self->sink->start_row(self, error)) &&
           compare_columns(self, error) && (self->sink == NULL || self->sink->end_row(self, error));
}

/* Rows with one spelling agree. Their cells matter only to tell the blanks, or to be shown. */
bool joiner_can_skip_cells(const joiner *self) {
    if (self->sink != NULL || self->plan->views[self->holders[0].view].has_unknowns) {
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
            link_views(self, self->holders[i].view, first);
        }
    }
    return check_missing_rows(self, error);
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
    bool ok = add_unless_zero(self, (tally_key){TALLY_MISSING_ROWS, view, 0}, figures->missing_rows,
                              error) &&
              add_unless_zero(self, (tally_key){TALLY_DUPLICATE_KEYS, view, 0},
                              figures->duplicate_keys, error);
    for (size_t column = 0; ok && column < plan->column_count; column++) {
        ok = add_unless_zero(self, (tally_key){TALLY_DISSENTS, column, view},
                             self->dissents[view * plan->column_count + column], error);
    }
    return ok;
}

static bool settle_column(joiner *self, size_t column, shf_error *error) {
    const column_figures *figures = &self->columns[column];
    tally *overlaps = tally_at(&self->found.tallies, (tally_key){TALLY_OVERLAPS, column, 0}, error);
    if (overlaps == NULL) {
        return false;
    }
    overlaps->count += figures->overlaps;
    tally_raise_gap(overlaps, &figures->gap);
    self->found.checked_overlaps += figures->overlaps;
    if (!is_time_type(self->plan->columns[column].type)) {
        result_raise_gap(&self->found, &figures->gap);
    }
    return add_unless_zero(self, (tally_key){TALLY_MISMATCHES, column, 0}, figures->mismatches,
                           error);
}

bool joiner_settle(joiner *self, shf_error *error) {
    bool ok = buffer_check(&self->found.scratch, error);
    for (size_t view = 0; ok && view < self->plan->view_count; view++) {
        ok = settle_view(self, view, error);
    }
    for (size_t column = self->plan->key_count; ok && column < self->plan->column_count; column++) {
        ok = settle_column(self, column, error);
    }
    return ok;
}
