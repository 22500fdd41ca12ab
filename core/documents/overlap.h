/* Judging and reporting the claims at one pointer. */
#ifndef CORE_DOCUMENTS_OVERLAP_H
#define CORE_DOCUMENTS_OVERLAP_H

#include "core/documents/open.h"
#include "core/problem/prefer.h"
#include "core/result/finding.h"

#define NO_HOLDER SIZE_MAX

/* A view that has something at a pointer. */
typedef struct document_holder {
    const json_node *node;
    size_t view;
    size_t next; /* the next view's holder of the same pointer, or NO_HOLDER */
} document_holder;

/* One walk over all the documents at once. */
typedef struct document_walk {
    const open_documents *opened;
    const tolerance *allowed;
    result *found;
    const size_t *preference; /* for each view: its place in --prefer, or NOT_PREFERRED */
    buffer pointer;           /* of the place in hand */
    buffer scratch;
    document_holder *holders; /* of the members of every object that the walk is in */
    size_t holder_count;
    size_t holder_capacity;
} document_walk;

/*
 * Counts and judges a place with two or more holders, of which one at least is no object. `chosen`
 * gets the holder whose value a merged document takes.
 */
bool judge_overlap(document_walk *walk, size_t first, size_t *chosen, shf_error *error);

#endif
