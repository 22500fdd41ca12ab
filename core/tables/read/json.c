/* Reads JSON and JSON Lines. The fields are the members of all rows. */
#include "core/tables/read/reader.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/threads.h"
#include "core/formats/json_fields.h"
#include "core/formats/json_write.h"
#include "core/formats/text_source.h"
#include "core/tables/read/json_members.h"
#include "core/value/scan.h"

#include <stdlib.h>

enum {
    CHUNK_ROWS = 1024,
    MOST_BATCH_CELLS = 1 << 16
};

typedef struct json_source {
    member_names names;
    json_document parsed;
    const json_document *document; /* `parsed`, or the problem file */
    const json_node **rows;
    size_t row_count;
} json_source;

/* A batch holds only the members that its rows have, in a chain for each field. */
typedef struct member_cell {
    cell item;
    uint32_t field;
    uint32_t row;
    uint32_t earlier; /* in its chain, plus 1 */
} member_cell;

typedef struct json_cursor {
    json_document line;
    member_cell *cells;
    size_t cell_count;
    size_t cell_capacity;
    uint32_t *latest; /* for each field, its last cell plus 1 */
    size_t field_capacity;
    size_t filled_fields;
    workspace room;
    /* In a document. */
    size_t end_row;
    size_t offset;
    uint64_t line_number;
} json_cursor;

/* The offset of the first line that starts at or after `offset`, which is not 0. */
static size_t line_start_from(text whole, size_t offset) {
    const char *feed = memchr(whole.bytes + offset - 1, '\n', whole.length - offset + 1);
    return feed == NULL ? whole.length : (size_t)(feed - whole.bytes) + 1;
}

/* It looks no further than the chunk, or each chunk of a long line would read to that line's end.
 */
static size_t guess_line_start(const table_source *source, size_t offset) {
    text whole = source->file.contents;
    return line_start_from((text){whole.bytes, smaller(whole.length, offset + CHUNK_BYTES)},
                           offset);
}

/* Each line is a row, without fields. */
static bool split_lines(row_cursor *cursor, text rest, size_t wanted, shf_error *error) {
    csv_index *index = &cursor->index;
    index->base = rest.bytes;
    index->fault = CSV_SOUND;
    index->comment_lines = 0;
    size_t start = 0;
    for (size_t row = 0;; row++) {
        if (!reserve(&index->rows, &index->row_capacity, row + 1, sizeof *index->rows, error)) {
            return false;
        }
        index->rows[row] = (csv_row){.start = (uint32_t)start, .line = (uint32_t)row};
        index->row_count = row;
        if (start >= wanted) {
            return true;
        }
        start = line_start_from(rest, start + 1);
        if (start > CSV_MAX_ROW) {
            index->fault = CSV_LONG_ROW;
            index->fault_offset = index->rows[row].start;
            return true;
        }
    }
}

static bool expect_row(const json_document *document, const json_node *node, shf_error *error) {
    return json_type_of(node) == JSON_OBJECT ||
           fail_input(error, json_position(document, node),
                      "a row must be an object, such as {\"id\": 1}");
}

static text trim_line_end(text line) {
    while (line.length > 0 && is_among(line.bytes[line.length - 1], " \t\r\n")) {
        line.length--;
    }
    return line;
}

static text line_at(const csv_index *index, size_t row) {
    size_t start = index->rows[row].start;
    return (text){index->base + start, index->rows[row + 1].start - start};
}

/* Sets `row` to the object on a line, or to NULL if the line is empty. */
static bool parse_line(json_document *document, position at, text line, const json_node **row,
                       shf_error *error) {
    line = trim_line_end(line);
    *row = NULL;
    if (line.length == 0) {
        return true;
    }
    document->lines_before = at.line - 1;
    if (!json_parse(document, at.file, line, error) ||
        !expect_row(document, document->nodes, error)) {
        return false;
    }
    *row = document->nodes;
    return true;
}

