/* Which views differ at the mismatches that no baseline accepts. */
#ifndef REPORTS_PROSE_NEW_PAIRS_H
#define REPORTS_PROSE_NEW_PAIRS_H

#include "core/result/report.h"

/*
 * The result's pairs, or those counted again from the new findings. Only `tallies` and `count` may
 * be read, and the set is not to be cleared.
 */
tally_set new_pairs_of(arena *pool, const report *done);

#endif
