/*
 * The exact judge defines whether numbers agree. Filters run before it and say of each place that
 * it agrees, that it differs, or that they are unsure; they are tested against the judge, which is
 * asked only where they are unsure.
 */
#ifndef CORE_COMPARE_JUDGE_H
#define CORE_COMPARE_JUDGE_H

#include "core/value/number.h"

/* a and b agree when |a - b| <= absolute + relative * max(|a|, |b|). Zeroed, it is equality. */
typedef struct tolerance {
    number absolute;
    number relative;
    /* For arrays: two floats also agree within this many steps of the coarser type. */
    bool has_ulp;
    uint64_t ulp;
} tolerance;

bool tolerance_is_zero(const tolerance *allowed);
/* Refuses a negative half, or a relative half above 1. The error has no position. */
bool tolerance_validate(const tolerance *allowed, shf_error *error);
void tolerance_set(tolerance *out, const tolerance *allowed);
void tolerance_clear(tolerance *allowed);

/* The least and greatest of the numbers at one place, which are borrowed. Start it zeroed. */
typedef struct spread {
    const number *least;
    const number *greatest;
    size_t count;
} spread;

void spread_add(spread *numbers, const number *value);

/* Whether every pair agrees. `gap` gets the greatest less the least, or 0 if there is no pair. */
bool judge_spread(const spread *numbers, const tolerance *allowed, number *gap);

#endif
