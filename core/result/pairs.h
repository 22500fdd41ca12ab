/* Counts the pairs of views that differ at one mismatch, for kinds that may have very many views.
 */
#ifndef CORE_RESULT_PAIRS_H
#define CORE_RESULT_PAIRS_H

#include "core/result/result.h"

typedef struct view_claim {
    uint32_t view;
    uint32_t value; /* equal values share a number, which is less than the number of claims */
} view_claim;

typedef struct place_claims {
    const view_claim *claims;
    size_t count;
    /* Whether two claims with unequal values, given by their indices, are within the tolerance. */
    bool (*agree)(const void *user, size_t claim, size_t other);
    const void *user;
} place_claims;

static inline bool claims_differ(const place_claims *place, size_t claim, size_t other) {
    return place->claims[claim].value != place->claims[other].value &&
           !place->agree(place->user, claim, other);
}

/* The first claim of the value that most views hold, and how many do. */
bool claims_find_commonest(const place_claims *place, size_t *claim, size_t *holders,
                           shf_error *error);
/* Where so many views differ that the pairs would swamp the report, it only warns. */
bool claims_count_pairs(result *found, const place_claims *place, shf_error *error);
/* Says that a mismatch was left out of the pairs. */
bool pairs_warn_of_omission(result *found, shf_error *error);

#endif
