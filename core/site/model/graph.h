/* The steps of site_prepare. */
#ifndef CORE_SITE_MODEL_GRAPH_H
#define CORE_SITE_MODEL_GRAPH_H

#include "core/site/model/site.h"

/* Fills `dimension` and `is_least` from the edges. */
bool site_settle_dimensions(finite_site *site, shf_error *error);
/* Fills `leads` from the order, if the site has covers. */
bool site_find_section_shortcuts(finite_site *site, shf_error *error);
void site_graph_clear(site_shape *shape);

#endif
