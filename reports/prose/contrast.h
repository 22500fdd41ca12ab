/* Values that disagree, worded so that their difference shows. */
#ifndef REPORTS_PROSE_CONTRAST_H
#define REPORTS_PROSE_CONTRAST_H

#include "reports/prose/phrase.h"

#define CONTRAST_MOST_VALUES 8

/*
 * Gives a phrase for each of at most CONTRAST_MOST_VALUES values. A long text is cut around its
 * first difference, a long vector shows the coordinates that differ, and texts that look alike
 * are spelt with escapes.
 */
void contrast_values(arena *pool, const datum *const *values, size_t count, text *shown);

#endif
