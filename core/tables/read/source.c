#include "core/tables/read/reader.h"

#include "core/formats/text_source.h"

/* Indexed by table_format. */
static const table_reader *const READERS[] = {&CSV_READER, &JSON_LINES_READER, &JSON_READER};

static table_format format_by_extension(text path) {
    if (text_has_extension(path, ".gz")) {
        path.length -= strlen(".gz");
    }
    if (text_has_extension(path, ".jsonl") || text_has_extension(path, ".ndjson")) {
        return TABLE_JSON_LINES;
    }
    return text_has_extension(path, ".json") ? TABLE_JSON : TABLE_CSV;
}

bool source_open_text(table_source *source, const source_request *request, shf_error *error) {
    const table_view *view = request->view;
    if (view->files.count == 0) {
        source->file = (input_file){.contents = view->memory, .borrowed = true};
    } else if (!problem_open_input(request->problem, view->files.items[request->file],
                                   &source->file, error)) {
        return false;
    }
    text_decoding how = {source->shown, view->encoding, request->memory};
    if (!text_source_decode(&source->file, &how, error)) {
        return false;
    }
    bool has_mark = text_starts_with(source->file.contents, BYTE_ORDER_MARK);
    source->body = has_mark ? strlen(BYTE_ORDER_MARK) : 0;
    source->body_line = 1;
    return true;
}

void source_cut_text(table_source *source) {
    size_t length = source->file.contents.length - source->body;
    source->chunk_count = (length + CHUNK_BYTES - 1) / CHUNK_BYTES;
    source->size = (uint64_t)source->chunk_count * CHUNK_BYTES;
    text_source_release(&source->file);
}

bool source_open(table_source *source, const source_request *request, shf_error *error) {
    const table_view *view = request->view;
    table_format format = view->rows != NULL ? TABLE_JSON : view->format;
    source->style = view->style;
    source->style.literal.date_format = view->style.format.date_format;
    source->shown = view->files.count == 0
                        ? view->name.bytes
                        : request->problem->inputs[view->files.items[request->file]].shown;
    source->reader =
        READERS[format == TABLE_BY_EXTENSION ? format_by_extension(text_of(source->shown))
                                             : format];
    return source->reader->open(source, request, error);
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
