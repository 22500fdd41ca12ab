#include "core/tables/twins.h"

#include "core/base/order.h"
#include "core/result/finding.h"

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
    describe_cells(row, twin, pool, datum_add_list(pool, record, "cells"), &message);
    buffer_add_char(&message, '.');
    datum_remove(row->record, "message");
    datum_add_text(pool, row->record, "message", buffer_text(&message));
    packed_entry packed = {0};
    bool ok = buffer_check(&message, error) && arena_check(pool, error) &&
              entry_pack(&packed, packed_order(row->packed), row->record, error);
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
