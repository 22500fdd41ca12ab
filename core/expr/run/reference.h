/* The reference interpreter: one row at a time, exactly, skipping the branches that are not taken.
 */
#ifndef CORE_EXPR_RUN_REFERENCE_H
#define CORE_EXPR_RUN_REFERENCE_H

#include "core/expr/run/apply.h"

typedef struct reference {
    calculator work;
    expr_value *values; /* for each slot that is not a constant */
    buffer *texts;      /* what each such slot's text lies in */
} reference;

/* One row's inputs: a map's numbers, or else a row of cells. */
typedef struct reference_row {
    const number *numbers;
    const cell_column *columns;
    size_t row;
} reference_row;

/* End it with reference_clear, even after a failure. */
bool reference_begin(reference *machine, const program *code, shf_error *error);
void reference_clear(reference *machine);

/* After a failure, work.undefined tells whether it was an undefined value. */
bool reference_run(reference *machine, const reference_row *inputs, shf_error *error);
/* Valid until the next run. */
const expr_value *reference_output(const reference *machine, size_t index);

/* A defined column's value as if it stood in a cell. A number is spelled in `space`. */
expr_value value_as_cell(const program *code, const expr_value *value, buffer *space);

static inline void read_cell(const cell_column *column, size_t row, expr_value *out) {
    const text *cell = &column->cells[row * column->stride];
    out->type = cell->bytes == NULL ? EXPR_BLANK : EXPR_CELL;
    out->truth = false;
    out->text = *cell;
    out->format = column->format;
}

#endif
