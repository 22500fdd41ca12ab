/* The dimension of each open's values. */
#ifndef CORE_SITE_MODEL_DIMENSIONS_H
#define CORE_SITE_MODEL_DIMENSIONS_H

#include "core/site/model/site.h"

/* Fills the graph's `dimension` and `is_least` from its edges. */
bool site_settle_dimensions(finite_site *site, shf_error *error);
/* Then fills `annotation_of`, and refuses bounds and weights that do not fit their opens. */
bool site_settle_annotations(finite_site *site, shf_error *error);

#endif
