/* The .safetensors format: a length, a JSON header, and then the tensors with nothing between. */
#ifndef CORE_FORMATS_SAFETENSORS_H
#define CORE_FORMATS_SAFETENSORS_H

#include "core/base/buffer.h"
#include "core/formats/stored_array.h"

/* The format has no magic bytes, but its header is an object. */
bool safetensors_starts_header(text contents);

/* Lists the tensors in the order of their bytes. The list and all in it are put in `pool`. */
bool safetensors_read_header(text contents, const char *file, arena *pool, stored_array **tensors,
                             size_t *count, shf_error *error);

/* For tensors that follow in this order. It reads their name, dtype, shape and length. */
void safetensors_write_header(buffer *out, const stored_array *tensors, size_t count);

#endif
