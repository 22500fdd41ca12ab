/* How a repair moves the views. */
#ifndef CORE_SITE_ALGEBRA_CHANGES_H
#define CORE_SITE_ALGEBRA_CHANGES_H

#include "core/result/result.h"
#include "core/site/algebra/system.h"

/* Adds "changes" to a record: the views that move, the farthest first. */
bool changes_report(const site_system *system, const number *assignment, result *found,
                    datum *record, shf_error *error);

#endif
