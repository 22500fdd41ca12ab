/* Keys that share a hash and differ, such as 0042 and 42: would one option make them match? */
#include "core/tables/join/join.h"
#include "core/tables/key.h"
#include "core/tables/summary.h"

static size_t view_of(const joiner *self, const key_run *held, size_t row) {
    return source_at(self->job, held->rows[row].row.origin)->view;
}

/* A view that holds both keys means them to differ. */
static bool share_a_view(const joiner *self, const key_run *a, const key_run *b) {
    size_t i = 0;
    size_t k = 0;
    while (i < a->count && k < b->count && view_of(self, a, i) != view_of(self, b, k)) {
        if (view_of(self, a, i) < view_of(self, b, k)) {
            i++;
        } else {
            k++;
        }
    }
    return i < a->count && k < b->count;
}

/* If several parts differ, each needs a remedy, and the first is given. */
static bool are_near(joiner *self, const key_run *a, const key_run *b, near_key *near) {
    text first = a->rows[0].key;
    text second = b->rows[0].key;
    *near = (near_key){.key = second, .remedy = NO_REMEDY};
    if (share_a_view(self, a, b)) {
        return false;
    }
    for (size_t column = 0; column < self->plan->key_count; column++) {
        text parts[] = {key_next_part(self->plan, &first), key_next_part(self->plan, &second)};
        if (text_equal(parts[0], parts[1])) {
            continue;
        }
        column_rule rule = self->plan->columns[column];
        rule.allowed = (tolerance){0};
        styled_cell cells[] = {
            {{parts[0].bytes, (uint32_t)parts[0].length, CELL_WRITTEN}, &PLAIN_DIALECT},
            {{parts[1].bytes, (uint32_t)parts[1].length, CELL_WRITTEN}, &PLAIN_DIALECT}};
        size_t remedy = remedy_find(&rule, cells, 2, &self->room);
        if (remedy == NO_REMEDY) {
            return false;
        }
        if (near->remedy == NO_REMEDY) {
            near->column = column;
            near->remedy = remedy;
            bool is_first = remedy_subject(remedy, &rule, cells, 2, &self->room) == 0;
            near->view = view_of(self, is_first ? a : b, 0);
        }
    }
    return near->remedy != NO_REMEDY;
}

bool find_near_key(joiner *self, size_t view, near_key *near) {
    for (size_t i = 0; i < self->run_count; i++) {
        const key_run *other = &self->runs[i];
        size_t row = 0;
        while (row < other->count && view_of(self, other, row) != view) {
            row++;
        }
        if (row < other->count && are_near(self, self->run, other, near)) {
            near->origin = other->rows[row].row.origin;
            return true;
        }
    }
    return false;
}

static bool has_partial_holder(const joiner *self, const key_run *held) {
    bool found = false;
    for (size_t row = 0; !found && row < held->count; row++) {
        found = self->plan->views[view_of(self, held, row)].partial;
    }
    return found;
}

static void write_held_key(buffer *out, const joiner *self, const key_run *held) {
    key_write(out, self->plan, held->rows[0].key);
    buffer_format(out, " in \"%.*s\"", TEXT_ARG(self->found.view_names[view_of(self, held, 0)]));
}

/* A view that is not partial gets a missing_row instead, with a hint. */
bool tally_near_keys(joiner *self, shf_error *error) {
    const key_run *end = self->runs + self->run_count;
    for (const key_run *a = self->runs; a < end; a++) {
        for (const key_run *b = a + 1; b < end; b++) {
            near_key near;
            if (!(has_partial_holder(self, a) || has_partial_holder(self, b)) ||
                !are_near(self, a, b, &near)) {
                continue;
            }
            buffer *example = workspace_begin(&self->room);
            write_held_key(example, self, a);
            buffer_add_string(example, " and ");
            write_held_key(example, self, b);
            tally_key key = {TALLY_NEAR_KEYS, near.column, near.remedy};
            if (!tally_add_example(&self->found.tallies, key, 1, example, error)) {
                return false;
            }
        }
    }
    return true;
}
