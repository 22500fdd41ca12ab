/* Pulls a piece's record batches, and makes cells of the needed fields, a few rows at a time. */
#include "core/tables/read/typed.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/formats/json_write.h"
#include "core/formats/text_source.h"
#include "core/tables/read/json_members.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_BATCH_CELLS = 1 << 16
};

typedef struct field_cells {
    cell *cells;
    bool all_plain;
} field_cells;

typedef struct typed_cursor {
    struct ArrowArrayStream stream;
    struct ArrowArray batch;
    int64_t next_in_batch;
    uint64_t row_count; /* of the source, up to here */
    uint64_t end_row;
    size_t most_rows;
    const struct ArrowArray **columns; /* of the batch; NULL for one that is not wanted */
    field_cells *fields;
    arena piece_pool;
    workspace room;
} typed_cursor;

static void release_batch(typed_cursor *self) {
    if (self->batch.release != NULL) {
        self->batch.release(&self->batch);
    }
    self->batch = (struct ArrowArray){0};
    self->next_in_batch = 0;
}

static void release_stream(typed_cursor *self) {
    release_batch(self);
    if (self->stream.release != NULL) {
        self->stream.release(&self->stream);
    }
    self->stream = (struct ArrowArrayStream){0};
}

void typed_clear_cursor(row_cursor *cursor) {
    typed_cursor *self = cursor->state;
    release_stream(self);
    arena_clear(&self->piece_pool);
    workspace_clear(&self->room);
    free(self);
}

bool typed_seek(row_cursor *cursor, size_t chunk, shf_error *error) {
    const typed_source *table = cursor->source->state;
    if (cursor->state == NULL) {
        cursor->state = allocate(1, sizeof(typed_cursor), error);
    }
    typed_cursor *self = cursor->state;
    if (self == NULL) {
        return false;
    }
    release_stream(self);
    arena *pool = &self->piece_pool;
    arena_reset(pool);
    self->row_count = table->rows_before[chunk];
    self->end_row = table->rows_before[chunk + 1];
    self->most_rows = smaller(cursor->most_rows, MOST_BATCH_CELLS / (table->needed_count + 1) + 1);
    self->columns = arena_allocate(pool, table->row.child_count, sizeof(struct ArrowArray *));
    self->fields = arena_allocate(pool, cursor->source->name_count, sizeof *self->fields);
    for (size_t i = 0; self->fields != NULL && i < cursor->source->name_count; i++) {
        if (table->is_needed[i]) {
            self->fields[i].cells = arena_allocate(pool, self->most_rows, sizeof(cell));
        }
    }
    cursor->has_long_rows = false;
    return arena_check(pool, error) &&
           table->module->read(table->table.handle, chunk, table->wanted, &self->stream, error);
}

size_t typed_count_rows(const row_cursor *cursor) {
    const typed_cursor *self = cursor->state;
    return self->end_row == UNKNOWN_ROWS ? 0 : self->end_row - self->row_count;
}

static bool find_columns(typed_cursor *self, const typed_source *table) {
    const struct ArrowArray *records = &self->batch;
    const bool has_all = records->n_children == (int64_t)table->row.child_count;
    int64_t next = 0;
    for (size_t i = 0; i < table->row.child_count; i++) {
        if (table->wanted[i] && next == records->n_children) {
            return false;
        }
        self->columns[i] = table->wanted[i] ? records->children[next] : NULL;
        next += has_all || table->wanted[i];
        if (table->wanted[i] && !arrow_array_fits(&table->row.children[i], self->columns[i])) {
            return false;
        }
    }
    return next == records->n_children && records->length >= 0 && records->offset >= 0;
}

static bool has_null_rows(const struct ArrowArray *records) {
    const uint8_t *bits =
        records->null_count == 0 || records->n_buffers == 0 ? NULL : records->buffers[0];
    bool found = false;
    for (int64_t i = records->offset; bits != NULL && i < records->offset + records->length; i++) {
        found |= (bits[i / 8] >> i % 8 & 1) == 0;
    }
    return found;
}

/* At the end it leaves the batch empty, and the stream released. */
static bool pull_batch(row_cursor *cursor, shf_error *error) {
    typed_cursor *self = cursor->state;
    const position at = {.file = cursor->source->shown};
    release_batch(self);
    const int code = self->stream.get_next(&self->stream, &self->batch);
    if (code != 0) {
        self->batch = (struct ArrowArray){0};
        return fail_stream(&self->stream, code, at.file, error);
    }
    const bool has_ended = self->batch.release == NULL;
    if (has_ended) {
        release_stream(self);
        text_source_release(&cursor->source->file);
    } else if (!find_columns(self, cursor->source->state)) {
        return fail_input(error, at, "a record batch does not have the types of its schema");
    } else if (has_null_rows(&self->batch)) {
        return fail_input(error, at, "a whole row is null, which no table's row can be");
    }
    const uint64_t reached = self->row_count + (uint64_t)self->batch.length;
    if (self->end_row == UNKNOWN_ROWS) {
        return reached <= MOST_TYPED_ROWS ||
               fail_input(error, at, "it has more rows than the limit of 2^40");
    }
    return (has_ended ? reached == self->end_row : reached <= self->end_row) ||
           fail_input(error, at,
                      "it is damaged: a part that should end at row %" PRIu64 " has %s rows",
                      self->end_row, has_ended ? "fewer" : "more");
}

