#include "core/formats/arrow_builder.h"

#include "core/base/arena.h"
#include "core/base/buffer.h"
#include "core/base/memory.h"

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

enum {
    ANY_KINDS = FIELD_TIMESTAMP + 1,
    FULL_ROWS = 4096,
    FULL_BYTES = 1 << 20,
    /* A column's buffers. A union has a kind and an offset for each cell instead. */
    VALIDITY = 0,
    VALUES = 1, /* of text and bytes, their offsets */
    BYTES = 2,
    UNION_KINDS = 0,
    UNION_OFFSETS = 1,
    MOST_BUFFERS = 3
};

/* Indexed by field_kind. */
static const char *const FORMATS[] = {
    "l", "g", "U", "Z", "b", "tdD", "tsu:", "tsu:UTC", "f", "L", "+ud:0,1,2,3,4,5,6"};

/* The root owns the memory of all the schemas or arrays below it. */
static void release_schema(struct ArrowSchema *schema) {
    if (schema->private_data != NULL) {
        arena_clear(schema->private_data);
        free(schema->private_data);
    }
    schema->release = NULL;
}

static bool give_schema_children(struct ArrowSchema *parent, size_t count, arena *pool) {
    struct ArrowSchema *children = arena_allocate(pool, count, sizeof *children);
    parent->children = arena_allocate(pool, count, sizeof(struct ArrowSchema *));
    for (size_t i = 0; !pool->failed && i < count; i++) {
        children[i] = (struct ArrowSchema){
            .name = "", .flags = ARROW_FLAG_NULLABLE, .release = release_schema};
        parent->children[parent->n_children++] = &children[i];
    }
    return !pool->failed;
}

static const char *spelled_type_metadata(const char *type, arena *pool) {
    const int32_t head[] = {1, (int32_t)strlen(ARROW_SPELLED_TYPE_KEY)};
    const int32_t length = (int32_t)strlen(type);
    buffer out = {0};
    buffer_add_bytes(&out, head, sizeof head);
    buffer_add_string(&out, ARROW_SPELLED_TYPE_KEY);
    buffer_add_bytes(&out, &length, sizeof length);
    buffer_add_string(&out, type);
    const char *kept = arena_copy(pool, buffer_text(&out)).bytes;
    pool->failed |= out.failed;
    buffer_clear(&out);
    return kept;
}

bool arrow_build_schema(const built_field *fields, size_t count, struct ArrowSchema *out,
                        shf_error *error) {
    arena *pool = allocate(1, sizeof *pool, error);
    if (pool == NULL) {
        return false;
    }
    *out = (struct ArrowSchema){
        .format = "+s", .name = "", .release = release_schema, .private_data = pool};
    give_schema_children(out, count, pool);
    for (size_t i = 0; !pool->failed && i < count; i++) {
        struct ArrowSchema *field = out->children[i];
        field->format = FORMATS[fields[i].kind];
        field->name = arena_copy(pool, text_of(fields[i].name)).bytes;
        if (fields[i].spelled_type != NULL) {
            field->metadata = spelled_type_metadata(fields[i].spelled_type, pool);
        }
        if (fields[i].kind == FIELD_ANY && give_schema_children(field, ANY_KINDS, pool)) {
            for (size_t kind = 0; kind < ANY_KINDS; kind++) {
                field->children[kind]->format = FORMATS[kind];
            }
        }
    }
    if (pool->failed) {
        release_schema(out);
        return fail_memory(error);
    }
    return true;
}

typedef struct column_builder {
    field_kind kind;
    struct ArrowArray array;
    buffer buffers[MOST_BUFFERS];
    const void *starts[MOST_BUFFERS];
    struct column_builder *members; /* of a union: one for each kind */
} column_builder;

struct batch_builder {
    const row_supply *supply;
    column_builder *columns; /* each wanted field's, and after a union's those of its members */
    size_t column_count;
    size_t rows;
    size_t size;
    struct ArrowArray **children;
    const void *no_validity;
};

static void add_bit(buffer *bits, int64_t index, bool is_set) {
    if (index % CHAR_BIT == 0) {
        buffer_add_char(bits, 0);
    }
    if (is_set && !bits->failed) {
        ((unsigned char *)bits->bytes)[index / CHAR_BIT] |= (unsigned char)(1U << index % CHAR_BIT);
    }
}

static bool has_offsets(field_kind kind) {
    return kind == FIELD_TEXT || kind == FIELD_BYTES;
}

