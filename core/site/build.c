#include "core/site/build.h"

#include "core/base/memory.h"
#include "core/base/suggest.h"

bool site_set_ring(site *space, text name, shf_error *error) {
    if (space->map_count > 0 || space->section_count > 0) {
        return fail_input(error, NOWHERE, "set the ring before adding maps and sections");
    }
    ring_clear(&space->numbers);
    return ring_parse(&space->numbers, name, error);
}

bool site_append_open(site *space, site_open record, uint32_t *open, shf_error *error) {
    if (!reserve(&space->opens, &space->open_capacity, space->open_count + 1, sizeof record,
                 error)) {
        return false;
    }
    space->prepared = false;
    *open = (uint32_t)space->open_count++;
    space->opens[*open] = record;
    return true;
}

bool site_add_open(site *space, text name, shf_error *error) {
    if (site_find_face(space, name) != NO_OPEN) {
        return true;
    }
    size_t known = space->names.count;
    uint32_t named = 0;
    if (!reserve(&space->named_opens, &space->named_capacity, known + 1, sizeof named, error) ||
        !name_table_add(&space->names, name, &named, error)) {
        return false;
    }
    if (named < known) {
        return fail_input(error, NOWHERE, "repeated open \"%.*s\"; list each open once",
                          TEXT_ARG(name));
    }
    return site_append_open(space, (site_open){.index = named, .section = NO_SECTION},
                            &space->named_opens[named], error);
}

bool site_require_open(const site *space, text name, uint32_t *open, shf_error *error) {
    *open = site_find_open(space, name);
    if (*open != NO_OPEN) {
        return true;
    }
    suggestion search = suggestion_for(name);
    for (size_t i = 0; i < space->names.count; i++) {
        suggestion_offer(&search, space->names.names[i]);
    }
    if (search.nearest.bytes != NULL) {
        return fail_unknown(error, NOWHERE, "open", &search);
    }
    return fail_input(error, NOWHERE, "unknown open \"%.*s\"; add it to \"opens\"%s",
                      TEXT_ARG(name),
                      space->face_count == 0
                          ? ""
                          : ", or name a face by its vertices in ascending order, like \"0-2\"");
}

bool site_add_map(site *space, text name, uint32_t *map, shf_error *error) {
    if (!reserve(&space->maps, &space->map_capacity, space->map_count + 1, sizeof *space->maps,
                 error) ||
        !name_table_add(&space->map_names, name, map, error)) {
        return false;
    }
    if (*map < space->map_count) {
        return fail_input(error, NOWHERE, "repeated map \"%.*s\"", TEXT_ARG(name));
    }
    space->maps[space->map_count++] = (site_map){0};
    return true;
}

bool site_add_restriction(site *space, site_restriction listed, shf_error *error) {
    if (!reserve(&space->restrictions, &space->restriction_capacity, space->restriction_count + 1,
                 sizeof listed, error)) {
        return false;
    }
    space->prepared = false;
    space->restrictions[space->restriction_count++] = listed;
    return true;
}

bool site_state_dimension(site *space, uint32_t open, size_t dimension, size_t origin,
                          shf_error *error) {
    if (!check_dimension_limit(dimension, error) ||
        !reserve(&space->dims, &space->dim_capacity, space->dim_count + 1, sizeof *space->dims,
                 error)) {
        return false;
    }
    space->prepared = false;
    space->dims[space->dim_count++] = (stated_dimension){open, (uint32_t)dimension, origin};
    return true;
}

bool site_add_intersection(site *space, site_intersection listed, shf_error *error) {
    if (!reserve(&space->intersections, &space->intersection_capacity,
                 space->intersection_count + 1, sizeof listed, error)) {
        return false;
    }
    space->has_intersections = true;
    space->intersections[space->intersection_count++] = listed;
    return true;
}

bool site_add_cover(site *space, uint32_t target, size_t count, size_t origin,
                    site_member **members, shf_error *error) {
    *members = arena_allocate(&space->pool, count, sizeof **members);
    if (!arena_check(&space->pool, error) ||
        !reserve(&space->covers, &space->cover_capacity, space->cover_count + 1,
                 sizeof *space->covers, error)) {
        return false;
    }
    space->prepared = false;
    space->covers[space->cover_count++] = (site_cover){target, *members, count, origin};
    return true;
}

bool site_set_section(site *space, uint32_t open, size_t count, size_t origin, number **values,
                      shf_error *error) {
    if (!check_dimension_limit(count, error) ||
        !reserve(&space->sections, &space->section_capacity, space->section_count + 1,
                 sizeof *space->sections, error)) {
        return false;
    }
    if (space->opens[open].section == NO_SECTION) {
        space->opens[open].section = (uint32_t)space->section_count;
        space->sections[space->section_count++] = (site_section){.open = open};
    }
    site_section *section = &space->sections[space->opens[open].section];
    clear_numbers(section->values, section->length);
    /* Setting a section again at every time step takes no more memory. */
    if (section->values == NULL || section->length != count) {
        space->prepared = false;
        section->values = arena_allocate(&space->pool, count, sizeof *section->values);
        section->length = section->values == NULL ? 0 : (uint32_t)count;
    }
    section->origin = origin;
    *values = section->values;
    return arena_check(&space->pool, error);
}