static bool read_inner_member(cell *item, text path, workspace *room, shf_error *error) {
    if (item->form == CELL_BLANK) {
        return true;
    }
    if (!json_parse(&room->parsed, NULL, cell_text(*item), error)) {
        return false;
    }
    const json_node *member = find_nested_member(room->parsed.nodes, path);
    if (member == NULL || json_type_of(member) == JSON_NULL) {
        *item = BLANK_CELL;
        return true;
    }
    text spelling = arena_copy(&room->pool, json_text(member));
    cell_form form = json_type_of(member) == JSON_STRING ? CELL_WRITTEN : CELL_LITERAL;
    if (json_is_container(member)) {
        json_write_compact(workspace_begin(room), member);
        spelling = workspace_keep(room);
        form = CELL_NESTED;
    }
    *item = (cell){spelling.bytes, (uint32_t)spelling.length, form};
    return true;
}

static bool read_member(const typed_field *field, arrow_value value, cell *out, workspace *room,
                        shf_error *error) {
    for (size_t i = 0; i < field->member_count; i++) {
        if (!arrow_resolve(&value, error)) {
            return false;
        }
        if (value.array == NULL) {
            *out = BLANK_CELL;
            return true;
        }
        value = arrow_child(value, field->members[i], value.array->offset + value.index);
    }
    return arrow_read_cell(value, out, room, error) &&
           (field->inner_path.bytes == NULL ||
            read_inner_member(out, field->inner_path, room, error));
}

static arrow_value first_value(const row_cursor *cursor, size_t column) {
    const typed_cursor *self = cursor->state;
    const typed_source *table = cursor->source->state;
    return (arrow_value){&table->row.children[column], self->columns[column],
                         self->batch.offset + self->next_in_batch};
}

/* At an error it drops the rows from there on. */
static bool read_field(row_cursor *cursor, size_t index, shf_error *error) {
    typed_cursor *self = cursor->state;
    const typed_field *field = &((const typed_source *)cursor->source->state)->fields[index];
    field_cells *out = &self->fields[index];
    arrow_value value = first_value(cursor, field->column);
    out->all_plain = field->members == NULL;
    if (field->members == NULL) {
        return arrow_read_cells(value, &cursor->count, out->cells, &out->all_plain, &self->room,
                                error);
    }
    for (size_t row = 0; row < cursor->count; row++, value.index++) {
        if (!read_member(field, value, &out->cells[row], &self->room, error)) {
            cursor->count = row;
            return false;
        }
    }
    return true;
}

static void number_rows(row_cursor *cursor) {
    const typed_cursor *self = cursor->state;
    const typed_source *table = cursor->source->state;
    for (size_t row = 0; row < cursor->count; row++) {
        cursor->lines[row] = self->row_count + row + 1;
    }
    if (table->table.has_row_numbers) {
        const arrow_value first = first_value(cursor, table->row.child_count - 1);
        const uint64_t *numbers = first.array->buffers[1];
        memcpy(cursor->lines, numbers + first.array->offset + first.index,
               cursor->count * sizeof *numbers);
    }
}

bool typed_next_rows(row_cursor *cursor, shf_error *error) {
    typed_cursor *self = cursor->state;
    const table_source *source = cursor->source;
    cursor->count = 0;
    cursor->failed_line = self->row_count + 1;
    arena_reset(&self->room.pool);
    while (self->next_in_batch == self->batch.length) {
        if (self->stream.release == NULL) {
            return true;
        }
        if (!pull_batch(cursor, error)) {
            return false;
        }
    }
    cursor->count = smaller(self->most_rows, (size_t)(self->batch.length - self->next_in_batch));
    number_rows(cursor);
    bool ok = true;
    for (size_t field = 0; field < source->name_count; field++) {
        if (self->fields[field].cells == NULL || read_field(cursor, field, error)) {
            continue;
        }
        if (error->status != SHF_BAD_INPUT) {
            return false;
        }
        cursor->failed_line = cursor->lines[cursor->count];
        ok = fail_input(error, ((position){source->shown, cursor->failed_line, 0}),
                        "in the column \"%.*s\": %s", TEXT_ARG(source->names[field]),
                        error->message);
    }
    self->next_in_batch += (int64_t)cursor->count;
    self->row_count += cursor->count;
    return arena_check(&self->room.pool, error) && ok;
}

bool typed_column(const row_cursor *cursor, uint32_t field, const uint32_t *rows, size_t count,
                  cell *out, arena *pool) {
    (void)pool;
    const field_cells *held = &((const typed_cursor *)cursor->state)->fields[field];
    if (count == cursor->count) {
        memcpy(out, held->cells, count * sizeof *out);
        return held->all_plain;
    }
    for (size_t i = 0; i < count; i++) {
        out[i] = held->cells[rows[i]];
    }
    return held->all_plain;
}
