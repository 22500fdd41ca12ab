/* Finds a CSV file's header and delimiter. */
#include "core/tables/read/reader.h"

#include "core/value/scan.h"

enum {
    HEADER_LINES = 100,
    SAMPLE_BYTES = 16 << 10
};

static const char DELIMITERS[] = ",;\t|";

typedef struct header_search {
    table_source *source;
    const source_request *request;
    csv_index index;
    arena pool;
    size_t offset; /* of the line that is being tried */
    uint64_t line;

    size_t best_width; /* of the split that was accepted; 0 while there is none */
    /* Why the widest line so far is no header, which is the most likely to be meant as one. */
    size_t refused_width;
    shf_error refusal;
} header_search;

static text rest_of(const header_search *search) {
    return text_after(search->source->file.contents, search->offset);
}

static position line_of(const header_search *search) {
    return (position){search->source->shown, search->line, 0};
}

/* The row's cells up to the last that is not empty. */
static text *read_names(const csv_index *index, size_t *count, arena *pool) {
    size_t width = csv_field_count(index, 0);
    text *names = arena_allocate(pool, width, sizeof *names);
    *count = 0;
    for (size_t i = 0; names != NULL && i < width; i++) {
        names[i] = arena_copy(pool, csv_value(csv_field(index, 0, i), pool));
        *count = text_trim(names[i]).length > 0 ? i + 1 : *count;
    }
    return names;
}

static void note_refusal(header_search *search, size_t width, const shf_error *cause) {
    if (width > search->refused_width) {
        search->refused_width = width;
        search->refusal = *cause;
    }
}

static bool test_names(header_search *search, const text *names, size_t count, bool *accepted,
                       shf_error *error) {
    column_set columns = {0};
    uint32_t *numbers = arena_allocate(&search->pool, count, sizeof *numbers);
    bool ok = arena_check(&search->pool, error) &&
              column_set_merge(&columns, names, count, numbers, error);
    *accepted = ok && search->request->is_header(search->request->state, &columns, error);
    column_set_clear(&columns);
    if (*accepted || !ok || error->status != SHF_BAD_INPUT) {
        return *accepted;
    }
    error_set_input(error, line_of(search),
                    "none of the first %d lines is a header with the key's columns: %s",
                    HEADER_LINES, error->message);
    note_refusal(search, count + 1, error);
    return true;
}

static void accept(header_search *search, char delimiter, size_t width) {
    table_source *source = search->source;
    search->best_width = width;
    source->syntax.delimiter = delimiter;
    source->names = read_names(&search->index, &source->name_count, search->request->pool);
    source->header_line = search->line;
    source->body = search->offset + search->index.rows[1].start;
    source->body_line = search->line + search->index.rows[1].line;
}

/* Of the delimiters that serve, the one that gives the most columns wins. */
static bool try_delimiter(header_search *search, char delimiter, bool *is_empty, shf_error *error) {
    csv_syntax syntax = {.delimiter = delimiter};
    if (!csv_split(search->source->kernels, &search->index, &syntax, rest_of(search), 1, error)) {
        return false;
    }
    if (search->index.row_count == 0) {
        csv_report_fault(&search->index, line_of(search), error);
        note_refusal(search, 1, error);
        return search->index.fault != CSV_NOT_UTF8;
    }
    size_t width = 0;
    arena_reset(&search->pool);
    const text *names = read_names(&search->index, &width, &search->pool);
    if (!arena_check(&search->pool, error)) {
        return false;
    }
    *is_empty |= width == 0;
    bool accepted = width > search->best_width;
    if (accepted && !test_names(search, names, width, &accepted, error)) {
        return false;
    }
    if (accepted) {
        accept(search, delimiter, width);
    }
    return true;
}

static bool try_line(header_search *search, shf_error *error) {
    const table_view *view = search->request->view;
    if (view->syntax.comment.length > 0 &&
        text_starts_with(rest_of(search), view->syntax.comment.bytes)) {
        search->source->comments_above_header++;
        return true;
    }
    const char stated[] = {view->syntax.delimiter, '\0'};
    bool is_empty = false;
    for (const char *next = stated[0] != '\0' ? stated : DELIMITERS; *next != '\0'; next++) {
        if (!try_delimiter(search, *next, &is_empty, error)) {
            return false;
        }
    }
    search->source->lines_above_header += search->best_width == 0 && !is_empty;
    return true;
}

static bool search_lines(header_search *search, shf_error *error) {
    table_source *source = search->source;
    while (search->best_width == 0 && search->offset < source->file.contents.length &&
           search->line <= HEADER_LINES + source->comments_above_header) {
        if (!try_line(search, error)) {
            return false;
        }
        search->offset = csv_next_line(source->file.contents, search->offset);
        search->line++;
    }
    if (search->best_width > 0) {
        return arena_check(search->request->pool, error);
    }
    if (search->refused_width > 0) {
        *error = search->refusal;
        return false;
    }
    return fail_input(error, ((position){source->shown, 1, 0}), "%s; a table needs a header line",
                      search->offset < source->file.contents.length
                          ? "the first 100 lines are empty"
                          : "the file is empty");
}

/* Two points for each named column that a row reaches after the first; one off for a surplus. */
static size_t score_rows(const csv_index *index, size_t name_count) {
    size_t score = 0;
    for (size_t row = 0; row < index->row_count; row++) {
        size_t fields = csv_field_count(index, row);
        size_t reached = fields < name_count ? fields : name_count;
        score += reached > 1 ? 2 * (reached - 1) - (fields > name_count) : 0;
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

/* With no header to tell, the delimiter is the one that best fits the first rows to the names. */
static bool choose_delimiter(header_search *search, shf_error *error) {
    table_source *source = search->source;
    text rest = rest_of(search);
    text sample = {rest.bytes, rest.length < SAMPLE_BYTES ? rest.length : SAMPLE_BYTES};
    csv_syntax syntax = source->syntax;
    size_t best = 0;
    source->syntax.delimiter = DELIMITERS[0];
    for (const char *next = DELIMITERS; *next != '\0'; next++) {
        syntax.delimiter = *next;
        if (!csv_split(search->source->kernels, &search->index, &syntax, rest, sample.length,
                       error)) {
            return false;
        }
        size_t score = score_rows(&search->index, source->name_count);
        /* 1;2,5 has two cells either way. */
        bool wins_tie = source->syntax.delimiter == ',' && has_only_decimal_commas(sample);
        if (score > best || (score == best && score > 0 && wins_tie)) {
            best = score;
            source->syntax.delimiter = *next;
        }
    }
    return true;
}

bool csv_find_header(table_source *source, const source_request *request, shf_error *error) {
    const table_view *view = request->view;
    header_search search = {
        .source = source, .request = request, .offset = source->body, .line = 1};
    source->syntax = view->syntax;
    source->names = view->column_names;
    source->name_count = view->column_name_count;
    bool ok = view->column_names == NULL
                  ? search_lines(&search, error)
                  : view->syntax.delimiter != '\0' || choose_delimiter(&search, error);
    if (source->syntax.delimiter == ';' && !view->has_decimal) {
        source->style.format.marks.decimal = DECIMAL_EITHER;
    }
    csv_index_clear(&search.index);
    arena_clear(&search.pool);
    return ok;
}
