/* The finding that says why a site has no global section. */
#ifndef CORE_SITE_ALGEBRA_NO_GLUING_H
#define CORE_SITE_ALGEBRA_NO_GLUING_H

#include "core/result/result.h"
#include "core/site/algebra/system.h"

/* Checks the refutation against the site, and reports it at `target`, which may be NO_OPEN. */
bool report_no_gluing(const site_system *system, const solution *refutation, uint32_t target,
                      result *found, shf_error *error);

#endif
