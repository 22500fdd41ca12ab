#include "core/result/pairs.h"

#include "core/base/memory.h"

#include <stdlib.h>

/* With at most so many views that lack the commonest value, the pairs grow as the claims do. */
#define MOST_DISSENTERS 64

bool claims_find_commonest(const place_claims *place, size_t *claim, size_t *holders,
                           shf_error *error) {
    size_t *counts = allocate(place->count, sizeof *counts, error);
    if (counts == NULL) {
        return false;
    }
    for (size_t i = 0; i < place->count; i++) {
        counts[place->claims[i].value]++;
    }
    *holders = 0;
    for (size_t i = 0; i < place->count; i++) {
        if (counts[place->claims[i].value] > *holders) {
            *holders = counts[place->claims[i].value];
            *claim = i;
        }
    }
    free(counts);
    return true;
}

static bool count_against(result *found, const place_claims *place, size_t dissenter,
                          size_t commonest, shf_error *error) {
    const view_claim *claims = place->claims;
    bool differs_from_most = claims_differ(place, dissenter, commonest);
    bool ok = true;
    for (size_t i = 0; ok && i < place->count; i++) {
        bool differs = claims[i].value == claims[commonest].value
                           ? differs_from_most
                           : i > dissenter && claims_differ(place, dissenter, i);
        ok = !differs || result_count_pair(found, claims[dissenter].view, claims[i].view, 1, error);
    }
    return ok;
}

bool claims_count_pairs(result *found, const place_claims *place, shf_error *error) {
    size_t commonest = 0;
    size_t holders = 0;
    if (!claims_find_commonest(place, &commonest, &holders, error)) {
        return false;
    }
    if (place->count - holders > MOST_DISSENTERS) {
        return pairs_warn_of_omission(found, error);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < place->count; i++) {
        ok = place->claims[i].value == place->claims[commonest].value ||
             count_against(found, place, i, commonest, error);
    }
    return ok;
}

bool pairs_warn_of_omission(result *found, shf_error *error) {
    return result_warn(found, error, "pairs_incomplete",
                       "Too many views differ to count them in pairs, so the summary's pairs leave "
                       "out some mismatches.");
}
