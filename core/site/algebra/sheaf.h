/* The opens of a site at or below some given ones, with their maps as matrices over some ring. */
#ifndef CORE_SITE_ALGEBRA_SHEAF_H
#define CORE_SITE_ALGEBRA_SHEAF_H

#include "core/algebra/matrix.h"
#include "core/site/model/site.h"

/* One matrix may take this share of the memory, since a few are held at once. */
#define MEMORY_SHARES 4

/* Set the first three fields and zero the rest. Call sheaf_clear afterwards. */
typedef struct sheaf {
    finite_site *site; /* borrowed */
    algebra setting;
    /* With offsets, coordinate 0 of every open is the constant 1, and its own follow. */
    bool with_offsets;

    bool *kept;                             /* for each open */
    matrix *maps;                           /* for each of the site's maps that joins kept opens */
    bool has_maps;                          /* whether any does */
    const site_restriction *with_an_offset; /* the first such, or NULL */
    bool is_cellular; /* the kept opens and their restrictions are exactly the complex */
} sheaf;

/*
 * Keeps the opens at or below `tops`, or all if it is NULL. Refuses a dimension that nothing fixes
 * and a map that is not affine or not defined over the ring. A bare complex that is kept whole is
 * not given a graph.
 */
bool sheaf_init(sheaf *values, const site_member *tops, size_t top_count, shf_error *error);
void sheaf_clear(sheaf *values);

static inline size_t sheaf_dimension(const sheaf *values, uint32_t open) {
    return site_is_bare_complex(values->site) ? 1 : values->site->graph.dimension[open];
}

/* Here and in what is built on a sheaf, a NULL matrix is the identity. */
static inline const matrix *sheaf_map(const sheaf *values, uint32_t map) {
    return map == IDENTITY_MAP ? NULL : &values->maps[map];
}

/* Adds `factor` times one row of a map to the unfinished row of `out`; see matrix_add_row. */
static inline bool sheaf_add_row(const sheaf *values, matrix *out, const number *factor,
                                 const matrix *map, size_t row, size_t shift, shf_error *error) {
    return map == NULL ? matrix_add(out, shift + row, factor, error)
                       : matrix_add_row(out, factor, map, row, shift, &values->setting, error);
}

#endif
