/* The views of a problem of documents, and the calls that the loader and the builders share. */
#ifndef CORE_DOCUMENTS_DOCUMENTS_H
#define CORE_DOCUMENTS_DOCUMENTS_H

#include "core/base/glob_set.h"
#include "core/problem/problem.h"

typedef enum document_source {
    DOCUMENT_IN_FILE,
    DOCUMENT_IN_PROBLEM,
    DOCUMENT_IN_BUFFER
} document_source;

typedef enum document_format {
    DOCUMENT_BY_NAME, /* YAML if the file's extension says so, else JSON */
    DOCUMENT_JSON,
    DOCUMENT_YAML
} document_format;

/* Under the first two, a list is one value. */
typedef enum list_matching {
    LIST_WHOLE,
    LIST_AS_SET,
    LIST_BY_INDEX,
    LIST_BY_KEY
} list_matching;

typedef struct list_rule {
    list_matching matching;
    const text *keys;
    size_t key_count;
} list_rule;

/* Its texts live in the problem's pool. */
typedef struct document_view {
    document_source source;
    size_t input;          /* for a file */
    const json_node *data; /* in the problem file */
    text json;             /* from a buffer */
    text pointer;          /* to the part that is the view's root */
    document_format format;
    text encoding; /* of a file; empty for UTF-8 */
    waiver_set waived;
} document_view;

typedef struct document_set {
    document_view *views;
    size_t view_capacity;
    name_table names; /* one for each view */
    glob_set ignored;
    glob_set list_globs;
    list_rule *list_rules; /* one for each of those, in the problem's pool */
} document_set;

/* Both copy the texts that they are given. Errors have no position. */
bool documents_add_view(shf_problem *problem, text name, document_view view, shf_error *error);
bool documents_ignore(shf_problem *problem, text glob, shf_error *error);

bool documents_load(shf_problem *problem, const json_node *root, shf_error *error);
void documents_clear(document_set *documents);

#endif
