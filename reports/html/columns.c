#include "reports/html/columns.h"

#include "reports/html/elements.h"

/* The characters that the views' headings share. */
#define HEADINGS_WIDTH 80

static const datum *item_at(const datum *container, size_t index) {
    const datum *item = datum_first(container);
    for (; item != NULL && index > 0; index--) {
        item = item->next;
    }
    return item;
}

static bool has_column(const finding_columns *columns, const char *field) {
    for (size_t i = 0; i < columns->place_count; i++) {
        if (strcmp(columns->places[i].field, field) == 0) {
            return true;
        }
    }
    return false;
}

static void add_column(finding_columns *columns, const char *field, size_t part, text heading) {
    if (columns->place_count < MOST_PLACE_COLUMNS) {
        columns->places[columns->place_count++] = (place_column){field, part, heading};
    }
}

static void add_place_field(arena *pool, const datum *key_names, const datum *field,
                            finding_columns *columns) {
    if (field == NULL || field->name == NULL || has_column(columns, field->name)) {
        return;
    }
    text name = text_of(field->name);
    if (text_is(name, "key") || text_is(name, "row")) {
        size_t part = 0;
        for (const datum *item = datum_first(field); item != NULL; item = item->next, part++) {
            const datum *named = item_at(key_names, part);
            text heading = named != NULL ? datum_text(named) : name;
            add_column(columns, field->name, part,
                       phrase_plain(pool, item->name != NULL ? text_of(item->name) : heading));
        }
    } else if (!text_is(name, "array") || datum_text(field).length > 0) {
        add_column(columns, field->name, WHOLE_FIELD,
                   text_is(name, "pointer") ? text_of("field") : phrase_label(pool, field->name));
    }
}

text place_column_cell(arena *pool, const place_column *column, const datum *finding) {
    const datum *field = datum_get(datum_get(finding, "at"), column->field);
    field = field != NULL ? field : datum_get(finding, column->field);
    if (field == NULL) {
        return NO_TEXT;
    }
    if (column->part != WHOLE_FIELD) {
        return phrase_value(pool, item_at(field, column->part));
    }
    if (field->type != SHF_FIELD_TEXT) {
        return phrase_value(pool, field);
    }
    /* Long pointers and tensors' names differ at their ends, so they are not cut. */
    bool is_root = strcmp(column->field, "pointer") == 0 && datum_text(field).length == 0;
    return is_root ? text_of("the root") : phrase_plain(pool, datum_text(field));
}

static void collect(arena *pool, const datum *name, name_table *views) {
    uint32_t id = 0;
    shf_error ignored;
    pool->failed |= !name_table_add(views, datum_text(name), &id, &ignored);
}

static void collect_list(arena *pool, const datum *record, name_table *views) {
    for (const datum *name = datum_first(datum_get(record, "views")); name != NULL;
         name = name->next) {
        collect(pool, name, views);
    }
}

void finding_collect_views(arena *pool, const datum *finding, name_table *views) {
    collect_list(pool, finding, views);
    for (const datum *group = datum_first(datum_get(finding, "values")); group != NULL;
         group = group->next) {
        collect_list(pool, group, views);
    }
    for (const datum *source = datum_first(datum_get(finding, "provenance")); source != NULL;
         source = source->next) {
        collect(pool, datum_get(source, "view"), views);
    }
}

static void choose_views(arena *pool, const result *found, const datum *findings,
                         finding_columns *columns) {
    name_table named = {0};
    for (const datum *finding = datum_first(findings);
         finding != NULL && named.count <= MOST_VIEW_COLUMNS; finding = finding->next) {
        finding_collect_views(pool, finding, &named);
    }
    text phrases[MOST_VIEW_COLUMNS] = {0};
    size_t count = 0;
    for (size_t view = 0;
         view < found->view_count && count < named.count && count < MOST_VIEW_COLUMNS; view++) {
        if (name_table_find(&named, found->view_names[view]) != NO_NAME) {
            columns->views[count] = found->view_names[view];
            phrases[count++] = phrase_plain(pool, found->view_names[view]);
        }
    }
    columns->labels =
        html_short_labels(pool, phrases, count, HEADINGS_WIDTH / (count > 0 ? count : 1));
    columns->view_count = count == named.count && columns->labels != NULL ? count : 0;
    name_table_clear(&named);
}

void finding_columns_of(arena *pool, const report *done, obstruction_kind kind,
                        const datum *findings, finding_columns *columns) {
    const datum *key_names = datum_get(datum_get(done->fields, "summary"), "key");
    *columns = (finding_columns){0};
    for (const datum *finding = datum_first(findings); finding != NULL; finding = finding->next) {
        for (const datum *field = datum_first(datum_get(finding, "at")); field != NULL;
             field = field->next) {
            add_place_field(pool, key_names, field, columns);
        }
        add_place_field(pool, NULL, datum_get(finding, "cover"), columns);
        columns->has_gap |= datum_text(datum_get(finding, "gap")).length > 0;
    }
    if (kind == OBSTRUCTION_MISMATCH || kind == OBSTRUCTION_DTYPE_MISMATCH ||
        kind == OBSTRUCTION_UNMATCHED_ROW || kind == OBSTRUCTION_MISSING_ROW ||
        kind == OBSTRUCTION_MISSING_FIELD) {
        choose_views(pool, &done->found, findings, columns);
    }
}
