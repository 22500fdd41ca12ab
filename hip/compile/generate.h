/*
 * Turns a program into device source, fused with the comparison of its outputs. The source is made
 * of fixed text and 64-bit numbers only: no name or text of the user's can reach it.
 */
#ifndef HIP_COMPILE_GENERATE_H
#define HIP_COMPILE_GENERATE_H

#include "core/compare/backend.h"
#include "core/expr/compile.h"

/* Whether it is a map whose constants and modulus are 64-bit integers, and is not too long. */
bool generate_takes(const program *code);

/*
 * Appends the definition of shf_program_agrees, for a program that generate_takes. That function
 * is true of a row only if nothing overflows or fails and each output is the one expected.
 */
bool generate_program_source(const program *code, buffer *out, shf_error *error);

/* Operations for one row. */
uint64_t program_cost(const program *code);

/*
 * The CPU's answer for a batch with a program: exactly the places at which it fails, an output
 * differs or an operand holds nodata. The batch has rank 1 and lies in host memory. Any thread may
 * call it.
 */
bool program_filter(const batch *work, filter_answer *answer, shf_error *error);

#endif
