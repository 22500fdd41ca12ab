/* Sends the overlaps of local buffers to the ranks that check them. */
#ifndef CORE_ARRAYS_RANKS_OVERLAPS_H
#define CORE_ARRAYS_RANKS_OVERLAPS_H

#include "core/arrays/ranks/routes.h"
#include "core/result/result.h"

/* Every rank of options->team calls it, and `found` gets this rank's share. */
bool overlaps_check(const array_plan *plan, const route_list *list, const run *options,
                    result *found, shf_error *error);

#endif
