/* Adding the faces of a simplex. The work is that of listing the facets of the new ones. */
#include "core/site/model/build.h"

#include "core/base/memory.h"
#include "core/site/model/complex_size.h"

#include <inttypes.h>

bool site_sort_simplex(uint64_t *vertices, size_t count, shf_error *error) {
    if (count == 0) {
        return fail_input(error, NOWHERE, "a simplex needs at least one vertex");
    }
    if (count > SITE_MAX_SIMPLEX) {
        return fail_input(error, NOWHERE, "this simplex has %zu vertices, past the limit of %d",
                          count, SITE_MAX_SIMPLEX);
    }
    for (size_t next = 1; next < count; next++) {
        uint64_t vertex = vertices[next];
        size_t place = next;
        for (; place > 0 && vertices[place - 1] > vertex; place--) {
            vertices[place] = vertices[place - 1];
        }
        vertices[place] = vertex;
        if (place > 0 && vertices[place - 1] == vertex) {
            return fail_input(error, NOWHERE, "vertex %" PRIu64 " is repeated in this simplex",
                              vertex);
        }
    }
    return true;
}

static bool append_face(finite_site *site, size_t vertex_count, size_t index, uint32_t *face,
                        shf_error *error) {
    if (site->face_count++ >= SITE_MAX_FACES) {
        return fail_complex_size(error);
    }
    site_open record = {(uint32_t)vertex_count, (uint32_t)index, NO_SECTION};
    return site_append_open(site, record, face, error);
}

static bool find_or_add_vertex(finite_site *site, uint64_t vertex, uint32_t *face,
                               shf_error *error) {
    *face = pair_table_find(&site->vertex_opens, vertex);
    if (*face != NO_OPEN) {
        return true;
    }
    if (!reserve(&site->vertices, &site->vertex_capacity, site->vertex_count + 1, sizeof vertex,
                 error)) {
        return false;
    }
    site->vertices[site->vertex_count] = vertex;
    return append_face(site, 1, site->vertex_count++, face, error) &&
           pair_table_add(&site->vertex_opens, vertex, *face, error);
}

/* The face that `base` makes with a vertex above all of its own. It recurses once a vertex. */
static bool find_or_add_cone(finite_site *site, uint32_t base, uint32_t apex, uint32_t *face,
                             shf_error *error) {
    *face = pair_table_find(&site->face_opens, pair_key(base, apex));
    if (*face != NO_OPEN) {
        return true;
    }
    size_t base_count = site->opens[base].vertex_count;
    uint32_t facets[SITE_MAX_SIMPLEX];
    facets[0] = apex;
    for (size_t i = 0; base_count > 1 && i < base_count; i++) {
        if (!find_or_add_cone(site, site_facets(site, base)[i], apex, &facets[i], error)) {
            return false;
        }
    }
    facets[base_count] = base;
    size_t index = site->facet_count;
    if (!reserve(&site->facets, &site->facet_capacity, index + base_count + 1, sizeof *facets,
                 error)) {
        return false;
    }
    for (size_t i = 0; i <= base_count; i++) {
        site->facets[site->facet_count++] = facets[i];
    }
    return append_face(site, base_count + 1, index, face, error) &&
           pair_table_add(&site->face_opens, pair_key(base, apex), *face, error);
}

bool site_add_simplex(finite_site *site, const uint64_t *vertices, size_t count, shf_error *error) {
    uint32_t corners[SITE_MAX_SIMPLEX] = {0};
    for (size_t i = 0; i < count; i++) {
        if (!find_or_add_vertex(site, vertices[i], &corners[i], error)) {
            return false;
        }
    }
    uint32_t face = corners[0];
    for (size_t i = 1; i < count; i++) {
        if (!find_or_add_cone(site, face, corners[i], &face, error)) {
            return false;
        }
    }
    return true;
}
