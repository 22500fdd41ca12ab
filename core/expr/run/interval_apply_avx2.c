/* The same code; the Makefile compiles this file with AVX2 where the target has it. */
#define INTERVAL_APPLY interval_apply_avx2
#include "core/expr/run/interval_apply.c"
