#include "core/tables/twins.h"

#include "core/base/order.h"
#include "core/result/finding.h"
#include "core/tables/join/hint.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* Rows are compared each with each, so a long listing is taken a block at a time. */
    BLOCK_ROWS = 1024,
    MOST_CELLS_TOLD = 3
};

typedef struct listed_row {
    packed_entry *packed;
    datum *record;
    const datum *cells;
    uint32_t *values; /* a number for each cell, equal where the values are */
} listed_row;

typedef struct row_block {
    listed_row *rows;
    size_t count;
    size_t width;
    name_table values;
    workspace room;
    arena pool;
} row_block;

static bool read_row(row_block *block, packed_entry *packed, shf_error *error) {
    listed_row *row = &block->rows[block->count++];
    row->packed = packed;
    row->record = packed_record(packed, &block->pool);
    row->cells = datum_get(datum_get(row->record, "at"), "row");
    row->values = arena_allocate(&block->pool, block->width, sizeof *row->values);
    bool ok = arena_check(&block->pool, error);
    const datum *item = datum_first(row->cells);
    for (size_t i = 0; ok && item != NULL && i < block->width; i++, item = item->next) {
        row->values[i] = NO_NAME;
        ok = item->type == SHF_FIELD_NULL ||
             name_table_add(&block->values, datum_text(item), &row->values[i], error);
    }
    return ok;
}

static uint64_t copies_in_group(const datum *group) {
    return strtoull(datum_text(datum_get(group, "value")).bytes, NULL, 10);
}

static uint64_t copies_in_view(const listed_row *row, text view) {
    for (const datum *group = datum_first(datum_get(row->record, "values")); group != NULL;
         group = group->next) {
        for (const datum *name = datum_first(datum_get(group, "views")); name != NULL;
             name = name->next) {
            if (text_equal(datum_text(name), view)) {
                return copies_in_group(group);
            }
        }
    }
    return 0;
}

/* The first view that has the most copies, or the fewest. */
static text extreme_view(const listed_row *row, bool most) {
    const datum *best = datum_first(datum_get(row->record, "values"));
    for (const datum *group = best; group != NULL; group = group->next) {
        int order = compare_unsigned(copies_in_group(group), copies_in_group(best));
        best = order == (most ? 1 : -1) ? group : best;
    }
    return datum_text(datum_first(datum_get(best, "views")));
}

static size_t count_differences(const uint32_t *a, const uint32_t *b, size_t width, size_t limit) {
    size_t count = 0;
    for (size_t i = 0; i < width && count < limit; i++) {
        count += a[i] != b[i];
    }
    return count;
}

/*
 * A row that `lacker` has too often, as this one too seldom, with at most half its cells different.
 * The fewest differences win, then the nearest in order.
 */
static const listed_row *find_twin(const row_block *block, size_t at, text lacker) {
    const listed_row *row = &block->rows[at];
    const text holder = extreme_view(row, true);
    const listed_row *best = NULL;
    size_t least = block->width / 2 + 1;
    for (size_t step = 2; least > 1 && step < 2 * block->count; step++) {
        size_t index = step % 2 == 0 ? at + step / 2 : at - step / 2;
        if (index >= block->count) {
            continue;
        }
        const listed_row *other = &block->rows[index];
        size_t count = count_differences(row->values, other->values, block->width, least);
        if (count > 0 && count < least &&
            copies_in_view(other, lacker) > copies_in_view(other, holder)) {
            best = other;
            least = count;
        }
    }
    return best;
}

static void describe_origin(const listed_row *twin, text view, arena *pool, datum *record) {
    const datum *origin = datum_first(datum_get(twin->record, "provenance"));
    while (origin != NULL && !text_equal(datum_text(datum_get(origin, "view")), view)) {
        origin = origin->next;
    }
    if (origin == NULL) {
        datum_add_text(pool, record, "view", view);
    }
    for (const datum *field = datum_first(origin); field != NULL; field = field->next) {
        datum_add_copy(pool, record, field->name, field);
    }
}

static void write_value(buffer *out, const datum *value) {
    if (value->type == SHF_FIELD_NULL) {
        buffer_add_string(out, "blank");
    } else {
        buffer_format(out, "\"%.*s\"", TEXT_ARG(datum_text(value)));
    }
}

static void describe_cells(const listed_row *row, const listed_row *twin, arena *pool, datum *list,
                           buffer *message) {
    size_t count = 0;
    const datum *own = datum_first(row->cells);
    for (const datum *other = datum_first(twin->cells); own != NULL && other != NULL;
         own = own->next, other = other->next) {
        if (own->name == NULL ||
            (own->type == other->type && text_equal(datum_text(own), datum_text(other)))) {
            continue;
        }
        datum *record = datum_add_record(pool, list, NULL);
        datum_add_string(pool, record, "column", own->name);
        datum_add_copy(pool, record, "value", own);
        datum_add_copy(pool, record, "twin_value", other);
        if (count++ < MOST_CELLS_TOLD) {
            buffer_format(message, "%s %s is ", count == 1 ? "" : ";", own->name);
            write_value(message, other);
            buffer_add_string(message, ", not ");
            write_value(message, own);
        }
    }
    if (count > MOST_CELLS_TOLD) {
        buffer_format(message, "; and %zu more", count - MOST_CELLS_TOLD);
    }
}

