/* Reads JSON and JSON Lines. The fields are the members of all rows. */
#include "core/tables/read/reader.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/threads.h"
#include "core/formats/json_fields.h"
#include "core/formats/json_write.h"
#include "core/formats/text_source.h"
#include "core/value/scan.h"

#include <stdlib.h>

enum {
    CHUNK_ROWS = 1024,
    MOST_BATCH_CELLS = 1 << 16
};

typedef struct json_source {
    name_table members;
    json_document parsed;
    const json_document *document; /* `parsed`, or the problem file */
    const json_node **rows;
} json_source;

typedef struct json_cursor {
    json_document line;
    cell *cells; /* for each row of the batch, one for each field */
    size_t cell_capacity;
    workspace room;
    /* In a document. */
    size_t end_row;
    size_t offset;
    uint64_t line_number;
} json_cursor;

/* The number of a member's name, or NO_NAME. Most rows list them in one order, so try `likely`. */
static inline uint32_t find_member(const name_table *members, text name, uint32_t likely) {
    if (likely < members->count && text_equal(members->names[likely], name)) {
        return likely;
    }
    return name_table_find(members, name);
}

/* The offset of the first line that starts at or after `offset`, which is not 0. */
static size_t line_start_from(text whole, size_t offset) {
    const char *feed = memchr(whole.bytes + offset - 1, '\n', whole.length - offset + 1);
    return feed == NULL ? whole.length : (size_t)(feed - whole.bytes) + 1;
}

static size_t guess_line_start(const table_source *source, size_t offset) {
    return line_start_from(source->file.contents, offset);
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

/* Sets `row` to the object on a line, or to NULL if the line is empty. */
static bool parse_line(json_document *document, position at, text line, const json_node **row,
                       shf_error *error) {
    while (line.length > 0 && is_among(line.bytes[line.length - 1], " \t\r\n")) {
        line.length--;
    }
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

static bool add_members(name_table *members, const json_node *row, shf_error *error) {
    uint32_t id = NO_NAME;
    for (const json_node *value = json_first(row); value != NULL; value = json_next(value)) {
        text name = json_text(json_name(value));
        id = find_member(members, name, id + 1);
        if (id == NO_NAME && !name_table_add(members, name, &id, error)) {
            return false;
        }
    }
    return true;
}

static bool find_list(table_source *source, const table_view *view, const json_node **list,
                      shf_error *error) {
    json_source *json = source->state;
    json_document *document = &json->parsed;
    json->document = document;
    if (!json_parse(document, source->shown, source->file.contents, error) ||
        !json_index_positions(document, error)) {
        return false;
    }
    *list = document->nodes;
    if (view->pointer.bytes != NULL &&
        !json_follow_pointer(document, *list, view->pointer, list, error)) {
        return false;
    }
    return json_type_of(*list) == JSON_LIST ||
           fail_input(error, json_position(document, *list),
                      "the rows must be a list of objects; set \"pointer\" to where the list is, "
                      "or \"format\" to \"jsonl\" for one object on each line");
}

static bool start_source(table_source *source, shf_error *error) {
    source->state = allocate(1, sizeof(json_source), error);
    return source->state != NULL;
}

static void name_fields(table_source *source) {
    const json_source *json = source->state;
    source->names = json->members.names;
    source->name_count = json->members.count;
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
    } else if (!source_open_text(source, request, error) ||
               !find_list(source, request->view, &list, error)) {
        return false;
    }
    json->rows = arena_allocate(request->pool, json_count(list), sizeof(const json_node *));
    if (!arena_check(request->pool, error)) {
        return false;
    }
    for (const json_node *row = json_first(list); row != NULL; row = json_next(row)) {
        if (!expect_row(json->document, row, error) || !add_members(&json->members, row, error)) {
            return false;
        }
        json->rows[source->row_count++] = row;
    }
    name_fields(source);
    source->chunk_count = (source->row_count + CHUNK_ROWS - 1) / CHUNK_ROWS;
    source->size = (uint64_t)source->chunk_count * CHUNK_BYTES;
    return true;
}

typedef struct member_search {
    table_source *source;
    size_t stripe_bytes;
    name_table *found; /* for each stripe */
    _Atomic uint64_t row_count;
} member_search;

/* Bad lines after the first row wait for the scan, which reports errors in file order. */
static bool list_stripe(void *shared, size_t stripe, size_t worker, shf_error *error) {
    (void)worker;
    member_search *search = shared;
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
            ok = add_members(&search->found[stripe], row, error);
        }
        text_source_release_behind(&source->file, start, next);
        start = next;
    }
    search->row_count += rows;
    json_document_clear(&document);
    return ok;
}

