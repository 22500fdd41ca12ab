/* Opens a typed table, and gives its fields their names and types. */
#include "core/tables/read/typed.h"

#include "core/base/memory.h"

#include <errno.h>
#include <stdlib.h>

bool fail_stream(struct ArrowArrayStream *stream, int code, const char *shown, shf_error *error) {
    const char *cause = stream->get_last_error == NULL ? NULL : stream->get_last_error(stream);
    cause = cause != NULL && cause[0] != '\0' ? cause : strerror(code);
    if (code == ENOMEM || code == ECONNABORTED) {
        return fail_run(error, "%s: %s", shown, cause);
    }
    return fail_input(error, (position){.file = shown}, "%s", cause);
}

static bool is_member_name(text name, text path) {
    return name.length <= path.length && text_equal(name, (text){path.bytes, name.length}) &&
           (name.length == path.length || path.bytes[name.length] == '.');
}

/* Follows a path such as a.b down from a struct. A name may itself hold points, and then wins. */
static bool find_member_field(const arrow_type *parent, text path, size_t *members,
                              typed_field *field) {
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < parent->child_count; i++) {
            const arrow_type *child = &parent->children[i];
            const bool is_whole = child->name.length == path.length;
            if (!is_member_name(child->name, path) || is_whole != (round == 0)) {
                continue;
            }
            const text rest = is_whole ? (text){0} : text_after(path, child->name.length + 1);
            const bool is_open = child->kind == ARROW_MAP ||
                                 (child->kind < ARROW_LIST && child->declared == COLUMN_JSON);
            *members = i;
            *field = (typed_field){.inner_path = rest, .type = child};
            if (is_whole || is_open ||
                (child->kind == ARROW_STRUCT &&
                 find_member_field(child, rest, members + 1, field))) {
                field->member_count++;
                return true;
            }
        }
    }
    return false;
}

