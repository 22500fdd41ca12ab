/* Finds a CSV file's header and delimiter. */
#include "core/tables/read/reader.h"

#include "core/base/order.h"
#include "core/value/scan.h"

#include <inttypes.h>

enum {
    HEADER_LINES = 100,
    SAMPLE_BYTES = 16 << 10,
    SAMPLE_ROWS = 16
};

static const char DELIMITERS[] = ",;\t|";

/* A line that is tried as the header, and what lies above it. */
typedef struct header_line {
    size_t offset;
    uint64_t number;
    uint64_t lines_above;
    uint64_t comments_above;
    size_t named_width; /* by the delimiter that was accepted; 0 while there is none */
    size_t width;       /* with the empty cells at its end */
    char delimiter;
} header_line;

typedef struct header_search {
    table_source *source;
    const source_request *request;
    char delimiters[sizeof DELIMITERS]; /* those to try */
    csv_index index;
    arena pool;
    header_line line;
    /* Why the widest line so far is no header, which is the most likely to be meant as one. */
    size_t refused_width;
    shf_error refusal;
} header_search;

static text rest_of(const header_search *search) {
    return text_after(search->source->file.contents, search->line.offset);
}

static position place_of_line(const header_search *search) {
    return (position){search->source->shown, search->line.number, 0};
}

static bool split_at_line(header_search *search, char delimiter, size_t wanted, shf_error *error) {
    csv_syntax syntax = search->source->syntax;
    syntax.delimiter = delimiter;
    return csv_split(search->source->kernels, &search->index, &syntax, rest_of(search), wanted,
                     error);
}

static size_t filled_width(const header_search *search, size_t row) {
    return csv_filled_width(&search->index, &search->source->syntax, row);
}

static text *read_names(const header_search *search, size_t count, arena *pool) {
    text *names = arena_allocate(pool, count, sizeof *names);
    csv_syntax syntax = search->source->syntax;
    syntax.delimiter = search->line.delimiter;
    for (size_t i = 0; names != NULL && i < count; i++) {
        names[i] = arena_copy(pool, csv_decode(&syntax, csv_field(&search->index, 0, i), pool));
    }
    return names;
}

static void note_refusal(header_search *search, size_t width, const shf_error *cause) {
    if (width > search->refused_width) {
        search->refused_width = width;
        search->refusal = *cause;
    }
}

static bool list_columns(header_search *search, column_set *columns, shf_error *error) {
    const table_source *source = search->source;
    const size_t width = csv_field_count(&search->index, 0);
    arena_reset(&search->pool);
    const text *names = read_names(search, width, &search->pool);
    uint32_t *numbers = arena_allocate(&search->pool, width, sizeof *numbers);
    bool ok = arena_check(&search->pool, error) &&
              name_fields(search->request, names, width, &names, &search->pool, error) &&
              column_set_merge(columns, names, width, numbers, error);
    for (size_t i = 0; ok && i < source->added_count; i++) {
        ok = column_set_merge(columns, &source->added[i].name, 1, numbers, error);
    }
    return ok;
}

/* With `column_names`, any line will do for the header that they replace. */
static bool test_names(header_search *search, size_t width, bool *accepted, shf_error *error) {
    const source_request *request = search->request;
    column_set columns = {0};
    bool ok = list_columns(search, &columns, error);
    *accepted = ok && (request->view->column_names != NULL ||
                       request->is_header(request->state, &columns, error));
    column_set_clear(&columns);
    if (*accepted || !ok || error->status != SHF_BAD_INPUT) {
        return *accepted;
    }
    const char *needed =
        request->key_needs_no_column ? "the columns that the view reads" : "the key's columns";
    if (request->view->header_line > 0) {
        error_set_input(error, place_of_line(search), "this line is no header with %s: %s", needed,
                        error->message);
    } else {
        error_set_input(error, place_of_line(search),
                        "none of the first %d lines is a header with %s: %s", HEADER_LINES, needed,
                        error->message);
    }
    note_refusal(search, width + 1, error);
    return true;
}

/* Of the delimiters that serve, the one that gives the most columns wins. */
static bool try_delimiter(header_search *search, char delimiter, bool *is_empty, shf_error *error) {
    if (!split_at_line(search, delimiter, 1, error)) {
        return false;
    }
    if (search->index.row_count == 0) {
        csv_report_fault(&search->index, place_of_line(search), error);
        note_refusal(search, 1, error);
        return search->index.fault != CSV_NOT_UTF8 && search->index.fault != CSV_WIDE_ROW;
    }
    const header_line before = search->line;
    const size_t width = filled_width(search, 0);
    bool accepted = width > before.named_width;
    *is_empty |= width == 0;
    search->line.delimiter = delimiter;
    search->line.named_width = width;
    search->line.width = csv_field_count(&search->index, 0);
    if (accepted && !test_names(search, width, &accepted, error)) {
        return false;
    }
    search->line = accepted ? search->line : before;
    return true;
}

static bool starts_comment(const header_search *search) {
    text comment = search->source->syntax.comment;
    return comment.length > 0 && text_starts_with(rest_of(search), comment.bytes);
}

