/*
 * The chains of a poset as cells. The chains that extend one chain are numbered together, in the
 * order of its last element's relations, so a face is found without any table of chains. While
 * they are built, a layer's `opens` hold elements, and its `starts` the first extension of each.
 */
#include "core/site/algebra/cells.h"

#include "core/base/memory.h"
#include "core/site/algebra/poset.h"

#include <stdlib.h>

/* What a chain costs for each of its faces: the link, the map and an entry of the coboundary. */
#define BYTES_FOR_A_FACE (sizeof(uint32_t) + sizeof(matrix *) + sizeof(matrix_entry))

/* Counts the chains before any is made. Doubles are exact as far as the budget can reach. */
static bool check_chain_count(const poset *order, const algebra *setting, size_t greatest_degree,
                              shf_error *error) {
    /* For each element, the chains of the degree in hand that start there. */
    double *starting = allocate(order->count, sizeof *starting, error);
    if (starting == NULL) {
        return false;
    }
    double bytes = 0;
    double count = 1;
    bool fits = true;
    for (size_t degree = 0; fits && count > 0 && degree <= greatest_degree; degree++) {
        count = 0;
        for (size_t element = 0; element < order->count; element++) {
            starting[element] = degree == 0;
            for (size_t i = order->starts[element]; i < order->starts[element + 1]; i++) {
                starting[element] += starting[order->relations[i].inner];
            }
            count += starting[element];
        }
        bytes += count * (double)((degree + 1) * BYTES_FOR_A_FACE);
        fits = bytes <= (double)setting->budget && count <= MATRIX_MAX_SIZE;
    }
    free(starting);
    return fits || fail_run(error,
                            "the chains of these %zu opens pass the budget of %llu bytes; allow "
                            "more with --memory, or give the site as a \"complex\", which needs "
                            "no chains",
                            order->count, (unsigned long long)setting->budget);
}

static size_t count_extensions(const poset *order, cell_layer *layer) {
    size_t count = 0;
    for (size_t chain = 0; chain < layer->count; chain++) {
        uint32_t last = layer->opens[chain];
        layer->starts[chain] = (uint32_t)count;
        count += order->starts[last + 1] - order->starts[last];
    }
    return count;
}

/* Fills in the chain that `pair` adds to `base`. Each face but the last extends a face of `base`.
 */
static void extend_chain(cells *complex, const poset *order, uint32_t base, relation pair,
                         size_t chain) {
    size_t degree = complex->layer_count - 1;
    cell_layer *layer = &complex->layers[degree];
    uint32_t *faces = &layer->faces[chain * (degree + 1)];
    layer->opens[chain] = pair.inner;
    faces[0] = pair.inner;
    for (size_t i = 0; degree > 1 && i < degree; i++) {
        const cell_layer *shorter = &complex->layers[degree - 2];
        uint32_t face = complex->layers[degree - 1].faces[base * degree + i];
        faces[i] =
            shorter->starts[face] + (uint32_t)poset_place(order, shorter->opens[face], pair.inner);
    }
    faces[degree] = base;
    if (layer->maps != NULL) {
        layer->maps[chain * (degree + 1) + degree] = pair.map;
    }
}

static bool add_layers(cells *complex, const poset *order, size_t greatest_degree,
                       shf_error *error) {
    if (!cells_add_layer(complex, order->count, error)) {
        return false;
    }
    for (uint32_t element = 0; element < order->count; element++) {
        complex->layers[0].opens[element] = element;
    }
    for (size_t degree = 0; degree < greatest_degree; degree++) {
        size_t count = count_extensions(order, &complex->layers[degree]);
        if (count == 0) {
            return true;
        }
        if (!cells_add_layer(complex, count, error)) {
            return false;
        }
        const cell_layer *bases = &complex->layers[degree];
        size_t chain = 0;
        for (uint32_t base = 0; base < bases->count; base++) {
            uint32_t last = bases->opens[base];
            for (size_t i = order->starts[last]; i < order->starts[last + 1]; i++) {
                extend_chain(complex, order, base, order->relations[i], chain++);
            }
        }
    }
    return true;
}

bool cells_of_chains(cells *complex, bool reduced, size_t greatest_degree, shf_error *error) {
    poset order = {0};
    bool ok = composites_init(&complex->walk, complex->values, error) &&
              poset_of(&order, &complex->walk, reduced, error) &&
              check_chain_count(&order, &complex->values->setting, greatest_degree, error) &&
              add_layers(complex, &order, greatest_degree, error);
    for (size_t degree = 0; ok && degree < complex->layer_count; degree++) {
        cell_layer *layer = &complex->layers[degree];
        for (size_t chain = 0; chain < layer->count; chain++) {
            layer->opens[chain] = order.opens[layer->opens[chain]];
        }
    }
    poset_clear(&order);
    return ok && cells_number_coordinates(complex, error);
}
