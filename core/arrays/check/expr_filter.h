/*
 * A filter for views with an expression. Doubles with a bound on their error decide the places that
 * lie well away from the tolerance.
 */
#ifndef CORE_ARRAYS_CHECK_EXPR_FILTER_H
#define CORE_ARRAYS_CHECK_EXPR_FILTER_H

#include "core/arrays/read/reader.h"

/*
 * As cpu_filter_block, for the reader's block. It is unsure wherever an expression may fail, even
 * with one claim, and wherever the gap may be the widest, since that gap must be found exactly.
 * `widest` is a lower bound on it, which this raises.
 */
void expr_filter_block(slab_reader *reader, double *widest);

#endif
