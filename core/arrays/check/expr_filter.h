/*
 * A filter for views with an expression. Doubles with a bound on their error decide the places that
 * lie well away from the tolerance.
 */
#ifndef CORE_ARRAYS_CHECK_EXPR_FILTER_H
#define CORE_ARRAYS_CHECK_EXPR_FILTER_H

#include "core/arrays/read/reader.h"

/* For the places that the filter says differ: bounds on their gaps, and on their larger sizes. */
typedef struct gap_estimates {
    double low[BLOCK_PLACES];
    double high[BLOCK_PLACES];
    double least_size[BLOCK_PLACES];
} gap_estimates;

/*
 * As cpu_filter_block, for the reader's block. It is unsure wherever an expression may fail, even
 * with one claim, and wherever the gap may be the widest, since that gap must be found exactly.
 * `widest` is a lower bound on it, which this raises.
 */
void expr_filter_block(slab_reader *reader, double *widest, gap_estimates *gaps);
void expr_filter_block_avx2(slab_reader *reader, double *widest, gap_estimates *gaps);

#endif
