/* Describes the findings and witnesses that are about whole rows, and how many each view has. */
#include "core/base/order.h"
#include "core/formats/json_write.h"
#include "core/tables/join/join.h"
#include "core/tables/whole_row.h"

#include <inttypes.h>

enum {
    MOST_ROWS_PINNED = 100,
    MOST_VIEWS_TOLD = 4
};

/* A view that takes part in a row or a repeated key. */
typedef struct view_copies {
    size_t view;
    uint64_t count;
} view_copies;

void describe_row(const joiner *self, size_t view, text row, arena *pool, datum *record) {
    const view_plan *holder = &self->plan->views[view];
    for (size_t i = holder->slot_count - holder->claim_count; i < holder->slot_count; i++) {
        const char *name = self->plan->columns[holder->slots[i].column].name.bytes;
        text value = row_next_value(&row);
        if (value.bytes == NULL) {
            datum_add_null(pool, record, name);
        } else {
            datum_add_text(pool, record, name, value);
        }
    }
}

static void describe_row_or_key(joiner *self, entry *item) {
    if (self->plan->key_count > 0) {
        describe_key(self, item);
        return;
    }
    datum *at = datum_add_record(&item->pool, item->record, "at");
    describe_row(self, self->holders[0].view, self->key, &item->pool,
                 datum_add_record(&item->pool, at, "row"));
}

static void describe_origins(joiner *self, entry *item, const key_holder *held) {
    for (size_t i = 0; i < smaller(copies_of(held), MOST_ROWS_SHOWN); i++) {
        finding_add_provenance(&self->found, item, held->view,
                               position_at(self->job, held->rows.rows[i].row.origin));
    }
}

/* A baseline accepts a repeated key only with these very rows. It ends the entry on failure. */
static bool pin_rows(joiner *self, const key_holder *holders, size_t count, entry *item,
                     shf_error *error) {
    uint64_t rows = 0;
    for (size_t i = 0; i < count; i++) {
        rows += copies_of(&holders[i]);
    }
    if (rows > MOST_ROWS_PINNED && self->found.findings.limit != SHF_ALL) {
        datum_add_null(&item->pool, item->record, FINDING_PIN);
        return true;
    }
    datum *list = datum_add_list(&item->pool, item->record, FINDING_PIN);
    for (size_t i = 0; i < count; i++) {
        if (!joiner_describe_rows(self, &holders[i], count > 1, item, list, error)) {
            arena_clear(&item->pool);
            return false;
        }
    }
    return true;
}

bool list_duplicate_key(joiner *self, const key_holder *twice, shf_error *error) {
    text order = joiner_order(self, twice->view, 0);
    if (!finding_wanted(&self->found, OBSTRUCTION_DUPLICATE_KEY, order)) {
        return true;
    }
    entry item = finding_begin(&self->found, OBSTRUCTION_DUPLICATE_KEY, order);
    describe_key(self, &item);
    finding_add_view(&self->found, &item, item.record, twice->view);
    datum_add_count(&item.pool, item.record, "count", twice->row_count);
    describe_origins(self, &item, twice);
    datum_add_format(&item.pool, item.record, "message",
                     "\"%.*s\" has %" PRIu64 " rows with this key, and so claims nothing there.",
                     TEXT_ARG(self->found.view_names[twice->view]), twice->row_count);
    buffer *hint = workspace_begin(&self->room);
    buffer_add_string(hint,
                      "Add the column that tells these rows apart to the key. To add them up, "
                      "set \"rollup\": \"sum\" on view ");
    json_write_string(hint, self->found.view_names[twice->view]);
    buffer_add_char(hint, '.');
    if (!self->plan->gluing) {
        buffer_format(hint, " %s", waiver_hint(ALLOW_REPEATED_KEYS));
    }
    datum_add_text(&item.pool, item.record, "hint", workspace_keep(&self->room));
    return pin_rows(self, twice, 1, &item, error) && finding_keep(&self->found, &item, error);
}

/* The holders, and if `with_absent` also the views that should be. NULL marks the room's pool. */
static view_copies *list_views(joiner *self, bool with_absent, size_t *count) {
    const table_plan *plan = self->plan;
    view_copies *views = arena_allocate(&self->room.pool, plan->view_count, sizeof *views);
    *count = 0;
    for (size_t view = 0, next = 0; views != NULL && view < plan->view_count; view++) {
        if (next < self->holder_count && self->holders[next].view == view) {
            views[(*count)++] = (view_copies){view, copies_of(&self->holders[next++])};
        } else if (with_absent && !plan->views[view].partial) {
            views[(*count)++] = (view_copies){view, 0};
        }
    }
    return views;
}

