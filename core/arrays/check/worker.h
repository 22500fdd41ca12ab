/* One thread's work on slabs: filter each block, judge what is left, and record what was found. */
#ifndef CORE_ARRAYS_CHECK_WORKER_H
#define CORE_ARRAYS_CHECK_WORKER_H

#include "core/arrays/check/claims.h"
#include "core/arrays/check/expr_filter.h"
#include "core/arrays/check/gap_figures.h"
#include "core/arrays/check/mismatch_map.h"
#include "core/arrays/check/pairs.h"
#include "core/arrays/check/schedule.h"
#include "core/arrays/check/worst_places.h"

typedef struct array_worker {
    slab_reader reader;
    result found;
    const size_t *standing; /* borrowed; NULL if no view is preferred */

    /* The array whose figures are being gathered. */
    bool has_array;
    bool has_mismatch; /* until then, `map` and `gaps` are not begun */
    uint32_t array;
    uint64_t overlaps;
    uint64_t nan_places;
    uint64_t non_finite; /* mismatches, those with nodata included */
    uint64_t nodata_mismatches;
    uint64_t waived_nodata;
    split_gap filtered_gap;
    number judged_gap;
    double widest_floor; /* for expr_filter_block */
    mismatch_map map;
    gap_figures gaps;

    /* The slab. */
    uint64_t full_places; /* at which every member makes a claim, and which are not yet counted */
    uint64_t *odd_counts; /* for each column of the slab */
    worst_places worst;
    bool is_linked;
    bool lists_witnesses; /* each is false once no later place of the slab can be listed */
    bool lists_mismatches;
    bool lists_overridden;

    uint64_t judge_nanoseconds;
    uint64_t judged_places;
    uint64_t filtered_places;
    gap_estimates estimates;
    pair_counter pairs;
    filter_answer answer;
    number gap;
    buffer order;
    buffer notes;
} array_worker;

/* Call worker_clear afterwards, even if it fails. */
bool worker_init(array_worker *worker, const array_plan *plan, const run *options,
                 size_t most_members, const result *whole, shf_error *error);
void worker_clear(array_worker *worker);

/* Checks a slice of a box that is read. A device may have answered `work` already. */
bool worker_check_slice(array_worker *worker, const box_slice *slice, const batch *work,
                        filter_answer *answer, shf_error *error);
/* Moves the figures of the current array into `found`. */
bool worker_flush(array_worker *worker, shf_error *error);

/* For the block that has been filtered and judged. */
bool worker_record_mismatches(array_worker *worker, shf_error *error);

/* Listing, for the block that has been filtered. */

/* Whether any place of the array could be among the witnesses. */
bool worker_array_may_witness(array_worker *worker);
/* Whether a place of the slab from `first` to `last` could be among the witnesses. */
bool worker_wants_witnesses(array_worker *worker, uint64_t first, uint64_t last);
bool worker_list_witnesses(array_worker *worker, shf_error *error);
bool worker_list_mismatches(array_worker *worker, const place_set *mismatches, shf_error *error);
/* For the mismatch whose claims the reader holds. */
bool worker_offer_worst(array_worker *worker, size_t at, shf_error *error);
/* Empties `worst`. It loads their blocks again, unless they are of this block of listed places. */
bool worker_list_worst(array_worker *worker, shf_error *error);
/* Takes out of `mismatches` those that a preferred view settles, and lists them. */
bool worker_settle(array_worker *worker, place_set *mismatches, shf_error *error);

#endif
