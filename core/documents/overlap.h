/* Judging and reporting the claims at one pointer. */
#ifndef CORE_DOCUMENTS_OVERLAP_H
#define CORE_DOCUMENTS_OVERLAP_H

#include "core/documents/state.h"

/*
 * Counts and judges a place with two or more holders. `rule` is that for its lists. `chosen` gets
 * the holder whose value a merged document takes.
 */
bool judge_overlap(document_walk *walk, size_t first, const list_rule *rule, size_t *chosen,
                   shf_error *error);

#endif
