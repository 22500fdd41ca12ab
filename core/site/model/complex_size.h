/* Refusing a complex with too many faces before any of them takes memory. */
#ifndef CORE_SITE_MODEL_COMPLEX_SIZE_H
#define CORE_SITE_MODEL_COMPLEX_SIZE_H

#include "core/base/error.h"

/* Simplex i has the distinct vertices from vertices[start[i]] up to vertices[start[i + 1]]. */
typedef struct simplex_list {
    uint64_t *vertices;
    size_t *start;
    size_t count;
} simplex_list;

/*
 * Fails if there are more than `limit` faces. It counts for a bounded time, so a complex whose
 * simplices overlap very much can pass here, and be refused while it is built.
 */
bool complex_check_size(const simplex_list *simplices, uint64_t limit, shf_error *error);

/* The error has no position. */
bool fail_complex_size(shf_error *error);

#endif