static bool list_fields(table_source *source, const source_request *request, shf_error *error) {
    typed_source *self = source->state;
    const size_t columns = self->row.child_count - self->table.has_row_numbers;
    const size_t most = columns + request->paths->count;
    text *names = arena_allocate(request->pool, most, sizeof *names);
    column_type *declared = arena_allocate(request->pool, most, sizeof *declared);
    item_type *items = arena_allocate(request->pool, most, sizeof *items);
    self->fields = arena_allocate(request->pool, most, sizeof *self->fields);
    self->wanted = arena_allocate(request->pool, self->row.child_count, sizeof *self->wanted);
    size_t count = 0;
    for (; !request->pool->failed && count < columns; count++) {
        self->fields[count] = (typed_field){.column = count, .type = &self->row.children[count]};
        names[count] = self->row.children[count].name;
    }
    for (size_t i = 0; !request->pool->failed && i < request->paths->count; i++) {
        const text path = arena_copy(request->pool, request->paths->names[i]);
        size_t *members = arena_allocate(request->pool, path.length + 1, sizeof *members);
        typed_field *field = &self->fields[count];
        if (members != NULL && find_member_field(&self->row, path, members, field) &&
            (field->member_count > 1 || field->inner_path.bytes != NULL)) {
            field->column = members[0];
            field->members = members + 1;
            field->member_count--;
            names[count++] = path;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (text_utf8_prefix(names[i]) < names[i].length) {
            return fail_input(error, (position){.file = source->shown},
                              "the name of column %zu is not UTF-8", i + 1);
        }
        const bool declares = !self->table.types_each_cell && !self->fields[i].inner_path.bytes;
        declared[i] = declares ? self->fields[i].type->declared : COLUMN_AUTO;
        items[i] = self->fields[i].type->items;
    }
    source->written_names = names;
    source->declared = declared;
    source->items = items;
    source->name_count = count;
    source->path_count = count - columns;
    return arena_check(request->pool, error);
}

static bool number_pieces(table_source *source, arena *pool, shf_error *error) {
    typed_source *self = source->state;
    const opened_table *table = &self->table;
    source->chunk_count = table->piece_count;
    self->rows_before = arena_allocate(pool, table->piece_count + 1, sizeof *self->rows_before);
    for (size_t i = 0; self->rows_before != NULL && i < table->piece_count; i++) {
        const uint64_t rows = table->piece_rows == NULL ? UNKNOWN_ROWS : table->piece_rows[i];
        const bool is_open = rows == UNKNOWN_ROWS && i + 1 == table->piece_count;
        if (!is_open && rows > MOST_TYPED_ROWS - self->rows_before[i]) {
            return fail_input(error, (position){.file = source->shown},
                              "it claims more rows than the limit of 2^40");
        }
        self->rows_before[i + 1] = is_open ? UNKNOWN_ROWS : self->rows_before[i] + rows;
    }
    return arena_check(pool, error);
}

bool typed_start(table_source *source, const source_request *request, const table_module *module,
                 opened_table *table, shf_error *error) {
    typed_source *self = source->state = allocate(1, sizeof *self, error);
    if (self == NULL) {
        table_release(module, table);
        return false;
    }
    self->module = module;
    self->table = *table;
    arrow_type_read(&self->row, &self->table.schema, request->pool);
    if (!arena_check(request->pool, error)) {
        return false;
    }
    if (self->row.kind != ARROW_STRUCT) {
        return fail_input(error, (position){.file = source->shown},
                          "this Arrow stream is no table: its type must be a struct of columns");
    }
    source->size = table->size;
    source->is_typed = source->marks_empty_text = true;
    return list_fields(source, request, error) && number_pieces(source, request->pool, error);
}

void table_release(const table_module *module, opened_table *table) {
    if (table->schema.release != NULL) {
        table->schema.release(&table->schema);
    }
    if (table->handle != NULL) {
        module->close(table->handle);
    }
}

bool typed_open(table_source *source, const source_request *request, const table_module *module,
                table_request *asked, shf_error *error) {
    const input_list *files = &request->view->files;
    asked->shown = source->shown;
    if (files->count > 0) {
        const size_t input = files->items[request->file];
        if (!problem_open_input(request->problem, input, &source->file, error)) {
            return false;
        }
        asked->path = request->problem->inputs[input].path;
        source->is_empty = source->file.contents.length == 0 && request->may_be_empty;
    }
    asked->contents = files->count > 0 ? source->file.contents : request->view->memory;
    opened_table table = {0};
    if (source->is_empty) {
        return true;
    }
    if (text_starts_with(asked->contents, "\x1f\x8b")) {
        return fail_input(error, (position){.file = source->shown},
                          "it is packed with gzip, which is undone only for text; unpack it first");
    }
    if (!module->open(asked, &table, error)) {
        table_release(module, &table);
        return false;
    }
    return typed_start(source, request, module, &table, error);
}

bool typed_choose_fields(table_source *source, const bool *is_needed, shf_error *error) {
    typed_source *self = source->state;
    self->is_needed = is_needed;
    for (size_t i = 0; i < source->name_count; i++) {
        const typed_field *field = &self->fields[i];
        if (is_needed[i] && field->type->refused != NULL) {
            return fail_input(error, (position){.file = source->shown},
                              "the column \"%.*s\" has %s, which cannot be read; cast it to a "
                              "plain type, or to leave it unchecked set \"ignore\": [\"%.*s\"]",
                              TEXT_ARG(source->names[i]), field->type->refused,
                              TEXT_ARG(source->names[i]));
        }
        self->wanted[field->column] |= is_needed[i];
        self->needed_count += is_needed[i];
    }
    if (self->table.has_row_numbers) {
        self->wanted[self->row.child_count - 1] = true;
    }
    return true;
}

void typed_close(table_source *source) {
    typed_source *self = source->state;
    table_release(self->module, &self->table);
    free(self);
}
