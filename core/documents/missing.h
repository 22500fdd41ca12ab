/* The members and items that a document lacks, though it has the object or list. */
#ifndef CORE_DOCUMENTS_MISSING_H
#define CORE_DOCUMENTS_MISSING_H

#include "core/documents/state.h"

/* For the level in hand. It counts without visiting each view that lacks a child. */
typedef struct missing_counter {
    uint64_t parents[2]; /* the views that may not lack a child, and those that may */
    uint64_t incomplete; /* children that one of the former lacks */
} missing_counter;

missing_counter missing_begin(const document_walk *walk);
/* Counts, and reports or waives, each view that lacks the child whose first holder is given. */
bool missing_report(document_walk *walk, missing_counter *counter, size_t first, shf_error *error);
/* Completes each view's count of missing fields. */
void missing_end(document_walk *walk, const missing_counter *counter);

#endif
