/* The views of a problem of documents, and the calls that the loader and the builders share. */
#ifndef CORE_DOCUMENTS_DOCUMENTS_H
#define CORE_DOCUMENTS_DOCUMENTS_H

#include "core/problem/problem.h"

typedef enum document_source {
    DOCUMENT_IN_FILE,
    DOCUMENT_IN_PROBLEM,
    DOCUMENT_IN_BUFFER
} document_source;

/* Its texts live in the problem's pool. */
typedef struct document_view {
    document_source source;
    size_t input;          /* for a file */
    const json_node *data; /* in the problem file */
    text json;             /* from a buffer */
    text pointer;          /* to the part that is the view's root */
} document_view;

typedef struct document_set {
    document_view *views;
    size_t view_capacity;
    name_table names; /* one for each view */
    text *ignored;
    size_t ignored_count;
    size_t ignored_capacity;
} document_set;

/* Both copy the texts that they are given. Errors have no position. */
bool documents_add_view(shf_problem *problem, text name, document_view view, shf_error *error);
bool documents_ignore(shf_problem *problem, text glob, shf_error *error);

bool documents_load(shf_problem *problem, const json_node *root, shf_error *error);
void documents_clear(document_set *documents);

#endif
