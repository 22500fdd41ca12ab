/* Reading the views' documents for one check. */
#ifndef CORE_DOCUMENTS_OPEN_H
#define CORE_DOCUMENTS_OPEN_H

#include "core/documents/documents.h"
#include "core/problem/run.h"
#include "core/result/result.h"

/* A file or a buffer. Views of one file share it. */
typedef struct parsed_source {
    const document_view *view; /* the first that reads it */
    const char *shown;
    input_file file;
    json_document json;
    position octal; /* see yaml_read */
} parsed_source;

typedef struct open_view {
    json_document *json;
    const json_node *root;
} open_view;

typedef struct open_documents {
    shf_problem *problem;
    uint64_t memory;
    open_view *views;
    size_t view_count;
    parsed_source *sources;
    size_t source_count;
} open_documents;

/* `found` has its views, and gets warnings. Call documents_close afterwards, even if this fails. */
bool documents_open(open_documents *opened, shf_problem *problem, const run *options, result *found,
                    shf_error *error);
void documents_close(open_documents *opened);

#endif
