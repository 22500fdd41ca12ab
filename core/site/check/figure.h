/* The picture of a small site that the HTML report draws. */
#ifndef CORE_SITE_CHECK_FIGURE_H
#define CORE_SITE_CHECK_FIGURE_H

#include "core/result/result.h"
#include "core/site/model/site.h"

#define FIGURE_MAX_OPENS 200

/* Does nothing for a larger site. Each list has one item for each open, or is NULL. */
bool site_draw(const finite_site *site, const bool *obstructed, const bool *kept, result *found,
               shf_error *error);

#endif
