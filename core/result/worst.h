/*
 * The worst few mismatches of each column or array: those with a NaN or an infinity first, then by
 * gap, then by place. Kinds feed these through mismatch_wanted and mismatch_keep.
 */
#ifndef CORE_RESULT_WORST_H
#define CORE_RESULT_WORST_H

#include "core/result/listing.h"

#define WORST_COUNT 5

typedef struct mismatch_rank {
    size_t subject;    /* the number of its column or array; 0 in a kind that has neither */
    bool non_finite;   /* whether a view holds NaN or an infinity there */
    const number *gap; /* NULL if it has none, which ranks below any gap */
    text order;        /* as for finding_wanted; the first bytes of it give a cheap upper bound */
} mismatch_rank;

typedef struct worst_mismatch {
    bool non_finite;
    bool has_gap;
    number gap;
    packed_entry finding;
} worst_mismatch;

typedef struct worst_list {
    worst_mismatch *items; /* the worst first; room for WORST_COUNT, or NULL */
    size_t count;
} worst_list;

/* A zeroed set is empty. */
typedef struct worst_set {
    worst_list *subjects;
    size_t count;
    size_t capacity;
} worst_set;

/* What a mismatch must beat to be kept, for kinds that test many at once; NULL if any will be. */
static inline const worst_mismatch *worst_to_beat(const worst_set *set, size_t subject) {
    bool is_full = subject < set->count && set->subjects[subject].count == WORST_COUNT;
    return is_full ? &set->subjects[subject].items[WORST_COUNT - 1] : NULL;
}

bool worst_wants(const worst_set *set, const mismatch_rank *rank);
/* Keeps a copy of the finding, with the rank's order, if it is wanted. A failed pool fails it. */
bool worst_offer(worst_set *set, const mismatch_rank *rank, const entry *item, shf_error *error);
/* Moves what is wanted, after which `from` can only be cleared. */
bool worst_set_merge(worst_set *into, worst_set *from, shf_error *error);
void worst_set_clear(worst_set *set);

#endif
