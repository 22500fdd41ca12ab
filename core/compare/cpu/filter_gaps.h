/* The filter's work on finite values. */
#ifndef CORE_COMPARE_CPU_FILTER_GAPS_H
#define CORE_COMPARE_CPU_FILTER_GAPS_H

#include "core/compare/cpu/filter.h"

/*
 * Both take the places that they decide out of `unsure`, and add those that differ to `differ` and
 * to their outlier's `odd`. They look at the values in each column's `finite`, and raise `widest`.
 */

/* `has_all` promises that `unsure` and every `finite` are all the places. */
void cpu_filter_measure_gaps(cpu_filter *filter, uint64_t first, bool has_all);
/* One place at a time, for integers that a double cannot hold. Other values are filter->values. */
void cpu_filter_measure_integers(cpu_filter *filter, uint64_t first, const place_set *large);

#endif
