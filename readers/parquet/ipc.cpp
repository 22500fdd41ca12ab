/* Arrow IPC. In a file, a run of record batches is a piece; a stream is one piece. */
#include "readers/parquet/table_file.h"

#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/util/iterator.h>

namespace {

/* Each piece reads the footer and the dictionaries again. */
constexpr int MOST_PIECES = 256;
constexpr uint64_t LEAST_CELL_SIZE = 8;
constexpr uint64_t USUAL_COMPRESSION = 4;

using batch_pointer = std::shared_ptr<arrow::RecordBatch>;

arrow::ipc::IpcReadOptions options_for(const std::vector<int> &columns) {
    arrow::ipc::IpcReadOptions options;
    options.memory_pool = arrow::system_memory_pool();
    options.use_threads = false;
    options.included_fields = columns;
    return options;
}

/* The bytes of a batch are used as they stand in the file, so their offsets must be checked. */
template <typename function>
std::shared_ptr<arrow::RecordBatchReader> validated(const std::shared_ptr<arrow::Schema> &schema,
                                                    function next) {
    auto batches = arrow::MakeFunctionIterator([next]() mutable -> arrow::Result<batch_pointer> {
        batch_pointer batch = next();
        if (batch != nullptr) {
            require(batch->ValidateFull());
        }
        return batch;
    });
    return require(arrow::RecordBatchReader::MakeFromIterator(std::move(batches), schema));
}

class ipc_file final : public table_file {
  public:
    explicit ipc_file(const std::shared_ptr<arrow::Buffer> &contents)
        : source(std::make_shared<arrow::io::BufferReader>(contents)) {
        schema = open_reader({})->schema();
        /* Only a batch tells its number of rows, so one column of each is read. */
        const auto reader = open_reader(std::vector<int>(schema->num_fields() > 0, 0));
        batch_count = reader->num_record_batches();
        piece_batches = batch_count / MOST_PIECES + 1;
        decoded_size = static_cast<uint64_t>(contents->size());
        for (int index = 0; index < batch_count; index++) {
            const auto rows =
                static_cast<uint64_t>(require(reader->ReadRecordBatch(index))->num_rows());
            piece_rows.resize(static_cast<size_t>(index / piece_batches) + 1);
            piece_rows.back() += rows;
            decoded_size += rows * schema->fields().size() * LEAST_CELL_SIZE;
        }
    }

    std::shared_ptr<arrow::RecordBatchReader> read(size_t piece,
                                                   const std::vector<int> &columns) const override {
        const auto reader = open_reader(columns);
        const int first = static_cast<int>(piece) * piece_batches;
        const int end = std::min(first + piece_batches, batch_count);
        return validated(reader->schema(), [reader, next = first, end]() mutable {
            return next == end ? nullptr : require(reader->ReadRecordBatch(next++));
        });
    }

  private:
    std::shared_ptr<arrow::io::BufferReader> source;
    int batch_count = 0;
    int piece_batches = 1;

    std::shared_ptr<arrow::ipc::RecordBatchFileReader>
    open_reader(const std::vector<int> &columns) const {
        return require(arrow::ipc::RecordBatchFileReader::Open(source, options_for(columns)));
    }
};

class ipc_stream final : public table_file {
  public:
    explicit ipc_stream(std::shared_ptr<arrow::Buffer> bytes) : contents(std::move(bytes)) {
        const auto source = std::make_shared<arrow::io::BufferReader>(contents);
        schema = require(arrow::ipc::RecordBatchStreamReader::Open(source))->schema();
        piece_rows = {UINT64_MAX};
        decoded_size = static_cast<uint64_t>(contents->size()) * USUAL_COMPRESSION;
    }

    std::shared_ptr<arrow::RecordBatchReader> read(size_t /* piece */,
                                                   const std::vector<int> &columns) const override {
        const auto source = std::make_shared<arrow::io::BufferReader>(contents);
        const auto reader =
            require(arrow::ipc::RecordBatchStreamReader::Open(source, options_for(columns)));
        return validated(reader->schema(), [source, reader] {
            /* The library takes a stream that was cut between batches for a whole one. */
            if (require(source->Tell()) == require(source->GetSize())) {
                throw std::runtime_error("the stream has no end mark, so it may have been cut");
            }
            batch_pointer batch = require(reader->Next());
            if (batch == nullptr && require(source->Tell()) != require(source->GetSize())) {
                throw std::runtime_error("more data follows the end of the stream");
            }
            return batch;
        });
    }

  private:
    std::shared_ptr<arrow::Buffer> contents;
};

} // namespace

std::unique_ptr<table_file> open_ipc(const std::shared_ptr<arrow::Buffer> &contents) {
    const std::string_view bytes(*contents);
    if (bytes.starts_with("FEA1")) {
        throw std::runtime_error("it is Feather version 1; save it as version 2");
    }
    if (bytes.starts_with("ARROW1")) {
        return std::make_unique<ipc_file>(contents);
    }
    if (!bytes.starts_with("\xff\xff\xff\xff")) {
        throw std::runtime_error("it starts as neither a file nor a stream of that format does");
    }
    return std::make_unique<ipc_stream>(contents);
}
