/* Reads the rows of a CSV file. */
#include "core/base/plural.h"
#include "core/tables/read/reader.h"
#include "core/tables/record.h"

#include <inttypes.h>
#include <limits.h>

enum {
    NEAR_HEADER = 20 /* lines */
};

static bool open_csv(table_source *source, const source_request *request, shf_error *error) {
    source->kernels = csv_kernels_for(request->options->isa);
    if (!csv_find_header(source, request, error)) {
        return false;
    }
    source->marks_empty_text = source->quotes_empty_text = request->view->quoted_empty_is_text;
    source->keeps_rows = csv_is_standard(&source->syntax) && !source->quotes_empty_text;
    source_cut_text(source);
    return true;
}

static size_t guess_row_start(const table_source *source, size_t offset) {
    return csv_guess_row_start(source->file.contents, offset, source->syntax.delimiter);
}

static bool split(row_cursor *cursor, text rest, size_t wanted, shf_error *error) {
    const table_source *source = cursor->source;
    return csv_split(source->kernels, &cursor->index, &source->syntax, rest, wanted, error);
}

static position place_of_field(const row_cursor *cursor, size_t row, uint32_t field) {
    const csv_index *index = &cursor->index;
    return csv_position(index, row, (size_t)(csv_field(index, row, field).bytes - index->base),
                        (position){cursor->source->shown, cursor->first_line, 0});
}

/* Where "" is empty text, a row of nulls is a line of delimiters, or an empty one of one column. */
static bool is_row(const row_cursor *cursor, size_t row) {
    const table_source *source = cursor->source;
    return (source->quotes_empty_text &&
            (source->name_count == 1 || csv_field_count(&cursor->index, row) > 1)) ||
           csv_filled_width(&cursor->index, &source->syntax, row) > 0;
}

static size_t count_rows(const row_cursor *cursor) {
    size_t count = 0;
    for (size_t row = 0; row < cursor->index.row_count; row++) {
        count += is_row(cursor, row);
    }
    return count;
}

static bool check_width(row_cursor *cursor, size_t row, shf_error *error) {
    const csv_index *index = &cursor->index;
    table_source *source = cursor->source;
    uint64_t line = cursor->first_line + index->rows[row].line;
    if (csv_field_count(index, row) < source->least_width) {
        source->counts.short_rows++;
        note_first(&source->counts.first_short_row, origin_at(cursor->segment, line));
        return true;
    }
    if (csv_filled_width(index, &source->syntax, row) <= source->name_count) {
        return true;
    }
    size_t field = source->name_count;
    while (text_trim(csv_within_quotes(&source->syntax, csv_field(index, row, field))).length ==
           0) {
        field++;
    }
    cursor->failed_line = line;
    error_set_input(error, place_of_field(cursor, row, (uint32_t)field),
                    "cell %zu (%.*s) lies beyond the %zu named column%s; quote a cell that holds "
                    "the delimiter, or name the column",
                    field + 1, TEXT_ARG(csv_field(index, row, field)), source->name_count,
                    plural_ending(source->name_count));
    if (source->header_line > 0 && line <= source->header_line + NEAR_HEADER) {
        error_set_input(error, NOWHERE,
                        "%s; if this line is the header, set \"header\": %" PRIu64 " on the view",
                        error->message, line);
    }
    return false;
}

static bool next_rows(row_cursor *cursor, shf_error *error) {
    /* Copies can stay in registers. */
    const csv_index index = cursor->index;
    const size_t width = cursor->source->name_count;
    const size_t most_rows = cursor->most_rows;
    const uint64_t first_line = cursor->first_line;
    const unsigned char delimiter = (unsigned char)cursor->source->syntax.delimiter;
    const unsigned char most_idle = csv_is_standard(&cursor->source->syntax) ? '"' : UCHAR_MAX;
    size_t row = cursor->next_row;
    size_t count = 0;
    bool ok = true;
    for (; row < index.row_count && count < most_rows; row++) {
        unsigned char lead = (unsigned char)index.base[index.rows[row].start];
        size_t field_count = csv_field_count(&index, row);
        bool may_be_empty = lead <= most_idle || lead == delimiter;
        if (may_be_empty && !is_row(cursor, row)) {
            cursor->source->counts.delimiter_lines += field_count > 1 || lead == '"';
            continue;
        }
        if (field_count != width && !check_width(cursor, row, error)) {
            ok = false;
            break;
        }
        cursor->indexed[count] = (uint32_t)row;
        cursor->lines[count++] = first_line + index.rows[row].line;
    }
    cursor->next_row = row;
    cursor->count = count;
    return ok;
}

/* A writer escapes the text \N as \\N to tell it from null, so that must not become a blank. */
static text decode(const table_source *source, text field, arena *pool) {
    const text value = csv_decode(&source->syntax, field, pool);
    const bool may_pass_for_blank =
        source->syntax.escape != '\0' && spells_blank(&source->style, value);
    return may_pass_for_blank ? csv_within_quotes(&source->syntax, field) : value;
}

static bool read_column(const row_cursor *cursor, uint32_t field, const uint32_t *rows,
                        size_t count, cell *out, arena *pool) {
    const csv_index index = cursor->index; /* a copy can stay in registers */
    const table_source *source = cursor->source;
    bool all_plain = csv_is_standard(&source->syntax);
    for (size_t i = 0; i < count; i++) {
        size_t row = cursor->indexed[rows[i]];
        if (field >= csv_field_count(&index, row)) {
            out[i] = BLANK_CELL;
            continue;
        }
        text written = csv_field(&index, row, field);
        out[i] = (cell){written.bytes, (uint32_t)written.length, CELL_WRITTEN};
        if (written.length == 0 || (signed char)written.bytes[0] <= '"') {
            all_plain = false;
        }
    }
    for (size_t i = 0; !all_plain && i < count; i++) {
        if (out[i].length > 0) {
            text value = decode(source, cell_text(out[i]), pool);
            out[i] = (cell){value.bytes, (uint32_t)value.length, CELL_WRITTEN};
        } else if (source->quotes_empty_text) {
            out[i] = BLANK_CELL;
        }
    }
    return all_plain;
}

static position locate(const row_cursor *cursor, size_t row, uint32_t field) {
    return place_of_field(cursor, cursor->indexed[row], field);
}

const table_reader CSV_READER = {.open = open_csv,
                                 .guess_row_start = guess_row_start,
                                 .split = split,
                                 .count_rows = count_rows,
                                 .next_rows = next_rows,
                                 .column = read_column,
                                 .locate = locate,
                                 .reads_text = true,
                                 .has_fixed_fields = true};