static void add_value(column_builder *column, const built_cell *cell) {
    buffer *values = &column->buffers[VALUES];
    add_bit(&column->buffers[VALIDITY], column->array.length, cell->is_present);
    column->array.null_count += !cell->is_present;
    if (has_offsets(column->kind)) {
        if (cell->bytes.length > 0) {
            buffer_add(&column->buffers[BYTES], cell->bytes);
        }
        const int64_t end = (int64_t)column->buffers[BYTES].length;
        buffer_add_bytes(values, &end, sizeof end);
    } else if (column->kind == FIELD_BOOLEAN) {
        add_bit(values, column->array.length, cell->integer != 0);
    } else if (column->kind == FIELD_FLOAT64) {
        buffer_add_bytes(values, &cell->real, sizeof cell->real);
    } else if (column->kind == FIELD_FLOAT32) {
        const float narrow = (float)cell->real;
        buffer_add_bytes(values, &narrow, sizeof narrow);
    } else if (column->kind == FIELD_DATE) {
        const int32_t days = (int32_t)cell->integer;
        buffer_add_bytes(values, &days, sizeof days);
    } else {
        buffer_add_bytes(values, &cell->integer, sizeof cell->integer);
    }
    column->array.length++;
}

static size_t columns_for(field_kind kind) {
    return kind == FIELD_ANY ? 1 + ANY_KINDS : 1;
}

void batch_add_row(batch_builder *batch, const built_cell *cells) {
    column_builder *column = batch->columns;
    for (size_t i = 0; i < batch->supply->field_count; i++) {
        if (!batch->supply->wanted[i]) {
            continue;
        }
        column_builder *holder = column;
        if (column->kind == FIELD_ANY) {
            assert((int)cells[i].kind < ANY_KINDS);
            holder = &column->members[cells[i].kind];
            const int32_t offset = (int32_t)holder->array.length;
            buffer_add_char(&column->buffers[UNION_KINDS], (char)cells[i].kind);
            buffer_add_bytes(&column->buffers[UNION_OFFSETS], &offset, sizeof offset);
            column->array.length++;
        }
        add_value(holder, &cells[i]);
        batch->size += sizeof(int64_t) + cells[i].bytes.length;
        column += columns_for(column->kind);
    }
    batch->rows++;
}

static void destroy_batch(batch_builder *batch) {
    for (size_t i = 0; i < batch->column_count; i++) {
        for (size_t k = 0; k < MOST_BUFFERS; k++) {
            buffer_clear(&batch->columns[i].buffers[k]);
        }
    }
    free(batch->columns);
    free(batch->children);
    free(batch);
}

static void release_array(struct ArrowArray *array) {
    if (array->private_data != NULL) {
        destroy_batch(array->private_data);
    }
    array->release = NULL;
}

static column_builder *start_column(batch_builder *batch, field_kind kind) {
    const int64_t first_offset = 0;
    column_builder *column = &batch->columns[batch->column_count++];
    column->kind = kind;
    column->array = (struct ArrowArray){.n_buffers = has_offsets(kind) ? MOST_BUFFERS : 2,
                                        .buffers = column->starts,
                                        .release = release_array};
    if (has_offsets(kind)) {
        buffer_add_bytes(&column->buffers[VALUES], &first_offset, sizeof first_offset);
    }
    return column;
}

/* Sets `out` to a batch with no rows, which has the builder for its private data. */
static bool start_batch(const row_supply *supply, struct ArrowArray *out, shf_error *error) {
    size_t field_count = 0;
    size_t column_count = 0;
    for (size_t i = 0; i < supply->field_count; i++) {
        field_count += supply->wanted[i];
        column_count += supply->wanted[i] ? columns_for(supply->fields[i].kind) : 0;
    }
    batch_builder *batch = allocate(1, sizeof *batch, error);
    if (batch == NULL) {
        return false;
    }
    batch->supply = supply;
    batch->columns = allocate(column_count, sizeof *batch->columns, error);
    batch->children = allocate(column_count, sizeof(struct ArrowArray *), error);
    if (batch->columns == NULL || batch->children == NULL) {
        destroy_batch(batch);
        return false;
    }
    *out = (struct ArrowArray){.n_buffers = 1,
                               .buffers = &batch->no_validity,
                               .children = batch->children,
                               .release = release_array,
                               .private_data = batch};
    struct ArrowArray **members = batch->children + field_count;
    for (size_t i = 0; i < supply->field_count; i++) {
        if (!supply->wanted[i]) {
            continue;
        }
        column_builder *column = start_column(batch, supply->fields[i].kind);
        out->children[out->n_children++] = &column->array;
        if (column->kind == FIELD_ANY) {
            column->members = column + 1;
            column->array.children = members;
            column->array.n_children = ANY_KINDS;
            for (size_t kind = 0; kind < ANY_KINDS; kind++) {
                *members++ = &start_column(batch, (field_kind)kind)->array;
            }
        }
    }
    return true;
}

