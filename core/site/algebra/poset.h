/* The order among a sheaf's opens, in full, with the composite map of each pair. */
#ifndef CORE_SITE_ALGEBRA_POSET_H
#define CORE_SITE_ALGEBRA_POSET_H

#include "core/site/algebra/composites.h"

typedef struct relation {
    uint32_t inner;
    const matrix *map; /* the walk owns it */
} relation;

/* Its elements are numbered so that each comes before those inside it. */
typedef struct poset {
    size_t count;
    uint32_t *opens;
    size_t *starts;      /* where each element's relations start, and then their number */
    relation *relations; /* for each element, to all that are strictly inside it, ascending */
    size_t relation_capacity;
} poset;

/*
 * Of the kept opens; with `reduced`, of fewer that have the same cohomology. `order` is zeroed on
 * entry. Call poset_clear afterwards, even if it fails.
 */
bool poset_of(poset *order, composites *walk, bool reduced, shf_error *error);
/* Where `inner`, which lies inside `outer`, stands among the relations of `outer`. */
size_t poset_place(const poset *order, uint32_t outer, uint32_t inner);
void poset_clear(poset *order);

#endif
