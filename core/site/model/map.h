/* The map of a restriction, unless it is the identity. Errors have no position. */
#ifndef CORE_SITE_MODEL_MAP_H
#define CORE_SITE_MODEL_MAP_H

#include "core/expr/compile.h"
#include "core/site/model/numbers.h"

/* It starts the name of a map that was given none. No name in a JSON file can start so. */
#define WRITTEN_IN_PLACE '\xff'

typedef enum map_kind {
    MAP_PICK,
    MAP_MATRIX,
    MAP_EXPR
} map_kind;

typedef struct site_map {
    map_kind kind;
    uint32_t output_count;
    uint32_t input_count; /* the least that it can read, or the only one if `fixes_input` */
    bool fixes_input;     /* it has a row that is written in full */

    /*
     * A pick or a matrix. A row's columns are distinct and in any order, and no coefficient is 0.
     * Numbers are kept as they were written: integers over Z/n, but not reduced.
     */
    affine_map rows;
    size_t entry_count;
    size_t entry_capacity;

    text *expressions; /* for MAP_EXPR, as is `program`, which is compiled in the site's ring */
    program *program;
    const struct variables *settings; /* the problem's */
    size_t origin;
} site_map;

/* A pick or a matrix is filled row by row: its entries, then site_map_end_row. */
bool site_map_begin(site_map *map, map_kind kind, size_t row_count, shf_error *error);
/* This call and the next take the number, and leave 0 in its place. */
bool site_map_add_entry(site_map *map, const ring *numbers, size_t column, number *coefficient,
                        shf_error *error);
bool site_map_set_offset(site_map *map, const ring *numbers, size_t row, number *offset,
                         shf_error *error);
void site_map_end_row(site_map *map, size_t row);
/* A whole row of a pick. */
bool site_map_pick(site_map *map, size_t row, size_t column, shf_error *error);
/* Says that a row is written in full, with this many columns. */
bool site_map_fix_input(site_map *map, size_t columns, shf_error *error);

/* The expressions are copied to `pool`. On an error in one of them, `faulty` gets its index. */
bool site_map_compile(site_map *map, const ring *numbers, const text *expressions, size_t count,
                      arena *pool, size_t *faulty, shf_error *error);

/* A matrix as a program, which the caller destroys. */
bool site_map_to_program(const site_map *map, const ring *numbers, program **code,
                         shf_error *error);
/* Applies a pick or a matrix. It fails if a value passes the limit on size. */
bool site_map_apply(const site_map *map, const ring *numbers, const number *inputs, number *outputs,
                    shf_error *error);

void site_map_clear(site_map *map);

#endif
