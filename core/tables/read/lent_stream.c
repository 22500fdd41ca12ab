#include "core/tables/read/lent_stream.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/tables/read/typed.h"

#include <stdlib.h>

enum {
    PIECE_ROWS = 1 << 14,
    MEMORY_SHARES = 4, /* of those that a source may use to unpack text */
    BATCH_OVERHEAD = 1 << 10
};

struct lent_stream {
    struct ArrowArrayStream stream;
    struct ArrowSchema schema;
    struct ArrowArray *batches;
    size_t batch_count;
    size_t batch_capacity;
    uint64_t size;
    bool has_ended;
    bool is_spent; /* batches were read and not kept, or it failed */

    /* Of the check that is running: views of the batches, which own nothing. */
    struct ArrowArray *pieces;
    size_t piece_count;
    const char *shown;
};

lent_stream *lent_stream_create(struct ArrowArrayStream *stream, shf_error *error) {
    lent_stream *lent = allocate(1, sizeof *lent, error);
    if (lent == NULL) {
        stream->release(stream);
    } else {
        lent->stream = *stream;
    }
    stream->release = NULL;
    return lent;
}

void lent_stream_destroy(lent_stream *lent) {
    if (lent == NULL) {
        return;
    }
    for (size_t i = 0; i < lent->batch_count; i++) {
        lent->batches[i].release(&lent->batches[i]);
    }
    if (lent->schema.release != NULL) {
        lent->schema.release(&lent->schema);
    }
    lent->stream.release(&lent->stream);
    free(lent->batches);
    free(lent);
}

static void forget_array(struct ArrowArray *array) {
    array->release = NULL;
}

static void forget_stream(struct ArrowArrayStream *stream) {
    stream->release = NULL;
}

static int give_piece(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    const struct ArrowArray *piece = stream->private_data;
    *out = piece == NULL ? (struct ArrowArray){0} : *piece;
    stream->private_data = NULL;
    return 0;
}

static int give_rest(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    struct ArrowArrayStream *own = stream->private_data;
    return own->get_next(own, out);
}

static const char *give_last_error(struct ArrowArrayStream *stream) {
    struct ArrowArrayStream *own = stream->private_data;
    return own->get_last_error(own);
}

static bool refuse_spent(const lent_stream *lent, shf_error *error) {
    return !lent->is_spent ||
           fail_input(error, (position){.file = lent->shown},
                      "this Arrow stream would have to be read again, but it failed or was too "
                      "large to keep; make a new one, or allow more memory");
}

static bool read_piece(void *handle, size_t piece, const bool *wanted, struct ArrowArrayStream *out,
                       shf_error *error) {
    (void)wanted;
    lent_stream *lent = handle;
    if (piece < lent->piece_count) {
        *out = (struct ArrowArrayStream){
            .get_next = give_piece, .release = forget_stream, .private_data = &lent->pieces[piece]};
        return true;
    }
    if (!refuse_spent(lent, error)) {
        return false;
    }
    lent->is_spent = true;
    *out = (struct ArrowArrayStream){.get_next = give_rest,
                                     .get_last_error = give_last_error,
                                     .release = forget_stream,
                                     .private_data = &lent->stream};
    return true;
}

static void close_nothing(void *handle) {
    (void)handle;
}

static const table_module LENT_MODULE = {.read = read_piece, .close = close_nothing};

static bool check_call(lent_stream *lent, int code, shf_error *error) {
    lent->is_spent |= code != 0;
    return code == 0 || fail_stream(&lent->stream, code, lent->shown, error);
}

/* A column that does not fit its type is refused if it is read. */
static uint64_t size_of_batch(const arrow_type *row, const struct ArrowArray *records) {
    uint64_t size = BATCH_OVERHEAD;
    for (size_t i = 0; i < smaller(row->child_count, (size_t)records->n_children); i++) {
        if (arrow_array_fits(&row->children[i], records->children[i])) {
            size += arrow_array_size(&row->children[i], records->children[i]);
        }
    }
    return size;
}

static bool keep_batches(lent_stream *lent, const source_request *request, shf_error *error) {
    arrow_type row = {0};
    arrow_type_read(&row, &lent->schema, request->pool);
    if (!arena_check(request->pool, error)) {
        return false;
    }
    while (!lent->has_ended && lent->size / MEMORY_SHARES <= request->memory) {
        struct ArrowArray records = {0};
        if (!reserve(&lent->batches, &lent->batch_capacity, lent->batch_count + 1, sizeof records,
                     error) ||
            !check_call(lent, lent->stream.get_next(&lent->stream, &records), error)) {
            return false;
        }
        lent->has_ended = records.release == NULL;
        if (!lent->has_ended) {
            lent->batches[lent->batch_count++] = records;
            lent->size += size_of_batch(&row, &records);
        }
    }
    return true;
}

static bool cut_pieces(lent_stream *lent, opened_table *table, arena *pool, shf_error *error) {
    size_t most = 1;
    for (size_t i = 0; i < lent->batch_count; i++) {
        most += (size_t)lent->batches[i].length / PIECE_ROWS + 1;
    }
    uint64_t *rows = arena_allocate(pool, most, sizeof *rows);
    lent->pieces = arena_allocate(pool, most, sizeof *lent->pieces);
    if (!arena_check(pool, error)) {
        return false;
    }
    lent->piece_count = 0;
    for (size_t i = 0; i < lent->batch_count; i++) {
        const struct ArrowArray *records = &lent->batches[i];
        for (int64_t first = 0; first < records->length; first += PIECE_ROWS) {
            struct ArrowArray *piece = &lent->pieces[lent->piece_count];
            *piece = *records;
            piece->release = forget_array;
            piece->offset += first;
            piece->length = (int64_t)smaller(PIECE_ROWS, (size_t)(records->length - first));
            rows[lent->piece_count++] = (uint64_t)piece->length;
        }
    }
    rows[lent->piece_count] = UNKNOWN_ROWS;
    table->piece_count = lent->piece_count + !lent->has_ended;
    table->piece_rows = rows;
    return true;
}

static bool open_lent(table_source *source, const source_request *request, shf_error *error) {
    lent_stream *lent = request->view->stream;
    lent->shown = source->shown;
    if (request->options->team != NULL && request->options->part_count > 1) {
        return fail_input(error, (position){.file = source->shown},
                          "ranks cannot tell whether their Arrow streams are the same; write the "
                          "table to a Parquet file, and give them that");
    }
    if (!refuse_spent(lent, error) ||
        (lent->schema.release == NULL &&
         !check_call(lent, lent->stream.get_schema(&lent->stream, &lent->schema), error)) ||
        !keep_batches(lent, request, error)) {
        return false;
    }
    /* A stream that goes on may be of any size, so the job is laid out for one that spills. */
    opened_table table = {.handle = lent,
                          .schema = lent->schema,
                          .size =
                              lent->size + (lent->has_ended ? 0 : 4 * request->options->memory)};
    table.schema.release = NULL;
    return cut_pieces(lent, &table, request->pool, error) &&
           typed_start(source, request, &LENT_MODULE, &table, error);
}

const table_reader LENT_STREAM_READER = {.open = open_lent, TYPED_READER_FUNCTIONS};
