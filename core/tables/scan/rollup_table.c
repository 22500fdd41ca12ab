#include "core/tables/scan/rollup_table.h"

#include "core/base/hash.h"
#include "core/base/order.h"
#include "core/tables/huge_pages.h"
#include "core/tables/scan/batch.h"

#include <stdlib.h>

enum {
    ALIGNMENT = 32, /* so that a group with one total fills one cache line */
    /*
     * A slot is 0, or a tag from the hash above a place: the group's offset in units of ALIGNMENT,
     * plus 1. Slots are small because the table's time goes to cache misses.
     */
    PLACE_BITS = 25,
    PLACE_LIMIT = 1 << PLACE_BITS,
    BUCKET_SLOTS = 4,
    LARGEST_TABLE = 1 << 28
};

static size_t group_size(const rollup_table *table, size_t key_length) {
    size_t size = sizeof(rollup_group) + table->total_count * sizeof(total) + key_length;
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static rollup_group *group_at(const rollup_table *table, uint32_t place) {
    return (void *)(table->groups + (size_t)(place - 1) * ALIGNMENT);
}

text rollup_group_key(const rollup_table *table, const rollup_group *group) {
    return (text){(const char *)(group->totals + table->total_count), group->key_length};
}

/* It only picks a slot, so for a key that fits in a word one multiplication is enough. */
static inline uint32_t hash_key(text key) {
    if (key.length - 1 >= sizeof(uint64_t)) {
        return (uint32_t)hash_text(key);
    }
    uint128 product = (uint128)load_short(key.bytes, key.length) * 0x9e3779b97f4a7c15U;
    return (uint32_t)(((uint64_t)product ^ (uint64_t)(product >> 64)) * 0xbf58476d1ce4e5b9U >> 32);
}

static inline uint32_t tag_of(uint32_t hash) {
    return (uint32_t)larger(hash >> PLACE_BITS, 1) << PLACE_BITS;
}

/* The search for a key starts at the first slot of its bucket. */
static inline size_t bucket_of(const rollup_table *table, uint32_t hash) {
    return (size_t)hash * BUCKET_SLOTS & (table->slot_count - 1);
}

static uint32_t place_of(const rollup_table *table, const rollup_group *group) {
    return (uint32_t)(((const char *)group - table->groups) / ALIGNMENT + 1);
}

static bool grow_slots(rollup_table *table, shf_error *error) {
    size_t count = table->slot_count == 0 ? 4 * (size_t)BATCH_ROWS : 2 * table->slot_count;
    uint32_t *slots = allocate_huge(count * sizeof *slots);
    if (slots == NULL) {
        return fail_memory(error);
    }
    memset(slots, 0, count * sizeof *slots);
    free(table->slots);
    table->slots = slots;
    table->slot_count = count;
    for (const rollup_group *group = rollup_table_next(table, NULL); group != NULL;
         group = rollup_table_next(table, group)) {
        uint32_t hash = hash_key(rollup_group_key(table, group));
        size_t i = bucket_of(table, hash);
        while (slots[i] != 0) {
            i = (i + 1) & (count - 1);
        }
        slots[i] = tag_of(hash) | place_of(table, group);
    }
    return true;
}

/* Makes room for all the keys, so that no group moves while they are found. */
static bool grow_groups(rollup_table *table, const text *keys, size_t count, shf_error *error) {
    size_t needed = table->used + count * group_size(table, ALIGNMENT);
    for (size_t i = 0; i < count; i++) {
        needed += keys[i].length;
    }
    if (needed / ALIGNMENT >= PLACE_LIMIT) {
        return fail_run(error, "the keys of %zu rows of a roll-up take over 768 MiB", count);
    }
    if (needed <= table->capacity) {
        return true;
    }
    size_t capacity = larger(needed, 2 * table->capacity);
    char *groups = allocate_huge(capacity);
    if (groups == NULL) {
        return fail_memory(error);
    }
    if (table->used > 0) {
        memcpy(groups, table->groups, table->used);
    }
    free(table->groups);
    table->groups = groups;
    table->capacity = capacity;
    return true;
}

/* Gives the new group's place. */
static uint32_t add_group(rollup_table *table, text key) {
    uint32_t place = (uint32_t)(table->used / ALIGNMENT + 1);
    rollup_group *group = group_at(table, place);
    memset(group, 0, group_size(table, 0));
    group->key_length = key.length;
    memcpy(group->totals + table->total_count, key.bytes, key.length);
    table->used += group_size(table, key.length);
    table->group_count++;
    return place;
}

static inline bool has_key(const rollup_table *table, const rollup_group *group, text key) {
    return same_text(rollup_group_key(table, group), key);
}

__attribute__((noinline)) static rollup_group *find_or_add(rollup_table *table, text key,
                                                           uint32_t hash) {
    for (size_t i = bucket_of(table, hash);; i = (i + 1) & (table->slot_count - 1)) {
        if (table->slots[i] == 0) {
            table->slots[i] = tag_of(hash) | add_group(table, key);
        }
        uint32_t place = table->slots[i] ^ tag_of(hash);
        if (place < PLACE_LIMIT && has_key(table, group_at(table, place), key)) {
            return group_at(table, place);
        }
    }
}

/* A guess with no branch to mispredict: only a slot with this tag comes out below PLACE_LIMIT. */
static inline uint32_t likely_place(const rollup_table *table, uint32_t hash) {
    const uint32_t *bucket = table->slots + bucket_of(table, hash);
    const uint32_t tag = tag_of(hash);
    uint32_t least = UINT32_MAX;
#pragma GCC unroll 4
    for (size_t i = 0; i < BUCKET_SLOTS; i++) {
        least = (bucket[i] ^ tag) < least ? bucket[i] ^ tag : least;
    }
    return least;
}

/* Three passes, each of which fetches what the next one reads. */
bool rollup_table_find(rollup_table *table, const text *keys, size_t count, rollup_group **groups,
                       shf_error *error) {
    uint32_t hashes[BATCH_ROWS];
    if ((2 * (table->group_count + count) >= table->slot_count && !grow_slots(table, error)) ||
        !grow_groups(table, keys, count, error)) {
        return false;
    }
    const rollup_table fixed = *table; /* a copy can stay in registers */
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_key(keys[i]);
        __builtin_prefetch(&fixed.slots[bucket_of(&fixed, hashes[i])]);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t place = likely_place(&fixed, hashes[i]);
        groups[i] = place < PLACE_LIMIT ? group_at(&fixed, place) : NULL;
        __builtin_prefetch(groups[i], 1);
    }
    for (size_t i = 0; i < count; i++) {
        if (groups[i] == NULL || !has_key(&fixed, groups[i], keys[i])) {
            groups[i] = find_or_add(table, keys[i], hashes[i]);
        }
    }
    return true;
}

rollup_group *rollup_table_next(const rollup_table *table, const rollup_group *group) {
    size_t offset = 0;
    if (group != NULL) {
        offset =
            (size_t)((const char *)group - table->groups) + group_size(table, group->key_length);
    }
    return offset < table->used ? (void *)(table->groups + offset) : NULL;
}

bool rollup_table_is_full(const rollup_table *table, uint64_t memory) {
    size_t size = table->used + table->slot_count * sizeof *table->slots;
    return size > memory / 2 || size > LARGEST_TABLE;
}

void rollup_table_clear(rollup_table *table) {
    for (rollup_group *group = rollup_table_next(table, NULL); group != NULL;
         group = rollup_table_next(table, group)) {
        for (size_t i = 0; i < table->total_count; i++) {
            number_clear(&group->totals[i].amount);
        }
    }
    free(table->slots);
    free(table->groups);
    *table = (rollup_table){.total_count = table->total_count};
}
