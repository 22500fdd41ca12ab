#include "core/site/algebra/cells.h"

#include "core/base/memory.h"

#include <stdlib.h>

bool cells_add_layer(cells *complex, size_t count, shf_error *error) {
    size_t degree = complex->layer_count;
    size_t capacity = degree;
    if (!reserve(&complex->layers, &capacity, degree + 1, sizeof *complex->layers, error)) {
        return false;
    }
    cell_layer *layer = &complex->layers[complex->layer_count++];
    size_t face_count = degree == 0 ? 0 : count * (degree + 1);
    *layer = (cell_layer){.count = count};
    layer->opens = allocate(count, sizeof *layer->opens, error);
    layer->faces = allocate(face_count, sizeof *layer->faces, error);
    layer->starts = allocate(count + 1, sizeof *layer->starts, error);
    if (complex->values->has_maps) {
        layer->maps = allocate(face_count, sizeof(const matrix *), error);
    }
    return layer->opens != NULL && layer->faces != NULL && layer->starts != NULL &&
           (layer->maps != NULL || !complex->values->has_maps);
}

bool cells_number_coordinates(cells *complex, shf_error *error) {
    for (size_t degree = 0; degree < complex->layer_count; degree++) {
        cell_layer *layer = &complex->layers[degree];
        size_t next = 0;
        for (size_t cell = 0; cell < layer->count; cell++) {
            next += sheaf_dimension(complex->values, layer->opens[cell]);
            if (next > MATRIX_MAX_SIZE) {
                return fail_input(error, NOWHERE,
                                  "the cochains of degree %zu are past the limit of 2^32 "
                                  "coordinates",
                                  degree);
            }
            layer->starts[cell + 1] = (uint32_t)next;
        }
    }
    return true;
}

/* Puts each listed map beside the facet that it leaves. Maps of one pair are known to be equal. */
static void place_maps(cells *complex, const uint32_t *cell_of) {
    const sheaf *values = complex->values;
    const finite_site *site = values->site;
    for (size_t i = 0; values->has_maps && i < site->restriction_count; i++) {
        const site_restriction *listed = &site->restrictions[i];
        size_t vertices = values->kept[listed->from] ? site->opens[listed->to].vertex_count : 0;
        for (size_t facet = 0; facet < vertices; facet++) {
            if (site_facets(site, listed->to)[facet] == listed->from) {
                complex->layers[vertices - 1].maps[cell_of[listed->to] * vertices + facet] =
                    sheaf_map(values, listed->map);
            }
        }
    }
}

bool cells_of_complex(cells *complex, shf_error *error) {
    const finite_site *site = complex->values->site;
    uint32_t *cell_of = allocate(site->open_count, sizeof *cell_of, error);
    uint32_t counts[SITE_MAX_SIMPLEX + 2] = {0};
    bool ok = cell_of != NULL;
    for (size_t open = 0; ok && open < site->open_count; open++) {
        cell_of[open] = counts[site->opens[open].vertex_count]++;
    }
    for (size_t vertices = 1; ok && counts[vertices] > 0; vertices++) {
        ok = cells_add_layer(complex, counts[vertices], error);
    }
    for (uint32_t open = 0; ok && open < site->open_count; open++) {
        size_t vertices = site->opens[open].vertex_count;
        if (vertices == 0) {
            continue;
        }
        cell_layer *layer = &complex->layers[vertices - 1];
        layer->opens[cell_of[open]] = open;
        for (size_t i = 0; vertices > 1 && i < vertices; i++) {
            layer->faces[cell_of[open] * vertices + i] = cell_of[site_facets(site, open)[i]];
        }
    }
    if (ok) {
        place_maps(complex, cell_of);
    }
    free(cell_of);
    return ok && cells_gather_neighbours(complex, error) &&
           cells_number_coordinates(complex, error);
}

static bool add_rows_of_cell(const cells *complex, size_t degree, size_t cell, matrix *out,
                             shf_error *error) {
    const number signs[] = {INTEGER_ONE, number_decimal(-1, 0)};
    const cell_layer *layer = &complex->layers[degree];
    const uint32_t *face_starts = complex->layers[degree - 1].starts;
    bool ok = true;
    for (size_t row = 0; ok && row < layer->starts[cell + 1] - layer->starts[cell]; row++) {
        for (size_t i = 0; ok && i <= degree; i++) {
            size_t place = cell * (degree + 1) + i;
            const matrix *map = layer->maps == NULL ? NULL : layer->maps[place];
            ok = sheaf_add_row(complex->values, out, &signs[i % 2], map, row,
                               face_starts[layer->faces[place]], error);
        }
        ok = ok && matrix_end_row(out, &complex->values->setting, error);
    }
    return ok;
}

bool cells_coboundary(const cells *complex, size_t degree, matrix *out, shf_error *error) {
    const cell_layer *layer = &complex->layers[degree];
    out->column_count = layer->starts[layer->count];
    size_t count = degree + 1 < complex->layer_count ? layer[1].count : 0;
    bool ok = true;
    for (size_t cell = 0; ok && cell < count; cell++) {
        ok = add_rows_of_cell(complex, degree + 1, cell, out, error);
    }
    return ok;
}

void cells_clear(cells *complex) {
    for (size_t degree = 0; degree < complex->layer_count; degree++) {
        cell_layer *layer = &complex->layers[degree];
        free(layer->opens);
        free(layer->faces);
        free(layer->maps);
        free(layer->starts);
    }
    free(complex->layers);
    composites_clear(&complex->walk);
    *complex = (cells){0};
}
