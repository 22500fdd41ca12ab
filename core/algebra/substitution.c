#include "core/algebra/substitution.h"

#include "core/base/memory.h"

#include <stdlib.h>

/* A vector on which the logged operations are replayed. */
typedef struct replayed_vector {
    const work_matrix *table;
    number *values;
    int64_t growth; /* of the bytes that its big numbers take */
} replayed_vector;

/* Charges the budgets for a value that held `before` bytes of the heap. */
static bool charge(replayed_vector *vector, const number *value, uint64_t before,
                   shf_error *error) {
    vector->growth += (int64_t)heap_bytes_of(value) - (int64_t)before;
    return algebra_check_size(value, error) &&
           (vector->growth < 0 ||
            algebra_check_fill(&vector->table->setting, (uint64_t)vector->growth, error));
}

/* Applies one operation; adding goes from `from` to `to`. */
static bool apply_step(replayed_vector *vector, const line_operation *step, uint32_t from,
                       uint32_t to, shf_error *error) {
    number *value = &vector->values[to];
    uint64_t before = heap_bytes_of(value);
    if (step->kind == SCALE_ROW) {
        number_multiply(value, value, &step->factor);
    } else if (number_sign(&vector->values[from]) != 0) {
        algebra_add_product(&vector->table->setting, value, &step->factor, &vector->values[from]);
    }
    return charge(vector, value, before, error);
}

bool reduce_right_side(const elimination *work, number *right, shf_error *error) {
    replayed_vector vector = {.table = &work->table, .values = right};
    bool ok = true;
    for (size_t i = 0; ok && i < work->table.log_length; i++) {
        const line_operation *step = &work->table.log[i];
        if (step->kind != ADD_COLUMN) {
            ok = apply_step(&vector, step, step->source, step->target, error);
        }
    }
    return ok;
}

bool restore_weights(const elimination *work, number *weights, shf_error *error) {
    replayed_vector vector = {.table = &work->table, .values = weights};
    bool ok = true;
    for (size_t i = work->table.log_length; ok && i-- > 0;) {
        const line_operation *step = &work->table.log[i];
        if (step->kind != ADD_COLUMN) {
            ok = apply_step(&vector, step, step->target, step->source, error);
        }
    }
    return ok;
}

static matrix_row row_of_pivot(const elimination *work, size_t index) {
    const work_matrix_row *row = &work->table.rows[work->pivots[index].row];
    return (matrix_row){row->entries, row->length};
}

/* Divides a value by a pivot that divides it in the ring. */
static void divide_by_pivot(const elimination *work, size_t index, number *value) {
    const ring *numbers = work->table.setting.numbers;
    const number *divisor = elimination_pivot_value(work, index);
    if (numbers->kind == RING_RATIONALS) {
        number_divide(value, value, divisor);
        number_normalise(value);
        return;
    }
    number quotient = {0};
    number cofactor = {0};
    elimination_pivot_ideal(work, index, &quotient);
    integer_divide(&quotient, value, &quotient);
    integer_cofactor(&cofactor, divisor, &numbers->modulus);
    number_clear(value);
    integer_add_product(value, &quotient, &cofactor, &numbers->modulus);
    number_clear(&quotient);
    number_clear(&cofactor);
}

bool substitute_back(const elimination *work, const number *right, number *unknowns,
                     shf_error *error) {
    const work_matrix *table = &work->table;
    size_t steps = table->log_length;
    replayed_vector vector = {.table = table, .values = unknowns};
    bool ok = true;
    for (size_t index = work->pivot_count; ok && index-- > 0;) {
        number *unknown = &unknowns[work->pivots[index].column];
        number known = {0};
        number_clear(unknown);
        matrix_add_dot(&known, row_of_pivot(work, index), unknowns, &table->setting);
        ok = algebra_check_size(&known, error);
        number_subtract(unknown, &right[work->pivots[index].row], &known);
        number_clear(&known);
        if (ok) {
            divide_by_pivot(work, index, unknown);
        }
        ok = ok && charge(&vector, unknown, 0, error);

        /* Earlier pivots' rows are in the unknowns as they were before these column operations. */
        for (; ok && steps > 0 && table->log[steps - 1].retired_rows >= index; steps--) {
            const line_operation *step = &table->log[steps - 1];
            if (step->kind == ADD_COLUMN) {
                ok = apply_step(&vector, step, step->target, step->source, error);
            }
        }
    }
    return ok;
}

