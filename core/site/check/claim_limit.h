/* Refusing a site with too many claims, in far less time than it would take to make them. */
#ifndef CORE_SITE_CHECK_CLAIM_LIMIT_H
#define CORE_SITE_CHECK_CLAIM_LIMIT_H

#include "core/site/model/site.h"

/* Counts a claim for each cover, each of its views and each open at or below that view. */
bool site_within_claim_limit(const finite_site *site, uint64_t limit, bool *within,
                             shf_error *error);

#endif
