/* Sends batches through the loops, and what they leave through the reference. */
#include "core/expr/evaluate.h"

#include "core/base/memory.h"
#include "core/expr/run/batch.h"
#include "core/expr/run/reference.h"

#include <stdlib.h>

/* Fewer rows than this are quicker one at a time. */
#define FEWEST_ROWS 4
/* After the loops have left most of a batch unsure, this many batches go without them. */
#define RESTING_BATCHES 15

struct evaluator {
    const program *code;
    instruction_set isa;
    reference exact;
    expr_batch batch; /* begun by the first batch that is worth it */
    unsigned resting;
    bool unsure[LANE_ROWS];
    expr_value *results; /* what evaluate_column gave last */
    size_t result_count;
    size_t result_capacity;
    bool owns_numbers; /* some results came from the reference, and may have a GMP part */
    arena texts;       /* of those results */
};

bool evaluator_create(evaluator **out, const program *code, instruction_set isa, shf_error *error) {
    evaluator *runner = allocate(1, sizeof *runner, error);
    *out = NULL;
    if (runner == NULL) {
        return false;
    }
    runner->code = code;
    runner->isa = isa;
    if (!reference_begin(&runner->exact, code, error)) {
        evaluator_destroy(runner);
        return false;
    }
    *out = runner;
    return true;
}

static void forget_results(evaluator *runner) {
    for (size_t row = 0; runner->owns_numbers && row < runner->result_count; row++) {
        expr_value_clear(&runner->results[row]);
    }
    runner->result_count = 0;
    runner->owns_numbers = false;
    arena_reset(&runner->batch.texts);
    arena_reset(&runner->texts);
}

void evaluator_destroy(evaluator *runner) {
    if (runner == NULL) {
        return;
    }
    forget_results(runner);
    free(runner->results);
    arena_clear(&runner->texts);
    reference_clear(&runner->exact);
    expr_batch_clear(&runner->batch);
    free(runner);
}

static size_t batch_size(size_t count, size_t first) {
    return count - first < LANE_ROWS ? count - first : LANE_ROWS;
}

static size_t mark_unsure_rows(evaluator *runner, size_t count) {
    size_t marked = 0;
    memset(runner->unsure, false, count);
    for (size_t i = 0; i < runner->code->output_count; i++) {
        const lane *output = expr_batch_output(&runner->batch, i);
        for (size_t row = 0; output != NULL && output->flagged && row < count; row++) {
            if ((output->flags[row] & ROW_UNSURE) && !runner->unsure[row]) {
                runner->unsure[row] = true;
                marked++;
            }
        }
    }
    return marked;
}

/* Runs the loops if that is worth it. The rows that are left are marked, and counted. */
static bool try_batch(evaluator *runner, const expr_batch_rows *rows, size_t *left,
                      shf_error *error) {
    if (runner->resting > 0 || rows->count < FEWEST_ROWS || !expr_batch_take(runner->code)) {
        runner->resting -= runner->resting > 0;
        memset(runner->unsure, true, rows->count);
        *left = rows->count;
        return true;
    }
    if (runner->batch.code == NULL &&
        !expr_batch_begin(&runner->batch, runner->code, runner->isa, error)) {
        expr_batch_clear(&runner->batch);
        runner->batch.code = NULL;
        return false;
    }
    expr_batch_run(&runner->batch, rows);
    *left = mark_unsure_rows(runner, rows->count);
    runner->resting = *left > rows->count * 3 / 4 ? RESTING_BATCHES : 0;
    return true;
}

bool evaluate_map(evaluator *runner, const number *inputs, number *outputs, bool *defined,
                  shf_error *error) {
    bool ok = reference_run(&runner->exact, &(reference_row){.numbers = inputs}, error);
    for (size_t i = 0; i < runner->code->output_count; i++) {
        if (ok) {
            number_set(&outputs[i], &reference_output(&runner->exact, i)->number);
        } else {
            number_clear(&outputs[i]);
        }
    }
    if (defined != NULL) {
        *defined = ok;
    }
    return ok || (defined != NULL && runner->exact.work.undefined);
}

/* Unsure rows are written too, and then written again by the reference. */
static void store_outputs(evaluator *runner, number *const *outputs, size_t count) {
    const program *code = runner->code;
    for (size_t i = 0; i < code->output_count; i++) {
        const lane *output = expr_batch_output(&runner->batch, i);
        if (output == NULL) {
            for (size_t row = 0; row < count; row++) {
                number_set(&outputs[row][i], &code->constants[code->outputs[i]].number);
            }
            continue;
        }
        int32_t scale = output->scale;
        for (size_t row = 0; row < count; row++) {
            number_set_decimal(&outputs[row][i], output->digits[row], scale);
        }
    }
}

bool evaluate_map_rows(evaluator *runner, const map_rows *rows, size_t *failed_row,
                       shf_error *error) {
    for (size_t first = 0; first < rows->count; first += LANE_ROWS) {
        expr_batch_rows part = {.count = batch_size(rows->count, first),
                                .numbers = rows->inputs + first};
        size_t left = 0;
        *failed_row = first;
        forget_results(runner);
        if (!try_batch(runner, &part, &left, error)) {
            return false;
        }
        if (left < part.count) {
            store_outputs(runner, rows->outputs + first, part.count);
        }
        if (rows->defined != NULL) {
            memset(rows->defined + first, true, part.count);
        }
        for (size_t row = first; left > 0 && row < first + part.count; row++) {
            bool *defined = rows->defined == NULL ? NULL : &rows->defined[row];
            if (runner->unsure[row - first] &&
                !evaluate_map(runner, rows->inputs[row], rows->outputs[row], defined, error)) {
                *failed_row = row;
                return false;
            }
        }
    }
    return true;
}

