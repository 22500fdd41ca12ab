/* The map of a restriction, unless it is the identity. */
#ifndef CORE_SITE_MAP_H
#define CORE_SITE_MAP_H

#include "core/value/ring.h"

typedef enum map_kind {
    MAP_PICK,
    MAP_MATRIX,
    MAP_EXPR
} map_kind;

/* Numbers are kept as they were written: integers over Z/n, but not reduced. */
typedef struct map_entry {
    uint32_t column;
    number coefficient; /* not 0 */
} map_entry;

typedef struct site_map {
    map_kind kind;
    uint32_t output_count;
    uint32_t input_count; /* the least that it can read, or the only one if `fixes_input` */
    bool fixes_input;     /* it has a row that is written in full */

    /* A pick or a matrix: output i is offset[i] plus the entries from row_start[i] to the next. */
    size_t *row_start;
    map_entry *entries; /* a row's columns are distinct, in any order */
    size_t entry_count;
    size_t entry_capacity;
    number *offset; /* NULL means 0 */

    struct program *program; /* for MAP_EXPR: compiled in the site's ring */
    size_t origin;
} site_map;

void site_map_clear(site_map *map);

#endif
