#include "core/site/model/build.h"

#include "core/base/memory.h"
#include "core/base/suggest.h"

bool site_set_ring(finite_site *site, text name, shf_error *error) {
    if (site->map_count > 0 || site->section_count > 0 || site->annotation_count > 0) {
        return fail_input(error, NOWHERE, "set the ring before adding maps and sections");
    }
    ring_clear(&site->numbers);
    return ring_parse(&site->numbers, name, error);
}

bool site_append_open(finite_site *site, site_open record, uint32_t *open, shf_error *error) {
    if (!reserve(&site->opens, &site->open_capacity, site->open_count + 1, sizeof record, error)) {
        return false;
    }
    site->prepared = false;
    *open = (uint32_t)site->open_count++;
    site->opens[*open] = record;
    return true;
}

bool site_add_open(finite_site *site, text name, shf_error *error) {
    if (site_find_face(site, name) != NO_OPEN) {
        return true;
    }
    size_t known = site->names.count;
    uint32_t named = 0;
    if (!reserve(&site->named_opens, &site->named_capacity, known + 1, sizeof named, error) ||
        !name_table_add(&site->names, name, &named, error)) {
        return false;
    }
    if (named < known) {
        return fail_input(error, NOWHERE, "repeated open \"%.*s\"; list each open once",
                          TEXT_ARG(name));
    }
    return site_append_open(site, (site_open){.index = named, .section = NO_SECTION},
                            &site->named_opens[named], error);
}

bool site_require_open(const finite_site *site, text name, uint32_t *open, shf_error *error) {
    *open = site_find_open(site, name);
    if (*open != NO_OPEN) {
        return true;
    }
    suggestion search = suggestion_for(name);
    for (size_t i = 0; i < site->names.count; i++) {
        suggestion_offer(&search, site->names.names[i]);
    }
    if (search.nearest.bytes != NULL) {
        return fail_unknown(error, NOWHERE, "open", &search);
    }
    return fail_input(error, NOWHERE, "unknown open \"%.*s\"; add it to \"opens\"%s",
                      TEXT_ARG(name),
                      site->face_count == 0
                          ? ""
                          : ", or name a face by its vertices in ascending order, like \"0-2\"");
}

bool site_add_map(finite_site *site, text name, uint32_t *map, shf_error *error) {
    if (!reserve(&site->maps, &site->map_capacity, site->map_count + 1, sizeof *site->maps,
                 error) ||
        !name_table_add(&site->map_names, name, map, error)) {
        return false;
    }
    if (*map < site->map_count) {
        return fail_input(error, NOWHERE, "repeated map \"%.*s\"", TEXT_ARG(name));
    }
    site->maps[site->map_count++] = (site_map){.settings = site->settings};
    return true;
}

bool site_add_restriction(finite_site *site, site_restriction listed, shf_error *error) {
    if (!reserve(&site->restrictions, &site->restriction_capacity, site->restriction_count + 1,
                 sizeof listed, error)) {
        return false;
    }
    site->prepared = false;
    site->restrictions[site->restriction_count++] = listed;
    return true;
}

bool site_state_dimension(finite_site *site, uint32_t open, size_t dimension, size_t origin,
                          shf_error *error) {
    if (!check_dimension_limit(dimension, error) ||
        !reserve(&site->dims, &site->dim_capacity, site->dim_count + 1, sizeof *site->dims,
                 error)) {
        return false;
    }
    site->prepared = false;
    site->dims[site->dim_count++] = (stated_dimension){open, (uint32_t)dimension, origin};
    return true;
}

bool site_add_intersection(finite_site *site, site_intersection listed, shf_error *error) {
    if (!reserve(&site->intersections, &site->intersection_capacity, site->intersection_count + 1,
                 sizeof listed, error)) {
        return false;
    }
    site->has_intersections = true;
    site->intersections[site->intersection_count++] = listed;
    return true;
}

bool site_add_cover(finite_site *site, uint32_t target, size_t count, size_t origin,
                    site_member **members, shf_error *error) {
    *members = arena_allocate(&site->pool, count, sizeof **members);
    if (!arena_check(&site->pool, error) ||
        !reserve(&site->covers, &site->cover_capacity, site->cover_count + 1, sizeof *site->covers,
                 error)) {
        return false;
    }
    site->prepared = false;
    site->covers[site->cover_count++] = (site_cover){target, *members, count, origin};
    return true;
}

bool site_set_section(finite_site *site, uint32_t open, size_t count, size_t origin,
                      number **values, shf_error *error) {
    if (!check_dimension_limit(count, error) ||
        !reserve(&site->sections, &site->section_capacity, site->section_count + 1,
                 sizeof *site->sections, error)) {
        return false;
    }
    if (site->opens[open].section == NO_SECTION) {
        site->opens[open].section = (uint32_t)site->section_count;
        site->sections[site->section_count++] = (site_section){.open = open};
    }
    site_section *section = &site->sections[site->opens[open].section];
    clear_numbers(section->values, section->length);
    /* Setting a section again at every time step takes no more memory. */
    if (section->values == NULL || section->length != count) {
        site->prepared = false;
        section->values = arena_allocate(&site->pool, count, sizeof *section->values);
        section->length = section->values == NULL ? 0 : (uint32_t)count;
    }
    section->origin = origin;
    *values = section->values;
    return arena_check(&site->pool, error);
}
