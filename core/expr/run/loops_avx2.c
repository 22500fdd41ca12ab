/* The same loops; the Makefile compiles this file with AVX2 where the target has it. */
#define LOOPS_NAME AVX2_LOOPS
#include "core/expr/run/loops.c"
