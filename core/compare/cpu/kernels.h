/* The vector loops of the filter, one table for each instruction set. All give the same answers. */
#ifndef CORE_COMPARE_CPU_KERNELS_H
#define CORE_COMPARE_CPU_KERNELS_H

#include "core/base/machine.h"
#include "core/compare/place_set.h"
#include "core/value/dtype.h"

/* `widen` is exact for 64-bit integers below this in magnitude, and useless for the others. */
#define WIDEN_LIMIT (UINT64_C(1) << 51)

/* A bound on the allowed gap: (absolute + relative * magnitude) * factor + margin. */
typedef struct gap_bound {
    double absolute;
    double relative;
    double factor;
    double margin;
} gap_bound;

static inline double gap_bound_at(gap_bound bound, double magnitude) {
    return (bound.absolute + bound.relative * magnitude) * bound.factor + bound.margin;
}

/* Evaluated in the type that they are made for, neither crosses the allowed gap. */
typedef struct gap_bounds {
    gap_bound below;
    gap_bound above;
} gap_bounds;

/* The exact sum of a gap's nearest double and what is left. Such pairs order as their sums do. */
typedef struct split_gap {
    double rounded;
    double rest;
} split_gap;

/* The exact sum of two doubles, of which the first is 0 or the larger in magnitude. */
static inline split_gap split_sum(double large, double small) {
    const double rounded = large + small;
    return (split_gap){rounded, small - (rounded - large)};
}

static inline bool split_gap_exceeds(split_gap gap, split_gap other) {
    return gap.rounded > other.rounded || (gap.rounded == other.rounded && gap.rest > other.rest);
}

typedef struct block_request {
    /* Of all the values: float32, float64, or an integer type if no tolerance is relative. */
    shf_dtype type;
    size_t groups;
    size_t operand_count; /* at least 2 */
    const unsigned char *const *values;
    const place_set *present; /* for each operand, the places that count; NULL means all */
    gap_bounds bounds;
    bool widest_must_agree;
} block_request;

/* At a place where fewer than two values count, the sets mean nothing. */
typedef struct block_answer {
    place_set agree;
    place_set differ;
    split_gap widest;    /* over the places that agree or, if they may, differ */
    size_t widest_place; /* only if it must agree */
    /* Of three values or more, one is further from all others than they are from each other. */
    place_set has_outlier;
    _Alignas(64) unsigned char outliers[BLOCK_PLACES * sizeof(double)];
} block_answer;

/* Two runs of values, to be rounded to a float type and counted in its steps. */
typedef struct step_request {
    shf_dtype type;   /* of the values: float32 or float64 */
    shf_dtype coarse; /* no wider than that */
    size_t groups;
    const unsigned char *first;
    const unsigned char *second;
} step_request;

/* The values at chosen places, each of which has a gap above 0. All is 0 at the others. */
typedef struct block_spread {
    _Alignas(64) unsigned char least[BLOCK_PLACES * sizeof(double)];
    unsigned char greatest[BLOCK_PLACES * sizeof(double)];
    unsigned char gaps[BLOCK_PLACES * sizeof(double)]; /* rounded down */
    double narrowest;
    double widest;
    double relative; /* the largest gap over its greater magnitude, to a few roundings */
} block_spread;

/* Elements come in whole groups. They are dense, in this machine's byte order, maybe unaligned. */
typedef struct kernels {
    /* If they are, `has_nan` tells whether they hold one. */
    bool (*identical)(const unsigned char *const *runs, size_t run_count, shf_dtype dtype,
                      size_t groups, bool *has_nan);
    /* These two fill one word for each group. `match` tells whether any element matches. */
    bool (*match)(const unsigned char *elements, size_t size, size_t groups, bit_pattern pattern,
                  uint64_t *words);
    void (*equal)(const unsigned char *first, const unsigned char *second, size_t size,
                  size_t groups, uint64_t *words);
    /*
     * To float64, to float32 from a type of up to 16 bits, or from bool to uint8. What is not
     * finite may become anything. `out` is aligned.
     */
    void (*widen)(const unsigned char *elements, shf_dtype from, shf_dtype to, size_t groups,
                  void *out);
    void (*measure)(const block_request *request, block_answer *answer);
    uint64_t (*count_bits)(const uint64_t *words, size_t count);

    /*
     * Fills a word for each group: both values stay finite, and at most `most` steps apart. If all
     * values are finite, it gives their widest gap, rounded.
     */
    double (*steps_within)(const step_request *request, uint64_t most, uint64_t *words);
    /* If every bfloat16 is the rounded float32 and finite, their widest gap, rounded; else NaN or
     * infinity. */
    double (*cast_gap)(const unsigned char *wide, const unsigned char *narrow, size_t groups);
    /* As element_steps counts them. */
    uint64_t (*most_steps)(const step_request *request);
    /* For float32 or float64 values, whose gaps do not overflow. The bounds are not used. */
    void (*spread)(const block_request *request, const place_set *chosen, block_spread *out);
    /* How many float32 or float64 values exceed a bound of that type, and whether one equals it. */
    uint64_t (*count_above)(const unsigned char *values, shf_dtype type, size_t groups,
                            double bound, bool *meets);
    /* Where two runs of finite float32 or float64 values differ; false if it is unsure of any. */
    bool (*count_apart)(const block_request *request, uint64_t *count);
} kernels;

/* Those of another machine's instruction set are the portable ones. */
const kernels *kernels_portable(void);
const kernels *kernels_avx2(void);
const kernels *kernels_neon(void);

static inline const kernels *kernels_for(instruction_set isa) {
    if (isa_has_avx2(isa)) {
        return kernels_avx2();
    }
    return isa == ISA_NEON ? kernels_neon() : kernels_portable();
}

#endif
