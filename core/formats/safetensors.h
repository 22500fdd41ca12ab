/* The .safetensors format: a length, a JSON header, and then the tensors with nothing between. */
#ifndef CORE_FORMATS_SAFETENSORS_H
#define CORE_FORMATS_SAFETENSORS_H

#include "core/base/buffer.h"
#include "core/formats/array_format.h"

extern const array_format SAFETENSORS_FORMAT;

/* The `bits_type` of the one-byte type of this name; NULL if there is none. */
const char *safetensors_byte_type(const char *name);

/* NULL if a tensor of its type cannot be written. */
const char *safetensors_type_code(const stored_array *tensor);

/* For tensors that follow in this order. It reads their name, dtype, shape and length. */
void safetensors_write_header(buffer *out, const stored_array *tensors, size_t count);

#endif
