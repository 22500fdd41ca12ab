/* The composite maps from one open to those below it. */
#ifndef CORE_SITE_ALGEBRA_DESCENT_H
#define CORE_SITE_ALGEBRA_DESCENT_H

#include "core/site/algebra/sheaf.h"

typedef struct descent_step {
    uint32_t open;
    uint32_t parent; /* the step before this one on its path */
    const matrix *composite;
} descent_step;

typedef struct descent {
    const sheaf *values;
    descent_step *steps; /* breadth first: the first is where the walk began */
    size_t step_count;
    uint32_t *step_of; /* for each open; right only if that step names it */

    struct product *products; /* the composites that are not maps of the sheaf */
    uint64_t product_bytes;
} descent;

/* The sheaf's site has a shape. Call descent_clear afterwards, even if it fails. */
bool descent_init(descent *walk, const sheaf *values, shf_error *error);
/* Visits every open at or below `source`. Composites of earlier walks stay valid. */
bool descent_walk(descent *walk, uint32_t source, shf_error *error);
/* NULL if the last walk did not come there. */
const descent_step *descent_find(const descent *walk, uint32_t open);
/* Frees the composites of all walks so far. */
void descent_forget(descent *walk);
void descent_clear(descent *walk);

/* An input error that names two paths between the same opens, if their matrices differ. */
bool sheaf_check_commutes(const sheaf *values, shf_error *error);

#endif
