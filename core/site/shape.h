/* The steps of site_prepare. */
#ifndef CORE_SITE_SHAPE_H
#define CORE_SITE_SHAPE_H

#include "core/site/site.h"

/* Fills `dimension` and `is_least` from the edges. */
bool site_settle_dimensions(site *space, shf_error *error);
/* Fills `leads` from the order, if the site has covers. */
bool site_find_leads(site *space, shf_error *error);
void site_shape_clear(site_shape *shape);

#endif