static bool try_line(header_search *search, bool *is_empty, shf_error *error) {
    bool ok = true;
    for (const char *next = search->delimiters; ok && *next != '\0'; next++) {
        ok = try_delimiter(search, *next, is_empty, error);
    }
    return ok;
}

static void pass_line(header_search *search, bool is_empty) {
    header_line *line = &search->line;
    bool is_comment = starts_comment(search);
    *line = (header_line){.offset = csv_next_line(search->source->file.contents, line->offset),
                          .number = line->number + 1,
                          .lines_above = line->lines_above + (!is_comment && !is_empty),
                          .comments_above = line->comments_above + is_comment};
}

/* How the first rows below a line compare with it. */
typedef struct width_votes {
    size_t rows;
    size_t wider;
    size_t narrower;
    bool data_follows; /* the first of them holds a number */
} width_votes;

static bool holds_number(const header_search *search, size_t row) {
    bool found = false;
    for (size_t i = 0; !found && i < csv_field_count(&search->index, row); i++) {
        number amount = {0};
        found = numeral_read_plain(csv_field(&search->index, row, i), '.', true, &amount);
    }
    return found;
}

static bool compare_widths(header_search *search, char delimiter, width_votes *votes,
                           shf_error *error) {
    const header_line *line = &search->line;
    /* A spreadsheet pads a title with delimiters. */
    const size_t room = 2 * line->named_width <= line->width ? line->named_width : line->width;
    const size_t length = csv_next_line(rest_of(search), 0);
    if (!split_at_line(search, delimiter, length + SAMPLE_BYTES, error)) {
        return false;
    }
    *votes = (width_votes){0};
    for (size_t row = 1; row < search->index.row_count && votes->rows < SAMPLE_ROWS; row++) {
        size_t filled = filled_width(search, row);
        if (filled > 0) {
            votes->data_follows |= votes->rows++ == 0 && holds_number(search, row);
            votes->wider += filled > room;
            votes->narrower += csv_field_count(&search->index, row) < line->named_width;
        }
    }
    return true;
}

/* A line of one cell shows no delimiter, so the rows below may not be wider by any. */
static bool fits_rows_below(header_search *search, bool *fits, shf_error *error) {
    *fits = true;
    for (const char *next = search->delimiters; *fits && *next != '\0'; next++) {
        width_votes votes;
        if (*next != search->line.delimiter && search->line.named_width > 1) {
            continue;
        }
        if (!compare_widths(search, *next, &votes, error)) {
            return false;
        }
        *fits = 2 * (votes.wider + (votes.data_follows ? 0 : votes.narrower)) < votes.rows;
    }
    return true;
}

static bool has_lines_left(const header_search *search) {
    return search->line.offset < search->source->file.contents.length;
}

/* Whether the lines from `earlier` down to `line` may be a header and rows, which must not be lost.
 */
static bool may_pass_over_rows(const header_line *earlier, const header_line *line) {
    return earlier->named_width >= line->named_width &&
           (earlier->delimiter == line->delimiter || line->named_width == 1) &&
           line->lines_above > earlier->lines_above + 1;
}

/* If no line is as wide as the rows below it, the widest that has the columns is taken. */
static bool search_lines(header_search *search, shf_error *error) {
    header_line widest = {0};
    while (has_lines_left(search) &&
           search->line.number <= HEADER_LINES + search->line.comments_above) {
        bool is_empty = false;
        if (!starts_comment(search) && !try_line(search, &is_empty, error)) {
            return false;
        }
        bool fits = search->line.named_width > 0;
        if (fits && search->request->key_needs_no_column &&
            !fits_rows_below(search, &fits, error)) {
            return false;
        }
        if (fits) {
            search->line = may_pass_over_rows(&widest, &search->line) ? widest : search->line;
            return true;
        }
        widest = search->line.named_width > widest.named_width ? search->line : widest;
        pass_line(search, is_empty);
    }
    search->line = widest.named_width > 0 ? widest : search->line;
    return true;
}

/* A header that is stated may be written as a comment, as NumPy writes it. */
static bool try_stated_line(header_search *search, uint64_t stated, shf_error *error) {
    while (has_lines_left(search) && search->line.number < stated) {
        text line = {rest_of(search).bytes, csv_next_line(rest_of(search), 0)};
        pass_line(search, is_among(line.bytes[0], "\r\n"));
    }
    if (starts_comment(search)) {
        search->line.offset += search->source->syntax.comment.length;
    }
    bool is_empty = false;
    if (has_lines_left(search) && !try_line(search, &is_empty, error)) {
        return false;
    }
    return search->line.named_width > 0 || search->refused_width > 0 ||
           fail_input(error, place_of_line(search), "\"header\" names line %" PRIu64 ", %s", stated,
                      has_lines_left(search) ? "which is empty" : "but the file ends here");
}

