/*
 * Runs a map from one rational to another on doubles that carry a bound on their error. It is one
 * thread's working space for one program, which must outlive it, and needs the default
 * floating-point environment.
 */
#ifndef CORE_EXPR_RUN_INTERVAL_H
#define CORE_EXPR_RUN_INTERVAL_H

#include "core/expr/compile.h"

#define INTERVAL_ROWS 64
#define INTERVAL_MOST_EXPONENT 16

/*
 * Each true value lies within `error` of `value`. An error that is infinite or NaN says that
 * nothing is known, not even that there is a value.
 */
typedef struct interval_column {
    double value[INTERVAL_ROWS];
    double error[INTERVAL_ROWS];
} interval_column;

typedef struct interval_map {
    const program *code;
    interval_column *slots; /* NULL if it cannot run the program */
} interval_map;

/* The program is a PROGRAM_MAP over Q, with one output and no input but the first. */
bool interval_begin(interval_map *map, const program *code, shf_error *error);
/* Accepts a zeroed map. */
void interval_clear(interval_map *map);

/* Replaces each row by its image. Nothing is known of a row at which the program may fail. */
void interval_apply(interval_map *map, interval_column *rows);
void interval_apply_avx2(interval_map *map, interval_column *rows);

#endif
