/* Compares the holders' rows as multisets: of one row with no key, or of one repeated key. */
#include "core/base/order.h"
#include "core/formats/sorted_runs.h"
#include "core/tables/join/join.h"
#include "core/tables/whole_row.h"

#include <endian.h>

/* Each holder claims its number of rows, once. True if that is an overlap. */
static bool count_claims(joiner *self) {
    const bool overlaps = self->holder_count > 1;
    for (size_t i = 0; i < self->holder_count; i++) {
        view_coverage *counts = &self->found.coverage[self->holders[i].view];
        counts->claims++;
        counts->compared += overlaps;
        counts->met |= overlaps;
        if (i > 0) {
            joiner_link_views(self, self->holders[i].view, self->holders[0].view);
        }
    }
    return overlaps;
}

static bool copies_are_equal(const joiner *self) {
    bool equal = true;
    for (size_t i = 1; i < self->holder_count; i++) {
        equal &= copies_of(&self->holders[i]) == copies_of(&self->holders[0]);
    }
    return equal;
}

static bool copies_agree(const joiner *self) {
    return !joiner_lacks_view(self) && copies_are_equal(self);
}

/* Witnesses of rows go by where the row first stands, which is known without reading it. */
static uint64_t witness_place(const joiner *self) {
    const key_holder *first = self->holders;
    return htobe64(origin_at((size_t)(first->source - self->plan->sources),
                             position_at(self->job, first->origin).line));
}

bool joiner_take_copies_unseen(joiner *self) {
    uint64_t place = witness_place(self);
    if (!copies_agree(self) ||
        (self->holder_count > 1 &&
         listing_wants(&self->found.witnesses, (text){(const char *)&place, sizeof place}))) {
        return false;
    }
    self->row_overlaps += count_claims(self);
    return true;
}

/* A view lacks as many copies as it has fewer than the view with the most. */
static void count_lacking_copies(joiner *self) {
    uint64_t most = 0;
    for (size_t i = 0; i < self->holder_count; i++) {
        most = larger(most, self->holders[i].row_count);
    }
    for (size_t view = 0, next = 0; view < self->plan->view_count; view++) {
        if (next < self->holder_count && self->holders[next].view == view) {
            self->views[view].missing_rows += most - self->holders[next++].row_count;
        } else if (!self->plan->views[view].partial) {
            self->views[view].missing_rows += most;
        }
    }
}

bool joiner_compare_copies(joiner *self, shf_error *error) {
    if (count_claims(self)) {
        uint64_t place = witness_place(self);
        self->row_overlaps++;
        if (!list_copies(self, (text){(const char *)&place, sizeof place}, error)) {
            return false;
        }
    }
    if (copies_agree(self)) {
        return true;
    }
    self->found.by_kind[OBSTRUCTION_UNMATCHED_ROW]++;
    count_lacking_copies(self);
    return list_unmatched_row(self, error);
}

/* One holder's rows on their way into a sort, spelled over the columns that `other` has too. */
typedef struct row_feed {
    joiner *self;
    const key_holder *held;
    const view_plan *other;
    run_writer *out;
    text side;
} row_feed;

static bool feed_cells(const row_feed *feed, const table_source *source, const cell *cells,
                       shf_error *error) {
    joiner *self = feed->self;
    const view_plan *view = &self->plan->views[source->view];
    const view_slot *shared = feed->other->slots;
    const view_slot *end = shared + feed->other->slot_count;
    const row_reading reading = {self->plan, &source->style, &self->row_room};
    bool ok = true;
    self->spelled_row.length = 0;
    for (size_t i = view->slot_count - view->claim_count; ok && i < view->slot_count; i++) {
        size_t column = view->slots[i].column;
        while (shared < end && shared->column < column) {
            shared++;
        }
        if (shared < end && shared->column == column) {
            ok = row_add_cell(&self->spelled_row, &reading, column, cells[i], error);
        }
    }
    sorted_item item = {buffer_text(&self->spelled_row), feed->side};
    return arena_check(&self->row_room.pool, error) && ok &&
           buffer_check(&self->spelled_row, error) && run_writer_add(feed->out, item, error);
}

/* It passes over a row of another key. */
static bool feed_row(const row_feed *feed, held_row stored, shf_error *error) {
    joiner *self = feed->self;
    const table_source *source = source_at(self->job, stored.origin);
    keyed_row row = {.row = stored};
    arena_reset(&self->row_room.pool);
    return joiner_read_row(self, &row, &self->row_room, error) &&
           arena_check(&self->row_room.pool, error) &&
           (!text_equal(row.key, self->key) ||
            feed_cells(feed, source, self->views[source->view].cells, error));
}

