#include "core/site/model/pair_table.h"

#include "core/base/memory.h"

#include <stdlib.h>

/* The key is split so that a slot takes 12 bytes, not 16. */
typedef struct pair_slot {
    uint32_t high;
    uint32_t low;
    uint32_t value_plus_one; /* 0 in an empty slot */
} pair_slot;

static size_t home_of(const pair_table *table, uint64_t key) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    uint64_t mixed = key * golden_ratio;
    mixed = (mixed ^ mixed >> 32) * golden_ratio;
    return (size_t)((mixed >> 32) * table->slot_count >> 32);
}

/* The slot that holds the key, or the empty one where it belongs. */
static pair_slot *slot_for(const pair_table *table, uint64_t key) {
    for (size_t i = home_of(table, key);; i = i + 1 == table->slot_count ? 0 : i + 1) {
        pair_slot *slot = &table->slots[i];
        if (slot->value_plus_one == 0 || pair_key(slot->high, slot->low) == key) {
            return slot;
        }
    }
}

uint32_t pair_table_find(const pair_table *table, uint64_t key) {
    return table->count == 0 ? PAIR_ABSENT : slot_for(table, key)->value_plus_one - 1;
}

static bool has_room(const pair_table *table, size_t count) {
    return count + count / 2 < table->slot_count;
}

bool pair_table_reserve(pair_table *table, size_t count, shf_error *error) {
    if (has_room(table, count)) {
        return true;
    }
    pair_table grown = {.slot_count = 2 * count + 2, .count = table->count};
    if (grown.slot_count > UINT32_MAX) {
        return fail_memory(error);
    }
    grown.slots = allocate(grown.slot_count, sizeof *grown.slots, error);
    if (grown.slots == NULL) {
        return false;
    }
    for (size_t i = 0; i < table->slot_count; i++) {
        pair_slot slot = table->slots[i];
        if (slot.value_plus_one != 0) {
            *slot_for(&grown, pair_key(slot.high, slot.low)) = slot;
        }
    }
    free(table->slots);
    *table = grown;
    return true;
}

bool pair_table_add(pair_table *table, uint64_t key, uint32_t value, shf_error *error) {
    size_t needed = table->count + 1;
    if (!has_room(table, needed) && !pair_table_reserve(table, needed + needed / 2, error)) {
        return false;
    }
    *slot_for(table, key) = (pair_slot){(uint32_t)(key >> 32), (uint32_t)key, value + 1};
    table->count++;
    return true;
}

void pair_table_clear(pair_table *table) {
    free(table->slots);
    *table = (pair_table){0};
}
