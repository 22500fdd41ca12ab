/* What a file's header says of one array in it. */
#ifndef CORE_FORMATS_STORED_ARRAY_H
#define CORE_FORMATS_STORED_ARRAY_H

#include "core/base/arena.h"
#include "core/value/dtype.h"

#define ARRAY_MAX_RANK 32
#define ARRAY_MAX_INDEX (INT64_C(1) << 62)

typedef struct stored_array {
    text name;
    shf_dtype dtype;
    const char *unknown_dtype; /* if not NULL, the file's name for a type that is not supported */
    bool big_endian;
    bool fortran_order;
    size_t rank;
    const int64_t *shape;
    uint64_t offset; /* of its first byte in the file */
    uint64_t length; /* in bytes */

    /* If not NULL, its format decodes it, best in whole chunks of this shape. No extent is 0. */
    const int64_t *chunk_shape;
    const void *locator; /* the format's own way to find it again */
} stored_array;

/* The bytes of a dense array; false if they, or a stride, would pass ARRAY_MAX_INDEX. */
static inline bool dense_length(shf_dtype dtype, size_t rank, const int64_t *shape,
                                uint64_t *length) {
    int64_t bytes = (int64_t)dtype_size(dtype);
    bool empty = false;
    for (size_t axis = 0; axis < rank; axis++) {
        if (shape[axis] == 0) {
            empty = true;
        } else if (__builtin_mul_overflow(bytes, shape[axis], &bytes) || bytes > ARRAY_MAX_INDEX) {
            return false;
        }
    }
    *length = empty ? 0 : (uint64_t)bytes;
    return true;
}

#endif
