/*
 * Checking a site. View i is the open of sections[i].
 *
 * Each section is taken down the restrictions, and makes a claim at every open that it reaches. An
 * open keeps only the least and greatest claim in each coordinate, which decide whether all agree.
 *
 *   site_check_covers      what is wrong with covers and intersections, whatever the values
 *   round_add_cover        for a round of whole covers: propagate.h sends the views down, and
 *   round_collect_claims   mapper.h applies each map to all the values that wait for it
 *   round_compare          the filter, then the judge, on the two ends of each overlap
 *   round_report           propagates again, to recover the claims at mismatches and listed
 * witnesses
 */
#ifndef CORE_SITE_CHECK_CHECK_H
#define CORE_SITE_CHECK_CHECK_H

#include "core/problem/kind.h"
#include "core/site/model/site.h"

/*
 * Is asked about each mismatch, in order and from one thread. If it sets `winner`, which starts as
 * NO_OPEN, to one of the views, the mismatch is no obstruction but is listed as "overridden".
 */
typedef struct site_settler {
    bool (*settle)(void *user, uint32_t open, size_t claim_count, const uint32_t *view_opens,
                   const number *const *values, uint32_t *winner, shf_error *error);
    void *user;
} site_settler;

/* Prepares the site, sets the views and finds every obstruction. `settler` may be NULL. */
bool site_check_settling(shf_problem *problem, run *options, const site_settler *settler,
                         result *found, shf_error *error);
/* The same, but it compares no values: only covers and intersections are checked. */
bool site_check_structure(shf_problem *problem, run *options, result *found, shf_error *error);
/* site_check_settling with no settler; it also says what a check leaves open. */
bool site_check(shf_problem *problem, run *options, result *found, shf_error *error);

/* Refuses any tolerance over Z/n. The error has no position. */
bool site_admit_tolerance(const finite_site *site, const tolerance *allowed, shf_error *error);

#endif
