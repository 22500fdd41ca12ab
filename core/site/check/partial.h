/* Values with coordinates that are not claimed. What is computed from one is not claimed either. */
#ifndef CORE_SITE_CHECK_PARTIAL_H
#define CORE_SITE_CHECK_PARTIAL_H

#include "core/site/check/mapper.h"

/* Applies the map of a mapping whose input is partial, one output at a time. */
bool map_partial_value(mapper *maps, mapping *item, number_store *store, shf_error *error);
void partial_maps_clear(mapper *maps);

#endif
