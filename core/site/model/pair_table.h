/* A hash table from 64-bit keys, such as a pair of opens, to indices. A zeroed table is empty. */
#ifndef CORE_SITE_MODEL_PAIR_TABLE_H
#define CORE_SITE_MODEL_PAIR_TABLE_H

#include "core/base/error.h"

#define PAIR_ABSENT UINT32_MAX

typedef struct pair_table {
    struct pair_slot *slots;
    size_t slot_count;
    size_t count;
} pair_table;

static inline uint64_t pair_key(uint32_t first, uint32_t second) {
    return (uint64_t)first << 32 | second;
}

/* PAIR_ABSENT if the key is not there. */
uint32_t pair_table_find(const pair_table *table, uint64_t key);
/* The key must not be there yet. */
bool pair_table_add(pair_table *table, uint64_t key, uint32_t value, shf_error *error);
/* Makes room for `count` keys in all, which saves growing step by step. */
bool pair_table_reserve(pair_table *table, size_t count, shf_error *error);
void pair_table_clear(pair_table *table);

#endif
