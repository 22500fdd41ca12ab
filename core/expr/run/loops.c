/* Plain loops that the compiler vectorises. */
#include "core/expr/run/loops.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#ifndef LOOPS_NAME
#define LOOPS_NAME PORTABLE_LOOPS
#endif

static inline size_t whole_blocks(size_t count) {
    return (count + LOOP_BLOCK - 1) & ~(size_t)(LOOP_BLOCK - 1);
}

static void add(int64_t *restrict out, const int64_t *a, const int64_t *b, size_t count) {
    size_t rows = whole_blocks(count);
#pragma GCC unroll 4
    for (size_t i = 0; i < rows; i++) {
        out[i] = (int64_t)((uint64_t)a[i] + (uint64_t)b[i]);
    }
}

static void subtract(int64_t *restrict out, const int64_t *a, const int64_t *b, size_t count) {
    size_t rows = whole_blocks(count);
#pragma GCC unroll 4
    for (size_t i = 0; i < rows; i++) {
        out[i] = (int64_t)((uint64_t)a[i] - (uint64_t)b[i]);
    }
}

static void multiply(int64_t *restrict out, const int64_t *a, const int64_t *b, size_t count) {
    size_t rows = whole_blocks(count);
#pragma GCC unroll 4
    for (size_t i = 0; i < rows; i++) {
        out[i] = (int64_t)((uint64_t)a[i] * (uint64_t)b[i]);
    }
}

static void multiply_narrow(int64_t *restrict out, const int64_t *a, const int64_t *b,
                            size_t count) {
    size_t rows = whole_blocks(count);
#ifdef __AVX2__
    /* Compilers do not find this instruction by themselves. */
#pragma GCC unroll 4
    for (size_t i = 0; i < rows; i += 4) {
        __m256i product = _mm256_mul_epi32(_mm256_loadu_si256((const __m256i *)&a[i]),
                                           _mm256_loadu_si256((const __m256i *)&b[i]));
        _mm256_storeu_si256((__m256i *)&out[i], product);
    }
#else
    multiply(out, a, b, rows);
#endif
}

static void equal(int64_t *restrict out, const int64_t *a, const int64_t *b, size_t count) {
    size_t rows = whole_blocks(count);
#pragma GCC unroll 4
    for (size_t i = 0; i < rows; i++) {
        out[i] = a[i] == b[i];
    }
}

static void not_equal(int64_t *restrict out, const int64_t *a, const int64_t *b, size_t count) {
    size_t rows = whole_blocks(count);
#pragma GCC unroll 4
    for (size_t i = 0; i < rows; i++) {
        out[i] = a[i] != b[i];
    }
}

static void less(int64_t *restrict out, const int64_t *a, const int64_t *b, size_t count) {
    size_t rows = whole_blocks(count);
#pragma GCC unroll 4
    for (size_t i = 0; i < rows; i++) {
        out[i] = a[i] < b[i];
    }
}

static void less_equal(int64_t *restrict out, const int64_t *a, const int64_t *b, size_t count) {
    size_t rows = whole_blocks(count);
#pragma GCC unroll 4
    for (size_t i = 0; i < rows; i++) {
        out[i] = a[i] <= b[i];
    }
}

static void choose(int64_t *restrict out, const int64_t *condition, const int64_t *a,
                   const int64_t *b, size_t count) {
    size_t rows = whole_blocks(count);
#pragma GCC unroll 4
    for (size_t i = 0; i < rows; i++) {
        int64_t mask = -(condition[i] & 1);
        out[i] = (a[i] & mask) | (b[i] & ~mask);
    }
}

static void fill(int64_t *restrict out, int64_t value, size_t count) {
    size_t rows = whole_blocks(count);
#pragma GCC unroll 4
    for (size_t i = 0; i < rows; i++) {
        out[i] = value;
    }
}

static uint64_t measure(const int64_t *digits, size_t count) {
    size_t rows = whole_blocks(count);
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < rows; i++) {
        /* The complement of a negative number is its magnitude less 1. */
        bits |= (uint64_t)digits[i] ^ (0 - ((uint64_t)digits[i] >> 63));
    }
    return bits + 1;
}

const digit_loops LOOPS_NAME = {add,    subtract,  multiply, multiply_narrow,
                                equal,  not_equal, less,     less_equal,
                                choose, fill,      measure};
