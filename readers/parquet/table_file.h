/* This module's two formats, as Arrow's C++ library gives them. Failures are thrown. */
#ifndef READERS_PARQUET_TABLE_FILE_H
#define READERS_PARQUET_TABLE_FILE_H

#include <arrow/buffer.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <memory>
#include <new>
#include <stdexcept>
#include <vector>

struct table_file {
    std::shared_ptr<arrow::Schema> schema;
    std::vector<uint64_t> piece_rows;
    uint64_t decoded_size = 0;

    virtual ~table_file() = default;
    /* The batches have at least those columns, which ascend. Any thread may call it. */
    virtual std::shared_ptr<arrow::RecordBatchReader>
    read(size_t piece, const std::vector<int> &columns) const = 0;
};

std::unique_ptr<table_file> open_parquet(const std::shared_ptr<arrow::Buffer> &contents);
std::unique_ptr<table_file> open_ipc(const std::shared_ptr<arrow::Buffer> &contents);

inline void require(const arrow::Status &status) {
    if (status.IsOutOfMemory()) {
        throw std::bad_alloc();
    }
    if (!status.ok()) {
        throw std::runtime_error(status.message());
    }
}

template <typename value> value require(arrow::Result<value> result) {
    require(result.status());
    return std::move(result).ValueUnsafe();
}

#endif
