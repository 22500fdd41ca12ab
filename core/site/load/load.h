/*
 * Reading a site from its problem file. site_load first reads the fields that give names (ring,
 * complex, opens, the names of maps), then the others in the file's order, through the calls of
 * model/build.h, and ends with site_prepare. A step goes on past an error where it can, so that the
 * error which stands first in the file is the one reported.
 */
#ifndef CORE_SITE_LOAD_LOAD_H
#define CORE_SITE_LOAD_LOAD_H

#include "core/formats/json_fields.h"
#include "core/problem/problem.h"
#include "core/site/model/build.h"

bool site_load(shf_problem *problem, const json_node *root, shf_error *error);

/* The rest is shared by the files of the loader. */

typedef struct site_loader {
    finite_site *site;
    const json_document *source;
    const tolerance *allowed;
    shf_error first_error;
    timings *clock;
    buffer scratch;
    uint32_t recent_open;
    uint32_t recent_inner_open; /* the "to" of a restriction */
} site_loader;

/* Gives `done`. If that is false, it first puts the node's position in front of the error. */
static inline bool located(const site_loader *loader, const json_node *node, bool done,
                           shf_error *error) {
    return done || json_locate_error(loader->source, node, error);
}

bool load_complex(site_loader *loader, const json_node *list, shf_error *error);
/* The names of "maps" come first, so that a restriction can use one that stands after it. */
bool load_map_names(site_loader *loader, const json_node *maps, shf_error *error);
bool load_maps(site_loader *loader, const json_node *maps, shf_error *error);
/* The "map" of a restriction: a name, or a map that is written in place. */
bool load_restriction_map(site_loader *loader, const json_node *node, uint32_t *map,
                          shf_error *error);

#endif
