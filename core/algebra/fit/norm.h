/* What each norm charges for residuals, and what it lets multipliers prove. */
#ifndef CORE_ALGEBRA_FIT_NORM_H
#define CORE_ALGEBRA_FIT_NORM_H

#include "core/value/number.h"

typedef enum fit_norm {
    NORM_SQUARES,
    NORM_MAX,
    NORM_SUM,
    NORM_GROUPS, /* how many groups have a residual */
    NORM_MASS,   /* the largest loss of a group, whose rows other rows keep from rising */
    NORM_COUNT
} fit_norm;

/* A sum of products. Those of decimals, which seldom fit a word, gather in 128 bits. */
typedef struct product_sum {
    int128 digits;
    int32_t scale;
    number rest;
} product_sum;

/* For both sums: set `norm`, zero the rest, add the terms group by group, and always finish. */
typedef struct cost_sum {
    fit_norm norm;
    uint32_t group;
    number of_group;
    number total;
    product_sum squares;
} cost_sum;

void cost_sum_add(cost_sum *sum, uint32_t group, const number *weight, const number *residual);
void cost_sum_finish(cost_sum *sum, number *cost);

typedef struct bound_sum {
    fit_norm norm;
    uint32_t group;
    number of_group;
    number size; /* of the observations' multipliers, in the dual norm */
    product_sum squares;
    product_sum right;
} bound_sum;

void bound_sum_add_right(bound_sum *sum, const number *multiplier, const number *right);
void bound_sum_add_observed(bound_sum *sum, uint32_t group, const number *weight,
                            const number *multiplier);
/* False if the multipliers are too large to prove anything. Not for NORM_GROUPS. */
bool bound_sum_finish(bound_sum *sum, number *bound);

#endif
