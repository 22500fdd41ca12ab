/*
 * Rewrites a version 1 problem as version 2 with the same findings. It edits the text and copies
 * the rest, so the order of fields, the digits of numbers and the layout stay as they were.
 */
#ifndef CORE_PROBLEM_MIGRATE_H
#define CORE_PROBLEM_MIGRATE_H

#include "core/problem/kind.h"

/* `way_back` leads from the new file's folder to the old one's: empty, or ending in '/'. */
bool problem_migrate(const json_document *source, const problem_kind *kind, text way_back,
                     buffer *out, shf_error *error);

#endif
