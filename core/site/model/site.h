/*
 * A site: opens, the restrictions between them, covers and sections. It is the body of a problem
 * of SITE_KIND. core/site/model/build.h fills it, and site_prepare adds the part that is derived.
 * Everything is numbered from 0 in the order in which it was added.
 */
#ifndef CORE_SITE_MODEL_SITE_H
#define CORE_SITE_MODEL_SITE_H

#include "core/base/names.h"
#include "core/formats/json.h"
#include "core/site/model/map.h"
#include "core/site/model/pair_table.h"

#define SITE_MAX_DIMENSION 1000000
#define SITE_MAX_SIMPLEX 20
#define SITE_MAX_FACES 100000000
#define SITE_MAX_CLAIMS 1000000000

#define NO_OPEN UINT32_MAX
#define NO_SECTION UINT32_MAX
#define IDENTITY_MAP UINT32_MAX

/* Each `origin` below is an offset in the problem file, or 0; see site_position. */

typedef struct site_open {
    uint32_t vertex_count; /* of a face of the complex; 0 for an open that was added by name */
    uint32_t index;        /* in `names`, `vertices` or `facets`, for a count of 0, 1 or more */
    uint32_t section;      /* or NO_SECTION */
} site_open;

typedef struct site_restriction {
    uint32_t from;
    uint32_t to;
    uint32_t map; /* or IDENTITY_MAP */
    size_t origin;
} site_restriction;

typedef struct site_section {
    uint32_t open;
    uint32_t length;
    number *values; /* reduced in the site's ring, or UNCLAIMED */
    size_t origin;
} site_section;

typedef enum annotation_kind {
    ANNOTATION_MIN,
    ANNOTATION_MAX,
    ANNOTATION_WEIGHT,
    ANNOTATION_KIND_COUNT
} annotation_kind;

extern const char *const ANNOTATION_NAMES[ANNOTATION_KIND_COUNT];

/* An open's bounds on one side, or its weights. A later one replaces an earlier. */
typedef struct site_annotation {
    uint32_t open;
    annotation_kind kind;
    bool is_list; /* else one value serves every coordinate */
    size_t length;
    number *values; /* UNCLAIMED where there is no bound */
    size_t origin;
} site_annotation;

typedef struct stated_dimension {
    uint32_t open;
    uint32_t dimension;
    size_t origin;
} stated_dimension;

typedef struct site_member {
    uint32_t open;
    size_t origin;
} site_member;

/* Members are as they were written: they may repeat, or lie outside the target. */
typedef struct site_cover {
    uint32_t target;
    site_member *members;
    size_t member_count;
    size_t origin;
} site_cover;

typedef struct site_intersection {
    uint32_t of[2];
    uint32_t is; /* NO_OPEN says that they are disjoint */
    size_t origin;
} site_intersection;

/* A restriction, listed or implied by the complex, seen from one end: `open` is the other. */
typedef struct site_edge {
    uint32_t open;
    uint32_t map;
} site_edge;

/* The edges of open u are edges[start[u]] up to, but without, edges[start[u + 1]]. */
typedef struct site_edges {
    uint32_t *start;
    site_edge *edges;
} site_edges;

#define MOST_SHORTCUTS 7

/*
 * Shortcuts from an open: every section strictly below it lies at or below one of these opens. A
 * count above MOST_SHORTCUTS says that there is no such list, and the restrictions must be
 * followed.
 */
typedef struct site_shortcuts {
    uint32_t count;
    uint32_t opens[MOST_SHORTCUTS];
} site_shortcuts;

/* What site_prepare derives. The lists have one item for each open. */
typedef struct site_graph {
    site_edges down; /* to the opens inside; two edges may join the same pair */
    site_edges up;
    uint32_t *order;     /* every open comes before those inside it */
    uint32_t *level;     /* the most restrictions on a path that ends here */
    uint32_t height;     /* the greatest level */
    uint32_t *dimension; /* of the open's values */
    bool *is_least;      /* nothing fixes the dimension: it is the least that its maps can read */
    site_shortcuts *shortcuts; /* NULL if the site has no cover */
    uint32_t *annotation_of;   /* for each kind too: an index plus 1; NULL if there are none */
} site_graph;

