/* One thread's running totals for the keys of a roll-up. A zeroed table is empty. */
#ifndef CORE_TABLES_SCAN_ROLLUP_TABLE_H
#define CORE_TABLES_SCAN_ROLLUP_TABLE_H

#include "core/tables/scan/total.h"

/* The key's bytes follow the totals. */
typedef struct rollup_group {
    uint64_t rows;
    uint64_t origin; /* of the first row */
    size_t key_length;
    total totals[];
} rollup_group;

typedef struct rollup_table {
    size_t total_count; /* it may change only while the table is empty */
    uint32_t *slots;
    size_t slot_count;
    size_t group_count;
    char *groups;
    size_t used;
    size_t capacity;
} rollup_table;

/*
 * Finds or adds the group of each of up to BATCH_ROWS keys. A new group is zeroed, and all are
 * valid until the next call.
 */
bool rollup_table_find(rollup_table *table, const text *keys, size_t count, rollup_group **groups,
                       shf_error *error);
/* Walks the groups: NULL gives the first, and the last gives NULL. */
rollup_group *rollup_table_next(const rollup_table *table, const rollup_group *group);
text rollup_group_key(const rollup_table *table, const rollup_group *group);
/* Whether it should be emptied, since growing could take it past `memory`. */
bool rollup_table_is_full(const rollup_table *table, uint64_t memory);
void rollup_table_clear(rollup_table *table);

#endif