bool solve_eliminated(const elimination *work, number *right, number *unknowns, shf_error *error) {
    return reduce_right_side(work, right, error) && substitute_back(work, right, unknowns, error);
}

bool solve_transposed(const elimination *work, number *sums, number *weights, shf_error *error) {
    for (size_t row = 0; row < work->table.row_count; row++) {
        number_clear(&weights[row]);
    }
    number factor = {0};
    bool ok = true;
    for (size_t index = 0; ok && index < work->pivot_count; index++) {
        number *weight = &weights[work->pivots[index].row];
        number_set(weight, &sums[work->pivots[index].column]);
        divide_by_pivot(work, index, weight);
        number_negate(&factor, weight);
        matrix_add_multiple(sums, &factor, row_of_pivot(work, index), &work->table.setting);
        ok = algebra_check_size(weight, error);
    }
    number_clear(&factor);
    return ok && restore_weights(work, weights, error);
}

/* Appends the row that gives a pivot's unknown in terms of the free ones. */
static bool express_pivot(matrix *terms, const elimination *work, size_t index,
                          const uint32_t *row_of_unknown, shf_error *error) {
    const algebra *setting = &work->table.setting;
    matrix_row row = row_of_pivot(work, index);
    number factor = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < row.count; i++) {
        uint32_t column = row.entries[i].column;
        if (column != work->pivots[index].column) {
            number_negate(&factor, &row.entries[i].value);
            divide_by_pivot(work, index, &factor);
            ok = matrix_add_row(terms, &factor, terms, row_of_unknown[column], 0, setting, error);
        }
    }
    number_clear(&factor);
    return ok && matrix_end_row(terms, setting, error);
}

/* Gives every unknown a row of `terms`, whose columns are the free unknowns. */
static bool express_unknowns(matrix *terms, const elimination *work, const bool *left_out,
                             uint32_t *row_of_unknown, shf_error *error) {
    const work_matrix *table = &work->table;
    bool ok = true;
    for (size_t column = 0; ok && column < table->column_count; column++) {
        if (table->columns[column].retired) {
            continue;
        }
        row_of_unknown[column] = (uint32_t)terms->row_count;
        if (left_out == NULL || !left_out[column]) {
            ok = matrix_add(terms, terms->column_count++, &INTEGER_ONE, error);
        }
        ok = ok && matrix_end_row(terms, &table->setting, error);
    }
    for (size_t index = work->pivot_count; ok && index-- > 0;) {
        row_of_unknown[work->pivots[index].column] = (uint32_t)terms->row_count;
        ok = express_pivot(terms, work, index, row_of_unknown, error);
    }
    return ok;
}

bool kernel_basis(matrix *basis, const elimination *work, const bool *left_out, shf_error *error) {
    const work_matrix *table = &work->table;
    uint32_t *row_of_unknown = allocate(table->column_count, sizeof *row_of_unknown, error);
    matrix terms = {0};
    matrix in_order = {0};
    bool ok =
        row_of_unknown != NULL && express_unknowns(&terms, work, left_out, row_of_unknown, error);
    in_order.column_count = terms.column_count;
    for (size_t column = 0; ok && column < table->column_count; column++) {
        ok = matrix_add_row(&in_order, &INTEGER_ONE, &terms, row_of_unknown[column], 0,
                            &table->setting, error) &&
             matrix_end_row(&in_order, &table->setting, error);
    }
    matrix_clear(&terms);
    ok = ok && matrix_transpose(basis, &in_order, error);
    matrix_clear(&in_order);
    free(row_of_unknown);
    return ok;
}
