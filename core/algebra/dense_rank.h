/*
 * Finishes an elimination over Z/p, for a small prime p, once fill-in has made it nearly dense.
 * Only the rank and the places of the pivots come of it: the work matrix stays as it was.
 */
#ifndef CORE_ALGEBRA_DENSE_RANK_H
#define CORE_ALGEBRA_DENSE_RANK_H

#include "core/algebra/elimination.h"

/* Whether it fits the budget, and is quicker than pivots that each touch `fill` entries. */
bool dense_rank_pays(const elimination *work, uint64_t fill);
/* Appends the pivots of the rows that are not retired. */
bool dense_rank_finish(elimination *work, shf_error *error);

#endif
