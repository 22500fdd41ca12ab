#include "core/base/names.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/suggest.h"

#include <stdlib.h>

typedef struct name_slot {
    uint32_t hash;
    uint32_t id_plus_one; /* 0 in an empty slot */
} name_slot;

/* The slot that holds the name, or the empty one where it belongs. */
static name_slot *slot_for(const name_table *table, text name, uint32_t hash) {
    size_t mask = table->slot_count - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        name_slot *slot = &table->slots[i];
        if (slot->id_plus_one == 0 ||
            (slot->hash == hash && text_equal(table->names[slot->id_plus_one - 1], name))) {
            return slot;
        }
    }
}

static bool double_slots(name_table *table, shf_error *error) {
    size_t count = table->slot_count == 0 ? 16 : table->slot_count * 2;
    name_slot *slots = allocate(count, sizeof *slots, error);
    if (slots == NULL) {
        return false;
    }
    for (size_t old = 0; old < table->slot_count; old++) {
        if (table->slots[old].id_plus_one != 0) {
            size_t i = table->slots[old].hash & (count - 1);
            while (slots[i].id_plus_one != 0) {
                i = (i + 1) & (count - 1);
            }
            slots[i] = table->slots[old];
        }
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = count;
    return true;
}

bool name_table_add(name_table *table, text name, uint32_t *id, shf_error *error) {
    if (table->count >= INT32_MAX) {
        return fail_run(error, "more than 2^31 distinct names");
    }
    if (table->count * 2 >= table->slot_count && !double_slots(table, error)) {
        return false;
    }
    uint32_t hash = (uint32_t)hash_text(name);
    name_slot *slot = slot_for(table, name, hash);
    if (slot->id_plus_one == 0) {
        text copy = arena_copy(&table->storage, name);
        if (!arena_check(&table->storage, error) ||
            !reserve(&table->names, &table->capacity, table->count + 1, sizeof copy, error)) {
            return false;
        }
        table->names[table->count++] = copy;
        *slot = (name_slot){hash, (uint32_t)table->count};
    }
    *id = slot->id_plus_one - 1;
    return true;
}

uint32_t name_table_find(const name_table *table, text name) {
    if (table->count == 0) {
        return NO_NAME;
    }
    const name_slot *slot = slot_for(table, name, (uint32_t)hash_text(name));
    return slot->id_plus_one == 0 ? NO_NAME : slot->id_plus_one - 1;
}

bool name_table_require(const name_table *table, text name, const char *what, position at,
                        uint32_t *id, shf_error *error) {
    *id = name_table_find(table, name);
    if (*id != NO_NAME) {
        return true;
    }
    suggestion search = suggestion_for(name);
    for (size_t i = 0; i < table->count; i++) {
        suggestion_offer(&search, table->names[i]);
    }
    return fail_unknown(error, at, what, &search);
}

void name_table_clear(name_table *table) {
    free(table->names);
    free(table->slots);
    arena_clear(&table->storage);
    *table = (name_table){0};
}
