/*
 * A filter for views with an expression. Doubles with a bound on their error decide the places that
 * lie well away from the tolerance.
 */
#ifndef CORE_ARRAYS_CHECK_EXPR_FILTER_H
#define CORE_ARRAYS_CHECK_EXPR_FILTER_H

#include "core/arrays/read/reader.h"

/* Each has one bit for each place of a group. A place that is in neither is for a judge. */
typedef struct estimate {
    uint64_t agree;  /* or have fewer than two claims */
    uint64_t differ; /* and have two claims, so no odd one out */
} estimate;

/* It is unsure of a place whose gap may exceed `widest`, since that gap must be found exactly. */
estimate estimate_group(slab_reader *reader, size_t group, double widest);

#endif
