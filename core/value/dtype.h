/*
 * The element types of arrays. An element travels as its bits: zero-extended to 64, in this
 * machine's byte order.
 */
#ifndef CORE_VALUE_DTYPE_H
#define CORE_VALUE_DTYPE_H

#include "sheafcheck.h"

#include <string.h>

/* The complex types follow these. They are taken apart before anything else here is asked. */
#define DTYPE_COUNT (SHF_FLOAT8_E5M2 + 1)
#define STATED_DTYPE_COUNT (SHF_COMPLEX128 + 1)
#define MACHINE_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* Indexed by shf_dtype, and ended by NULL. */
extern const char *const DTYPE_NAMES[STATED_DTYPE_COUNT + 1];

typedef struct dtype_layout {
    size_t size;         /* in bytes */
    uint64_t max_finite; /* the bits of the greatest finite value */
    int fraction_bits;   /* 0 unless it is a float */
    int bias;            /* of a float's exponent */
    bool is_signed;
    bool has_infinity; /* if so, it follows max_finite; all greater magnitudes are NaN */
} dtype_layout;

extern const dtype_layout DTYPE_LAYOUTS[DTYPE_COUNT];

typedef enum element_class {
    ELEMENT_FINITE,
    ELEMENT_NAN,
    ELEMENT_PLUS_INFINITY,
    ELEMENT_MINUS_INFINITY
} element_class;

static inline size_t dtype_size(shf_dtype dtype) {
    return DTYPE_LAYOUTS[dtype].size;
}

static inline bool dtype_is_float(shf_dtype dtype) {
    return DTYPE_LAYOUTS[dtype].fraction_bits > 0;
}

/* Of two float types, the one with fewer significand bits. */
static inline shf_dtype dtype_coarser(shf_dtype a, shf_dtype b) {
    return DTYPE_LAYOUTS[b].fraction_bits < DTYPE_LAYOUTS[a].fraction_bits ? b : a;
}

static inline uint64_t dtype_sign_bit(shf_dtype dtype) {
    return UINT64_C(1) << (8 * dtype_size(dtype) - 1);
}

/* `at` may be unaligned. */
static inline uint64_t element_load(const unsigned char *at, size_t size) {
    uint16_t two;
    uint32_t four;
    uint64_t eight;
    switch (size) {
    case 1:
        return *at;
    case 2:
        memcpy(&two, at, sizeof two);
        return two;
    case 4:
        memcpy(&four, at, sizeof four);
        return four;
    default:
        memcpy(&eight, at, sizeof eight);
        return eight;
    }
}

static inline void element_store(unsigned char *at, size_t size, uint64_t bits) {
    const unsigned char *bytes = (const unsigned char *)&bits;
    memcpy(at, MACHINE_IS_BIG_ENDIAN ? bytes + sizeof bits - size : bytes, size);
}

/* The same bytes in the other order. */
static inline uint64_t element_swap(uint64_t bits, size_t size) {
    return __builtin_bswap64(bits) >> (64 - 8 * size);
}

element_class element_classify(shf_dtype dtype, uint64_t bits);
/* Exact, but for 64-bit integers beyond 2^53. Any bool that is not 0 is 1. */
double element_to_double(shf_dtype dtype, uint64_t bits);
/* For a signed integer type. */
int64_t element_to_int64(shf_dtype dtype, uint64_t bits);
/* The bits of NaN or an infinity; false if the type has no such value. */
bool element_of_class(shf_dtype dtype, element_class wanted, uint64_t *bits);

/* The elements for which (bits & mask) - low, in the element's width, is at most `span`. */
typedef struct bit_pattern {
    uint64_t mask;
    uint64_t low;
    uint64_t span;
} bit_pattern;

/* The elements that have the value of `bits`; every NaN has the value of every other. */
bit_pattern pattern_of_value(shf_dtype dtype, uint64_t bits);
/* A float type's NaNs and infinities. */
bit_pattern pattern_of_non_finite(shf_dtype dtype);

/* For the patterns above, which do not wrap around. */
static inline bool pattern_matches(bit_pattern pattern, uint64_t bits) {
    return (bits & pattern.mask) - pattern.low <= pattern.span;
}

#endif
