/*
 * Filling a site: the calls that the loader and the public builders share. Errors are made
 * NOWHERE, for the caller to locate. After one, the site can only be cleared.
 */
#ifndef CORE_SITE_BUILD_H
#define CORE_SITE_BUILD_H

#include "core/site/site.h"

/* It must come before any map or section. */
bool site_set_ring(site *space, text name, shf_error *error);

/* The name of a face adds nothing. */
bool site_add_open(site *space, text name, shf_error *error);
/* Gives a new open its number. Other calls add opens through this one. */
bool site_append_open(site *space, site_open record, uint32_t *open, shf_error *error);
bool site_require_open(const site *space, text name, uint32_t *open, shf_error *error);

/* Sorts the vertices, and refuses none, too many or a repeated one. */
bool site_sort_simplex(uint64_t *vertices, size_t count, shf_error *error);
/* Adds every face of a sorted simplex. */
bool site_add_simplex(site *space, const uint64_t *vertices, size_t count, shf_error *error);

/* Adds a zeroed map, for the calls of map.h to fill. */
bool site_add_map(site *space, text name, uint32_t *map, shf_error *error);

bool site_add_restriction(site *space, site_restriction listed, shf_error *error);
bool site_state_dimension(site *space, uint32_t open, size_t dimension, size_t origin,
                          shf_error *error);
bool site_add_intersection(site *space, site_intersection listed, shf_error *error);
/* The caller then fills the `count` members. */
bool site_add_cover(site *space, uint32_t target, size_t count, size_t origin,
                    site_member **members, shf_error *error);
/* Replaces any earlier section. The caller sets the `count` values, and admits each to the ring. */
bool site_set_section(site *space, uint32_t open, size_t count, size_t origin, number **values,
                      shf_error *error);

#endif
