/* What the host passes to kernels. It is both C and HIP, and every field takes eight bytes. */
#ifndef HIP_KERNELS_ARGUMENTS_H
#define HIP_KERNELS_ARGUMENTS_H

typedef unsigned long long u64;
typedef long long i64;

enum {
    KERNEL_BLOCK = 256,
    KERNEL_LEAST_WAVE = 32,
    KERNEL_PACK_BYTES = 16
};

/* In the order of shf_dtype. */
typedef enum kernel_dtype {
    KERNEL_BOOL,
    KERNEL_INT8,
    KERNEL_INT16,
    KERNEL_INT32,
    KERNEL_INT64,
    KERNEL_UINT8,
    KERNEL_UINT16,
    KERNEL_UINT32,
    KERNEL_UINT64,
    KERNEL_FLOAT16,
    KERNEL_BFLOAT16,
    KERNEL_FLOAT32,
    KERNEL_FLOAT64,
    KERNEL_FLOAT8_E4M3FN,
    KERNEL_FLOAT8_E5M2,
    KERNEL_MIXED /* each operand states its own */
} kernel_dtype;

typedef enum kernel_rule {
    KERNEL_EQUAL,
    KERNEL_TOLERANCE,
    KERNEL_BITS,
    KERNEL_RULE_COUNT
} kernel_rule;

typedef struct kernel_operand {
    u64 data;    /* the address of place 0 */
    u64 strides; /* the address of its byte strides, one for each axis */
    u64 dtype;
    u64 swapped;
    u64 has_nodata;
    u64 nodata_bits;
} kernel_operand;

/* Places `first` to `first + count - 1` of a box, in C order. */
typedef struct kernel_box {
    u64 rank; /* at least 1 */
    u64 extents;
    u64 operand_count;
    u64 operands;
    u64 first;
    u64 count;
} kernel_box;

/* The exact gap is `rounded + rest`, so that gaps order as these pairs do. */
typedef struct kernel_gap {
    double rounded;
    double rest;
    u64 place;
} kernel_gap;

/* It starts zeroed. */
typedef struct kernel_tally {
    u64 suspects; /* it keeps counting when the list is full */
    u64 nan_places;
    u64 gaps;
    u64 greatest_gap_bits;
} kernel_tally;

typedef struct filter_arguments {
    kernel_box box;
    u64 packed; /* whether 16-byte loads along the last axis are allowed */
    double absolute;
    double relative;
    u64 tally;
    u64 suspects; /* the address of a list of places, which is filled in no order */
    u64 suspect_capacity;
    u64 gaps; /* the address of a list with room for one kernel_gap from each wave */
} filter_arguments;

typedef struct gather_arguments {
    kernel_box box;
    u64 places; /* the address of `count` places to take instead of the box's own, or 0 */
    u64 out;    /* each operand's elements in turn, little-endian and without gaps */
    u64 column_bytes;
} gather_arguments;

#endif
