/* The filter's work on finite values. */
#ifndef CORE_COMPARE_CPU_FILTER_GAPS_H
#define CORE_COMPARE_CPU_FILTER_GAPS_H

#include "core/compare/cpu/filter.h"

bool cpu_filter_has_one_dtype(const cpu_filter *filter);
/* Fills `values`, in float32 if that holds them and has served so far, and `large`. */
void cpu_filter_widen_reals(cpu_filter *filter);
/* The places at which a claim is nodata, NaN or an infinity. */
place_set cpu_filter_non_finite(const cpu_filter *filter);

/* Of the finite claims at a place that the filter has decided, after cpu_filter_widen_reals. */
typedef struct place_spread {
    split_gap gap; /* 0 if there are fewer than two */
    double magnitude;
} place_spread;

place_spread cpu_filter_spread_at(const cpu_filter *filter, size_t place);
/* Its part for a place in `large`. */
place_spread cpu_filter_spread_of_integers(const cpu_filter *filter, size_t place);

/* For places that it has decided to differ, and at which every claim is finite and widened. */
void cpu_filter_find_spread(cpu_filter *filter, const place_set *places, block_spread *spread);
/* The greatest value of `values_type` that is not above this one, which is not negative. */
double cpu_filter_below(const cpu_filter *filter, double value);
/* The places whose gaps, as `spread` has them, lie from one such value to another. */
place_set cpu_filter_gaps_between(const cpu_filter *filter, const block_spread *spread, double low,
                                  double high);

/*
 * Counts the places at which two columns differ, after cpu_filter_widen_reals, in a block whose
 * every claim is a finite value and none large. False if it is unsure of any.
 */
bool cpu_filter_count_apart(const cpu_filter *filter, size_t first, size_t second, uint64_t *count);

/* For a block of finite values: whether `ulp` clears it all, with no gap above `known_gap`. */
bool cpu_filter_is_near(cpu_filter *filter);
/* The same in one pass, for any block of the commonest cast: float32, rounded to bfloat16. */
bool cpu_filter_is_cast(const cpu_filter *filter);
/* Takes out of `differ` the places that the rule's `ulp` lets agree, or may. */
void cpu_filter_allow_steps(cpu_filter *filter);

/*
 * Both take the places that they decide out of `unsure`, and add those that differ to `differ` and
 * to their outlier's `odd`. They look at the values in each column's `finite`, and raise `widest`.
 */

/* `has_all` promises that `unsure` and every `finite` are all the places. */
void cpu_filter_measure_gaps(cpu_filter *filter, uint64_t first, bool has_all);
/* One place at a time, for integers that a double cannot hold. Other values are filter->values. */
void cpu_filter_measure_integers(cpu_filter *filter, uint64_t first, const place_set *large);

#endif
