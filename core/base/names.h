/* Numbers distinct texts from 0 in the order in which they come. A zeroed table is empty. */
#ifndef CORE_BASE_NAMES_H
#define CORE_BASE_NAMES_H

#include "core/base/arena.h"

#define NO_NAME UINT32_MAX

typedef struct name_table {
    text *names; /* copies that the table owns, each ending in a NUL */
    size_t count;
    size_t capacity;
    struct name_slot *slots;
    size_t slot_count;
    arena storage;
} name_table;

/* Gives the name's number. It is new if `count` grew. */
bool name_table_add(name_table *table, text name, uint32_t *id, shf_error *error);
/* NO_NAME if it is absent. */
uint32_t name_table_find(const name_table *table, text name);
/* Like name_table_find, but fails with `unknown WHAT "name"; did you mean ...?`. */
bool name_table_require(const name_table *table, text name, const char *what, position at,
                        uint32_t *id, shf_error *error);
void name_table_clear(name_table *table);

#endif
