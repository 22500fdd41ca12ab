/*
 * Where the views lie. A plan depends on shapes and origins alone, never on the elements.
 *
 *   plan_read_headers    lists the arrays in each file, and plan_check_indexes holds them
 *                        against any checkpoint's index
 *   plan_select_pieces   renames, picks and transposes them, and groups these pieces by name
 *   plan_extract_pieces  reads those of archives through
 *   plan_place_array     lays each group on its global array; a piece that wraps gives several
 *                        fragments
 *   plan_cut_array       cuts the global array along the fragments' edges into boxes, within
 *                        which the same fragments hold every element, unless it is ragged
 *   plan_slice_boxes     counts and weighs each box's units of work
 */
#ifndef CORE_ARRAYS_PLAN_PLAN_H
#define CORE_ARRAYS_PLAN_PLAN_H

#include "core/arrays/model.h"
#include "core/problem/run.h"

/* A part of a piece that lies in one run of each axis of the global array. */
typedef struct fragment {
    const array_piece *piece;
    const int64_t *low;   /* the global index of its first element */
    const int64_t *high;  /* just past its last */
    const int64_t *start; /* the piece's own index of its first element */
} fragment;

static inline int64_t fragment_own_index(const fragment *member, size_t axis, int64_t global) {
    return member->start[axis] + (global - member->low[axis]);
}

typedef struct array_box {
    uint32_t array;
    uint32_t member_count;   /* at least 1 */
    const uint32_t *members; /* fragments, in the order of their views */
    const int64_t *low;
    const int64_t *high;
    bool is_ragged; /* some members hold only a part of it; at least two hold it all */

    /* plan_slice_boxes sets the rest. */
    bool is_read;     /* if not, all its elements are claims that nothing can be compared with */
    bool is_resident; /* it is read, and every member lies on a device */
    bool is_local;    /* some member is a local buffer, of any rank */
    uint64_t slice_count;
    uint64_t slice_weight;
} array_box;

typedef struct global_array {
    text name;
    array_piece *pieces; /* in the order of their views, and then of their files */
    size_t piece_count;
    const name_rule *sharded; /* NULL unless the views are its shards */
    const tolerance *allowed; /* NULL if it is the run's */
    const nodata_value *nodata;
    bool has_only_numbers; /* if not, it has no nodata */
    bool is_attribute;     /* it has no tolerance, nodata or placement */
    size_t rank;
    const int64_t *shape;
    uint64_t stated_axes; /* a bit for each extent that the problem gives */
    const shf_boundary *boundary;

    /* A piece whose shape does not fit. If there is one, the array has no fragments. */
    const array_piece *misfit;
    const array_piece *misfit_beside; /* NULL unless it does not fit this one, of its own view */
    size_t first_fragment;
    size_t fragment_count;
    bool has_overlap;
    bool has_tiles; /* some piece has an origin */
    bool is_sound;  /* an earlier check found no fault in its layout, waived or not */
    number uncovered;
    int64_t *first_uncovered;
} global_array;

/* What is applied to each finite element of a piece. */
typedef struct element_map {
    program *code; /* the first are the model's expressions, and the plan owns the rest */
    size_t then;   /* as a piece's `expression` */
} element_map;

typedef struct file_header {
    const array_format *format;
    array_listing listing;
    uint64_t size;
    const char *stream; /* all that a pipe held; NULL for a regular file */
} file_header;

/* The slices that a device can filter where they lie. */
typedef struct resident_batches {
    bool is_made;
    batch_list list;
    size_t *slices; /* the number of each among a schedule's slices; in the list's pool */
} resident_batches;

typedef struct array_plan {
    shf_problem *problem;
    const array_model *model;
    uint64_t revision; /* of the model */
    bool is_exact;     /* the run sets aside even the arrays' own tolerances, as glue does */
    bool is_shared;    /* by ranks, so no cut may depend on where a buffer lies on this one */

    file_header *headers; /* one for each of the model's files */
    array_piece *pieces;  /* those that are compared, by name and then by view */
    size_t piece_count;
    name_table left_out;  /* the names that "compare" and "ignore" leave out */
    bool *rule_is_used;   /* by their serial numbers */
    global_array *arrays; /* in the byte order of their names */
    size_t array_count;
    fragment *fragments;
    size_t fragment_count;
    size_t fragment_capacity;
    array_box *boxes;
    size_t box_count;
    size_t box_capacity;
    uint64_t ignored_elements; /* outside the shape */

    element_map *maps;
    size_t map_count;
    size_t map_capacity;
    size_t borrowed_maps;
    name_table map_keys;   /* one for each map that the plan owns */
    name_table texts;      /* the elements of FORM_TEXT */
    input_file *extracted; /* one for each thread that read archives */
    size_t extracted_count;

    /* The first check makes these, for all that follow. */
    shared_arena *fact_pool; /* results hold it too */
    struct shf_field *facts; /* of each array, for the summary */
    resident_batches resident;

    arena *file_pools; /* one for each thread that read headers */
    size_t file_pool_count;
    arena pool;
} array_plan;

/* Makes `*plan`, or keeps one that is up to date and has no files, which may have changed. */
bool plan_prepare(array_plan **plan, shf_problem *problem, const array_model *model,
                  const run *options, shf_error *error);
/* Accepts NULL. */
void plan_destroy(array_plan *plan);

/* The steps of planning, in their order. */

/* Fills `headers`. */
bool plan_read_headers(array_plan *plan, const run *options, shf_error *error);
bool plan_check_indexes(array_plan *plan, shf_error *error);
/* Fills `pieces`, `left_out`, and the names and pieces of `arrays`. */
bool plan_select_pieces(array_plan *plan, shf_error *error);
/* For a piece of a view that `unpacks`, once it has the view's expression and the array's nodata.
 */
bool plan_unpack(array_plan *plan, const global_array *array, array_piece *piece, shf_error *error);
bool plan_extract_pieces(array_plan *plan, const run *options, shf_error *error);
/* Holds the names in the shape and the origins against the files. */
bool plan_check_dimensions(const array_plan *plan, shf_error *error);
/* Under a shape by name: finds an array's shape, and its pieces' origins. */
bool plan_place_by_name(array_plan *plan, global_array *array, shf_error *error);
/*
 * Gives an array its shape and its fragments. Only the views before `*faulty` are looked at, and
 * one that has an error takes its place.
 */
bool plan_place_array(array_plan *plan, global_array *array, uint32_t *faulty, shf_error *error);
/* Adds an array's boxes, and finds what they leave uncovered. */
bool plan_cut_array(array_plan *plan, uint32_t array, shf_error *error);
void plan_slice_boxes(array_plan *plan);

bool plan_fail_shard_axis(const array_plan *plan, const name_rule *rule, const array_piece *piece,
                          shf_error *error);

/* A box of one member, which it borrows. */
array_box fragment_box(const array_plan *plan, const global_array *array, const uint32_t *member);

/* Whether a piece is the first that its view has of the array. */
static inline bool piece_starts_view(const global_array *array, size_t piece) {
    return piece == 0 || array->pieces[piece].view != array->pieces[piece - 1].view;
}

uint64_t piece_elements(const array_piece *piece);

#endif
