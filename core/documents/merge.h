/* Walking all the documents together, pointer by pointer. */
#ifndef CORE_DOCUMENTS_MERGE_H
#define CORE_DOCUMENTS_MERGE_H

#include "core/documents/overlap.h"

/*
 * Judges every overlap, and appends the merged document to `merged` unless that is NULL. The caller
 * sets the first four fields of the walk, and zeroes the rest.
 */
bool documents_merge(document_walk *walk, buffer *merged, shf_error *error);

#endif