static bool open_lines(table_source *source, const source_request *request, shf_error *error) {
    if (!start_source(source, error) || !source_open_text(source, request, error)) {
        return false;
    }
    json_source *json = source->state;
    size_t threads = request->options->threads;
    size_t length = source->file.contents.length - source->body;
    size_t stripes = length > threads * CHUNK_BYTES ? threads : 1;
    member_search search = {source, length / stripes + 1,
                            allocate(stripes, sizeof(name_table), error), 0};
    if (search.found == NULL) {
        return false;
    }
    bool ok = run_tasks(threads, stripes, list_stripe, &search, error);
    for (size_t stripe = 0; stripe < stripes; stripe++) {
        name_table *found = &search.found[stripe];
        uint32_t id = 0;
        for (size_t i = 0; ok && i < found->count; i++) {
            ok = name_table_add(&json->members, found->names[i], &id, error);
        }
        name_table_clear(found);
    }
    free(search.found);
    source->row_count = search.row_count;
    name_fields(source);
    source_cut_text(source);
    return ok;
}

static void close_source(table_source *source) {
    json_source *json = source->state;
    name_table_clear(&json->members);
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
    if (self != NULL) {
        arena_reset(&self->room.pool);
    }
    return self;
}

static bool has_room(const row_cursor *cursor) {
    return cursor->count < cursor->most_rows &&
           cursor->count * cursor->source->name_count < MOST_BATCH_CELLS;
}

/* Its text is copied, or borrowed from the file. */
static bool add_row(row_cursor *cursor, const json_node *object, position at, shf_error *error) {
    const json_source *json = cursor->source->state;
    json_cursor *self = cursor->state;
    size_t width = json->members.count;
    if (!reserve(&self->cells, &self->cell_capacity, (cursor->count + 1) * width + 1, sizeof(cell),
                 error)) {
        return false;
    }
    cell *cells = self->cells + cursor->count * width;
    for (size_t i = 0; i < width; i++) {
        cells[i] = BLANK_CELL;
    }
    uint32_t field = NO_NAME;
    for (const json_node *value = json_first(object); value != NULL; value = json_next(value)) {
        text spelling = json_text(value);
        field = find_member(&json->members, json_text(json_name(value)), field + 1);
        if (json_is_container(value)) {
            json_write_compact(workspace_begin(&self->room), value);
            spelling = workspace_keep(&self->room);
        } else if (value->is_decoded) {
            spelling = arena_copy(&self->room.pool, spelling);
        }
        if (spelling.length > CSV_MAX_CELL) {
            return fail_input(error, at, "a cell is longer than the limit of 16 MiB");
        }
        if (field == NO_NAME) {
            return fail_input(error, at, "the file changed while it was being read");
        }
        if (json_type_of(value) != JSON_NULL) {
            cell_form form = json_type_of(value) == JSON_STRING ? CELL_WRITTEN : CELL_LITERAL;
            form = json_is_container(value) ? CELL_NESTED : form;
            cells[field] = (cell){spelling.bytes, (uint32_t)spelling.length, form};
        }
    }
    cursor->lines[cursor->count++] = at.line;
    return arena_check(&self->room.pool, error);
}

static bool next_lines(row_cursor *cursor, shf_error *error) {
    const csv_index *index = &cursor->index;
    json_cursor *self = start_batch(cursor, error);
    bool ok = self != NULL;
    while (ok && cursor->next_row < index->row_count && has_room(cursor)) {
        const csv_row *row = &index->rows[cursor->next_row++];
        text line = {index->base + row->start, row[1].start - row->start};
        position at = {cursor->source->shown, cursor->first_line + row->line, 0};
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
    self->end_row = smaller(cursor->next_row + CHUNK_ROWS, cursor->source->row_count);
    self->offset = json_offset(json->document, json->rows[cursor->next_row]);
    self->line_number = json_position_at(json->document, self->offset).line;
    return true;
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
    for (size_t i = 0; i < count; i++) {
        out[i] = self->cells[rows[i] * cursor->source->name_count + field];
    }
    return false;
}

static void clear_cursor(row_cursor *cursor) {
    json_cursor *self = cursor->state;
    json_document_clear(&self->line);
    workspace_clear(&self->room);
    free(self->cells);
    free(self);
}

const table_reader JSON_LINES_READER = {.open = open_lines,
                                        .guess_row_start = guess_line_start,
                                        .split = split_lines,
                                        .next_rows = next_lines,
                                        .column = read_column,
                                        .clear_cursor = clear_cursor,
                                        .close = close_source};

const table_reader JSON_READER = {.open = open_document,
                                  .seek = seek_in_document,
                                  .next_rows = next_items,
                                  .column = read_column,
                                  .clear_cursor = clear_cursor,
                                  .close = close_source};
