/* Where to look first, from figures that cover the whole run. The texts live in `pool`. */
#ifndef REPORTS_PROSE_CULPRIT_H
#define REPORTS_PROSE_CULPRIT_H

#include "core/result/report.h"

/* Which view is likely at fault, and why; empty if the run passes or nothing points to one. */
text culprit_sentence(arena *pool, const report *done);
/* The place and values of the worst mismatch that no baseline accepts; may be empty. */
text culprit_worst(arena *pool, const report *done);

#endif