/* `views` are those of the row and of its twin. Only the values as reported are at hand. */
static void advise_on_cell(buffer *hint, const datum *difference, const text views[2],
                           bool is_alone, workspace *room) {
    const column_rule rule = {.name = datum_text(datum_get(difference, "column"))};
    const datum *values[] = {datum_get(difference, "value"), datum_get(difference, "twin_value")};
    styled_cell cells[2];
    for (size_t i = 0; i < 2; i++) {
        const bool is_blank = values[i]->type == SHF_FIELD_NULL;
        const text spelling = is_blank ? text_of("") : datum_text(values[i]);
        if (!is_blank && spelling.length == 0) {
            return;
        }
        cells[i] =
            (styled_cell){cell_of(&rule, &PLAIN_DIALECT, spelling, CELL_WRITTEN), &PLAIN_DIALECT};
    }
    const size_t remedy = remedy_find(&rule, cells, 2, room);
    if (remedy >= KEYED_REMEDY) {
        return;
    }
    buffer_add_string(hint, hint->length > 0 ? " " : "");
    if (!is_alone) {
        buffer_format(hint, "Column %.*s: ", TEXT_ARG(rule.name));
    }
    remedy_write(hint, remedy, rule.name, views[remedy_subject(remedy, &rule, cells, 2, room)]);
    buffer_add_char(hint, '.');
}

static bool add_hint(row_block *block, datum *record, const datum *differences, const text views[2],
                     shf_error *error) {
    buffer hint = {0};
    const datum *item = datum_first(differences);
    for (size_t i = 0; item != NULL && i < MOST_CELLS_TOLD; i++, item = item->next) {
        advise_on_cell(&hint, item, views, datum_count(differences) == 1, &block->room);
    }
    if (hint.length > 0 && datum_get(record, "hint") == NULL) {
        datum_add_text(&block->pool, record, "hint", buffer_text(&hint));
    }
    bool ok = buffer_check(&hint, error) && arena_check(&block->room.pool, error);
    buffer_clear(&hint);
    arena_reset(&block->room.pool);
    return ok;
}

static bool add_twin(row_block *block, size_t at, shf_error *error) {
    const listed_row *row = &block->rows[at];
    const text lacker = extreme_view(row, false);
    const listed_row *twin = find_twin(block, at, lacker);
    if (twin == NULL) {
        return true;
    }
    arena *pool = &block->pool;
    datum *record = datum_add_record(pool, row->record, "twin");
    describe_origin(twin, lacker, pool, record);
    buffer message = {0};
    buffer_add(&message, datum_text(datum_get(row->record, "message")));
    buffer_format(&message, " \"%.*s\" has one like it", TEXT_ARG(lacker));
    if (datum_get(record, "line") != NULL) {
        buffer_format(&message, " on line %" PRId64, datum_integer(datum_get(record, "line")));
    }
    buffer_add_string(&message, ", where");
    datum *differences = datum_add_list(pool, record, "cells");
    describe_cells(row, twin, pool, differences, &message);
    buffer_add_char(&message, '.');
    datum_remove(row->record, "message");
    datum_add_text(pool, row->record, "message", buffer_text(&message));
    const entry item = {.order = packed_order(row->packed), .record = row->record};
    packed_entry packed = {0};
    const text views[] = {extreme_view(row, true), lacker};
    bool ok = buffer_check(&message, error) && arena_check(pool, error) &&
              add_hint(block, row->record, differences, views, error) && arena_check(pool, error) &&
              entry_pack(&packed, &item, error);
    if (ok) {
        free(row->packed->bytes);
        *row->packed = packed;
    }
    buffer_clear(&message);
    return ok;
}

static bool describe_block(packed_entry *entries, size_t count, size_t width, shf_error *error) {
    row_block block = {.width = width};
    block.rows = arena_allocate(&block.pool, count, sizeof *block.rows);
    bool ok = arena_check(&block.pool, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = finding_kind(packed_order(&entries[i])) != OBSTRUCTION_UNMATCHED_ROW ||
             read_row(&block, &entries[i], error);
    }
    for (size_t i = 0; ok && i < block.count; i++) {
        ok = add_twin(&block, i, error);
    }
    name_table_clear(&block.values);
    workspace_clear(&block.room);
    arena_clear(&block.pool);
    return ok;
}

static bool describe_listing(listing *list, size_t width, shf_error *error) {
    bool ok = true;
    for (size_t first = 0; ok && first < list->count; first += BLOCK_ROWS) {
        ok = describe_block(list->entries + first, smaller(list->count - first, BLOCK_ROWS), width,
                            error);
    }
    return ok;
}

bool twins_describe(result *found, shf_error *error) {
    listing *samples = &found->samples[OBSTRUCTION_UNMATCHED_ROW];
    size_t width = datum_count(datum_get(found->facts, "columns"));
    listing_sort(samples);
    return samples->count == 0 || (describe_listing(&found->findings, width, error) &&
                                   describe_listing(samples, width, error));
}