/* Adds the remedy to a document's error, if its first line is a row by itself. */
static bool fail_as_document(const table_source *source, shf_error *error) {
    text body = text_after(source->file.contents, source->body);
    if (error->status != SHF_BAD_INPUT || body.length == 0) {
        return false;
    }
    json_document first = {0};
    const json_node *row = NULL;
    shf_error unused;
    if (parse_line(&first, (position){.line = 1}, (text){body.bytes, line_start_from(body, 1)},
                   &row, &unused) &&
        row != NULL) {
        error_set_input(error, NOWHERE,
                        "%s; for one object on each line, set \"format\": \"jsonl\" on the view",
                        error->message);
    }
    json_document_clear(&first);
    return false;
}

static bool find_list(table_source *source, const table_view *view, const json_node **list,
                      shf_error *error) {
    json_source *json = source->state;
    json_document *document = &json->parsed;
    json->document = document;
    if (!json_parse(document, source->shown, source->file.contents, error)) {
        return fail_as_document(source, error);
    }
    if (!json_index_positions(document, error)) {
        return false;
    }
    *list = document->nodes;
    if (view->pointer.bytes != NULL &&
        !json_follow_pointer(document, *list, view->pointer, list, error)) {
        return false;
    }
    return json_type_of(*list) == JSON_LIST ||
           fail_input(error, json_position(document, *list),
                      "the rows must be a list of objects; if the list is a member such as data, "
                      "set \"pointer\": \"/data\" on the view; "
                      "for one object on each line, set \"format\": \"jsonl\" on the view");
}

static bool start_source(table_source *source, shf_error *error) {
    source->marks_empty_text = true;
    source->state = allocate(1, sizeof(json_source), error);
    return source->state != NULL;
}

static bool open_document(table_source *source, const source_request *request, shf_error *error) {
    const json_node *list = request->view->rows;
    if (!start_source(source, error)) {
        return false;
    }
    json_source *json = source->state;
    if (list != NULL) {
        json->document = &request->problem->source;
        source->shown = json->document->file;
    } else if (!find_list(source, request->view, &list, error)) {
        return false;
    }
    json->rows = arena_allocate(request->pool, json_count(list), sizeof(const json_node *));
    if (!arena_check(request->pool, error)) {
        return false;
    }
    for (const json_node *row = json_first(list); row != NULL; row = json_next(row)) {
        if (!expect_row(json->document, row, error) ||
            !member_names_add_row(&json->names, row, request->paths, error)) {
            return false;
        }
        json->rows[json->row_count++] = row;
    }
    source->chunk_count = (json->row_count + CHUNK_ROWS - 1) / CHUNK_ROWS;
    source->size = (uint64_t)source->chunk_count * CHUNK_BYTES;
    return member_names_give(&json->names, source, request->pool, error);
}

typedef struct member_search {
    table_source *source;
    size_t stripe_bytes;
    const name_table *paths;
    member_names *found; /* for each stripe */
} member_search;

/* Bad lines after the first row wait for the scan, which reports errors in file order. */
static bool list_stripe(void *shared, size_t stripe, size_t worker, shf_error *error) {
    (void)worker;
    const member_search *search = shared;
    table_source *source = search->source;
    text whole = source->file.contents;
    size_t start = source->body + stripe * search->stripe_bytes;
    size_t end = start + search->stripe_bytes;
    json_document document = {0};
    size_t rows = 0;
    bool ok = true;
    start = stripe > 0 && start < whole.length ? line_start_from(whole, start) : start;
    for (position at = {source->shown, 1, 0}; ok && start < end && start < whole.length;
         at.line++) {
        size_t next = line_start_from(whole, start + 1);
        const json_node *row = NULL;
        if (!parse_line(&document, at, (text){whole.bytes + start, next - start}, &row, error)) {
            ok = (stripe > 0 || rows > 0) && error->status == SHF_BAD_INPUT;
        } else if (row != NULL) {
            rows++;
            ok = member_names_add_row(&search->found[stripe], row, search->paths, error);
        }
        text_source_release_behind(&source->file, start, next);
        start = next;
    }
    json_document_clear(&document);
    return ok;
}

