/* An Arrow schema as a tree of types, and the values of arrays that have those types. */
#ifndef CORE_TABLES_READ_ARROW_TYPE_H
#define CORE_TABLES_READ_ARROW_TYPE_H

#include "core/formats/arrow_abi.h"
#include "core/tables/cell_native.h"

typedef enum arrow_kind {
    ARROW_NULL,
    ARROW_BIT,
    ARROW_BYTE_FLAG, /* a boolean in a byte */
    ARROW_SIGNED,    /* an integer, decimal or time, as a count */
    ARROW_UNSIGNED,
    ARROW_FLOAT,
    ARROW_MILLISECOND_DAY,
    ARROW_TIME_OF_DAY,
    ARROW_INTERVAL,
    ARROW_UUID,
    ARROW_FIXED_BYTES,
    ARROW_BYTES, /* these two are also text */
    ARROW_BYTES_VIEW,
    /* These are read as JSON. */
    ARROW_LIST,
    ARROW_LIST_VIEW,
    ARROW_FIXED_LIST,
    ARROW_MAP,
    ARROW_STRUCT,
    /* These only say where in a child the value is. */
    ARROW_DICTIONARY,
    ARROW_RUNS,
    ARROW_DENSE_UNION,
    ARROW_SPARSE_UNION
} arrow_kind;

enum {
    UNION_CODES = 128
};

typedef struct arrow_type {
    text name;
    arrow_kind kind;
    size_t width; /* of a value, an offset or an index, in bytes; of a fixed list, in items */
    int32_t scale;
    cell_form form;
    column_type declared;
    item_type items;             /* of a list, or of lists within lists */
    struct arrow_type *children; /* of a dictionary, its one type of values */
    size_t child_count;
    bool has_unsigned_index;
    const uint8_t *child_of_code; /* in a union: plus 1, or 0 */
    const char *refused;          /* NULL, or the name of a type within it that cannot be read */
} arrow_type;

/* All that it makes lies in `pool`, which the caller checks. */
void arrow_type_read(arrow_type *out, const struct ArrowSchema *schema, arena *pool);
/* Whether the array has the buffers and children that its type needs. */
bool arrow_array_fits(const arrow_type *type, const struct ArrowArray *array);
/* About how many bytes its values take as text. */
uint64_t arrow_array_size(const arrow_type *type, const struct ArrowArray *array);

/* One value. The index leaves out the array's own offset. */
typedef struct arrow_value {
    const arrow_type *type;
    const struct ArrowArray *array;
    int64_t index;
} arrow_value;

static inline arrow_value arrow_child(arrow_value parent, size_t child, int64_t index) {
    return (arrow_value){&parent.type->children[child], parent.array->children[child], index};
}

/* Item `index` of a buffer of integers of 1, 2, 4 or 8 bytes. */
static inline int64_t arrow_integer(const void *items, size_t width, int64_t index) {
    const size_t unused_bits = 64 - 8 * width;
    const uint64_t bits = load_short((const char *)items + (size_t)index * width, width);
    return (int64_t)(bits << unused_bits) >> unused_bits;
}

/*
 * arrow_cells.c. Errors have no position, and the caller checks the pool of `room`.
 *
 * This one follows dictionaries, runs and unions to the value itself. For a null it gives a NULL
 * array.
 */
bool arrow_resolve(arrow_value *value, shf_error *error);
/* The cell may borrow from the array and from `room`. The value is resolved, and not nested. */
bool arrow_read_scalar(arrow_value value, cell *out, workspace *room, shf_error *error);
bool arrow_read_cell(arrow_value value, cell *out, workspace *room, shf_error *error);
/*
 * The same for `count` values from `first` on. It lowers `count` to the row of an error, and clears
 * `all_plain` unless it knows that no cell is empty or starts with a space.
 */
bool arrow_read_cells(arrow_value first, size_t *count, cell *out, bool *all_plain, workspace *room,
                      shf_error *error);

/* arrow_json.c. Appends any value as JSON; `out` is not the draft of `room`. */
bool arrow_write_json(buffer *out, arrow_value value, workspace *room, shf_error *error);

#endif
