/* What a file's header says of one array in it. */
#ifndef CORE_FORMATS_STORED_ARRAY_H
#define CORE_FORMATS_STORED_ARRAY_H

#include "core/base/arena.h"
#include "core/base/buffer.h"
#include "core/value/dtype.h"

#define ARRAY_MAX_RANK 32
#define ARRAY_MAX_INDEX (INT64_C(1) << 62)
/* Text is held in memory, so an array of it has a limit of its own. */
#define ARRAY_MAX_TEXTS (INT64_C(1) << 24)
#define TOO_MANY_TEXTS "has more texts than the limit of 2^24"

/* What an element means. The `dtype` beside it says how each of its parts is held. */
typedef enum element_form {
    FORM_NUMBER,
    FORM_COMPLEX, /* two floats, the real part first */
    FORM_TEXT,    /* the uint32 by which a plan numbers the text */
    FORM_BITS     /* a uint8 of a type that has no arithmetic here */
} element_form;

typedef struct stored_array {
    text name;
    /* If not NULL, only its name is known. It goes on from the name: "is a link to nothing". */
    const char *unreadable;
    shf_dtype dtype;
    element_form form;
    const char *bits_type; /* for FORM_BITS: a name that is one pointer for each type */
    bool big_endian;
    bool fortran_order;
    size_t rank;
    const int64_t *shape;
    const int64_t *strides; /* in bytes; NULL if it is dense */
    const text *dimensions; /* a name for each axis, which may be empty; or NULL */
    uint64_t offset;        /* of its first byte in the file */
    uint64_t length;        /* in bytes, were it dense */

    /* Attributes follow their owner in a listing, and are named OWNER@ATTRIBUTE. */
    bool is_attribute;
    size_t owner_length;

    /* Where its elements are, unless they lie at `offset` as they are. */
    const unsigned char *memory;
    const text *texts; /* for FORM_TEXT, in C order */
    /* If not NULL, its format decodes it, best in whole chunks of this shape. No extent is 0. */
    const int64_t *chunk_shape;
    bool is_archived;    /* its format's `extract` must read it through first */
    bool is_compressed;  /* and that gives its elements */
    const void *locator; /* the format's own way to find it again */
} stored_array;

typedef struct array_listing {
    stored_array *arrays;
    size_t count;
    size_t capacity; /* for array_listing_add */
    uint64_t unread; /* bytes that belong to no array, and are worth a warning */
} array_listing;

/* Keeps a copy of the array and its shape, but not of its name. A failure marks the pool. */
void array_listing_add(array_listing *listing, arena *pool, const stored_array *array);

/* Sets `dtype` and `form` from any shf_dtype, the complex ones included; and back. */
void stored_set_type(stored_array *array, shf_dtype stated);
shf_dtype stated_dtype(shf_dtype dtype, element_form form);

static inline size_t element_width(shf_dtype dtype, element_form form) {
    return dtype_size(dtype) * (form == FORM_COMPLEX ? 2 : 1);
}

/* The bytes of a dense array; false if they, or a stride, would pass ARRAY_MAX_INDEX. */
bool dense_length(size_t width, size_t rank, const int64_t *shape, uint64_t *length);

/* These return NULL if memory runs out. */
const int64_t *copy_indices(arena *pool, const int64_t *indices, size_t count);
const int64_t *stored_strides(arena *pool, const stored_array *array);

/* For a dense array in C order. */
void fill_dense_strides(int64_t *strides, size_t width, size_t rank, const int64_t *shape);
/* How far from the first element lies the one that is number `place` in C order. */
int64_t element_offset(uint64_t place, size_t rank, const int64_t *shape, const int64_t *strides);

/* As "[3, 7]". */
void write_indices(buffer *out, const int64_t *indices, size_t count);

/* Fixed-width text is padded with NULs, which are no part of it. */
text without_padding(text value, char padding);

#endif