static bool open_lines(table_source *source, const source_request *request, shf_error *error) {
    if (!start_source(source, error)) {
        return false;
    }
    json_source *json = source->state;
    size_t threads = request->options->threads;
    size_t length = source->file.contents.length - source->body;
    size_t stripes = length > threads * CHUNK_BYTES ? threads : 1;
    member_search search = {source, length / stripes + 1, request->paths,
                            allocate(stripes, sizeof(member_names), error)};
    if (search.found == NULL) {
        return false;
    }
    bool ok = run_tasks(threads, stripes, list_stripe, &search, error);
    for (size_t stripe = 0; stripe < stripes; stripe++) {
        ok = ok && member_names_merge(&json->names, &search.found[stripe], error);
        member_names_clear(&search.found[stripe]);
    }
    free(search.found);
    source_cut_text(source);
    return ok && member_names_give(&json->names, source, request->pool, error);
}

static void close_source(table_source *source) {
    json_source *json = source->state;
    member_names_clear(&json->names);
    json_document_clear(&json->parsed);
    free(json);
}

/* NULL on failure. */
static json_cursor *state_of(row_cursor *cursor, shf_error *error) {
    if (cursor->state == NULL) {
        cursor->state = allocate(1, sizeof(json_cursor), error);
    }
    return cursor->state;
}

static json_cursor *start_batch(row_cursor *cursor, shf_error *error) {
    json_cursor *self = state_of(cursor, error);
    cursor->count = 0;
    if (self == NULL) {
        return NULL;
    }
    arena_reset(&self->room.pool);
    for (size_t i = 0; i < self->cell_count; i++) {
        self->latest[self->cells[i].field] = 0;
    }
    self->cell_count = self->filled_fields = 0;
    if (self->field_capacity < cursor->source->name_count) {
        free(self->latest);
        self->latest = allocate(cursor->source->name_count, sizeof *self->latest, error);
        self->field_capacity = self->latest == NULL ? 0 : cursor->source->name_count;
    }
    return self->field_capacity < cursor->source->name_count ? NULL : self;
}

static bool has_room(const row_cursor *cursor) {
    const json_cursor *self = cursor->state;
    return cursor->count < cursor->most_rows &&
           cursor->count * self->filled_fields < MOST_BATCH_CELLS;
}

/* Its text is copied, or borrowed from the file. */
static bool add_cell(row_cursor *cursor, uint32_t field, const json_node *value, position at,
                     shf_error *error) {
    json_cursor *self = cursor->state;
    text spelling = json_text(value);
    cell_form form = json_type_of(value) == JSON_STRING ? CELL_WRITTEN : CELL_LITERAL;
    if (json_is_container(value)) {
        json_write_compact(workspace_begin(&self->room), value);
        spelling = workspace_keep(&self->room);
        form = CELL_NESTED;
    } else if (value->is_decoded) {
        spelling = arena_copy(&self->room.pool, spelling);
    }
    if (spelling.length > CSV_MAX_CELL) {
        return fail_input(error, at, "a cell is longer than the limit of 16 MiB");
    }
    if (field == NO_NAME) {
        return fail_input(error, at, "the file changed while it was being read");
    }
    if (json_type_of(value) == JSON_NULL) {
        return true;
    }
    if (self->cell_count == self->cell_capacity &&
        !reserve(&self->cells, &self->cell_capacity, self->cell_count + 1, sizeof *self->cells,
                 error)) {
        return false;
    }
    self->filled_fields += self->latest[field] == 0;
    self->cells[self->cell_count++] =
        (member_cell){{spelling.bytes, (uint32_t)spelling.length, form},
                      field,
                      (uint32_t)cursor->count,
                      self->latest[field]};
    self->latest[field] = (uint32_t)self->cell_count;
    return true;
}

static bool add_row(row_cursor *cursor, const json_node *object, position at, shf_error *error) {
    const table_source *source = cursor->source;
    const name_table *members = &((const json_source *)source->state)->names.members;
    uint32_t field = NO_NAME;
    for (const json_node *value = json_first(object); value != NULL; value = json_next(value)) {
        field = find_member(members, json_text(json_name(value)), field + 1);
        if (!add_cell(cursor, field, value, at, error)) {
            return false;
        }
    }
    for (field = (uint32_t)members->count; field < source->name_count; field++) {
        const json_node *value = find_nested_member(object, source->written_names[field]);
        if (value != NULL && !add_cell(cursor, field, value, at, error)) {
            return false;
        }
    }
    cursor->lines[cursor->count++] = at.line;
    return arena_check(&((json_cursor *)cursor->state)->room.pool, error);
}

