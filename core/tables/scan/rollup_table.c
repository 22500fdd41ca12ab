#include "core/tables/scan/rollup_table.h"

#include "core/base/hash.h"
#include "core/tables/huge_pages.h"
#include "core/tables/scan/batch.h"

#include <stdlib.h>

enum {
    ALIGNMENT = 32, /* so that a group with one total fills one cache line */
    LARGEST_TABLE = 1 << 30
};

typedef struct rollup_slot {
    uint32_t hash;
    uint32_t place; /* the group's offset in units of ALIGNMENT, plus 1; 0 if it is empty */
} rollup_slot;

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

static bool grow_slots(rollup_table *table, shf_error *error) {
    size_t count = table->slot_count == 0 ? 4 * (size_t)BATCH_ROWS : 2 * table->slot_count;
    rollup_slot *slots = allocate_huge(count * sizeof *slots);
    if (slots == NULL) {
        return fail_memory(error);
    }
    memset(slots, 0, count * sizeof *slots);
    for (size_t old = 0; old < table->slot_count; old++) {
        size_t i = table->slots[old].hash & (count - 1);
        while (table->slots[old].place != 0 && slots[i].place != 0) {
            i = (i + 1) & (count - 1);
        }
        if (table->slots[old].place != 0) {
            slots[i] = table->slots[old];
        }
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = count;
    return true;
}

/* Makes room for all the keys, so that no group moves while they are found. */
static bool grow_groups(rollup_table *table, const text *keys, size_t count, shf_error *error) {
    size_t needed = table->used + count * group_size(table, ALIGNMENT);
    for (size_t i = 0; i < count; i++) {
        needed += keys[i].length;
    }
    if (needed <= table->capacity) {
        return true;
    }
    size_t capacity = needed < 2 * table->capacity ? 2 * table->capacity : needed;
    char *groups = needed / ALIGNMENT < UINT32_MAX ? allocate_huge(capacity) : NULL;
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
    for (size_t i = hash;; i++) {
        rollup_slot *slot = &table->slots[i & (table->slot_count - 1)];
        if (slot->place == 0) {
            *slot = (rollup_slot){hash, add_group(table, key)};
            return group_at(table, slot->place);
        }
        if (slot->hash == hash && has_key(table, group_at(table, slot->place), key)) {
            return group_at(table, slot->place);
        }
    }
}

/* It only picks a slot, so for a key that fits in a word one multiplication is enough. */
static inline uint32_t hash_key(text key) {
    if (key.length - 1 >= sizeof(uint64_t)) {
        return (uint32_t)hash_text(key);
    }
    uint128 product = (uint128)load_short(key.bytes, key.length) * 0x9e3779b97f4a7c15U;
    return (uint32_t)(((uint64_t)product ^ (uint64_t)(product >> 64)) * 0xbf58476d1ce4e5b9U >> 32);
}

/* A guess from a hash's own slot and the next two, with no branch to mispredict. */
static inline uint32_t likely_place(const rollup_table *table, uint32_t hash) {
    size_t mask = table->slot_count - 1;
    size_t in_second = table->slots[(hash + 1) & mask].hash == hash;
    size_t in_third = table->slots[(hash + 2) & mask].hash == hash;
    return table->slots[(hash + in_second + 2 * in_third) & mask].place;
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
        __builtin_prefetch(&fixed.slots[hashes[i] & (fixed.slot_count - 1)]);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t place = likely_place(&fixed, hashes[i]);
        groups[i] = place == 0 ? NULL : group_at(&fixed, place);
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
    size_t size = table->used + table->slot_count * sizeof(rollup_slot);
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
