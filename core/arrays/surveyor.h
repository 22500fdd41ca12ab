/* One thread's work on slabs: screen each block, judge what is left, and record what was found. */
#ifndef CORE_ARRAYS_SURVEYOR_H
#define CORE_ARRAYS_SURVEYOR_H

#include "core/arrays/claims.h"
#include "core/arrays/mismatch_map.h"
#include "core/arrays/native_judge.h"
#include "core/arrays/survey.h"

typedef struct surveyor {
    slab_reader reader;
    result found;
    preference preferred; /* it borrows `standing`, which is NULL if no view is preferred */

    /* The array whose figures are being gathered. */
    bool has_array;
    uint32_t array;
    uint64_t overlaps;
    uint64_t nan_places;
    split_gap screened_gap;
    number judged_gap;
    native_judge native;
    mismatch_map map;

    /* The slab. */
    uint64_t full_places; /* at which every member makes a claim, and which are not yet counted */
    uint64_t *odd_counts; /* for each column */
    bool is_linked;
    bool lists_witnesses; /* each is false once no later place of the slab can be listed */
    bool lists_mismatches;
    bool lists_overridden;

    uint64_t judge_nanoseconds;
    uint64_t judged_places;
    filter_answer answer;
    number gap;
    buffer order;
} surveyor;

/* Call surveyor_clear afterwards, even if it fails. */
bool surveyor_init(surveyor *worker, problem *question, const run *options, size_t most_members,
                   const result *whole, shf_error *error);
void surveyor_clear(surveyor *worker);

/* Checks worker->reader.part, a slice of this box. */
bool surveyor_check_slab(surveyor *worker, const array_box *box, shf_error *error);
/* Moves the figures of the current array into `found`. */
bool surveyor_flush(surveyor *worker, shf_error *error);

/* Listing, for the block that has been screened. */

/* Whether a place of the slab from `first` to `last` could be among the witnesses. */
bool surveyor_wants_witnesses(surveyor *worker, uint64_t first, uint64_t last);
bool surveyor_list_witnesses(surveyor *worker, shf_error *error);
bool surveyor_list_mismatches(surveyor *worker, const place_set *mismatches, shf_error *error);
/* Takes out of `mismatches` those that a preferred view settles, and lists them. */
bool surveyor_settle(surveyor *worker, place_set *mismatches, shf_error *error);

#endif
