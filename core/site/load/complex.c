#include "core/site/load/load.h"

#include "core/base/memory.h"
#include "core/site/model/complex_size.h"

#include <stdlib.h>

static bool read_simplex(site_loader *loader, const json_node *node, uint64_t *vertices,
                         shf_error *error) {
    size_t count = 0;
    for (const json_node *item = json_first(node); item != NULL; item = json_next(item)) {
        int64_t vertex = 0;
        if (!json_read_integer(loader->source, item, "a vertex", 0, INT64_MAX, &vertex, error)) {
            return false;
        }
        vertices[count++] = (uint64_t)vertex;
    }
    return located(loader, node, site_sort_simplex(vertices, count, error), error);
}

static bool read_simplices(site_loader *loader, const json_node *list, simplex_list *simplices,
                           shf_error *error) {
    size_t capacity = 0;
    simplices->start = allocate(json_count(list) + 1, sizeof *simplices->start, error);
    if (simplices->start == NULL) {
        return false;
    }
    for (const json_node *item = json_first(list); item != NULL; item = json_next(item)) {
        size_t start = simplices->start[simplices->count];
        if (!json_expect(loader->source, item, JSON_LIST, "a simplex", error) ||
            !reserve(&simplices->vertices, &capacity, start + json_count(item) + 1,
                     sizeof *simplices->vertices, error) ||
            !read_simplex(loader, item, simplices->vertices + start, error)) {
            return false;
        }
        simplices->start[++simplices->count] = start + json_count(item);
    }
    return true;
}

static bool add_simplices(finite_site *site, const simplex_list *simplices, shf_error *error) {
    /* A guess that suits graphs and surfaces: about as many faces as vertices are written. */
    size_t expected = simplices->start[simplices->count];
    if (!complex_check_size(simplices, SITE_MAX_FACES, error) ||
        !pair_table_reserve(&site->face_opens, expected - simplices->count, error)) {
        return false;
    }
    for (size_t i = 0; i < simplices->count; i++) {
        size_t start = simplices->start[i];
        if (!site_add_simplex(site, simplices->vertices + start, simplices->start[i + 1] - start,
                              error)) {
            return false;
        }
    }
    return true;
}

bool load_complex(site_loader *loader, const json_node *list, shf_error *error) {
    simplex_list simplices = {0};
    bool ok = json_expect(loader->source, list, JSON_LIST, "complex", error) &&
              read_simplices(loader, list, &simplices, error) &&
              located(loader, list, add_simplices(loader->site, &simplices, error), error);
    free(simplices.vertices);
    free(simplices.start);
    return ok;
}
