/* NumPy's .npy format, versions 1 to 3. */
#ifndef CORE_FORMATS_NPY_H
#define CORE_FORMATS_NPY_H

#include "core/base/buffer.h"
#include "core/formats/array_format.h"

extern const array_format NPY_FORMAT;

/* NumPy has no bfloat16 and no 8-bit floats. */
bool npy_supports(shf_dtype dtype);
/* For elements in C order and little-endian. */
void npy_write_header(buffer *out, shf_dtype dtype, size_t rank, const int64_t *shape);

#endif
