/*
 * Filling a site: the calls that the loader and the public builders share. Errors have no
 * position: the caller adds it. After one, the site can only be cleared.
 */
#ifndef CORE_SITE_MODEL_BUILD_H
#define CORE_SITE_MODEL_BUILD_H

#include "core/site/model/site.h"

/* It must come before any map or section. */
bool site_set_ring(finite_site *site, text name, shf_error *error);

/* The name of a face adds nothing. */
bool site_add_open(finite_site *site, text name, shf_error *error);
/* Gives a new open its number. Other calls add opens through this one. */
bool site_append_open(finite_site *site, site_open record, uint32_t *open, shf_error *error);
bool site_require_open(const finite_site *site, text name, uint32_t *open, shf_error *error);

/* Sorts the vertices, and refuses none, too many or a repeated one. */
bool site_sort_simplex(uint64_t *vertices, size_t count, shf_error *error);
/* Adds every face of a sorted simplex. */
bool site_add_simplex(finite_site *site, const uint64_t *vertices, size_t count, shf_error *error);

/* Adds a zeroed map, for the calls of map.h to fill. */
bool site_add_map(finite_site *site, text name, uint32_t *map, shf_error *error);

bool site_add_restriction(finite_site *site, site_restriction listed, shf_error *error);
bool site_state_dimension(finite_site *site, uint32_t open, size_t dimension, size_t origin,
                          shf_error *error);
bool site_add_intersection(finite_site *site, site_intersection listed, shf_error *error);
/* The caller then fills the `count` members. */
bool site_add_cover(finite_site *site, uint32_t target, size_t count, size_t origin,
                    site_member **members, shf_error *error);
/* Replaces any earlier section. The caller sets the `count` values, and admits each to the ring. */
bool site_set_section(finite_site *site, uint32_t open, size_t count, size_t origin,
                      number **values, shf_error *error);
/* The caller then sets the `given.length` values. */
bool site_add_annotation(finite_site *site, site_annotation given, number **values,
                         shf_error *error);

#endif