typedef struct finite_site {
    ring numbers;
    const struct variables *settings; /* the problem's */
    const json_document *source;      /* borrowed; zeroed unless the site was loaded */

    site_open *opens;
    size_t open_count;
    size_t open_capacity;

    name_table names; /* of the opens that are not faces */
    uint32_t *named_opens;
    size_t named_capacity;

    /* The complex. A face is numbered after its own faces. */
    size_t face_count;
    uint64_t *vertices;
    size_t vertex_count;
    size_t vertex_capacity;
    uint32_t *facets;
    size_t facet_count;
    size_t facet_capacity;
    pair_table vertex_opens; /* by vertex number */
    pair_table face_opens;   /* by the face without its last vertex, and that vertex's open */

    site_map *maps;
    size_t map_count;
    size_t map_capacity;
    name_table map_names; /* a map that is written in place goes by its text */

    site_restriction *restrictions; /* only those that were listed */
    size_t restriction_count;
    size_t restriction_capacity;

    site_section *sections;
    size_t section_count;
    size_t section_capacity;
    bool has_unclaimed; /* whether a section has had a null */

    site_annotation *annotations;
    size_t annotation_count;
    size_t annotation_capacity;

    stated_dimension *dims;
    size_t dim_count;
    size_t dim_capacity;

    site_cover *covers;
    size_t cover_count;
    size_t cover_capacity;

    bool has_intersections; /* even if none is listed */
    site_intersection *intersections;
    size_t intersection_count;
    size_t intersection_capacity;

    bool prepared;
    site_graph graph;
    arena pool;
} finite_site;

/*
 * Fills `graph`, or refuses a cycle or a conflict of dimensions. It does nothing if the site has
 * not changed since the last call.
 */
bool site_prepare(finite_site *site, shf_error *error);

/* Whether every open is a face and every map the identity of dimension 1. It needs no `graph`. */
static inline bool site_is_bare_complex(const finite_site *site) {
    return site->names.count == 0 && site->restriction_count == 0 && site->dim_count == 0 &&
           site->section_count == 0 && site->annotation_count == 0;
}

/* For a face of two or more vertices: item i is the face without its i-th least vertex. */
static inline const uint32_t *site_facets(const finite_site *site, uint32_t face) {
    return site->facets + site->opens[face].index;
}

/* NULL if the open has no section. */
static inline const site_section *site_section_of(const finite_site *site, uint32_t open) {
    uint32_t section = site->opens[open].section;
    return section == NO_SECTION ? NULL : &site->sections[section];
}

/* After site_prepare. NULL if there is none. */
const number *site_annotation_at(const finite_site *site, annotation_kind kind, uint32_t open,
                                 size_t coordinate);
bool site_has_bounds(const finite_site *site);
bool site_has_weights(const finite_site *site);

/* Room for a face's name: each vertex has at most 20 digits, and a hyphen or a NUL after it. */
typedef struct face_name {
    char bytes[SITE_MAX_SIMPLEX * 21];
} face_name;

/* The name ends in a NUL. A face's is written to `room`. */
text site_open_name(const finite_site *site, uint32_t open, face_name *room);
/* NO_OPEN if there is none of that name. */
uint32_t site_find_open(const finite_site *site, text name);
uint32_t site_find_face(const finite_site *site, text name);

/* The section that an option names, or an input error. */
bool site_require_view(const finite_site *site, const char *option, const char *name,
                       uint32_t *section, shf_error *error);
/* Refuses an open, of those that `kept` marks or of all, whose name cannot be that of a field. */
bool site_check_field_names(const finite_site *site, const bool *kept, shf_error *error);

/* Where an origin is. For 0 it is the problem file alone, or NOWHERE for a site that was built. */
position site_position(const finite_site *site, size_t origin);
/* The origin of a listed restriction with these ends and this map, or 0. Linear in their number. */
size_t site_restriction_origin(const finite_site *site, uint32_t from, uint32_t to, uint32_t map);

void site_graph_clear(site_graph *graph);
/* Leaves a zeroed site, which is an empty one over Q. */
void site_clear(finite_site *site);

#endif
