#include "reports/prose/table.h"

#include "core/base/order.h"

#define MOST_COLUMNS 12
#define MOST_BOXES 2
#define MOST_COCYCLE_PARTS 8

prose_table *prose_table_new(arena *pool, text title, size_t columns, size_t rows) {
    if (rows == 0 || columns == 0) {
        return NULL;
    }
    prose_table *table = arena_allocate(pool, 1, sizeof *table);
    text *cells = arena_allocate(pool, (rows + 1) * columns, sizeof *cells);
    cell_style *styles = arena_allocate(pool, columns, sizeof *styles);
    if (table == NULL || cells == NULL || styles == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < (rows + 1) * columns; i++) {
        cells[i] = NO_TEXT;
    }
    *table = (prose_table){title, columns, rows, cells, styles, cells + columns, NO_TEXT, NULL};
    return table;
}

static bool is_one_of(const char *name, const char *const *names) {
    while (*names != NULL && strcmp(name, *names) != 0) {
        names++;
    }
    return *names != NULL;
}

static bool is_magnitude(const datum *field) {
    return is_one_of(field->name,
                     (const char *const[]){"gap", "max_gap", "relative", "ULPs", "seconds", NULL});
}

static bool is_prose(const datum *field) {
    return is_one_of(field->name, (const char *const[]){"message", "statement", "assumptions",
                                                        "fallback_reason", "stage", NULL});
}

static text describe_sentences(arena *pool, const datum *field) {
    if (field->type != SHF_FIELD_LIST) {
        return phrase_plain(pool, datum_text(field));
    }
    buffer out = {0};
    for (const datum *item = datum_first(field); item != NULL; item = item->next) {
        buffer_format(&out, "%s%s", phrase_plain(pool, datum_text(item)).bytes,
                      item->next != NULL ? " " : "");
    }
    return phrase_keep(pool, &out);
}

/* "[0..3, 7]" for a box from [0, 7] to [3, 7]. */
static void add_box(buffer *out, const datum *box) {
    const datum *from = datum_first(datum_get(box, "from"));
    const datum *to = datum_first(datum_get(box, "to"));
    buffer_add_char(out, '[');
    for (; from != NULL && to != NULL; from = from->next, to = to->next) {
        buffer_add(out, datum_text(from));
        if (!text_equal(datum_text(from), datum_text(to))) {
            buffer_format(out, "..%s", datum_text(to).bytes);
        }
        buffer_add_string(out, from->next != NULL ? ", " : "");
    }
    buffer_add_char(out, ']');
}

static text describe_boxes(arena *pool, const datum *boxes) {
    buffer out = {0};
    size_t count = datum_count(boxes);
    const datum *box = datum_first(boxes);
    for (size_t i = 0; i < count && i < MOST_BOXES; i++, box = box->next) {
        buffer_add_string(&out, i > 0 ? " " : "");
        add_box(&out, box);
    }
    if (count > MOST_BOXES) {
        buffer_format(&out, " and %zu more", count - MOST_BOXES);
    }
    return phrase_keep(pool, &out);
}

/* "150 (a, b); 149 (c)". */
static text describe_groups(arena *pool, const datum *groups) {
    buffer out = {0};
    for (const datum *group = datum_first(groups); group != NULL; group = group->next) {
        buffer_format(&out, "%s (%s)%s", phrase_value(pool, datum_get(group, "value")).bytes,
                      phrase_names(pool, datum_get(group, "views")).bytes,
                      group->next != NULL ? "; " : "");
    }
    return phrase_keep(pool, &out);
}

/* "U: [1, 0]; U → V: 2". */
static text describe_cocycle(arena *pool, const datum *parts) {
    buffer out = {0};
    size_t count = datum_count(parts);
    const datum *part = datum_first(parts);
    for (size_t i = 0; i < count && i < MOST_COCYCLE_PARTS; i++, part = part->next) {
        buffer_format(&out, "%s%s: %s", i > 0 ? "; " : "",
                      phrase_path(pool, datum_get(part, "opens")).bytes,
                      phrase_value(pool, datum_get(part, "value")).bytes);
    }
    if (count > MOST_COCYCLE_PARTS) {
        buffer_format(&out, " and %zu more", count - MOST_COCYCLE_PARTS);
    }
    return phrase_keep(pool, &out);
}

