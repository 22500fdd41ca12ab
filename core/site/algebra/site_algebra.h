/*
 * What linear algebra says about a site. Every call begins with sheaf_init, which turns the maps
 * into matrices and refuses those that are not affine. Cohomology, and glue with a cover, also
 * refuse maps that do not commute.
 *
 * site_glue         site_check_settling; site_system_make; fit_feasible; then assignment_make and
 *                   glued_file_write, or report_no_gluing
 * site_repair       the same with site_check_structure, and then fit_minimise and certificate_make
 * site_cohomology   cells_of_complex, or cells_of_chains for any other poset; then for each degree
 *                   cells_coboundary and cochains_advance; list_generators if they were asked for
 */
#ifndef CORE_SITE_ALGEBRA_SITE_ALGEBRA_H
#define CORE_SITE_ALGEBRA_SITE_ALGEBRA_H

#include "core/problem/kind.h"

/* The site's problem_kind.glue: solves for the first cover's target, or for every open. */
bool site_glue(shf_problem *problem, run *options, const shf_glue_options *request, result *found,
               shf_error *error);

bool site_repair(shf_problem *problem, run *options, const shf_repair_options *request,
                 result *found, shf_error *error);

/* A NULL `ring_name` is the site's own ring, and `cover` may be SHF_WHOLE_SITE. */
bool site_cohomology(shf_problem *problem, run *options, const char *ring_name, size_t cover,
                     bool generators, result *found, shf_error *error);

#endif
