/*
 * Figures that merge: what a kind needs for its summary and its counted warnings. They merge in
 * any order, so they come out the same whatever the threads or parts. A lookup hashes its key:
 * count in local variables, and add to a tally once for each unit of work.
 */
#ifndef CORE_RESULT_TALLY_H
#define CORE_RESULT_TALLY_H

#include "core/base/names.h"
#include "core/value/number.h"

typedef struct tally_key {
    uint32_t topic;   /* what is counted: a constant of the kind's own */
    uint64_t subject; /* such as the number of a column or array */
    uint64_t detail;  /* such as the number of a view */
} tally_key;

typedef struct tally {
    tally_key key;
    uint64_t count; /* adds */
    bool has_gap;
    number gap; /* the largest wins */
    size_t rank;
    int64_t *box;   /* `rank` least indices, then `rank` greatest; NULL until it is widened */
    buffer example; /* the least in byte order wins; empty means none */
} tally;

/* A zeroed set is empty. */
typedef struct tally_set {
    tally *tallies;
    size_t count;
    size_t capacity;
    uint32_t *slots; /* a hash table of 1 plus their numbers, at most half full */
    size_t slot_count;
} tally_set;

/* Finds or makes a tally, valid until the next call. NULL on failure. */
tally *tally_at(tally_set *set, tally_key key, shf_error *error);
/* NULL if there is none. */
const tally *tally_find(const tally_set *set, tally_key key);
bool tally_add(tally_set *set, tally_key key, uint64_t count, shf_error *error);
/* 0 if there is none. */
uint64_t tally_count(const tally_set *set, tally_key key);
/* Over all subjects and details. */
uint64_t tally_topic_count(const tally_set *set, uint32_t topic);

void tally_raise_gap(tally *figure, const number *gap);
bool tally_widen_box(tally *figure, size_t rank, const int64_t *low, const int64_t *high,
                     shf_error *error);
bool tally_offer_example(tally *figure, text example, shf_error *error);

/* Afterwards `from` can only be cleared. */
bool tally_set_merge(tally_set *into, tally_set *from, shf_error *error);
/* Orders `tallies` by topic, subject and detail. */
void tally_set_sort(tally_set *set);
/* In a sorted set: the place of the first tally of that topic and subject, or of what follows. */
size_t tally_set_seek(const tally_set *set, uint32_t topic, uint64_t subject);
void tally_set_clear(tally_set *set);

#endif
