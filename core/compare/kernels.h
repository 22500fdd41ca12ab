/*
 * The vector loops of the screen, one table for each instruction set. They work on groups of 64
 * places, so that one bit of a word can stand for each. All tables give the same answers.
 */
#ifndef CORE_COMPARE_KERNELS_H
#define CORE_COMPARE_KERNELS_H

#include "core/base/machine.h"
#include "core/value/dtype.h"

#define GROUP_PLACES 64
/* `widen` is exact for 64-bit integers below this in magnitude, and useless for the others. */
#define WIDEN_LIMIT (UINT64_C(1) << 51)

/* A bound on the allowed gap: (absolute + relative * magnitude) * factor + margin. */
typedef struct gap_bound {
    double absolute;
    double relative;
    double factor;
    double margin;
} gap_bound;

/* The exact sum of a gap's nearest double and what is left. Such pairs order as their sums do. */
typedef struct split_gap {
    double rounded;
    double rest;
} split_gap;

typedef struct group_question {
    const double *values;    /* GROUP_PLACES for each operand */
    const uint64_t *present; /* for each operand, the places that count; NULL means all */
    size_t operand_count;
    gap_bound below; /* never above the allowed gap */
    gap_bound above; /* never below it */
    split_gap widest;
} group_question;

/* At a place where no value counts, the answer means nothing. */
typedef struct group_answer {
    uint64_t agree;
    uint64_t differ;
    uint64_t wider; /* than the question's `widest` */
    double rounded[GROUP_PLACES];
    double rest[GROUP_PLACES];
    /* A value further from all the others than they are from each other, else NaN. */
    double outlier[GROUP_PLACES];
} group_answer;

/* Elements are dense, in this machine's byte order, and may be unaligned. */
typedef struct kernels {
    /* `length` is a multiple of GROUP_PLACES. */
    bool (*identical)(const unsigned char *const *runs, size_t run_count, size_t length);
    /* Fills one word for each group, and tells whether any element matches. */
    bool (*match)(const unsigned char *elements, size_t size, size_t groups, bit_pattern pattern,
                  uint64_t *words);
    /* One group. What is not finite may become any double. */
    void (*widen)(const unsigned char *elements, shf_dtype dtype, double *values);
    void (*measure)(const group_question *question, group_answer *answer);
    /* The places of one group at which the two are equal. */
    uint64_t (*equal)(const double *first, const double *second);
    uint64_t (*count_bits)(const uint64_t *words, size_t count);
} kernels;

/* Those of another machine's instruction set are the portable ones. */
const kernels *kernels_portable(void);
const kernels *kernels_avx2(void);
const kernels *kernels_neon(void);

static inline const kernels *kernels_for(instruction_set isa) {
    if (isa == ISA_AVX2) {
        return kernels_avx2();
    }
    return isa == ISA_NEON ? kernels_neon() : kernels_portable();
}

#endif
