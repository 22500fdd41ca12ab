/* Which of two comes first: for sizes, and for qsort. */
#ifndef CORE_BASE_ORDER_H
#define CORE_BASE_ORDER_H

#include "core/base/text.h"

#include <stdint.h>

static inline uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* -1, 0 or 1. */
static inline int compare_unsigned(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static inline int compare_uint32s(const void *a, const void *b) {
    return compare_unsigned(*(const uint32_t *)a, *(const uint32_t *)b);
}

static inline int compare_uint64s(const void *a, const void *b) {
    return compare_unsigned(*(const uint64_t *)a, *(const uint64_t *)b);
}

static inline int compare_texts(const void *a, const void *b) {
    return text_compare(*(const text *)a, *(const text *)b);
}

#endif