/* Adds "views", "values" and "provenance". True if all have as many. */
static bool describe_copies(joiner *self, entry *item, const view_copies *views, size_t count) {
    size_t groups = 0;
    for (size_t i = 0; i < count; i++) {
        finding_add_view(&self->found, item, item->record, views[i].view);
    }
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (views[first].count != views[i].count) {
            first++;
        }
        if (first < i) {
            continue;
        }
        datum *group = finding_add_value(item);
        groups++;
        datum_add_format(&item->pool, group, "value", "%" PRIu64, views[i].count);
        for (size_t k = i; k < count; k++) {
            if (views[k].count == views[i].count) {
                finding_add_view(&self->found, item, group, views[k].view);
            }
        }
    }
    for (size_t i = 0; i < self->holder_count && i < MOST_ROWS_SHOWN; i++) {
        describe_origins(self, item, &self->holders[i]);
    }
    return groups == 1;
}

/* As in `: 2 in "a", none in "b".` */
static void tell_copies(joiner *self, entry *item, const char *opening, const view_copies *views,
                        size_t count) {
    buffer *message = workspace_begin(&self->room);
    buffer_add_string(message, opening);
    for (size_t i = 0; i < count && count <= MOST_VIEWS_TOLD; i++) {
        buffer_add_string(message, i == 0 ? ": " : ", ");
        if (views[i].count == 0) {
            buffer_add_string(message, "none");
        } else {
            buffer_format(message, "%" PRIu64, views[i].count);
        }
        buffer_format(message, " in \"%.*s\"", TEXT_ARG(self->found.view_names[views[i].view]));
    }
    buffer_add_char(message, '.');
    datum_add_text(&item->pool, item->record, "message", workspace_keep(&self->room));
}

bool list_unequal_rows(joiner *self, shf_error *error) {
    text order = joiner_order(self, 0, 0);
    if (!finding_wanted(&self->found, OBSTRUCTION_DUPLICATE_KEY, order)) {
        return true;
    }
    size_t count = 0;
    const view_copies *views = list_views(self, false, &count);
    entry item = finding_begin(&self->found, OBSTRUCTION_DUPLICATE_KEY, order);
    describe_key(self, &item);
    if (describe_copies(self, &item, views, count)) {
        datum_add_format(&item.pool, item.record, "message",
                         "Each view has %" PRIu64 " rows with this key, but their values differ.",
                         copies_of(self->holders));
    } else {
        tell_copies(self, &item, "The views differ in their number of rows with this key", views,
                    count);
    }
    return pin_rows(self, self->holders, self->holder_count, &item, error) &&
           finding_keep(&self->found, &item, error);
}

bool list_unmatched_row(joiner *self, shf_error *error) {
    self->order.length = 0;
    row_add_order(&self->order, self->key);
    text order = buffer_text(&self->order);
    if (joiner_streams(self) && !stream_unmatched_row(self, order, error)) {
        return false;
    }
    if (!finding_wanted(&self->found, OBSTRUCTION_UNMATCHED_ROW, order)) {
        return true;
    }
    size_t count = 0;
    const view_copies *views = list_views(self, true, &count);
    entry item = finding_begin(&self->found, OBSTRUCTION_UNMATCHED_ROW, order);
    describe_row_or_key(self, &item);
    describe_copies(self, &item, views, count);
    tell_copies(self, &item, "The views differ in their copies of this row", views, count);
    return finding_keep(&self->found, &item, error);
}

bool list_copies(joiner *self, text place, shf_error *error) {
    for (const key_holder *held = self->holders; held < self->holders + self->holder_count;
         held++) {
        buffer *order = workspace_begin(&self->room);
        buffer_add(order, place);
        order_add_count(order, held->view);
        if (!buffer_check(order, error)) {
            return false;
        }
        if (!listing_wants(&self->found.witnesses, buffer_text(order))) {
            break;
        }
        entry item = witness_begin(&self->found, held->view, buffer_text(order));
        describe_row_or_key(self, &item);
        datum_add_format(&item.pool, item.record, "value", "%" PRIu64, copies_of(held));
        if (!listing_take(&self->found.witnesses, &item, error)) {
            return false;
        }
    }
    return true;
}