static bool find_header(header_search *search, shf_error *error) {
    table_source *source = search->source;
    const source_request *request = search->request;
    const uint64_t stated = request->view->header_line;
    if (!(stated > 0 ? try_stated_line(search, stated, error) : search_lines(search, error))) {
        return false;
    }
    const header_line *line = &search->line;
    if (line->named_width == 0 && search->refused_width > 0) {
        source->lacks_header = search->refused_width > 1;
        *error = search->refusal;
        return false;
    }
    if (line->named_width == 0) {
        return fail_input(
            error, ((position){source->shown, 1, 0}), "%s; a table needs a header line",
            has_lines_left(search) ? "the first 100 lines are empty" : "the file is empty");
    }
    if (!split_at_line(search, line->delimiter, 1, error)) {
        return false;
    }
    bool drops_unnamed = allows(request->problem->waived, ALLOW_UNNAMED_COLUMNS);
    source->syntax.delimiter = line->delimiter;
    source->name_count = drops_unnamed ? line->named_width : line->width;
    source->least_width = line->named_width;
    source->written_names = read_names(search, source->name_count, request->pool);
    source->header_line = line->number;
    source->lines_above_header = line->lines_above;
    source->comments_above_header = line->comments_above;
    source->body = line->offset + search->index.rows[1].start;
    source->body_line = line->number + search->index.rows[1].line;
    return arena_check(request->pool, error);
}

static size_t widest_row(const csv_index *index) {
    size_t widest = 0;
    for (size_t row = 0; row < index->row_count; row++) {
        widest = larger(widest, csv_field_count(index, row));
    }
    return widest;
}

/*
 * Two points for each named column that a row reaches after the first; one off for a surplus. With
 * no names, a point for each row that is as wide as the widest.
 */
static size_t score_rows(const csv_index *index, size_t name_count) {
    const size_t widest = widest_row(index);
    size_t score = 0;
    for (size_t row = 0; row < index->row_count; row++) {
        size_t fields = csv_field_count(index, row);
        size_t reached = smaller(fields, name_count);
        score += reached > 1 ? 2 * (reached - 1) - (fields > name_count) : 0;
        score += name_count == 0 && fields > 1 && fields == widest;
    }
    return score;
}

static bool has_only_decimal_commas(text sample) {
    bool only = true;
    for (size_t i = 1; only && i + 1 < sample.length; i++) {
        only = sample.bytes[i] != ',' ||
               (is_digit(sample.bytes[i - 1]) && is_digit(sample.bytes[i + 1]));
    }
    return only;
}

/* With no header to tell, the delimiter is the one that best fits the first rows. */
static bool choose_delimiter(header_search *search, size_t name_count, shf_error *error) {
    text sample = {rest_of(search).bytes, smaller(rest_of(search).length, SAMPLE_BYTES)};
    char chosen = search->delimiters[0];
    size_t best = 0;
    for (const char *next = search->delimiters; *next != '\0'; next++) {
        if (!split_at_line(search, *next, sample.length, error)) {
            return false;
        }
        size_t score = score_rows(&search->index, name_count);
        /* 1;2,5 has two cells either way. */
        bool wins_tie = chosen == ',' && has_only_decimal_commas(sample);
        if (score > best || (score == best && score > 0 && wins_tie)) {
            best = score;
            chosen = *next;
        }
    }
    search->source->syntax.delimiter = chosen;
    return true;
}

static bool number_columns(header_search *search, shf_error *error) {
    table_source *source = search->source;
    arena *pool = search->request->pool;
    if (!split_at_line(search, source->syntax.delimiter, SAMPLE_BYTES, error)) {
        return false;
    }
    if (search->index.row_count == 0 && search->index.fault != CSV_SOUND) {
        return csv_report_fault(&search->index, place_of_line(search), error);
    }
    source->name_count = source->least_width = widest_row(&search->index);
    text *names = arena_allocate(pool, source->name_count, sizeof *names);
    for (size_t i = 0; names != NULL && i < source->name_count; i++) {
        names[i] = numbered_field(i, pool);
    }
    source->written_names = names;
    return arena_check(pool, error);
}

bool csv_find_header(table_source *source, const source_request *request, shf_error *error) {
    const table_view *view = request->view;
    header_search search = {
        .source = source, .request = request, .line = {.offset = source->body, .number = 1}};
    source->first_lines = source->file.contents;
    source->syntax = view->syntax;
    if (view->syntax.delimiter == '\0') {
        memcpy(search.delimiters, DELIMITERS, sizeof DELIMITERS);
    } else {
        search.delimiters[0] = view->syntax.delimiter;
    }
    bool ok = view->has_no_header ? choose_delimiter(&search, view->column_name_count, error)
                                  : find_header(&search, error);
    if (view->column_names != NULL) {
        source->written_names = view->column_names;
        source->name_count = source->least_width = view->column_name_count;
    } else if (view->has_no_header) {
        ok = ok && number_columns(&search, error);
    }
    if (source->syntax.delimiter == ';' && !view->has_decimal) {
        source->style.format.marks.decimal = DECIMAL_EITHER;
    }
    csv_index_clear(&search.index);
    arena_clear(&search.pool);
    return ok;
}
