/* NumPy's .npy format, versions 1 to 3. */
#ifndef CORE_FORMATS_NPY_H
#define CORE_FORMATS_NPY_H

#include "core/base/buffer.h"
#include "core/formats/stored_array.h"

bool npy_has_magic(text start);
/* Whether these first bytes of a file are a whole header. */
bool npy_holds_header(text start);

/*
 * `start` is the whole file or holds its header. The shape is put in `pool`. It fails unless the
 * file is long enough for the array.
 */
bool npy_read_header(text start, uint64_t file_size, const char *file, arena *pool,
                     stored_array *out, shf_error *error);

/* NumPy has no bfloat16 and no 8-bit floats. */
bool npy_supports(shf_dtype dtype);
/* For elements in C order and little-endian. */
void npy_write_header(buffer *out, shf_dtype dtype, size_t rank, const int64_t *shape);

#endif
