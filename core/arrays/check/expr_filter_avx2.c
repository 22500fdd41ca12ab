/* The same code; the Makefile compiles this file with AVX2 where the target has it. */
#define EXPR_FILTER_BLOCK expr_filter_block_avx2
#include "core/arrays/check/expr_filter.c"
