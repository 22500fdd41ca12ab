#include "core/tables/read/reader.h"

#include "core/formats/text_source.h"
#include "core/value/fold.h"

#include <assert.h>

/* Indexed by table_format. */
static const table_reader *const READERS[TABLE_BY_EXTENSION] = {
    &CSV_READER,   &JSON_LINES_READER, &JSON_READER,   &PARQUET_READER,
    &ARROW_READER, &SHEET_READER,      &SQLITE_READER, &POSTGRESQL_READER};

static const table_reader *reader_of(const table_view *view, const char *path) {
    if (view->stream != NULL) {
        return &LENT_STREAM_READER;
    }
    return READERS[view->rows != NULL ? TABLE_JSON : view_format_of(view, path)];
}

/* To overlook the choice of a part would compare rows that were not meant. */
static bool check_part(const table_source *source, const table_view *view, shf_error *error) {
    const position at = {.file = source->shown};
    if (view->sheet.bytes != NULL && source->reader != &SHEET_READER) {
        return fail_input(error, at, "\"sheet\" is for a workbook, and this is none");
    }
    return (view->table.bytes == NULL && view->query.bytes == NULL) ||
           source->reader == &SQLITE_READER || source->reader == &POSTGRESQL_READER ||
           fail_input(error, at,
                      "\"table\" and \"query\" are for a \"database\", and this is none");
}

static bool open_text(table_source *source, const source_request *request, shf_error *error) {
    const table_view *view = request->view;
    if (view->files.count == 0) {
        source->file = (input_file){.contents = view->memory, .borrowed = true};
    } else if (!problem_open_input(request->problem, view->files.items[request->file],
                                   &source->file, error)) {
        return false;
    }
    text_decoding how = {source->shown, view->encoding, request->memory};
    bool needs_decoding = source->file.contents.length > 0 || !request->may_be_empty;
    if (needs_decoding && !text_source_decode(&source->file, &how, error)) {
        return false;
    }
    bool has_mark = text_starts_with(source->file.contents, BYTE_ORDER_MARK);
    source->body = has_mark ? strlen(BYTE_ORDER_MARK) : 0;
    source->body_line = 1;
    /* Without a header, an empty line can be a row. */
    text body = text_after(source->file.contents, source->body);
    source->is_empty = (view->has_no_header ? body : skip_white_space(body)).length == 0;
    return true;
}

void source_cut_text(table_source *source) {
    size_t length = source->file.contents.length - source->body;
    source->chunk_count = (length + CHUNK_BYTES - 1) / CHUNK_BYTES;
    source->size = (uint64_t)source->chunk_count * CHUNK_BYTES;
    text_source_release(&source->file);
}

/* A view's own `blanks` wins over what its format can tell. */
static void settle_dialect(table_source *source, waiver_set waived) {
    dialect *style = &source->style;
    style->literal.date_format = style->format.date_format;
    style->format.marks.codes_are_text = !allows(waived, ALLOW_CODE_SPELLINGS);
    source->marks_empty_text &= style->blanks == NULL;
    style->tells_empty = source->marks_empty_text && !allows(waived, ALLOW_EMPTY_AS_BLANK);
    style->empty_is_text |= style->tells_empty;
}

static bool is_skipped(const table_source *source, const source_request *request) {
    return source->is_empty && request->may_be_empty;
}

bool source_open(table_source *source, const source_request *request, shf_error *error) {
    const table_view *view = request->view;
    source->style = view->style;
    const problem_input input =
        view->files.count == 0
            ? (problem_input){.shown = view->name.bytes, .path = view->name.bytes}
            : request->problem->inputs[view->files.items[request->file]];
    source->shown = input.shown;
    source->reader = reader_of(view, input.path);
    bool reads_text = source->reader->reads_text && view->rows == NULL;
    if (!check_part(source, view, error) || (reads_text && !open_text(source, request, error)) ||
        !add_fields_of_place(source, request, error)) {
        return false;
    }
    if (!is_skipped(source, request) && !source->reader->open(source, request, error)) {
        return false;
    }
    if (is_skipped(source, request)) {
        return true;
    }
    if (source->name_count > CSV_MAX_COLUMNS) {
        return fail_input(error, (position){.file = source->shown},
                          "the table has more columns than the limit of %d", CSV_MAX_COLUMNS);
    }
    assert((source->reader->split == NULL) != (source->reader->seek == NULL));
    source->keeps_rows &= source->added_count == 0;
    settle_dialect(source, request->problem->waived);
    return name_fields(request, source->written_names, source->name_count, &source->names,
                       request->pool, error);
}

void source_close(table_source *source) {
    if (source->state != NULL) {
        source->reader->close(source);
    }
    input_file_close(&source->file);
}

static void drop_state(row_cursor *cursor) {
    if (cursor->state != NULL) {
        cursor->source->reader->clear_cursor(cursor);
        cursor->state = NULL;
    }
}

void cursor_turn_to(row_cursor *cursor, table_source *source) {
    if (cursor->source != NULL && cursor->source->reader != source->reader) {
        drop_state(cursor);
    }
    cursor->source = source;
}

void cursor_clear(row_cursor *cursor) {
    drop_state(cursor);
    csv_index_clear(&cursor->index);
}
