/* The module's table of functions. No exception passes it. */
#include "readers/parquet/table_file.h"

#include <arrow/c/bridge.h>

#include <cerrno>
#include <cstdio>

extern "C" {
#include "core/base/module.h"
#include "core/formats/table_module.h"
}

namespace {

struct open_file {
    std::unique_ptr<table_file> table;
    const char *shown;
    const char *format; /* as people know it */
};

struct piece_stream {
    const open_file *file;
    std::shared_ptr<arrow::RecordBatchReader> batches;
    char failure[SHF_MESSAGE_SIZE];
};

/* Gives 0, or an errno and a message. */
template <typename action>
int attempt(const char *format, char (&message)[SHF_MESSAGE_SIZE], const action &work) {
    try {
        work();
        return 0;
    } catch (const std::bad_alloc &) {
        std::snprintf(message, sizeof message, "out of memory");
        return ENOMEM;
    } catch (const std::exception &cause) {
        std::snprintf(message, sizeof message, "it cannot be read as %s: %s", format, cause.what());
        return EINVAL;
    }
}

template <typename action>
bool attempt_on(const char *shown, const char *format, shf_error *error, const action &work) {
    char message[SHF_MESSAGE_SIZE];
    const int code = attempt(format, message, work);
    if (code == ENOMEM) {
        return fail_memory(error);
    }
    return code == 0 || fail_input(error, (position{shown, 0, 0}), "%s", message);
}

bool open_table(const table_request *request, opened_table *out, shf_error *error) {
    const bool is_parquet = std::string_view(request->format) == "parquet";
    const char *format = is_parquet ? "Parquet" : "Arrow IPC";
    return attempt_on(request->shown, format, error, [&] {
        const auto contents =
            arrow::Buffer::Wrap(request->contents.bytes, request->contents.length);
        auto file = std::make_unique<open_file>(
            open_file{(is_parquet ? open_parquet : open_ipc)(contents), request->shown, format});
        require(arrow::ExportSchema(*file->table->schema, &out->schema));
        out->piece_count = file->table->piece_rows.size();
        out->piece_rows = file->table->piece_rows.data();
        out->size = file->table->decoded_size;
        out->handle = file.release();
    });
}

int next_batch(ArrowArrayStream *stream, ArrowArray *out) {
    auto *piece = static_cast<piece_stream *>(stream->private_data);
    out->release = nullptr;
    return attempt(piece->file->format, piece->failure, [&] {
        const auto batch = require(piece->batches->Next());
        if (batch != nullptr) {
            require(arrow::ExportRecordBatch(*batch, out));
        }
    });
}

const char *last_failure(ArrowArrayStream *stream) {
    return static_cast<piece_stream *>(stream->private_data)->failure;
}

void release_stream(ArrowArrayStream *stream) {
    delete static_cast<piece_stream *>(stream->private_data);
    stream->release = nullptr;
}

bool read_piece(void *handle, size_t piece, const bool *wanted, ArrowArrayStream *out,
                shf_error *error) {
    const auto *file = static_cast<const open_file *>(handle);
    return attempt_on(file->shown, file->format, error, [&] {
        std::vector<int> columns;
        for (int column = 0; column < file->table->schema->num_fields(); column++) {
            if (wanted[column]) {
                columns.push_back(column);
            }
        }
        auto batches = file->table->read(piece, columns);
        *out = {nullptr, next_batch, last_failure, release_stream,
                new piece_stream{file, std::move(batches), {}}};
    });
}

void close_table(void *handle) {
    delete static_cast<open_file *>(handle);
}

constexpr table_module functions() {
    table_module table{};
    table.open = open_table;
    table.read = read_piece;
    table.close = close_table;
    return table;
}

constexpr table_module FUNCTIONS = functions();

} // namespace

const module_export sheafcheck_module = {SHF_VERSION, &FUNCTIONS};
