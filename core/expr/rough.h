/*
 * Runs a map from one rational to another on doubles that carry a bound on their error. It is one
 * thread's working space for one program, which must outlive it, and needs the default
 * floating-point environment.
 */
#ifndef CORE_EXPR_ROUGH_H
#define CORE_EXPR_ROUGH_H

#include "core/expr/compile.h"

#define ROUGH_ROWS 64

/*
 * Each true value lies within `error` of `value`. An error that is infinite or NaN says that
 * nothing is known, not even that there is a value.
 */
typedef struct rough_column {
    double value[ROUGH_ROWS];
    double error[ROUGH_ROWS];
} rough_column;

typedef struct rough_map {
    const program *code;
    rough_column *slots; /* NULL if it cannot run the program */
} rough_map;

/* The program is a PROGRAM_MAP over Q, with one output and no input but the first. */
bool rough_begin(rough_map *map, const program *code, shf_error *error);
/* Accepts a zeroed map. */
void rough_clear(rough_map *map);

/* Replaces each row by its image. Nothing is known of a row at which the program may fail. */
void rough_apply(rough_map *map, rough_column *rows);

#endif
