#include "core/documents/open.h"

#include "core/base/memory.h"
#include "core/base/threads.h"
#include "core/formats/json_fields.h"

#include <stdlib.h>

static bool parse_source(void *shared, size_t task, size_t worker, shf_error *error) {
    (void)worker;
    open_documents *opened = shared;
    parsed_source *source = &opened->sources[task];
    if (source->view->source == DOCUMENT_IN_BUFFER) {
        return json_parse(&source->json, source->shown, source->view->json, error);
    }
    return problem_open_input(opened->problem, source->view->input, &source->file, error) &&
           json_parse(&source->json, source->shown, source->file.contents, error);
}

/* `parsed_inputs` has one item for each of the problem's inputs. */
static json_document *source_for(open_documents *opened, size_t index,
                                 json_document **parsed_inputs) {
    shf_problem *problem = opened->problem;
    const document_set *documents = problem->body;
    const document_view *view = &documents->views[index];
    if (view->source == DOCUMENT_IN_PROBLEM) {
        return &problem->source;
    }
    if (view->source == DOCUMENT_IN_FILE && parsed_inputs[view->input] != NULL) {
        return parsed_inputs[view->input];
    }
    parsed_source *source = &opened->sources[opened->source_count++];
    source->view = view;
    source->shown = documents->names.names[index].bytes;
    if (view->source == DOCUMENT_IN_FILE) {
        source->shown = problem->inputs[view->input].shown;
        parsed_inputs[view->input] = &source->json;
    }
    return &source->json;
}

static bool list_sources(open_documents *opened, shf_error *error) {
    opened->views = allocate(opened->view_count, sizeof *opened->views, error);
    opened->sources = allocate(opened->view_count, sizeof *opened->sources, error);
    json_document **parsed_inputs =
        allocate(opened->problem->input_count, sizeof(json_document *), error);
    bool ok = opened->views != NULL && opened->sources != NULL && parsed_inputs != NULL;
    for (size_t i = 0; ok && i < opened->view_count; i++) {
        opened->views[i].json = source_for(opened, i, parsed_inputs);
    }
    free(parsed_inputs);
    return ok;
}

bool documents_open(open_documents *opened, shf_problem *problem, const run *options,
                    shf_error *error) {
    const document_set *documents = problem->body;
    uint64_t started = clock_nanoseconds();
    *opened = (open_documents){.problem = problem, .view_count = documents->names.count};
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
    return true;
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
