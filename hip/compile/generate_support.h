/* The device functions that generated source calls. Each clears `ok` where it has no answer. */
#ifndef HIP_COMPILE_GENERATE_SUPPORT_H
#define HIP_COMPILE_GENERATE_SUPPORT_H

#include "core/base/buffer.h"

/* integer_add, integer_multiply and so on, on 64-bit integers. */
void add_integer_support(buffer *out);
/* residue_add, residue_multiply and so on, on 0..modulus-1. */
void add_residue_support(buffer *out, uint64_t modulus);

#endif
