/*
 * A filter for views whose expression is a change of units, slope * x + offset. Doubles with a
 * bound on their error decide the places that lie well away from the tolerance.
 */
#ifndef CORE_ARRAYS_ESTIMATE_H
#define CORE_ARRAYS_ESTIMATE_H

#include "core/arrays/reader.h"

typedef enum estimate {
    ESTIMATE_UNSURE,
    ESTIMATE_AGREES, /* or has fewer than two claims */
    ESTIMATE_DIFFERS /* and has two claims, so no odd one out */
} estimate;

/* Finds the doubles for an expression, if it is a change of units. */
bool estimate_prepare(array_expression *expression, shf_error *error);

/* It is unsure of a place whose gap may exceed `widest`, since that gap must be found exactly. */
estimate estimate_place(const slab_reader *reader, size_t at, double widest);

#endif
