/*
 * The worst few mismatches of a slab, as places. Noting one is slow, and gaps that grow along
 * the slab would have each new one displace the last, so only those left at the end are noted.
 */
#ifndef CORE_ARRAYS_CHECK_WORST_PLACES_H
#define CORE_ARRAYS_CHECK_WORST_PLACES_H

#include "core/arrays/read/reader.h"
#include "core/result/worst.h"

/* From the mildest up, as mismatch_rank orders them. */
typedef enum mismatch_severity {
    SEVERITY_FINITE,
    SEVERITY_NON_FINITE,
    SEVERITY_NON_FINITE_WITH_GAP
} mismatch_severity;

typedef struct worst_place {
    mismatch_severity severity;
    split_gap gap;
    uint64_t order; /* its place, if the slab were in C order */
    uint64_t place;
    size_t at;       /* in its block */
    bool is_offered; /* already, since it was listed */
} worst_place;

/* A zeroed list is empty. */
typedef struct worst_places {
    worst_place items[WORST_COUNT]; /* the worst first */
    size_t count;
} worst_places;

/*
 * For places of the reader's block that the filter has decided and widened.
 * The filter's `widest` is that of this block.
 */
void worst_places_add_finite(worst_places *worst, const slab_reader *reader,
                             const place_set *places, const block_spread *gaps);
void worst_places_add_non_finite(worst_places *worst, const slab_reader *reader,
                                 const place_set *places);

#endif
