#include "core/tables/read/source.h"

#include "core/formats/text_source.h"

#include <stdlib.h>

static table_format format_by_extension(text path) {
    if (text_has_extension(path, ".gz")) {
        path.length -= strlen(".gz");
    }
    if (text_has_extension(path, ".jsonl") || text_has_extension(path, ".ndjson")) {
        return TABLE_JSON_LINES;
    }
    return text_has_extension(path, ".json") ? TABLE_JSON : TABLE_CSV;
}

static bool open_text(table_source *source, const source_request *request, shf_error *error) {
    const table_view *view = request->view;
    if (view->files.count == 0) {
        source->shown = view->name.bytes;
        source->file = (input_file){.contents = view->memory, .borrowed = true};
    } else {
        size_t input = view->files.items[request->file];
        source->shown = request->problem->inputs[input].shown;
        if (!problem_open_input(request->problem, input, &source->file, error)) {
            return false;
        }
    }
    text_decoding how = {source->shown, view->encoding, request->memory};
    if (!text_source_decode(&source->file, &how, error)) {
        return false;
    }
    source->format = view->format != TABLE_BY_EXTENSION
                         ? view->format
                         : format_by_extension(text_of(source->shown));
    bool has_mark = text_starts_with(source->file.contents, BYTE_ORDER_MARK);
    source->body = has_mark ? strlen(BYTE_ORDER_MARK) : 0;
    source->body_line = 1;
    return true;
}

bool source_open(table_source *source, const source_request *request, shf_error *error) {
    source->style = request->view->style;
    if (request->view->rows != NULL) {
        source->format = TABLE_JSON;
        source->document = &request->problem->source;
        source->shown = source->document->file;
    } else if (!open_text(source, request, error)) {
        return false;
    }
    bool ok = source->format == TABLE_CSV ? source_find_header(source, request, error)
                                          : source_list_members(source, request, error);
    if (source->format == TABLE_JSON) {
        source->chunk_count = (source->row_count + CHUNK_JSON_ROWS - 1) / CHUNK_JSON_ROWS;
    } else {
        size_t length = source->file.contents.length - source->body;
        source->chunk_count = (length + CHUNK_BYTES - 1) / CHUNK_BYTES;
        text_source_release(&source->file);
    }
    return ok;
}

void source_close(table_source *source) {
    input_file_close(&source->file);
    name_table_clear(&source->members);
    json_document_clear(&source->parsed);
}
