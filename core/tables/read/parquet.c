/* Opens Parquet and Arrow IPC files: through their module, or a reader that the caller supplies. */
#include "core/base/module.h"
#include "core/tables/read/typed.h"

typedef struct supplied_file {
    const shf_file_reader *reader;
    void *handle;
    const char *shown;
} supplied_file;

/* The caller's message is text like any other, and has no position yet. */
static bool check_supplied(const supplied_file *file, shf_status status, shf_error *given,
                           shf_error *error) {
    given->message[sizeof given->message - 1] = '\0';
    if (status == SHF_BAD_INPUT) {
        return fail_input(error, (position){.file = file->shown}, "%s", given->message);
    }
    return status == SHF_OK || fail_run(error, "%s: %s", file->shown, given->message);
}

static bool read_supplied(void *handle, size_t piece, const bool *wanted,
                          struct ArrowArrayStream *out, shf_error *error) {
    const supplied_file *file = handle;
    shf_error given = {0};
    return check_supplied(file, file->reader->read(file->handle, piece, wanted, out, &given),
                          &given, error);
}

static void close_supplied(void *handle) {
    const supplied_file *file = handle;
    file->reader->close(file->handle);
}

static bool open_supplied(const table_request *request, opened_table *out, shf_error *error) {
    supplied_file *file = request->state;
    shf_table_file opened = {.schema = &out->schema};
    shf_error given = {0};
    const shf_status status =
        file->reader->open(file->reader->user, request->format, request->contents.bytes,
                           request->contents.length, &opened, &given);
    if (!check_supplied(file, status, &given, error)) {
        return false;
    }
    file->handle = opened.handle;
    out->handle = file;
    out->piece_count = opened.piece_count;
    out->piece_rows = opened.piece_rows;
    out->size = opened.decoded_size;
    return true;
}

static const table_module SUPPLIED_MODULE = {
    .open = open_supplied, .read = read_supplied, .close = close_supplied};

static bool open_as(const char *format, table_source *source, const source_request *request,
                    shf_error *error) {
    table_request asked = {.format = format};
    if (request->options->file_reader == NULL) {
        const table_module *module =
            module_load(MODULE_PARQUET, (position){.file = source->shown}, error);
        return module != NULL && typed_open(source, request, module, &asked, error);
    }
    supplied_file *file = asked.state = arena_allocate(request->pool, 1, sizeof *file);
    if (file == NULL) {
        return fail_memory(error);
    }
    *file = (supplied_file){.reader = request->options->file_reader, .shown = source->shown};
    return typed_open(source, request, &SUPPLIED_MODULE, &asked, error);
}

static bool open_parquet(table_source *source, const source_request *request, shf_error *error) {
    return open_as("parquet", source, request, error);
}

static bool open_arrow(table_source *source, const source_request *request, shf_error *error) {
    return open_as("arrow", source, request, error);
}

const table_reader PARQUET_READER = {.open = open_parquet, TYPED_READER_FUNCTIONS};
const table_reader ARROW_READER = {.open = open_arrow, TYPED_READER_FUNCTIONS};
