#include "core/result/csv_record.h"

#include "core/formats/csv.h"

/* A vector of one number is that number, but an index keeps its brackets. */
static text spell(arena *pool, const datum *value, bool always_brackets) {
    if (value == NULL || value->type != SHF_FIELD_LIST) {
        return datum_text(value);
    }
    if (!always_brackets && datum_count(value) == 1) {
        return datum_text(value->first);
    }
    buffer spelling = {0};
    buffer_add_char(&spelling, '[');
    for (const datum *item = value->first; item != NULL; item = item->next) {
        buffer_add(&spelling, datum_text(item));
        buffer_add_string(&spelling, item->next == NULL ? "" : ", ");
    }
    buffer_add_char(&spelling, ']');
    text kept = arena_copy(pool, buffer_text(&spelling));
    pool->failed |= spelling.failed;
    buffer_clear(&spelling);
    return kept;
}

static void add_place(csv_writer *writer, arena *pool, const datum *at) {
    const datum *key = datum_get(at, "key") != NULL ? datum_get(at, "key") : datum_get(at, "row");
    if (key == NULL) {
        csv_skip_key(writer);
    }
    for (const datum *part = datum_first(key); part != NULL; part = part->next) {
        csv_add_field(writer, datum_text(part));
    }
    for (const char *const *part = writer->sink->traits->place_parts; *part != NULL; part++) {
        csv_add_field(writer, spell(pool, datum_get(at, *part), true));
    }
}

/* A view that wraps around, or has two paths, can claim several values at one place. */
static void set_cells(const csv_sink *sink, arena *pool, const datum *views, text value,
                      text *cells) {
    for (const datum *name = datum_first(views); name != NULL; name = name->next) {
        uint32_t view = name_table_find(&sink->views, datum_text(name));
        if (view != NO_NAME) {
            cells[view] = cells[view].bytes == NULL
                              ? value
                              : arena_format(pool, "%s | %s", cells[view].bytes, value.bytes);
        }
    }
}

/* A finding with no values still has to say which views it is about. */
static text mark_of(obstruction_kind kind) {
    return text_of(text_starts_with(text_of(OBSTRUCTION_NAMES[kind]), "missing_") ? "(missing)"
                                                                                  : "(this view)");
}

static void add_views(csv_writer *writer, obstruction_kind kind, entry *item) {
    const csv_sink *sink = writer->sink;
    arena *pool = &item->pool;
    text *cells = arena_allocate(pool, sink->views.count, sizeof *cells);
    if (cells == NULL) {
        return;
    }
    const datum *first = datum_first(datum_get(item->record, "values"));
    for (const datum *group = first; group != NULL; group = group->next) {
        text value = spell(pool, datum_get(group, "value"), false);
        set_cells(sink, pool, datum_get(group, "views"), value, cells);
    }
    if (first == NULL) {
        set_cells(sink, pool, datum_get(item->record, "views"), mark_of(kind), cells);
    }
    for (size_t view = 0; view < sink->views.count; view++) {
        text value = cells[view].bytes == NULL ? text_of("") : cells[view];
        if (sink->traits->claims_numbers) {
            /* -inf and -5/9 are nobody's text, so they need no guard. */
            buffer_add_char(&writer->item, ',');
            csv_write_field(&writer->item, value);
        } else {
            csv_add_field(writer, value);
        }
    }
}

bool csv_add_record(csv_writer *writer, obstruction_kind kind, text order, entry *item,
                    shf_error *error) {
    entry_describe(item);
    writer->sink->record_count++;
    csv_begin_finding(writer, kind, order);
    csv_begin_line(writer);
    add_place(writer, &item->pool, datum_get(item->record, "at"));
    csv_add_field(writer, datum_text(datum_get(item->record, "gap")));
    add_views(writer, kind, item);
    return arena_check(&item->pool, error) && csv_end_finding(writer, error);
}
