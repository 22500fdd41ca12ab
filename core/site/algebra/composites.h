/* The composite maps from one open to those below it. */
#ifndef CORE_SITE_ALGEBRA_COMPOSITES_H
#define CORE_SITE_ALGEBRA_COMPOSITES_H

#include "core/site/algebra/sheaf.h"

typedef struct composites_step {
    uint32_t open;
    uint32_t parent; /* the step before this one on its path */
    const matrix *composite;
} composites_step;

typedef struct composites {
    const sheaf *values;
    composites_step *steps; /* breadth first: the first is where the walk began */
    size_t step_count;
    uint32_t *step_of; /* for each open; right only if that step names it */

    struct product *products; /* the composites that are not maps of the sheaf */
    uint64_t product_bytes;
} composites;

/* The sheaf's site has a graph. Call composites_clear afterwards, even if it fails. */
bool composites_init(composites *walk, const sheaf *values, shf_error *error);
/* Visits every open at or below `source`. Composites of earlier walks stay valid. */
bool composites_walk(composites *walk, uint32_t source, shf_error *error);
/* NULL if the last walk did not come there. */
const composites_step *composites_find(const composites *walk, uint32_t open);
/* Frees the composites of all walks so far. */
void composites_forget(composites *walk);
void composites_clear(composites *walk);

/* An input error that names two paths between the same opens, if their matrices differ. */
bool sheaf_check_commutes(const sheaf *values, shf_error *error);

#endif
