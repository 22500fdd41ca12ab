#include "core/documents/kind.h"

#include "core/base/memory.h"
#include "core/documents/summary.h"
#include "core/documents/walk.h"
#include "core/documents/write.h"
#include "core/problem/prefer.h"
#include "core/problem/shared_files.h"

#include <stdlib.h>

static const char *const FIELDS[] = {"views", "ignore", "lists", NULL};

static bool create(shf_problem *problem, shf_error *error) {
    problem->body = allocate(1, sizeof(document_set), error);
    return problem->body != NULL;
}

static void destroy(void *body) {
    if (body != NULL) {
        documents_clear(body);
        free(body);
    }
}

static bool warn_of_shared_files(const document_set *documents, const run *options, result *found,
                                 shf_error *error) {
    shared_files seen = {.options = options, .found = found};
    bool ok = true;
    for (size_t i = 0; ok && i < documents->names.count; i++) {
        const document_view *view = &documents->views[i];
        ok = view->source != DOCUMENT_IN_FILE ||
             shared_files_note(&seen, i, view->input, view->pointer, error);
    }
    shared_files_clear(&seen);
    return ok;
}

static bool compare(shf_problem *problem, run *options, const size_t *preference,
                    json_builder *merged, result *found, shf_error *error) {
    const document_set *documents = problem->body;
    open_documents opened = {0};
    options->fallback_reason = "documents are compared on the CPU";
    bool ok = result_set_views(found, documents->names.names, documents->names.count, error) &&
              warn_of_shared_files(documents, options, found, error) &&
              documents_open(&opened, problem, options, found, error);
    uint64_t started = clock_nanoseconds();
    document_walk walk = {.opened = &opened,
                          .documents = documents,
                          .allowed = &options->allowed,
                          .found = found,
                          .preference = preference};
    ok = ok && documents_walk(&walk, merged, error);
    timings_record(options->clock, STAGE_JUDGE, started, found->checked_overlaps);
    documents_close(&opened);
    return ok;
}

static bool check(shf_problem *problem, run *options, result *found, shf_error *error) {
    if (allows(problem->waived, ALLOW_MISSING_FIELDS)) {
        datum_add_string(&found->pool, found->non_claims, NULL,
                         "A field that a document lacks was not counted against it.");
    }
    return arena_check(&found->pool, error) && compare(problem, options, NULL, NULL, found, error);
}

static bool glue(shf_problem *problem, run *options, const shf_glue_options *request, result *found,
                 shf_error *error) {
    const document_set *documents = problem->body;
    json_document merged = {.source = text_of("")};
    json_builder builder = {.document = &merged};
    size_t *preference = rank_preferred_views(&documents->names, request, "view to prefer", error);
    bool ok = preference != NULL && compare(problem, options, preference, &builder, found, error) &&
              (result_obstructions(found) > 0 ||
               merged_document_write(options->output, request->out, &merged, error));
    free(preference);
    json_document_clear(&merged);
    return ok;
}

const problem_kind DOCUMENTS_KIND = {
    .name = "documents",
    .traits = {.place_parts = {"pointer"}},
    .fields = FIELDS,
    .waivers = 1U << ALLOW_MISSING_FIELDS | 1U << ALLOW_EMPTY,
    .view_for_each_file = true,
    .create = create,
    .load = documents_load,
    .check = check,
    .glue = glue,
    .finish = document_summary_finish,
    .destroy = destroy,
};
