/* Adding the faces of a simplex. The work is that of listing the facets of the new ones. */
#include "core/site/build.h"

#include "core/base/memory.h"
#include "core/site/complex_size.h"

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

static bool append_face(site *space, size_t vertex_count, size_t index, uint32_t *face,
                        shf_error *error) {
    if (space->face_count++ >= SITE_MAX_FACES) {
        return fail_complex_size(error);
    }
    site_open record = {(uint32_t)vertex_count, (uint32_t)index, NO_SECTION};
    return site_append_open(space, record, face, error);
}

static bool find_or_add_vertex(site *space, uint64_t vertex, uint32_t *face, shf_error *error) {
    *face = pair_table_find(&space->vertex_opens, vertex);
    if (*face != NO_OPEN) {
        return true;
    }
    if (!reserve(&space->vertices, &space->vertex_capacity, space->vertex_count + 1, sizeof vertex,
                 error)) {
        return false;
    }
    space->vertices[space->vertex_count] = vertex;
    return append_face(space, 1, space->vertex_count++, face, error) &&
           pair_table_add(&space->vertex_opens, vertex, *face, error);
}

/* The face that `base` makes with a vertex above all of its own. It recurses once a vertex. */
static bool find_or_add_cone(site *space, uint32_t base, uint32_t apex, uint32_t *face,
                             shf_error *error) {
    *face = pair_table_find(&space->face_opens, pair_key(base, apex));
    if (*face != NO_OPEN) {
        return true;
    }
    size_t base_count = space->opens[base].vertex_count;
    uint32_t facets[SITE_MAX_SIMPLEX];
    facets[0] = apex;
    for (size_t i = 0; base_count > 1 && i < base_count; i++) {
        if (!find_or_add_cone(space, site_facets(space, base)[i], apex, &facets[i], error)) {
            return false;
        }
    }
    facets[base_count] = base;
    size_t index = space->facet_count;
    if (!reserve(&space->facets, &space->facet_capacity, index + base_count + 1, sizeof *facets,
                 error)) {
        return false;
    }
    for (size_t i = 0; i <= base_count; i++) {
        space->facets[space->facet_count++] = facets[i];
    }
    return append_face(space, base_count + 1, index, face, error) &&
           pair_table_add(&space->face_opens, pair_key(base, apex), *face, error);
}

bool site_add_simplex(site *space, const uint64_t *vertices, size_t count, shf_error *error) {
    uint32_t corners[SITE_MAX_SIMPLEX] = {0};
    for (size_t i = 0; i < count; i++) {
        if (!find_or_add_vertex(space, vertices[i], &corners[i], error)) {
            return false;
        }
    }
    uint32_t face = corners[0];
    for (size_t i = 1; i < count; i++) {
        if (!find_or_add_cone(space, face, corners[i], &face, error)) {
            return false;
        }
    }
    return true;
}