static bool feed_from_store(const row_feed *feed, shf_error *error) {
    const joiner *self = feed->self;
    const uint64_t hash = feed->held->rows.rows[0].row.hash;
    buffer room = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < self->stored->count; i++) {
        const store_block *block = &self->stored->blocks[i];
        text rest = {0};
        room.length = 0;
        buffer_extend(&room, block->length + STORE_PADDING);
        ok = buffer_check(&room, error) &&
             block_store_read(&self->job->records, block, room.bytes, &rest, error);
        while (ok && rest.length > 0) {
            record_head head;
            text body = record_next(&rest, &head);
            if (head.hash == hash && source_at(self->job, head.origin)->view == feed->held->view) {
                ok = feed_row(feed, (held_row){body, head.origin, head.hash, 0}, error);
            }
        }
    }
    buffer_clear(&room);
    return ok;
}

static bool feed_rows(const row_feed *feed, shf_error *error) {
    const key_holder *held = feed->held;
    if (held->cells != NULL) {
        return feed_cells(feed, held->source, held->cells, error);
    }
    if (held->rows.count < held->row_count) {
        return feed_from_store(feed, error);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < held->rows.count; i++) {
        ok = feed_row(feed, held->rows.rows[i].row, error);
    }
    return ok;
}

/* Sorts the rows of one holder, or of two, which then carry the payloads "+" and "-". */
static bool sort_rows(joiner *self, const key_holder *a, const key_holder *b, sorted_runs *sorted,
                      shf_error *error) {
    const view_plan *views = self->plan->views;
    run_writer out = {.target = sorted};
    sorted_runs_init(sorted, self->job->worker_memory / 2, 1);
    bool ok =
        feed_rows(&(row_feed){self, a, &views[b->view], &out, text_of("+")}, error) &&
        (a == b || feed_rows(&(row_feed){self, b, &views[a->view], &out, text_of("-")}, error)) &&
        run_writer_flush(&out, error);
    run_writer_clear(&out);
    return ok;
}

static bool rows_are_equal(joiner *self, const key_holder *a, const key_holder *b, bool *equal,
                           shf_error *error) {
    sorted_runs sorted;
    sorted_item item = {0};
    buffer *previous = &self->spelled_row;
    int64_t surplus = 0;
    bool ok = sort_rows(self, a, b, &sorted, error) && sorted_runs_next(&sorted, &item, error);
    while (ok && item.order.bytes != NULL &&
           (surplus == 0 || text_equal(item.order, buffer_text(previous)))) {
        surplus += text_is(item.payload, "+") ? 1 : -1;
        previous->length = 0;
        buffer_add(previous, item.order);
        ok = buffer_check(previous, error) && sorted_runs_next(&sorted, &item, error);
    }
    *equal = surplus == 0;
    sorted_runs_clear(&sorted);
    return ok;
}

/* Each holder is compared with the earlier ones, up to one that has the same columns. */
static bool holders_are_equal(joiner *self, bool *equal, shf_error *error) {
    const view_plan *views = self->plan->views;
    *equal = copies_are_equal(self);
    for (size_t later = 1; *equal && later < self->holder_count; later++) {
        const key_holder *held = &self->holders[later];
        for (size_t earlier = later; *equal && earlier-- > 0;) {
            const key_holder *other = &self->holders[earlier];
            if (!rows_are_equal(self, other, held, equal, error)) {
                return false;
            }
            if (views[other->view].column_class == views[held->view].column_class) {
                break;
            }
        }
    }
    return true;
}

bool joiner_compare_repeated(joiner *self, shf_error *error) {
    bool equal = true;
    bool overlaps = count_claims(self);
    self->repeated_keys++;
    self->found.checked_overlaps += overlaps;
    if (!joiner_check_missing_rows(self, error) || !holders_are_equal(self, &equal, error) ||
        (overlaps &&
         !list_copies(self, (text){self->order.bytes, self->key_order_length}, error))) {
        return false;
    }
    if (equal) {
        return true;
    }
    self->found.by_kind[OBSTRUCTION_DUPLICATE_KEY]++;
    for (size_t i = 0; i < self->holder_count; i++) {
        self->views[self->holders[i].view].duplicate_keys += self->holders[i].cells == NULL;
    }
    return list_unequal_rows(self, error);
}

bool joiner_describe_rows(joiner *self, const key_holder *held, bool wrapped, entry *item,
                          datum *list, shf_error *error) {
    sorted_runs sorted;
    sorted_item row = {0};
    bool ok = sort_rows(self, held, held, &sorted, error) && sorted_runs_next(&sorted, &row, error);
    while (ok && row.order.bytes != NULL) {
        datum *record = datum_add_record(&item->pool, list, NULL);
        if (wrapped) {
            datum_add_text(&item->pool, record, "view", self->found.view_names[held->view]);
            record = datum_add_record(&item->pool, record, "row");
        }
        describe_row(self, held->view, row.order, &item->pool, record);
        ok = sorted_runs_next(&sorted, &row, error);
    }
    sorted_runs_clear(&sorted);
    return ok;
}