/* Also leaves every row to the reference if the one output is a constant, and so has no lane. */
static bool try_batch_on_cells(evaluator *runner, const cell_rows *rows, size_t first,
                               const lane **output, size_t *left, shf_error *error) {
    expr_batch_rows part = {batch_size(rows->count, first), NULL, rows->columns, first};
    if (!try_batch(runner, &part, left, error)) {
        return false;
    }
    *output = *left < part.count ? expr_batch_output(&runner->batch, 0) : NULL;
    if (*output == NULL) {
        memset(runner->unsure, true, part.count);
        *left = part.count;
    }
    return true;
}

/* NULL on failure. */
static const expr_value *evaluate_cells(evaluator *runner, const cell_rows *rows, size_t row,
                                        size_t *failed_row, shf_error *error) {
    *failed_row = row;
    const reference_row inputs = {.columns = rows->columns, .row = row};
    return reference_run(&runner->exact, &inputs, error) ? reference_output(&runner->exact, 0)
                                                         : NULL;
}

bool evaluate_filter(evaluator *runner, const cell_rows *rows, bool *keep, size_t *failed_row,
                     shf_error *error) {
    for (size_t first = 0; first < rows->count; first += LANE_ROWS) {
        size_t count = batch_size(rows->count, first);
        const lane *output = NULL;
        size_t left = 0;
        *failed_row = first;
        forget_results(runner);
        if (!try_batch_on_cells(runner, rows, first, &output, &left, error)) {
            return false;
        }
        for (size_t row = 0; output != NULL && row < count; row++) {
            keep[first + row] = (output->digits[row] != 0) & (output->flags[row] == 0);
        }
        for (size_t row = first; left > 0 && row < first + count; row++) {
            if (runner->unsure[row - first]) {
                const expr_value *value = evaluate_cells(runner, rows, row, failed_row, error);
                if (value == NULL) {
                    return false;
                }
                keep[row] = value->type == EXPR_TRUTH && value->truth;
            }
        }
    }
    return true;
}

/* The reference's own copy lasts only until its next row. */
static bool keep_result(evaluator *runner, size_t row, const expr_value *value, shf_error *error) {
    expr_value *kept = &runner->results[row];
    expr_value_copy(kept, value);
    runner->owns_numbers = runner->owns_numbers || kept->type == EXPR_NUMBER;
    if (kept->type == EXPR_TEXT || kept->type == EXPR_CELL) {
        kept->text = arena_copy(&runner->texts, kept->text);
    }
    return arena_check(&runner->texts, error);
}

static bool evaluate_column_batch(evaluator *runner, const cell_rows *rows, size_t first,
                                  const bool *wanted, size_t *failed_row, shf_error *error) {
    size_t end = first + batch_size(rows->count, first);
    const lane *output = NULL;
    size_t left = 0;
    *failed_row = first;
    if (!try_batch_on_cells(runner, rows, first, &output, &left, error)) {
        return false;
    }
    expr_value *results = runner->results;
    for (size_t row = first; row < end; row++) {
        results[row].type = EXPR_BLANK;
        if (output != NULL) {
            lane_read(output, row - first, &results[row]);
        }
    }
    for (size_t row = first; wanted != NULL && row < end; row++) {
        results[row].type = wanted[row] ? results[row].type : EXPR_BLANK;
    }
    runner->result_count = end;
    for (size_t row = first; left > 0 && row < end; row++) {
        if (runner->unsure[row - first] && (wanted == NULL || wanted[row])) {
            const expr_value *value = evaluate_cells(runner, rows, row, failed_row, error);
            if (value == NULL || !keep_result(runner, row, value, error)) {
                return false;
            }
        }
    }
    return true;
}

bool evaluate_column(evaluator *runner, const cell_rows *rows, const bool *wanted,
                     const expr_value **values, size_t *failed_row, shf_error *error) {
    forget_results(runner);
    *failed_row = 0;
    bool ok = reserve(&runner->results, &runner->result_capacity, rows->count,
                      sizeof *runner->results, error);
    *values = runner->results;
    for (size_t first = 0; ok && first < rows->count; first += LANE_ROWS) {
        ok = evaluate_column_batch(runner, rows, first, wanted, failed_row, error);
    }
    return ok;
}

bool evaluate_terms(evaluator *runner, const cell_rows *rows, size_t row, shf_error *error) {
    const program *code = runner->code;
    bool has_blank = false;
    for (size_t i = 0; i < code->named_input_count; i++) {
        const cell_column *column = &rows->columns[code->inputs[i]];
        has_blank |= column->values != NULL ? counts_as_blank(code, &column->values[row])
                                            : column->cells[row * column->stride].bytes == NULL;
    }
    size_t failed_row = 0;
    runner->exact.work.refuses_blank_terms = true;
    bool ok = !has_blank || evaluate_cells(runner, rows, row, &failed_row, error) != NULL;
    runner->exact.work.refuses_blank_terms = false;
    return ok;
}
