#include "core/documents/open.h"

#include "core/base/memory.h"
#include "core/base/threads.h"
#include "core/formats/file_format.h"
#include "core/formats/json_fields.h"
#include "core/formats/text_source.h"
#include "core/formats/yaml/yaml.h"

#include <inttypes.h>
#include <stdlib.h>

static bool parse_file(parsed_source *source, shf_error *error) {
    const char *named = file_format_of(text_of(source->shown))->name;
    bool is_by_name = source->view->format == DOCUMENT_BY_NAME;
    if (source->view->format == DOCUMENT_YAML ||
        (is_by_name && named != NULL && strcmp(named, "yaml") == 0)) {
        return yaml_read(&source->json, source->shown, source->file.contents, &source->octal,
                         error);
    }
    if (json_parse(&source->json, source->shown, source->file.contents, error)) {
        return true;
    }
    if (is_by_name && named == NULL && error->status == SHF_BAD_INPUT) {
        shf_error cause = *error;
        error_set_input(error, NOWHERE, "%s; if it is YAML, set \"format\": \"yaml\" on the view",
                        cause.message);
    }
    return false;
}

static bool parse_source(void *shared, size_t task, size_t worker, shf_error *error) {
    (void)worker;
    open_documents *opened = shared;
    parsed_source *source = &opened->sources[task];
    const document_view *view = source->view;
    if (view->source == DOCUMENT_IN_BUFFER) {
        return json_parse(&source->json, source->shown, view->json, error);
    }
    const text_decoding how = {.shown = source->shown,
                               .encoding = view->encoding.length > 0 ? view->encoding.bytes : NULL,
                               .memory = opened->memory};
    return problem_open_input(opened->problem, view->input, &source->file, error) &&
           text_source_decode(&source->file, &how, error) && parse_file(source, error);
}

/* `of_input` has one item for each of the problem's inputs. */
static bool choose_source(open_documents *opened, size_t index, parsed_source **of_input,
                          shf_error *error) {
    shf_problem *problem = opened->problem;
    const document_set *documents = problem->body;
    const document_view *view = &documents->views[index];
    if (view->source == DOCUMENT_IN_PROBLEM) {
        opened->views[index].json = &problem->source;
        return true;
    }
    bool is_file = view->source == DOCUMENT_IN_FILE;
    parsed_source *source = is_file ? of_input[view->input] : NULL;
    if (source == NULL) {
        source = &opened->sources[opened->source_count++];
        source->view = view;
        source->shown =
            is_file ? problem->inputs[view->input].shown : documents->names.names[index].bytes;
    }
    if (is_file) {
        of_input[view->input] = source;
    }
    opened->views[index].json = &source->json;
    return (view->format == source->view->format &&
            text_equal(view->encoding, source->view->encoding)) ||
           fail_input(error, (position){.file = source->shown},
                      "two views read this file; give them the same \"format\" and \"encoding\"");
}

static bool list_sources(open_documents *opened, shf_error *error) {
    opened->views = allocate(opened->view_count, sizeof *opened->views, error);
    opened->sources = allocate(opened->view_count, sizeof *opened->sources, error);
    parsed_source **of_input =
        allocate(opened->problem->input_count, sizeof(parsed_source *), error);
    bool ok = opened->views != NULL && opened->sources != NULL && of_input != NULL;
    for (size_t i = 0; ok && i < opened->view_count; i++) {
        ok = choose_source(opened, i, of_input, error);
    }
    free(of_input);
    return ok;
}

static bool warn_of_sources(const open_documents *opened, result *found, shf_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < opened->source_count; i++) {
        position at = opened->sources[i].octal;
        ok = at.file == NULL ||
             result_warn(
                 found, error, "leading_zero",
                 "The integer at %s:%" PRIu64 " has a leading zero. It was read as decimal, as "
                 "in YAML 1.2, though older readers take it for octal; write 0o644 for that, "
                 "or use quotes.",
                 at.file, at.line);
    }
    return ok;
}

bool documents_open(open_documents *opened, shf_problem *problem, const run *options, result *found,
                    shf_error *error) {
    const document_set *documents = problem->body;
    uint64_t started = clock_nanoseconds();
    *opened = (open_documents){
        .problem = problem, .memory = options->memory, .view_count = documents->names.count};
    if (opened->view_count == 0) {
        return fail_input(error, (position){.file = problem->source.file},
                          "there are no views, so there is nothing to compare; list the documents "
                          "in \"views\"");
    }
    if (!list_sources(opened, error) ||
        !run_tasks(options->threads, opened->source_count, parse_source, opened, error)) {
        return false;
    }
    uint64_t values = 0;
    for (size_t i = 0; i < opened->source_count; i++) {
        values += opened->sources[i].json.node_count;
        timings_record(options->clock, STAGE_READ, clock_nanoseconds(),
                       opened->sources[i].json.source.length);
    }
    timings_record(options->clock, STAGE_PARSE, started, values);
    for (size_t i = 0; i < opened->view_count; i++) {
        const document_view *view = &documents->views[i];
        open_view *open = &opened->views[i];
        const json_node *whole = view->data != NULL ? view->data : open->json->nodes;
        if (!json_follow_pointer(open->json, whole, view->pointer, &open->root, error)) {
            return false;
        }
    }
    return warn_of_sources(opened, found, error);
}

void documents_close(open_documents *opened) {
    for (size_t i = 0; i < opened->source_count; i++) {
        json_document_clear(&opened->sources[i].json);
        input_file_close(&opened->sources[i].file);
    }
    free(opened->sources);
    free(opened->views);
    *opened = (open_documents){0};
}