static size_t count_lines(const row_cursor *cursor) {
    size_t count = 0;
    for (size_t row = 0; row < cursor->index.row_count; row++) {
        count += trim_line_end(line_at(&cursor->index, row)).length > 0;
    }
    return count;
}

static bool next_lines(row_cursor *cursor, shf_error *error) {
    const csv_index *index = &cursor->index;
    json_cursor *self = start_batch(cursor, error);
    bool ok = self != NULL;
    while (ok && cursor->next_row < index->row_count && has_room(cursor)) {
        position at = {cursor->source->shown, cursor->first_line + cursor->next_row, 0};
        text line = line_at(index, cursor->next_row++);
        const json_node *object = NULL;
        cursor->failed_line = at.line;
        ok = parse_line(&self->line, at, line, &object, error) &&
             (object == NULL || add_row(cursor, object, at, error));
    }
    return ok;
}

static bool seek_in_document(row_cursor *cursor, size_t chunk, shf_error *error) {
    const json_source *json = cursor->source->state;
    json_cursor *self = state_of(cursor, error);
    if (self == NULL) {
        return false;
    }
    cursor->next_row = chunk * CHUNK_ROWS;
    cursor->has_long_rows = json->document->source.length > LONG_CHUNK;
    self->end_row = smaller(cursor->next_row + CHUNK_ROWS, json->row_count);
    self->offset = json_offset(json->document, json->rows[cursor->next_row]);
    self->line_number = json_position_at(json->document, self->offset).line;
    return true;
}

static size_t count_items(const row_cursor *cursor) {
    return ((const json_cursor *)cursor->state)->end_row - cursor->next_row;
}

static bool next_items(row_cursor *cursor, shf_error *error) {
    const json_source *json = cursor->source->state;
    json_cursor *self = start_batch(cursor, error);
    bool ok = self != NULL;
    while (ok && cursor->next_row < self->end_row && has_room(cursor)) {
        const json_node *object = json->rows[cursor->next_row++];
        size_t next = json_offset(json->document, object);
        text between = {json->document->source.bytes + self->offset, next - self->offset};
        self->line_number += position_of(NULL, between, between.length).line - 1;
        self->offset = next;
        cursor->failed_line = self->line_number;
        ok =
            add_row(cursor, object, (position){cursor->source->shown, self->line_number, 0}, error);
    }
    return ok;
}

static bool read_column(const row_cursor *cursor, uint32_t field, const uint32_t *rows,
                        size_t count, cell *out, arena *pool) {
    (void)pool;
    const json_cursor *self = cursor->state;
    /* The rows ascend, and the chain runs backward. */
    uint32_t next = self->latest[field];
    for (size_t i = count; i-- > 0;) {
        while (next > 0 && self->cells[next - 1].row > rows[i]) {
            next = self->cells[next - 1].earlier;
        }
        bool is_held = next > 0 && self->cells[next - 1].row == rows[i];
        out[i] = is_held ? self->cells[next - 1].item : BLANK_CELL;
    }
    return false;
}

static bool has_field(const row_cursor *cursor, uint32_t field) {
    return ((const json_cursor *)cursor->state)->latest[field] > 0;
}

static void clear_cursor(row_cursor *cursor) {
    json_cursor *self = cursor->state;
    json_document_clear(&self->line);
    workspace_clear(&self->room);
    free(self->cells);
    free(self->latest);
    free(self);
}

const table_reader JSON_LINES_READER = {.open = open_lines,
                                        .guess_row_start = guess_line_start,
                                        .split = split_lines,
                                        .count_rows = count_lines,
                                        .next_rows = next_lines,
                                        .column = read_column,
                                        .has_field = has_field,
                                        .clear_cursor = clear_cursor,
                                        .close = close_source,
                                        .reads_text = true};

const table_reader JSON_READER = {.open = open_document,
                                  .seek = seek_in_document,
                                  .count_rows = count_items,
                                  .next_rows = next_items,
                                  .column = read_column,
                                  .has_field = has_field,
                                  .clear_cursor = clear_cursor,
                                  .close = close_source,
                                  .reads_text = true};
