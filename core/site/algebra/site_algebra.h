/*
 * What linear algebra says about a site. Both calls begin with sheaf_init, which turns the maps
 * into matrices, and sheaf_check_commutes. So both refuse maps that are not affine or do not
 * commute.
 *
 * site_glue         site_check_settling; composites_walk from the target, which gives an equation
 *                   for each coordinate of each view; solve; glued_file_write, or a certificate
 * site_cohomology   cells_of_complex, or cells_of_chains for any other poset; then for each degree
 *                   cells_coboundary and cochains_advance; list_generators if they were asked for
 */
#ifndef CORE_SITE_ALGEBRA_SITE_ALGEBRA_H
#define CORE_SITE_ALGEBRA_SITE_ALGEBRA_H

#include "core/problem/kind.h"

/* The site's problem_kind.glue: solves for a section of the first cover's target. */
bool site_glue(shf_problem *problem, run *options, const shf_glue_options *request, result *found,
               shf_error *error);

/* A NULL `ring_name` is the site's own ring, and `cover` may be SHF_WHOLE_SITE. */
bool site_cohomology(shf_problem *problem, run *options, const char *ring_name, size_t cover,
                     bool generators, result *found, shf_error *error);

#endif
