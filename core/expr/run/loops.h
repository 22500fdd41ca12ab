/* The inner loops of a batch, compiled once for each instruction set. */
#ifndef CORE_EXPR_RUN_LOOPS_H
#define CORE_EXPR_RUN_LOOPS_H

#include "core/base/machine.h"

/* Loops run on to a multiple of this many rows, so that the compiler needs no scalar tail. */
#define LOOP_BLOCK 8

/* None checks for overflow: results wrap. `out` is never an operand. */
typedef void pair_loop(int64_t *restrict out, const int64_t *a, const int64_t *b, size_t count);

typedef struct digit_loops {
    pair_loop *add;
    pair_loop *subtract;
    pair_loop *multiply;
    pair_loop *multiply_narrow; /* of operands that fit in 32 bits */
    pair_loop *equal;           /* comparisons give 0 or 1 */
    pair_loop *not_equal;
    pair_loop *less;
    pair_loop *less_equal;
    void (*choose)(int64_t *restrict out, const int64_t *condition, const int64_t *a,
                   const int64_t *b, size_t count);
    void (*fill)(int64_t *restrict out, int64_t value, size_t count);
    /* At least the greatest magnitude, and at most twice it (or 1). */
    uint64_t (*measure)(const int64_t *digits, size_t count);
} digit_loops;

/* On ARM the portable loops are the NEON ones. */
extern const digit_loops PORTABLE_LOOPS;
extern const digit_loops AVX2_LOOPS;

#endif
