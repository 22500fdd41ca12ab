/*
 * The vector types of the kernels. A file for one instruction set defines VECTOR_BYTES, includes
 * this, defines the functions that are declared here, and then includes kernels_body.h.
 */
#ifndef CORE_COMPARE_KERNELS_LANES_H
#define CORE_COMPARE_KERNELS_LANES_H

#include "core/compare/kernels.h"

#define LANES (VECTOR_BYTES / sizeof(double))
/* For a function whose constant arguments must pick its branches before the loop runs. */
#define SPECIALISED static inline __attribute__((always_inline))

typedef double lanes __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t lanes8 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t lanes16 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t lanes32 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t lanes64 __attribute__((vector_size(VECTOR_BYTES)));

/* Neither argument is NaN. */
static inline lanes lanes_min(lanes a, lanes b);
static inline lanes lanes_max(lanes a, lanes b);
/* In a mask, every lane is all ones or all zeros. */
static inline lanes lanes_select(lanes64 mask, lanes chosen, lanes otherwise);
/* One bit for each lane of `size` bytes, the first lane lowest. */
SPECIALISED uint64_t mask_to_bits(lanes64 mask, size_t size);
static inline bool any_bit_set(lanes64 bits);
/* A group of finite float16 values. */
static inline void widen_halves(const unsigned char *restrict halves, double *restrict values);

#endif
