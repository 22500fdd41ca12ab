/*
 * Runs a program over a batch of rows, one precompiled loop for each instruction. It cannot
 * fail: a row that overflows, fails or runs out of memory is flagged unsure, for the reference to
 * settle.
 */
#ifndef CORE_EXPR_RUN_BATCH_H
#define CORE_EXPR_RUN_BATCH_H

#include "core/expr/run/lane.h"

/* From 1 to LANE_ROWS rows: a map's numbers, or else cells from the row `first`. */
typedef struct expr_batch_rows {
    size_t count;
    const number *const *numbers;
    const cell_column *columns;
    size_t first;
} expr_batch_rows;

/* False if it has too many slots for the lanes to stay in cache, or a modulus past 63 bits. */
bool expr_batch_take(const program *code);
/* End them with expr_batch_clear, even after a failure. */
bool expr_batch_begin(expr_batch *runner, const program *code, instruction_set isa,
                      shf_error *error);
void expr_batch_clear(expr_batch *runner);

/* Texts that it makes stay in runner->texts until the caller resets that. */
void expr_batch_run(expr_batch *runner, const expr_batch_rows *rows);
/* Valid until the next call of either function. NULL if the output is a constant. */
const lane *expr_batch_output(expr_batch *runner, size_t index);

#endif
