#include "core/formats/csv.h"

#include "core/base/memory.h"

#include <stdlib.h>

enum {
    GUESS_WINDOW = 1 << 14
};

static size_t value_length(text field) {
    if (field.bytes[0] != '"') {
        return field.length;
    }
    size_t quotes = 0;
    for (size_t i = 1; i + 1 < field.length; i++) {
        quotes += field.bytes[i] == '"';
    }
    return field.length - 2 - quotes / 2;
}

static void stop_past_limits(csv_index *index) {
    for (size_t row = 0; row < index->row_count; row++) {
        if (csv_field_count(index, row) > CSV_MAX_COLUMNS) {
            index->row_count = row;
            index->fault = CSV_WIDE_ROW;
            index->fault_offset = index->rows[row].start;
            return;
        }
        for (size_t i = 0; i < csv_field_count(index, row); i++) {
            text field = csv_field(index, row, i);
            if (field.length > CSV_MAX_CELL && value_length(field) > CSV_MAX_CELL) {
                index->row_count = row;
                index->fault = CSV_LONG_CELL;
                index->fault_offset = (uint32_t)(field.bytes - index->base);
                return;
            }
        }
    }
}

bool csv_split(const csv_kernels *kernels, csv_index *index, const csv_syntax *syntax, text rest,
               size_t wanted, shf_error *error) {
    if (!reserve(&index->rows, &index->row_capacity, 1, sizeof *index->rows, error)) {
        return false;
    }
    index->base = rest.bytes;
    index->rows[0] = (csv_row){0};
    index->row_count = 0;
    index->comment_lines = 0;
    index->fault = CSV_SOUND;
    text window = {rest.bytes, rest.length < CSV_MAX_ROW ? rest.length : CSV_MAX_ROW};
    if (!(csv_is_standard(syntax) ? kernels->split : csv_split_dialect)(
            index, syntax, window, wanted < window.length ? wanted : window.length, error)) {
        return false;
    }
    size_t consumed = index->rows[index->row_count].start;
    if (consumed == window.length && window.length < rest.length) {
        index->row_count -= index->row_count > 0;
        index->fault = CSV_LONG_ROW;
        index->fault_offset = index->rows[index->row_count].start;
    }
    if (consumed >= CSV_MAX_COLUMNS) {
        stop_past_limits(index);
    }
    return true;
}

void csv_index_clear(csv_index *index) {
    free(index->ends);
    free(index->rows);
    *index = (csv_index){0};
}

position csv_position(const csv_index *index, size_t row, size_t offset, position first) {
    text before = {index->base + index->rows[row].start, offset - index->rows[row].start};
    position at = position_of(first.file, before, before.length);
    at.line += first.line + index->rows[row].line - 1;
    return at;
}

bool csv_report_fault(const csv_index *index, position first, shf_error *error) {
    static const char *const CAUSES[] = {
        [CSV_UNCLOSED_QUOTE] = "this quote is never closed; close it, and write a quote inside a "
                               "quoted cell as \"\"",
        [CSV_TEXT_AFTER_QUOTE] = "text follows a closing quote; write a quote inside a quoted cell "
                                 "as \"\", and look for an unclosed quote before it; if the file "
                                 "writes \\\" there, set \"escape\": \"\\\\\" on the view",
        [CSV_NOT_UTF8] = "this is not UTF-8; save the file as UTF-8, or for example set "
                         "\"encoding\": \"windows-1252\" on the view",
        [CSV_LONG_CELL] =
            "this cell is longer than the limit of 16 MiB; look for an unclosed quote",
        [CSV_LONG_ROW] = "this row is longer than the limit of 1 GiB",
        [CSV_WIDE_ROW] = "this row has more cells than the limit of 1000000 columns"};
    position at = csv_position(index, index->row_count, index->fault_offset, first);
    uint64_t row_line = first.line + index->rows[index->row_count].line;
    if (index->fault == CSV_TEXT_AFTER_QUOTE && at.line > row_line) {
        return fail_input(error, ((position){first.file, row_line, 0}),
                          "a quote in this row runs on to line %llu, where %s",
                          (unsigned long long)at.line, CAUSES[index->fault]);
    }
    return fail_input(error, at, "%s", CAUSES[index->fault]);
}

text csv_unquote(text field, arena *pool) {
    text inner = {field.bytes + 1, field.length - 2};
    if (memchr(inner.bytes, '"', inner.length) == NULL) {
        return inner;
    }
    char *plain = arena_allocate(pool, inner.length, 1);
    if (plain == NULL) {
        return text_of("");
    }
    size_t length = 0;
    for (size_t i = 0; i < inner.length; i++) {
        plain[length++] = inner.bytes[i];
        i += inner.bytes[i] == '"';
    }
    return (text){plain, length};
}

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

size_t csv_next_line(text whole, size_t offset) {
    while (offset < whole.length && !is_line_end(whole.bytes[offset])) {
        offset++;
    }
    if (offset + 1 >= whole.length) {
        return whole.length;
    }
    return offset + 1 + (whole.bytes[offset] == '\r' && whole.bytes[offset + 1] == '\n');
}

/* A quote with text on one side and a separator on the other shows which side is inside. */
static bool seems_quoted(text window, char delimiter) {
    bool flipped = false;
    for (size_t i = 1; i + 1 < window.length; i++) {
        const char *quote = memchr(window.bytes + i, '"', window.length - 1 - i);
        if (quote == NULL) {
            break;
        }
        i = (size_t)(quote - window.bytes);
        bool starts = quote[-1] == delimiter || is_line_end(quote[-1]);
        bool ends = quote[1] == delimiter || is_line_end(quote[1]);
        if (starts != ends && quote[-1] != '"' && quote[1] != '"') {
            return ends != flipped;
        }
        flipped = !flipped;
    }
    return false;
}

size_t csv_guess_row_start(text whole, size_t offset, char delimiter) {
    size_t limit = whole.length - offset < GUESS_WINDOW ? whole.length : offset + GUESS_WINDOW;
    text near = {whole.bytes, limit};
    bool quoted = seems_quoted(text_after(near, offset - 1), delimiter);
    size_t end = offset - 1;
    while (end < limit && (quoted || !is_line_end(whole.bytes[end]))) {
        end++;
        quoted ^= end < limit && whole.bytes[end] == '"';
    }
    return csv_next_line(near, end);
}

void csv_write_field(buffer *out, text value) {
    bool plain = true;
    for (size_t i = 0; plain && i < value.length; i++) {
        plain = value.bytes[i] != ',' && value.bytes[i] != '"' && !is_line_end(value.bytes[i]);
    }
    if (plain) {
        buffer_add(out, value);
        return;
    }
    buffer_add_char(out, '"');
    for (size_t i = 0; i < value.length; i++) {
        buffer_add_bytes(out, "\"\"", value.bytes[i] == '"');
        buffer_add_char(out, value.bytes[i]);
    }
    buffer_add_char(out, '"');
}
