/*
 * A site as linear rows. The unknowns are the coordinates of the opens that lie in no other. Every
 * other open is defined by its first restriction; its further ones give equations, which say that a
 * loop closes. Views and bounds give a row for each coordinate.
 *
 * The rows only serve the search: assignment.h and certificate.h check what is found against the
 * site itself.
 */
#ifndef CORE_SITE_ALGEBRA_SYSTEM_H
#define CORE_SITE_ALGEBRA_SYSTEM_H

#include "core/algebra/fit/fit.h"
#include "core/site/algebra/preference.h"

#define NO_EDGE UINT32_MAX

typedef enum source_kind {
    SOURCE_MIN = ANNOTATION_MIN,
    SOURCE_MAX = ANNOTATION_MAX,
    SOURCE_VIEW,
    SOURCE_RESTRICTION
} source_kind;

typedef struct row_source {
    source_kind kind;
    uint32_t owner; /* an open, or for a restriction its place in the graph's `up` */
    uint32_t coordinate;
} row_source;

/* Set the first five fields and zero the rest. Call site_system_clear afterwards. */
typedef struct site_system {
    const sheaf *values;           /* with offsets */
    bool commutes;                 /* so every loop closes */
    const bool *may_move;          /* for each section; NULL if none may */
    const site_preference *choice; /* may be NULL */
    bool only_loses;               /* nothing is negative, and no view rises */

    size_t *starts; /* where each kept open's coordinates start in a list of them all */
    size_t coordinate_count;
    matrix forms; /* each coordinate in the unknowns, with its constant in one more column */
    matrix left;
    fit_row *rows;
    row_role *roles;
    row_source *sources;
    size_t row_count;
} site_system;

bool site_system_make(site_system *system, shf_error *error);
fit_problem site_system_problem(const site_system *system);
void site_system_clear(site_system *system);

/* The first restriction into a kept open from another, as a place in `up`; or NO_EDGE. */
uint32_t system_defining_edge(const site_system *system, uint32_t open);
/* A view's value or a bound, at a coordinate of a kept open; NULL if there is none. */
const number *system_right_side(const site_system *system, source_kind kind, uint32_t open,
                                size_t coordinate);
/* NULL if the open is no view, or one that may not move. */
const number *system_weight(const site_system *system, uint32_t open, size_t coordinate);

/* One output of a restriction: its terms, whose columns count the inputs from 1, and its offset. */
typedef struct map_output {
    matrix_row terms;
    const number *offset;
} map_output;

/* An identity's term is written to `room`. */
map_output system_map_output(const site_system *system, uint32_t edge, size_t coordinate,
                             matrix_entry *room);

#endif
