/*
 * Arrays that lie on one rank each, such as the tiles of a simulation.
 *
 *   layout_agree       ranks tell each other the shapes and origins of their local buffers, and
 *                      each makes the model that one process with all the buffers would have
 *   plan_prepare       so every rank makes the same plan
 *   routes_plan        gives each slice of a box to one of the ranks that hold it
 *   overlaps_check     the other holders send that rank their part of it, in rounds of bounded
 *                      size, and it checks the slice as any other
 *
 * Later checks repeat only the last step, until a rank's problem changes.
 */
#ifndef CORE_ARRAYS_RANKS_LAYOUT_H
#define CORE_ARRAYS_RANKS_LAYOUT_H

#include "core/arrays/model.h"
#include "core/problem/ranks.h"

/* A zeroed layout is empty. */
typedef struct rank_layout {
    /* The stated model, with views and pieces of its own: those stated, then each rank's. */
    array_model model;
    digest sum;  /* of every rank's description; "" if it is empty */
    size_t rank; /* for which it was made */
    arena pool;
} rank_layout;

/*
 * Every rank calls it. It leaves the layout empty if no rank has a local buffer. `is_kept` says
 * that it is as it was, so that what points into it is still valid.
 */
bool layout_agree(rank_layout *layout, const array_model *stated, team *ranks, bool *is_kept,
                  shf_error *error);
void layout_clear(rank_layout *layout);

static inline bool layout_is_empty(const rank_layout *layout) {
    return layout->sum.hex[0] == '\0';
}

#endif