typedef struct row_stream {
    row_supply supply;
    hasher so_far;
    bool has_ended;
    shf_error failure;
} row_stream;

static void hash_with_length(row_stream *stream, text bytes) {
    const uint64_t length = bytes.length;
    if (stream->supply.sum != NULL) {
        hasher_add(&stream->so_far, (text){(const char *)&length, sizeof length});
        hasher_add(&stream->so_far, bytes);
    }
}

static bool finish_batch(row_stream *stream, batch_builder *batch, shf_error *error) {
    for (size_t i = 0; i < batch->column_count; i++) {
        column_builder *column = &batch->columns[i];
        for (size_t k = 0; k < MOST_BUFFERS; k++) {
            if (!buffer_check(&column->buffers[k], error)) {
                return false;
            }
            column->starts[k] = buffer_text(&column->buffers[k]).bytes;
            hash_with_length(stream, buffer_text(&column->buffers[k]));
        }
    }
    const uint64_t rows = batch->rows;
    hash_with_length(stream, (text){(const char *)&rows, sizeof rows});
    return !stream->has_ended || stream->supply.sum == NULL ||
           hasher_finish(&stream->so_far, stream->supply.sum, error);
}

static bool fill_batch(row_stream *stream, struct ArrowArray *out, shf_error *error) {
    if (!start_batch(&stream->supply, out, error)) {
        return false;
    }
    batch_builder *batch = out->private_data;
    bool ok = true;
    while (ok && !stream->has_ended && batch->rows < FULL_ROWS && batch->size < FULL_BYTES) {
        ok = stream->supply.add_rows(stream->supply.state, batch, &stream->has_ended, error);
    }
    ok = ok && finish_batch(stream, batch, error);
    out->length = (int64_t)batch->rows;
    if (!ok || out->length == 0) {
        release_array(out);
    }
    return ok;
}

static int get_next(struct ArrowArrayStream *self, struct ArrowArray *out) {
    row_stream *stream = self->private_data;
    shf_error error;
    *out = (struct ArrowArray){0};
    if (stream->failure.status == SHF_OK && !stream->has_ended &&
        !fill_batch(stream, out, &error)) {
        stream->failure = error;
    }
    if (stream->failure.status == SHF_OK) {
        return 0;
    }
    return stream->failure.status == SHF_BAD_INPUT ? EINVAL : ECONNABORTED;
}

static const char *get_last_error(struct ArrowArrayStream *self) {
    return ((const row_stream *)self->private_data)->failure.message;
}

static void release_stream(struct ArrowArrayStream *self) {
    row_stream *stream = self->private_data;
    hasher_clear(&stream->so_far);
    free(stream);
    self->release = NULL;
}

bool arrow_build_stream(const row_supply *supply, struct ArrowArrayStream *out, shf_error *error) {
    row_stream *stream = allocate(1, sizeof *stream, error);
    if (stream == NULL) {
        return false;
    }
    stream->supply = *supply;
    *out = (struct ArrowArrayStream){.get_next = get_next,
                                     .get_last_error = get_last_error,
                                     .release = release_stream,
                                     .private_data = stream};
    if (supply->sum == NULL) {
        return true;
    }
    *supply->sum = (digest){0};
    if (!hasher_start(&stream->so_far, supply->sum_kind, ISA_PORTABLE, error)) {
        release_stream(out);
        return false;
    }
    for (size_t i = 0; i < supply->field_count; i++) {
        const built_field *field = &supply->fields[i];
        if (supply->wanted[i]) {
            hash_with_length(stream, text_of(field->name));
            hash_with_length(stream, text_of(FORMATS[field->kind]));
            hash_with_length(stream,
                             text_of(field->spelled_type == NULL ? "" : field->spelled_type));
        }
    }
    return true;
}
