/* What the host passes to kernels. It is both C and HIP, and every field takes eight bytes. */
#ifndef HIP_KERNELS_ARGUMENTS_H
#define HIP_KERNELS_ARGUMENTS_H

typedef unsigned long long u64;
typedef long long i64;

enum {
    KERNEL_BLOCK = 256,
    KERNEL_LEAST_WAVE = 32,
    KERNEL_PACK_BYTES = 16,
    KERNEL_MIXED_PACK_PLACES = 4 /* of operands whose dtypes differ, each of at most four bytes */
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

/* Places `first` to `first + count - 1` of a box, in C order, and the blocks that take them. */
typedef struct kernel_box {
    u64 rank; /* at least 1 */
    u64 extents;
    u64 operand_count;
    u64 operands;
    u64 first;
    u64 count;
    u64 first_block; /* it ascends through the jobs of a launch */
    u64 block_count;
} kernel_box;

/* The exact gap is `rounded + rest`, so that gaps order as these pairs do. */
typedef struct kernel_gap {
    double rounded;
    double rest;
    u64 place;
} kernel_gap;

/* One for each job. It starts zeroed. */
typedef struct kernel_tally {
    u64 suspects; /* past most_suspects, the job was given up and the rest means nothing */
    u64 nan_places;
    u64 greatest_gap_bits;
} kernel_tally;

/* The lengths of the lists that all jobs share. They start at 0. */
typedef struct kernel_lengths {
    u64 suspects;
    u64 gaps;
} kernel_lengths;

typedef struct filter_job {
    kernel_box box;
    u64 packed; /* whether a pack can be loaded at once along the last axis */
    double absolute;
    double relative;
    u64 ulp_limit; /* two floats also agree if they are fewer steps of `ulp_dtype` apart */
    u64 ulp_dtype;
    u64 most_suspects;
    u64 base; /* is added to its places in the shared lists, which tells the jobs apart */
    u64 tally;
} filter_job;

typedef struct filter_arguments {
    u64 jobs;
    u64 job_count;
    u64 lengths;
    u64 suspects; /* the address of a list of places, filled in no order */
    u64 gaps;     /* the address of a list with room for one kernel_gap from each wave */
} filter_arguments;

typedef struct gather_job {
    kernel_box box;
    u64 places; /* the address of `count` places to take instead of the box's own, or 0 */
    u64 out;    /* each operand's elements in turn, little-endian and dense */
    u64 column_bytes;
} gather_job;

typedef struct gather_arguments {
    u64 jobs;
    u64 job_count;
} gather_arguments;

#endif
