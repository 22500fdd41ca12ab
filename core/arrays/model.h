/* An arrays problem as it was stated: by the loader or the public builders. No file is read yet. */
#ifndef CORE_ARRAYS_MODEL_H
#define CORE_ARRAYS_MODEL_H

#include "core/arrays/rules.h"
#include "core/expr/compile.h"
#include "core/formats/array_format.h"
#include "core/problem/problem.h"

/* One array of one view. */
typedef struct array_piece {
    text name;
    uint32_t view;
    shf_dtype dtype;
    element_form form;
    size_t rank;
    const int64_t *shape;
    const int64_t *strides; /* in bytes */
    const int64_t *origin;  /* NULL if it is whole */
    size_t origin_rank;

    const char *bits_type;       /* as a stored array has it */
    const stored_array *stored;  /* as the model's file `file` holds it; NULL if it has no file */
    const unsigned char *memory; /* NULL if its elements are read from the file */
    void *stream;
    uint32_t file;
    bool swapped;
    bool on_device;
    bool is_local;  /* only the rank `holder` has its elements */
    bool is_remote; /* and that is another rank */
    size_t holder;

    /* Planning sets these. */
    bool has_nodata;
    bool is_shard;       /* one of several that its view joins, in the order of their files */
    text stored_name;    /* before "rename" */
    const int64_t *axes; /* for each axis, the stored one; NULL unless it is transposed */
    size_t shard_axis;
    int64_t shard_start;
    const int64_t *joined; /* the shape of its view's whole array */
    uint64_t nodata_bits;
    const uint64_t *other_nodata; /* further fill values, which "unpack" found */
    size_t other_nodata_count;
    size_t expression;    /* 1 plus its index in the plan's `maps`; 0 if it has none */
    uint64_t placed_axes; /* a bit for each axis along which an origin makes it a part */
    bool is_spooled;      /* `memory` is a mapped temporary file */
} array_piece;

static inline bool piece_is_attribute(const array_piece *piece) {
    return piece->stored != NULL && piece->stored->is_attribute;
}

/* Whether its elements can only be equal or not. */
static inline bool piece_has_symbols(const array_piece *piece) {
    return piece->form == FORM_TEXT || piece->form == FORM_BITS;
}

static inline bool piece_is_decoded(const array_piece *piece) {
    return piece->stored != NULL && piece->stored->chunk_shape != NULL;
}

static inline size_t piece_stored_axis(const array_piece *piece, size_t axis) {
    return piece->axes == NULL ? axis : (size_t)piece->axes[axis];
}

/* Empty if the axis has no name. */
static inline text piece_dimension(const array_piece *piece, size_t axis) {
    const text *names = piece->stored == NULL ? NULL : piece->stored->dimensions;
    return names == NULL ? text_of("") : names[piece_stored_axis(piece, axis)];
}

/* 1 unless it is decoded. */
static inline int64_t piece_chunk_extent(const array_piece *piece, size_t axis) {
    return piece_is_decoded(piece) ? piece->stored->chunk_shape[piece_stored_axis(piece, axis)] : 1;
}

typedef struct array_view {
    const json_node *node; /* NULL unless a problem file states it */
    bool partial;
    const view_rules *rules; /* may be NULL */
    size_t expression;       /* 1 plus its index in `expressions`; 0 if it has none */

    /* Only a view of files uses these. */
    const int64_t *origin;
    size_t origin_rank;
    const text *origin_dimensions; /* NULL unless the origin is by name */
    bool unpacks;
    const array_format *format; /* NULL if each file is to tell */
    const stored_array *raw;    /* the layout of raw bytes */
} array_view;

typedef struct array_file {
    size_t input;
    uint32_t view;
    text name;    /* for an array that the file does not name */
    size_t index; /* 1 plus the input that is its checkpoint's index; 0 if it has none */
} array_file;

typedef enum float_rule {
    FLOATS_BY_VALUE,
    FLOATS_BY_BITS,
    FLOATS_IEEE
} float_rule;

/* What only this rank holds. Its pieces count their views in `view_names`. */
typedef struct local_buffers {
    name_table view_names;
    array_piece *pieces;
    size_t count;
    size_t capacity;
} local_buffers;

/* What it points to lives in the problem's pool, or is borrowed from the caller. */
typedef struct array_model {
    bool has_shape;
    size_t rank;
    int64_t shape[ARRAY_MAX_RANK];
    shf_boundary boundary[ARRAY_MAX_RANK];
    const text *dimensions; /* NULL unless the shape is by name; each array then has its own */
    bool partial;
    float_rule floats;
    nodata_value nodata;
    bool has_compare;
    rule_list compare;
    rule_list ignore;
    rule_list sharded;
    rule_list settings; /* "arrays" */
    view_rules *view_rules;
    size_t rule_count;

    name_table view_names;
    array_view *views;
    size_t view_capacity;
    array_file *files; /* in the order of their views */
    size_t file_count;
    size_t file_capacity;
    array_piece *pieces; /* those that are in memory */
    size_t piece_count;
    size_t piece_capacity;
    local_buffers local;
    program **expressions;
    size_t expression_count;
    size_t expression_capacity;

    uint64_t revision; /* counts changes, so that a plan can tell that it is out of date */
} array_model;

/* Indexed by shf_boundary and by float_rule; both end in NULL. */
extern const char *const BOUNDARY_NAMES[];
extern const char *const FLOATS_NAMES[];

/* The problem's model, for a change. */
array_model *arrays_edit(shf_problem *problem);
void arrays_clear(array_model *model);

/* Errors of the builders have no position. A NULL boundary is SHF_BOUNDARY_ERROR on each axis. */
bool arrays_set_shape(shf_problem *problem, const int64_t *shape, const shf_boundary *boundary,
                      size_t rank, shf_error *error);
bool arrays_set_nodata(shf_problem *problem, text spelling, shf_error *error);
/* Gives a rule for the caller to fill, valid until the list grows again. NULL on failure. */
name_rule *arrays_add_rule(shf_problem *problem, rule_list *list, text glob, shf_error *error);
/* Copies the origin. The view's number is the count of views before it. */
bool arrays_add_view(shf_problem *problem, text name, array_view view, shf_error *error);
/* Gives the last view a file. */
bool arrays_extend_view(shf_problem *problem, array_file file, shf_error *error);
/* Adds the view of one of a pattern's files. A name with NULL bytes stands for the path. */
bool arrays_add_file(shf_problem *problem, text name, array_view view, const input_list *files,
                     size_t which, shf_error *error);
/* Copies what describes the array, and borrows its elements. */
bool arrays_add_memory(shf_problem *problem, uint32_t view, const shf_array *array,
                       shf_error *error);
bool arrays_add_local_memory(shf_problem *problem, text view, const shf_array *array,
                             shf_error *error);

/* As it is shown to users; NULL if the piece has no file. */
const char *piece_file(const shf_problem *problem, const array_piece *piece);
/* Where its view is stated: in the problem file, else its own file, else NOWHERE. It is slow. */
position piece_position(const shf_problem *problem, const array_piece *piece);

const char *piece_type_name(const array_piece *piece);
bool pieces_share_type(const array_piece *a, const array_piece *b);

#endif
