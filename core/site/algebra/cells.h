/*
 * The cells that carry a sheaf's cochains: the faces of a complex, or the chains of a poset. A cell
 * of degree k has k + 1 faces, and face i counts with the sign (-1)^i.
 */
#ifndef CORE_SITE_ALGEBRA_CELLS_H
#define CORE_SITE_ALGEBRA_CELLS_H

#include "core/site/algebra/composites.h"

typedef struct cell_layer {
    size_t count;
    uint32_t *opens;     /* where each cell's values lie */
    uint32_t *faces;     /* degree + 1 for each cell, in the layer before; none in degree 0 */
    const matrix **maps; /* beside `faces`: from the face's open to the cell's; NULL for none */
    uint32_t *starts;    /* each cell's first coordinate in a cochain, and then their number */
} cell_layer;

/* Set `values` and zero the rest. Call cells_clear afterwards. */
typedef struct cells {
    const sheaf *values;
    cell_layer *layers; /* by degree */
    size_t layer_count;
    composites walk; /* owns the composite maps of chains */
} cells;

/* For a sheaf that is cellular. */
bool cells_of_complex(cells *complex, shf_error *error);
/*
 * The chains of kept opens, each open inside the one before, up to the given degree. A chain's
 * last face is the chain without its last open. With `reduced`, opens that cannot change the
 * cohomology are left out first.
 */
bool cells_of_chains(cells *complex, bool reduced, size_t greatest_degree, shf_error *error);

/* Appends a layer with room for `count` cells, which the caller fills and then numbers. */
bool cells_add_layer(cells *complex, size_t count, shf_error *error);
bool cells_number_coordinates(cells *complex, shf_error *error);
/* Only changes the order of the cells in each layer, before their coordinates are numbered. */
bool cells_gather_neighbours(cells *complex, shf_error *error);

/* The coboundary out of a degree that has a layer. `out` is zeroed on entry. */
bool cells_coboundary(const cells *complex, size_t degree, matrix *out, shf_error *error);
void cells_clear(cells *complex);

#endif
