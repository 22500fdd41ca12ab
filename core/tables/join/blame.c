/* At a mismatch: which views differ from which, and which are to blame. */
#include "core/base/order.h"
#include "core/tables/join/join.h"
#include "core/tables/summary.h"

#define NO_CLAIM SIZE_MAX

static bool claims_match(const joiner *self, size_t a, size_t b) {
    return cell_value_equal(&self->values[a], &self->values[b]) ||
           claim_may_be_empty(self->claims[a], self->claims[b]) ||
           claim_may_be_empty(self->claims[b], self->claims[a]);
}

/* Beyond the tolerance. The claims as a whole are known to disagree. */
static bool claims_differ(const joiner *self, size_t column, size_t a, size_t b) {
    const tolerance *allowed = &self->plan->columns[column].allowed;
    if (self->claim_count == 2) {
        return a != b;
    }
    if (claims_match(self, a, b)) {
        return false;
    }
    const cell_value two[] = {self->values[a], self->values[b]};
    number gap = {0};
    bool has_gap = false;
    bool agree = !tolerance_is_zero(allowed) && cell_values_agree(two, 2, allowed, &gap, &has_gap);
    number_clear(&gap);
    return !agree;
}

static bool count_pairs(joiner *self, size_t column, shf_error *error) {
    for (size_t a = 0; a < self->claim_count; a++) {
        for (size_t b = a + 1; b < self->claim_count; b++) {
            size_t view = self->claims[a].holder->view;
            size_t other = self->claims[b].holder->view;
            if (!claims_differ(self, column, a, b)) {
                continue;
            }
            if (self->pairs != NULL) {
                self->pairs[view * self->plan->view_count + other]++;
            } else if (!result_count_pair(&self->found, view, other, 1, error)) {
                return false;
            }
        }
    }
    return true;
}

/* One of more than half of the claims that are equal, by Boyer and Moore's vote; else NO_CLAIM. */
static size_t majority_of(const cell_value *values, size_t count) {
    if (count == 2) {
        return NO_CLAIM;
    }
    size_t leader = 0;
    size_t lead = 0;
    for (size_t i = 0; i < count; i++) {
        leader = lead == 0 ? i : leader;
        lead = cell_value_equal(&values[leader], &values[i]) ? lead + 1 : lead - 1;
    }
    size_t votes = 0;
    for (size_t i = 0; i < count; i++) {
        votes += cell_value_equal(&values[leader], &values[i]);
    }
    return 2 * votes > count ? leader : NO_CLAIM;
}

/* A blank that may be empty text sides with both, so the other claims decide between the two. */
static size_t usual_claim(const joiner *self) {
    size_t empty = 0;
    while (empty < self->claim_count &&
           (self->values[empty].type != VALUE_TEXT || self->values[empty].words.length > 0)) {
        empty++;
    }
    size_t blank = NO_CLAIM;
    size_t empties = 0;
    size_t blanks = 0;
    size_t undecided = 0;
    for (size_t i = 0; empty < self->claim_count && i < self->claim_count; i++) {
        if (claim_may_be_empty(self->claims[empty], self->claims[i])) {
            undecided++;
        } else if (self->values[i].type == VALUE_BLANK) {
            blank = i;
            blanks++;
        } else {
            empties += cell_value_equal(&self->values[empty], &self->values[i]);
        }
    }
    if (undecided == 0 || 2 * (undecided + larger(empties, blanks)) <= self->claim_count) {
        return majority_of(self->values, self->claim_count);
    }
    if (empties == blanks) {
        return NO_CLAIM;
    }
    return empties > blanks ? empty : blank;
}

static size_t claim_of_reference(const joiner *self) {
    for (size_t i = 0; i < self->claim_count; i++) {
        if (self->claims[i].holder->view == self->found.reference) {
            return i;
        }
    }
    return NO_CLAIM;
}

static bool note_pattern(joiner *self, size_t column, size_t usual, size_t odd, shf_error *error) {
    column_figures *figures = &self->columns[column];
    if (figures->patterns == NULL) {
        figures->patterns = arena_allocate(&self->pool, 1, sizeof *figures->patterns);
    }
    if (figures->patterns == NULL) {
        return fail_memory(error);
    }
    patterns_note(figures->patterns, &self->plan->columns[column],
                  (viewed_value){&self->values[usual], self->claims[usual].holder->view},
                  (viewed_value){&self->values[odd], self->claims[odd].holder->view});
    return true;
}

bool joiner_blame(joiner *self, size_t column, shf_error *error) {
    const size_t reference = claim_of_reference(self);
    const size_t usual = reference != NO_CLAIM ? reference : usual_claim(self);
    size_t blamed = 0;
    size_t odd = 0;
    for (size_t i = 0; i < self->claim_count; i++) {
        if (usual == NO_CLAIM || (reference != NO_CLAIM ? claims_differ(self, column, usual, i)
                                                        : !claims_match(self, usual, i))) {
            cell_claim made = self->claims[i];
            self->views[made.holder->view].dissents[made.item - made.holder->cells]++;
            blamed++;
            odd = i;
        }
    }
    /* Of two claims alone, the later is described by how it differs from the earlier. */
    bool has_odd_one = blamed == 1 || self->claim_count == 2;
    return count_pairs(self, column, error) &&
           (!has_odd_one || note_pattern(self, column, usual == NO_CLAIM ? 0 : usual, odd, error));
}

bool joiner_settle_blame(joiner *self, shf_error *error) {
    const table_plan *plan = self->plan;
    result *found = &self->found;
    bool ok = true;
    for (size_t view = 0; view < plan->view_count; view++) {
        for (size_t i = 0; ok && i < plan->views[view].slot_count; i++) {
            tally_key key = {TALLY_DISSENTS, plan->views[view].slots[i].column, view};
            uint64_t count = self->views[view].dissents[i];
            ok = count == 0 || tally_add(&found->tallies, key, count, error);
        }
        for (size_t other = 0; ok && self->pairs != NULL && other < plan->view_count; other++) {
            ok = result_count_pair(found, view, other, self->pairs[view * plan->view_count + other],
                                   error);
        }
    }
    for (size_t column = 0; ok && column < plan->column_count; column++) {
        const pattern_counts *counts = self->columns[column].patterns;
        ok = counts == NULL || patterns_tally(counts, column, &found->tallies, error);
    }
    return ok;
}
