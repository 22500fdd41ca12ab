/*
 * The cohomology of a cochain complex, one degree at a time. The rows in which one coboundary has
 * unit pivots are left out as columns of the next, where they could only cancel.
 */
#ifndef CORE_ALGEBRA_COCHAINS_H
#define CORE_ALGEBRA_COCHAINS_H

#include "core/algebra/smith.h"

/* Set the first two fields and zero the rest. */
typedef struct cochains {
    algebra setting;      /* over Z or a field */
    bool with_generators; /* only over a field */

    /* The group of the latest degree. */
    size_t rank;
    smith_form incoming; /* of the coboundary into that degree: its factors are the torsion */
    matrix generators;   /* one cocycle in each row, checked to be a basis of the group */

    smith_form outgoing;
    matrix coboundary; /* kept for the check of the next generators */
    bool *cancelled;
} cochains;

/*
 * Moves to the next degree, the first being 0, given the coboundary out of it. It takes the
 * matrix, also on failure, and leaves it zeroed.
 */
bool cochains_advance(cochains *complex, matrix *coboundary, shf_error *error);
void cochains_clear(cochains *complex);

#endif
