/* CSV that is not RFC 4180: with escapes, another quote or none, or columns aligned by spaces. */
#include "core/base/memory.h"
#include "core/formats/csv.h"
#include "core/value/scan.h"

typedef struct field_scan {
    const csv_syntax *syntax;
    text rest;
    size_t offset;
    uint32_t line;
} field_scan;

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static bool is_quote(const csv_syntax *syntax, char byte) {
    return !syntax->has_no_quote && byte == (syntax->quote == '\0' ? '"' : syntax->quote);
}

static bool is_escape(const csv_syntax *syntax, char byte) {
    return syntax->escape != '\0' && byte == syntax->escape;
}

static bool is_delimiter(const csv_syntax *syntax, char byte) {
    return byte == syntax->delimiter || (syntax->is_aligned && byte == '\t');
}

/* A line feed stands for the end of the text. */
static char peek(const field_scan *at) {
    return (char)(at->offset < at->rest.length ? at->rest.bytes[at->offset] : '\n');
}

static bool ends_field(const field_scan *at) {
    return is_line_end(peek(at)) || is_delimiter(at->syntax, peek(at));
}

/* Passes a character, with the escape before it. CR LF is one. */
static void advance(field_scan *at) {
    at->offset += is_escape(at->syntax, peek(at)) && at->offset + 1 < at->rest.length;
    if (is_line_end(peek(at))) {
        at->offset = csv_next_line(at->rest, at->offset);
        at->line++;
    } else {
        at->offset++;
    }
}

static void skip_padding(field_scan *at) {
    while (at->syntax->is_aligned && is_delimiter(at->syntax, peek(at))) {
        at->offset++;
    }
}

/* A doubled quote closes the field and opens it again. A fault is left at its place. */
static csv_fault pass_field(field_scan *at) {
    const size_t start = at->offset;
    while (is_quote(at->syntax, peek(at))) {
        at->offset++;
        while (at->offset < at->rest.length && !is_quote(at->syntax, peek(at))) {
            advance(at);
        }
        if (at->offset == at->rest.length) {
            at->offset = start;
            return CSV_UNCLOSED_QUOTE;
        }
        at->offset++;
    }
    if (at->offset > start && !ends_field(at)) {
        return CSV_TEXT_AFTER_QUOTE;
    }
    while (!ends_field(at)) {
        advance(at);
    }
    return CSV_SOUND;
}

/* An aligned field takes the padding before it, and the last one that after it too. */
static bool split_row(csv_index *index, field_scan *at, shf_error *error) {
    const csv_row row = index->rows[index->row_count];
    uint32_t field_count = row.first_field;
    for (bool ended = false; !ended && index->fault == CSV_SOUND; at->offset += !ended) {
        if (!reserve(&index->ends, &index->end_capacity, (size_t)field_count + 1,
                     sizeof *index->ends, error)) {
            return false;
        }
        skip_padding(at);
        index->fault = pass_field(at);
        index->fault_offset = (uint32_t)at->offset;
        field_scan ahead = *at;
        skip_padding(&ahead);
        ended = is_line_end(peek(&ahead));
        at->offset = ended ? ahead.offset : at->offset;
        index->ends[field_count++] = (uint32_t)at->offset;
        if (field_count - row.first_field > CSV_MAX_COLUMNS) {
            index->fault = CSV_WIDE_ROW;
            index->fault_offset = row.start;
        }
    }
    size_t end = index->fault == CSV_SOUND ? at->offset : index->fault_offset;
    size_t valid =
        row.start + text_utf8_prefix((text){at->rest.bytes + row.start, end - row.start});
    if (valid < end) {
        index->fault = CSV_NOT_UTF8;
        index->fault_offset = (uint32_t)valid;
    }
    if (index->fault == CSV_SOUND) {
        index->rows[++index->row_count] =
            (csv_row){(uint32_t)csv_next_line(at->rest, end), field_count, at->line + 1};
    }
    return true;
}

bool csv_split_dialect(csv_index *index, const csv_syntax *syntax, text rest, size_t wanted,
                       shf_error *error) {
    while (index->fault == CSV_SOUND && index->rows[index->row_count].start < wanted) {
        if (csv_skip_comment(index, syntax, rest)) {
            continue;
        }
        const csv_row *next = &index->rows[index->row_count];
        field_scan at = {syntax, rest, next->start, next->line};
        if (!reserve(&index->rows, &index->row_capacity, index->row_count + 2, sizeof *index->rows,
                     error) ||
            !split_row(index, &at, error)) {
            return false;
        }
    }
    return true;
}

text csv_within_quotes(const csv_syntax *syntax, text field) {
    field = syntax->is_aligned ? text_trim(field) : field;
    bool is_quoted = field.length >= 2 && is_quote(syntax, field.bytes[0]);
    return is_quoted ? (text){field.bytes + 1, field.length - 2} : field;
}

/* NUL if the pair stands for itself, as \N and the \t of C:\temp do. */
static char escaped_character(const csv_syntax *syntax, char byte) {
    if (is_quote(syntax, byte) || is_escape(syntax, byte) || is_delimiter(syntax, byte) ||
        is_line_end(byte)) {
        return byte;
    }
    /* A writer with no quotes has no other way to spell these. */
    static const char LETTERS[] = "nrt";
    return (char)(syntax->has_no_quote && is_among(byte, LETTERS)
                      ? "\n\r\t"[strchr(LETTERS, byte) - LETTERS]
                      : '\0');
}

text csv_decode(const csv_syntax *syntax, text field, arena *pool) {
    if (csv_is_standard(syntax)) {
        return csv_value(field, pool);
    }
    text inner = csv_within_quotes(syntax, field);
    bool is_quoted = inner.bytes > field.bytes && is_quote(syntax, inner.bytes[-1]);
    char *plain = arena_allocate(pool, inner.length, 1);
    size_t length = 0;
    for (size_t i = 0; plain != NULL && i < inner.length; i++) {
        char byte = inner.bytes[i];
        if (is_escape(syntax, byte) && i + 1 < inner.length &&
            escaped_character(syntax, inner.bytes[i + 1]) != '\0') {
            byte = escaped_character(syntax, inner.bytes[++i]);
        } else if (is_quoted && is_quote(syntax, byte)) {
            i++;
        }
        plain[length++] = byte;
    }
    return (text){plain == NULL ? "" : plain, length};
}
