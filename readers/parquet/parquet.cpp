/* Parquet files. A row group is a piece, and has a reader of its own. */
#include "readers/parquet/table_file.h"

#include <arrow/io/memory.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/column_reader.h>

namespace {

constexpr int64_t BATCH_ROWS = 16384;
constexpr int64_t BATCH_CELLS = 1 << 20;   /* so that a wide table takes no more memory */
constexpr int64_t SHORT_DICTIONARY = 1024; /* in stored bytes */
constexpr uint64_t LEAST_CELL_SIZE = 8;    /* encodings can store a cell in next to nothing */

void add_leaves(const parquet::arrow::SchemaField &field, std::vector<int> &leaves) {
    if (field.is_leaf()) {
        leaves.push_back(field.column_index);
    }
    for (const auto &child : field.children) {
        add_leaves(child, leaves);
    }
}

struct int96_survey {
    bool fits_nanoseconds = true;
    bool fits_microseconds = true;

    void note(const parquet::Int96 &value) {
        const parquet::DecodedInt96 parts = parquet::DecodeInt96Timestamp(value);
        const __int128 count =
            __int128{static_cast<int64_t>(parts.days_since_epoch)} * parquet::kNanosecondsPerDay +
            parts.nanoseconds;
        fits_nanoseconds &= count == static_cast<int64_t>(count);
        fits_microseconds &= count == __int128{static_cast<int64_t>(count / 1000)} * 1000;
    }

    void note_column(parquet::Int96Reader &column) {
        std::vector<parquet::Int96> values(BATCH_ROWS);
        std::vector<int16_t> definitions(BATCH_ROWS);
        std::vector<int16_t> repetitions(BATCH_ROWS);
        int64_t count = 0;
        while (column.ReadBatch(BATCH_ROWS, definitions.data(), repetitions.data(), values.data(),
                                &count) > 0) {
            std::for_each(values.begin(), values.begin() + count,
                          [this](const parquet::Int96 &value) { note(value); });
        }
    }
};

/* Spark's old timestamps are wider than Arrow's, and libparquet lets them wrap around. */
arrow::TimeUnit::type lossless_int96_unit(parquet::ParquetFileReader &file) {
    const parquet::FileMetaData &metadata = *file.metadata();
    int96_survey survey;
    for (int leaf = 0; leaf < metadata.num_columns(); leaf++) {
        const bool is_int96 =
            metadata.schema()->Column(leaf)->physical_type() == parquet::Type::INT96;
        for (int group = 0; is_int96 && group < metadata.num_row_groups(); group++) {
            const auto column = file.RowGroup(group)->Column(leaf);
            survey.note_column(static_cast<parquet::Int96Reader &>(*column));
        }
    }
    if (!survey.fits_nanoseconds && !survey.fits_microseconds) {
        throw std::runtime_error("its INT96 timestamps fit neither nanoseconds nor microseconds");
    }
    return survey.fits_nanoseconds ? arrow::TimeUnit::NANO : arrow::TimeUnit::MICRO;
}

class parquet_file final : public table_file {
  public:
    explicit parquet_file(const std::shared_ptr<arrow::Buffer> &contents)
        : source(std::make_shared<arrow::io::BufferReader>(contents)) {
        page_options.set_page_checksum_verification(true);
        options.set_use_threads(false);
        options.set_pre_buffer(false);
        options.set_arrow_extensions_enabled(true);
        const auto pages = parquet::ParquetFileReader::Open(source, page_options);
        metadata = pages->metadata();
        options.set_batch_size(
            std::min(BATCH_ROWS, BATCH_CELLS / (metadata->num_columns() + 1) + 1));
        options.set_coerce_int96_timestamp_unit(lossless_int96_unit(*pages));
        keep_short_dictionaries();
        require(open_reader()->GetSchema(&schema));
        read_enumerations_as_text();
        list_row_groups();
    }

    std::shared_ptr<arrow::RecordBatchReader> read(size_t piece,
                                                   const std::vector<int> &columns) const override {
        const std::shared_ptr<parquet::arrow::FileReader> reader = open_reader();
        std::vector<int> leaves;
        for (const int column : columns) {
            add_leaves(reader->manifest().schema_fields[static_cast<size_t>(column)], leaves);
        }
        const std::shared_ptr<arrow::RecordBatchReader> batches =
            require(reader->GetRecordBatchReader({static_cast<int>(piece)}, leaves));
        /* The batches need their file's reader, so it must be the last to go. */
        const auto both =
            std::make_shared<std::pair<decltype(reader), decltype(batches)>>(reader, batches);
        return {both, batches.get()};
    }

  private:
    std::shared_ptr<arrow::io::BufferReader> source;
    parquet::ReaderProperties page_options{arrow::system_memory_pool()};
    parquet::ArrowReaderProperties options;
    std::shared_ptr<parquet::FileMetaData> metadata;

    std::unique_ptr<parquet::arrow::FileReader> open_reader() const {
        return require(parquet::arrow::FileReader::Make(
            page_options.memory_pool(),
            parquet::ParquetFileReader::Open(source, page_options, metadata), options));
    }

    bool has_short_dictionaries(int leaf) const {
        bool has = true;
        for (int group = 0; has && group < metadata->num_row_groups(); group++) {
            const auto chunk = metadata->RowGroup(group)->ColumnChunk(leaf);
            has = chunk->has_dictionary_page() &&
                  chunk->data_page_offset() - SHORT_DICTIONARY <= chunk->dictionary_page_offset();
        }
        return has;
    }

    /* Text with few values is quicker to pass on as it is stored. */
    void keep_short_dictionaries() {
        for (int leaf = 0; leaf < metadata->num_columns(); leaf++) {
            const parquet::ColumnDescriptor *column = metadata->schema()->Column(leaf);
            if (column->logical_type()->is_string() && column->max_repetition_level() == 0 &&
                metadata->schema()->GetColumnRoot(leaf)->is_primitive()) {
                options.set_read_dictionary(leaf, has_short_dictionaries(leaf));
            }
        }
    }

    /* libparquet gives them as bytes, which have the same layout. */
    void read_enumerations_as_text() {
        const parquet::schema::GroupNode &root = *metadata->schema()->group_node();
        for (int column = 0; column < schema->num_fields(); column++) {
            const auto field = schema->field(column);
            if (root.field(column)->logical_type()->is_enum() &&
                field->type()->id() == arrow::Type::BINARY) {
                schema = require(schema->SetField(column, field->WithType(arrow::utf8())));
            }
        }
    }

    void list_row_groups() {
        uint64_t total = 0;
        for (int index = 0; index < metadata->num_row_groups(); index++) {
            const auto group = metadata->RowGroup(index);
            const auto rows = static_cast<uint64_t>(group->num_rows());
            piece_rows.push_back(rows);
            total += rows;
            decoded_size += static_cast<uint64_t>(group->total_byte_size()) +
                            rows * static_cast<uint64_t>(group->num_columns()) * LEAST_CELL_SIZE;
        }
        /* Some old writers state no total. */
        if (metadata->num_rows() != 0 && total != static_cast<uint64_t>(metadata->num_rows())) {
            throw std::runtime_error("its row groups do not add up to its number of rows");
        }
    }
};

} // namespace

std::unique_ptr<table_file> open_parquet(const std::shared_ptr<arrow::Buffer> &contents) {
    return std::make_unique<parquet_file>(contents);
}
