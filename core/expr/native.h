/*
 * Runs a map from one rational to another on fractions, without GMP. It is one thread's working
 * space for one program, which must outlive it.
 */
#ifndef CORE_EXPR_NATIVE_H
#define CORE_EXPR_NATIVE_H

#include "core/expr/compile.h"
#include "core/expr/fraction.h"

typedef struct native_map {
    const program *code;
    fraction *slots; /* NULL if the program needs text, or a constant does not fit */
} native_map;

/* The program is a PROGRAM_MAP over Q, with one output and no input but the first. */
bool native_begin(native_map *map, const program *code, shf_error *error);
/* Accepts a zeroed map. */
void native_clear(native_map *map);

/* Replaces a value by its image. False leaves it to the reference, as every failure is. */
bool native_apply(native_map *map, fraction *value);

#endif
