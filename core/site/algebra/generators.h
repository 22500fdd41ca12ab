/* Representative cocycles, as a report gives them. */
#ifndef CORE_SITE_ALGEBRA_GENERATORS_H
#define CORE_SITE_ALGEBRA_GENERATORS_H

#include "core/result/result.h"
#include "core/site/algebra/cells.h"

/* Over a field: adds the section "generators", with a basis for each degree below `degrees`. */
bool list_generators(const cells *complex, size_t degrees, result *found, shf_error *error);

#endif
