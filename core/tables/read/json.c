/* Finds the rows and columns of JSON and JSON Lines. The columns are the members of all rows. */
#include "core/tables/read/source.h"

#include "core/base/memory.h"
#include "core/base/threads.h"
#include "core/formats/json_fields.h"
#include "core/formats/text_source.h"
#include "core/value/scan.h"

#include <stdlib.h>

size_t line_start_from(text whole, size_t offset) {
    const char *feed = memchr(whole.bytes + offset - 1, '\n', whole.length - offset + 1);
    return feed == NULL ? whole.length : (size_t)(feed - whole.bytes) + 1;
}

bool split_lines(csv_index *index, text rest, size_t wanted, shf_error *error) {
    index->base = rest.bytes;
    index->fault = CSV_SOUND;
    index->comment_lines = 0;
    size_t start = 0;
    for (size_t row = 0;; row++) {
        if (!reserve(&index->rows, &index->row_capacity, row + 1, sizeof *index->rows, error)) {
            return false;
        }
        index->rows[row] = (csv_row){.start = (uint32_t)start, .line = (uint32_t)row};
        index->row_count = row;
        if (start >= wanted) {
            return true;
        }
        start = line_start_from(rest, start + 1);
        if (start > CSV_MAX_ROW) {
            index->fault = CSV_LONG_ROW;
            index->fault_offset = index->rows[row].start;
            return true;
        }
    }
}

static bool expect_row(const json_document *document, const json_node *node, shf_error *error) {
    return json_type_of(node) == JSON_OBJECT ||
           fail_input(error, json_position(document, node),
                      "a row must be an object, such as {\"id\": 1}");
}

bool parse_line(json_document *document, position at, text line, const json_node **row,
                shf_error *error) {
    while (line.length > 0 && is_among(line.bytes[line.length - 1], " \t\r\n")) {
        line.length--;
    }
    *row = NULL;
    if (line.length == 0) {
        return true;
    }
    document->lines_before = at.line - 1;
    if (!json_parse(document, at.file, line, error) ||
        !expect_row(document, document->nodes, error)) {
        return false;
    }
    *row = document->nodes;
    return true;
}

static bool add_members(name_table *members, const json_node *row, shf_error *error) {
    uint32_t id = NO_NAME;
    for (const json_node *value = json_first(row); value != NULL; value = json_next(value)) {
        text name = json_text(json_name(value));
        id = find_member(members, name, id + 1);
        if (id == NO_NAME && !name_table_add(members, name, &id, error)) {
            return false;
        }
    }
    return true;
}

static bool find_list(table_source *source, const table_view *view, const json_node **list,
                      shf_error *error) {
    json_document *document = &source->parsed;
    source->document = document;
    if (!json_parse(document, source->shown, source->file.contents, error) ||
        !json_index_positions(document, error)) {
        return false;
    }
    *list = document->nodes;
    if (view->pointer.bytes != NULL &&
        !json_follow_pointer(document, *list, view->pointer, list, error)) {
        return false;
    }
    return json_type_of(*list) == JSON_LIST ||
           fail_input(error, json_position(document, *list),
                      "the rows must be a list of objects; set \"pointer\" to where the list is, "
                      "or \"format\" to \"jsonl\" for one object on each line");
}

static bool list_document(table_source *source, const source_request *request, shf_error *error) {
    const json_node *list = request->view->rows;
    if (list == NULL && !find_list(source, request->view, &list, error)) {
        return false;
    }
    source->rows = arena_allocate(request->pool, json_count(list), sizeof(const json_node *));
    if (!arena_check(request->pool, error)) {
        return false;
    }
    for (const json_node *row = json_first(list); row != NULL; row = json_next(row)) {
        if (!expect_row(source->document, row, error) ||
            !add_members(&source->members, row, error)) {
            return false;
        }
        source->rows[source->row_count++] = row;
    }
    return true;
}

typedef struct member_search {
    table_source *source;
    size_t stripe_bytes;
    name_table *found; /* for each stripe */
} member_search;

/* Bad lines after the first row wait for the scan, which reports errors in file order. */
static bool list_stripe(void *shared, size_t stripe, size_t worker, shf_error *error) {
    (void)worker;
    const member_search *search = shared;
    table_source *source = search->source;
    text whole = source->file.contents;
    size_t start = source->body + stripe * search->stripe_bytes;
    size_t end = start + search->stripe_bytes;
    json_document document = {0};
    size_t rows = 0;
    bool ok = true;
    start = stripe > 0 && start < whole.length ? line_start_from(whole, start) : start;
    for (position at = {source->shown, 1, 0}; ok && start < end && start < whole.length;
         at.line++) {
        size_t next = line_start_from(whole, start + 1);
        const json_node *row = NULL;
        if (!parse_line(&document, at, (text){whole.bytes + start, next - start}, &row, error)) {
            ok = (stripe > 0 || rows > 0) && error->status == SHF_BAD_INPUT;
        } else if (row != NULL) {
            rows++;
            ok = add_members(&search->found[stripe], row, error);
        }
        text_source_release_behind(&source->file, start, next);
        start = next;
    }
    source->row_count += rows;
    json_document_clear(&document);
    return ok;
}

static bool list_lines(table_source *source, size_t threads, shf_error *error) {
    size_t length = source->file.contents.length - source->body;
    size_t stripes = length > threads * CHUNK_BYTES ? threads : 1;
    member_search search = {source, length / stripes + 1,
                            allocate(stripes, sizeof(name_table), error)};
    if (search.found == NULL) {
        return false;
    }
    bool ok = run_tasks(threads, stripes, list_stripe, &search, error);
    for (size_t stripe = 0; stripe < stripes; stripe++) {
        name_table *found = &search.found[stripe];
        uint32_t id = 0;
        for (size_t i = 0; ok && i < found->count; i++) {
            ok = name_table_add(&source->members, found->names[i], &id, error);
        }
        name_table_clear(found);
    }
    free(search.found);
    return ok;
}

bool source_list_members(table_source *source, const source_request *request, shf_error *error) {
    bool ok = source->format == TABLE_JSON ? list_document(source, request, error)
                                           : list_lines(source, request->options->threads, error);
    source->names = source->members.names;
    source->name_count = source->members.count;
    return ok;
}
