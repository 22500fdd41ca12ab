/*
 * Runs a program. An evaluator is one thread's working space for one program, which must outlive
 * it. Batches go through the loops, and the rows that those cannot settle through the reference
 * interpreter, so every result is exact. Input errors have no position: the caller names the row.
 */
#ifndef CORE_EXPR_EVALUATE_H
#define CORE_EXPR_EVALUATE_H

#include "core/base/machine.h"
#include "core/expr/compile.h"
#include "core/expr/value.h"

typedef struct evaluator evaluator;

bool evaluator_create(evaluator **out, const program *code, instruction_set isa, shf_error *error);
/* Accepts NULL. */
void evaluator_destroy(evaluator *runner);

/*
 * Maps (PROGRAM_MAP). A row has program_input_count inputs that have passed ring_admit, and
 * program_output_count outputs, which are valid numbers before and after and are not inputs.
 *
 * A row is undefined if it divides by zero, by a non-divisor over Z or by a non-unit over Z/n.
 * Where `defined` is given it tells so, and the row's outputs are 0. Where it is NULL, that is an
 * input error like any other failure.
 */

/* One row, by the reference interpreter. */
bool evaluate_map(evaluator *runner, const number *inputs, number *outputs, bool *defined,
                  shf_error *error);

typedef struct map_rows {
    size_t count;
    const number *const *inputs; /* for each row, where its inputs are */
    number *const *outputs;
    bool *defined; /* one for each row, or NULL */
} map_rows;

/* On an error, `failed_row` is the first row that failed, and the rows before it are done. */
bool evaluate_map_rows(evaluator *runner, const map_rows *rows, size_t *failed_row,
                       shf_error *error);

/* Tables (PROGRAM_COLUMN and PROGRAM_FILTER). Batches of a few hundred rows are the fastest. */

typedef struct cell_rows {
    size_t count;
    const cell_column *columns; /* indexed by input; only those in program_inputs are read */
} cell_rows;

/* Sets keep[r] to whether the condition is true; a blank is not. `failed_row` is as above. */
bool evaluate_filter(evaluator *runner, const cell_rows *rows, bool *keep, size_t *failed_row,
                     shf_error *error);

/*
 * Gives one value for each row. Where `wanted` is not NULL, a row that is not wanted never fails
 * and is blank. The values belong to the evaluator, may borrow from the cells, and last until its
 * next call. After an input error those before `failed_row` are there.
 */
bool evaluate_column(evaluator *runner, const cell_rows *rows, const bool *wanted,
                     const expr_value **values, size_t *failed_row, shf_error *error);

/*
 * For a row that was just evaluated: an input error if a + or - there has one blank cell and one
 * filled, unless coalesce or is_blank takes its result.
 */
bool evaluate_terms(evaluator *runner, const cell_rows *rows, size_t row, shf_error *error);

#endif