static text describe_field(arena *pool, const datum *field) {
    text name = text_of(field->name);
    if (text_is(name, "value")) {
        return phrase_value(pool, field);
    }
    if (field->type == SHF_FIELD_NULL) {
        return NO_TEXT;
    }
    if (is_magnitude(field)) {
        return phrase_magnitude(pool, datum_text(field));
    }
    if (is_prose(field)) {
        return describe_sentences(pool, field);
    }
    if (field->type == SHF_FIELD_NUMBER && datum_integer(field) > 0) {
        return phrase_count(pool, (uint64_t)datum_integer(field));
    }
    if (text_is(name, "at")) {
        return phrase_place(pool, field);
    }
    if (text_is(name, "path")) {
        return phrase_path(pool, field);
    }
    if (text_is(name, "cocycle")) {
        return describe_cocycle(pool, field);
    }
    if (text_is(name, "boxes")) {
        return describe_boxes(pool, field);
    }
    if (text_is(name, "values") && datum_get(datum_first(field), "views") != NULL) {
        return describe_groups(pool, field);
    }
    if (text_is(name, "array") && datum_text(field).length == 0) {
        return NO_TEXT;
    }
    bool is_empty_list = field->type == SHF_FIELD_LIST && field->first == NULL;
    return is_empty_list ? NO_TEXT : phrase_value(pool, field);
}

/* One example of each field that has something to show, in the order of the first record. */
static size_t choose_columns(arena *pool, const datum *const *records, size_t count,
                             const datum **columns) {
    size_t found = 0;
    for (const datum *field = datum_first(records[0]); field != NULL && found < MOST_COLUMNS;
         field = field->next) {
        for (size_t row = 0; row < count; row++) {
            const datum *example = datum_get(records[row], field->name);
            if (example != NULL && describe_field(pool, example).length > 0) {
                columns[found++] = example;
                break;
            }
        }
    }
    return found;
}

static cell_style style_of(const datum *field) {
    if (field->type == SHF_FIELD_NUMBER || is_magnitude(field)) {
        return CELL_NUMBER;
    }
    return is_prose(field) || field->type == SHF_FIELD_BOOL ? CELL_PROSE : CELL_CODE;
}

prose_table *prose_table_of_records(arena *pool, text title, const datum *records, size_t most) {
    size_t total = datum_count(records);
    size_t rows = smaller(total, most);
    const datum **kept = rows > 0 ? arena_allocate(pool, rows, sizeof(const datum *)) : NULL;
    if (kept == NULL) {
        return NULL;
    }
    const datum *record = datum_first(records);
    for (size_t row = 0; row < rows; row++, record = record->next) {
        kept[row] = record;
    }
    const datum *columns[MOST_COLUMNS];
    size_t column_count = choose_columns(pool, kept, rows, columns);
    prose_table *table = prose_table_new(pool, title, column_count, rows);
    if (table == NULL) {
        return NULL;
    }
    for (size_t column = 0; column < column_count; column++) {
        table->headers[column] = phrase_label(pool, columns[column]->name);
        table->styles[column] = style_of(columns[column]);
        for (size_t row = 0; row < rows; row++) {
            const datum *field = datum_get(kept[row], columns[column]->name);
            prose_table_row(table, row)[column] =
                field != NULL ? describe_field(pool, field) : NO_TEXT;
        }
    }
    if (rows < total) {
        table->note = arena_format(pool, "The JSON report has %s.",
                                   phrase_counted(pool, total - rows, "more row").bytes);
    }
    return table;
}

prose_table *prose_table_of_fields(arena *pool, text title, const datum *record) {
    prose_table *table = prose_table_new(pool, title, 2, datum_count(record));
    if (table == NULL) {
        return NULL;
    }
    table->headers[0] = text_of("field");
    table->headers[1] = text_of("value");
    table->styles[0] = CELL_PROSE;
    table->rows = 0;
    for (const datum *field = datum_first(record); field != NULL; field = field->next) {
        if (field->type != SHF_FIELD_NULL) {
            text *row = prose_table_row(table, table->rows++);
            row[0] = phrase_label(pool, field->name);
            row[1] = describe_field(pool, field);
        }
    }
    return table;
}

prose_table *prose_table_of_sentences(arena *pool, text title, const datum *sentences) {
    prose_table *table = prose_table_new(pool, title, 1, datum_count(sentences));
    if (table == NULL) {
        return NULL;
    }
    table->headers = NULL;
    table->styles[0] = CELL_PROSE;
    text *cell = table->cells;
    for (const datum *item = datum_first(sentences); item != NULL; item = item->next) {
        const datum *message = datum_get(item, "message");
        *cell++ = phrase_plain(pool, datum_text(message != NULL ? message : item));
    }
    return table;
}
