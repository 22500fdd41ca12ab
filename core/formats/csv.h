/*
 * Splits CSV into rows and fields, 64 bytes at a time. It follows RFC 4180, with any line ends; a
 * quote that does not start a field is an ordinary character.
 */
#ifndef CORE_FORMATS_CSV_H
#define CORE_FORMATS_CSV_H

#include "core/base/arena.h"
#include "core/base/buffer.h"
#include "core/base/machine.h"

enum {
    CSV_BLOCK = 64,
    CSV_MAX_CELL = 16 << 20,
    CSV_MAX_ROW = 1 << 30,
    CSV_MAX_COLUMNS = 1000000
};

typedef struct csv_syntax {
    char delimiter; /* ASCII, and no NUL, quote or line end */
    text comment;   /* lines that start with it are skipped; empty for none */
    /* Zeroed, these are RFC 4180. Any other dialect is split a byte at a time. */
    char quote; /* in place of " */
    bool has_no_quote;
    char escape;
    bool is_aligned; /* the delimiter is a space, and stands for any run of spaces and tabs */
} csv_syntax;

static inline bool csv_is_standard(const csv_syntax *syntax) {
    return syntax->quote == '\0' && !syntax->has_no_quote && syntax->escape == '\0' &&
           !syntax->is_aligned;
}

typedef enum csv_fault {
    CSV_SOUND,
    CSV_UNCLOSED_QUOTE,
    CSV_TEXT_AFTER_QUOTE,
    CSV_NOT_UTF8,
    CSV_LONG_CELL,
    CSV_LONG_ROW,
    CSV_WIDE_ROW
} csv_fault;

typedef struct csv_row {
    uint32_t start;
    uint32_t first_field; /* in `ends` */
    uint32_t line;        /* from 0 */
} csv_row;

/* Offsets count from `base`. Zero it before the first split, which later ones reuse. */
typedef struct csv_index {
    const char *base;
    uint32_t *ends; /* where each field ends */
    size_t end_capacity;
    csv_row *rows; /* one more than `row_count`: the last says where the next split starts */
    size_t row_count;
    size_t row_capacity;
    uint32_t comment_lines;
    csv_fault fault; /* in the row after the last */
    uint32_t fault_offset;
} csv_index;

typedef struct csv_kernels {
    /* See csv_split. Here `wanted` is from 1 to the length, which is at most CSV_MAX_ROW. */
    bool (*split)(csv_index *index, const csv_syntax *syntax, text rest, size_t wanted,
                  shf_error *error);
    /*
     * Splits a sound row again, without its line end, and counts its fields; it may stop once it
     * has `most`. It reads CSV_BLOCK bytes past the row, and needs `most` + 2 * CSV_BLOCK ends.
     */
    size_t (*split_row)(text row, char delimiter, uint32_t *ends, size_t most);
} csv_kernels;

const csv_kernels *csv_kernels_for(instruction_set isa);

/*
 * Indexes the rows that start in the first `wanted` bytes of `rest`, which itself starts a row.
 * Bad input is no failure: the rows before it are indexed, and `fault` is set.
 */
bool csv_split(const csv_kernels *kernels, csv_index *index, const csv_syntax *syntax, text rest,
               size_t wanted, shf_error *error);
void csv_index_clear(csv_index *index);

/* The same as a kernel's `split`, for a syntax that is not standard. */
bool csv_split_dialect(csv_index *index, const csv_syntax *syntax, text rest, size_t wanted,
                       shf_error *error);

/* Where a byte of a row, or of the row after the last, lies. `first` is the first row's place. */
position csv_position(const csv_index *index, size_t row, size_t offset, position first);
bool csv_report_fault(const csv_index *index, position first, shf_error *error);

static inline size_t csv_field_count(const csv_index *index, size_t row) {
    return index->rows[row + 1].first_field - index->rows[row].first_field;
}

/* As written, with its quotes. */
static inline text csv_field(const csv_index *index, size_t row, size_t field) {
    const uint32_t *ends = index->ends + index->rows[row].first_field;
    uint32_t start = field == 0 ? index->rows[row].start : ends[field - 1] + 1;
    return (text){index->base + start, ends[field] - start};
}

/* Without its line end. */
static inline text csv_row_text(const csv_index *index, size_t row) {
    uint32_t start = index->rows[row].start;
    return (text){index->base + start, index->ends[index->rows[row + 1].first_field - 1] - start};
}

text csv_unquote(text field, arena *pool);

/* What a field holds. One with doubled quotes is copied to `pool`, which the caller checks. */
static inline text csv_value(text field, arena *pool) {
    return field.length > 0 && field.bytes[0] == '"' ? csv_unquote(field, pool) : field;
}

/* The same as csv_value, in any syntax. */
text csv_decode(const csv_syntax *syntax, text field, arena *pool);
/* Without its quotes, but with its escapes. */
text csv_within_quotes(const csv_syntax *syntax, text field);

/* The number of a row's fields up to the last that holds more than spaces. */
static inline size_t csv_filled_width(const csv_index *index, const csv_syntax *syntax,
                                      size_t row) {
    size_t width = csv_field_count(index, row);
    while (width > 0 &&
           text_trim(csv_within_quotes(syntax, csv_field(index, row, width - 1))).length == 0) {
        width--;
    }
    return width;
}

/* The offset after the first line end at or after `offset`; the length if there is none. */
size_t csv_next_line(text whole, size_t offset);

static inline bool csv_starts_comment(const csv_syntax *syntax, text rest, size_t offset) {
    size_t length = syntax->comment.length;
    return length > 0 && rest.length - offset >= length &&
           memcmp(rest.bytes + offset, syntax->comment.bytes, length) == 0;
}

/* Moves the start of the next row past a comment line, if there is one. */
static inline bool csv_skip_comment(csv_index *index, const csv_syntax *syntax, text rest) {
    csv_row *next = &index->rows[index->row_count];
    if (!csv_starts_comment(syntax, rest, next->start)) {
        return false;
    }
    next->start = (uint32_t)csv_next_line(rest, next->start);
    next->line++;
    index->comment_lines++;
    return true;
}

/* Where the first row at or after `offset` probably starts. Only a split up to there can tell. */
size_t csv_guess_row_start(text whole, size_t offset, char delimiter);

/* Appends a field of a comma-separated row, in quotes where it needs them. */
void csv_write_field(buffer *out, text value);

#endif
