#include "core/algebra/elimination.h"

#include "core/algebra/dense_rank.h"
#include "core/algebra/pivoting.h"
#include "core/base/cancel.h"
#include "core/base/memory.h"
#include "core/base/order.h"

#include <assert.h>
#include <stdlib.h>

enum {
    LEAST_DENSE_FILL = 1024,
    /* A matrix is dense once its best pivot touches one entry in so many. */
    DENSE_SHARE = 16,
    GROWN_ENTRY = 8
};

/* Each step takes a factor of n out of the entry, so there are few. */
static bool make_divisor(elimination *work, pivot at, shf_error *error) {
    work_matrix *table = &work->table;
    number factor = {0};
    bool ok = true;
    pivot other;
    while (ok && find_non_multiple(work, at, &other)) {
        integer_stabiliser(&factor, work_matrix_get(table, at.row, at.column),
                           work_matrix_get(table, other.row, other.column), modulus_of(work));
        ok = other.row != at.row
                 ? work_matrix_add_row(table, at.row, &factor, other.row, error)
                 : work_matrix_add_column(table, at.column, &factor, other.column, error);
    }
    number_clear(&factor);
    return ok;
}

/* Over Q, where the pivot does not divide the entry: both rows are scaled to keep to integers. */
static bool cross_multiply(work_matrix *table, uint32_t row, const number *value, pivot at,
                           shf_error *error) {
    const number *pivot_value = work_matrix_get(table, at.row, at.column);
    number scale = {0};
    number factor = {0};
    integer_gcd(&scale, value, pivot_value);
    integer_divide(&factor, value, &scale);
    integer_divide(&scale, pivot_value, &scale);
    number_negate(&factor, &factor);
    bool ok = work_matrix_multiply_row(table, row, &scale, error) &&
              work_matrix_add_row(table, row, &factor, at.row, error) &&
              work_matrix_make_primitive(table, row, error);
    number_clear(&scale);
    number_clear(&factor);
    return ok;
}

static bool clear_column(elimination *work, pivot at, shf_error *error) {
    work_matrix *table = &work->table;
    const work_matrix_column *column = &table->columns[at.column];
    const number *pivot_value = work_matrix_get(table, at.row, at.column);
    number ideal = {0};
    number cofactor = {0};
    number quotient = {0};
    number factor = {0};
    integer_gcd(&ideal, pivot_value, modulus_of(work));
    integer_cofactor(&cofactor, pivot_value, modulus_of(work));
    number_negate(&cofactor, &cofactor);
    bool ok = true;
    for (size_t i = 0; ok && column->live > 0 && i < column->length; i++) {
        uint32_t row = column->rows[i];
        const number *value = open_entry(table, row, at.column);
        if (value == NULL) {
            continue;
        }
        if (integer_divides(&ideal, value)) {
            integer_divide(&quotient, value, &ideal);
            number_clear(&factor);
            integer_add_product(&factor, &quotient, &cofactor, modulus_of(work));
            ok = work_matrix_add_row(table, row, &factor, at.row, error);
        } else {
            ok = cross_multiply(table, row, value, at, error);
        }
        line_queue_place(&work->rows, row, table->rows[row].live);
    }
    number_clear(&ideal);
    number_clear(&cofactor);
    number_clear(&quotient);
    number_clear(&factor);
    return ok;
}

static bool take_pivot(elimination *work, pivot at, shf_error *error) {
    work_matrix *table = &work->table;
    assert(!table->rows[at.row].retired && !table->columns[at.column].retired);
    work->pivots[work->pivot_count++] = at;
    work_matrix_retire_row(table, at.row);
    line_queue_place(&work->rows, at.row, 0);
    table->columns[at.column].retired = true;
    if (!clear_column(work, at, error)) {
        return false;
    }
    /* No other column has changed. */
    const work_matrix_row *row = &table->rows[at.row];
    for (size_t i = 0; i < row->length; i++) {
        uint32_t column = row->entries[i].column;
        line_queue_place(&work->columns, column, table->columns[column].live);
    }
    return true;
}

/* Where entries stay tiny, as in most complexes, exact pivots remain the quickest. */
static bool is_dense_and_growing(const elimination *work, pivot at) {
    uint64_t fill = fill_of(&work->table, at);
    if (fill < LEAST_DENSE_FILL || work->table.setting.numbers->kind == RING_RESIDUES ||
        fill < (uint64_t)work->rows.waiting * work->columns.waiting / DENSE_SHARE) {
        return false;
    }
    const number grown = number_decimal(GROWN_ENTRY, 0);
    const work_matrix_row *row = &work->table.rows[at.row];
    bool has_grown = false;
    for (size_t i = 0; !has_grown && i < row->length; i++) {
        has_grown = integer_compare_sizes(&row->entries[i].value, &grown) >= 0;
    }
    return has_grown;
}

static bool run_round(elimination *work, pivot_rule rule, shf_error *error) {
    const work_matrix *table = &work->table;
    for (size_t column = table->column_count; column-- > 0;) {
        line_queue_place(&work->columns, (uint32_t)column, table->columns[column].live);
    }
    bool ok = true;
    pivot at;
    while (ok && find_pivot(work, rule, &at)) {
        if (work->goal == FOR_RANK && dense_rank_pays(work, fill_of(table, at))) {
            return dense_rank_finish(work, error);
        }
        if (work->goal == FOR_RANK && is_dense_and_growing(work, at)) {
            work->stopped_early = true;
            break;
        }
        ok = cancel_check(error) && (rule != ANY_ENTRY || make_divisor(work, at, error)) &&
             take_pivot(work, at, error);
    }
    work->has_remainder = false;
    for (size_t column = 0; column < table->column_count; column++) {
        work->has_remainder = work->has_remainder || table->columns[column].live > 0;
    }
    return ok;
}

bool eliminate(elimination *work, const matrix *source, const bool *left_out,
               const algebra *setting, elimination_goal goal, shf_error *error) {
    *work = (elimination){.goal = goal};
    size_t rows = source->row_count;
    size_t columns = source->column_count;
    if (!work_matrix_init(&work->table, source, left_out, setting, goal == FOR_LOG, error) ||
        !line_queue_init(&work->columns, columns, rows, error) ||
        !line_queue_init(&work->rows, rows, columns, error)) {
        return false;
    }
    work->pivots = allocate(smaller(rows, columns), sizeof *work->pivots, error);
    bool ok = work->pivots != NULL;
    for (uint32_t row = 0; ok && row < rows; row++) {
        line_queue_place(&work->rows, row, work->table.rows[row].live);
    }
    ok = ok && run_round(work, UNITS, error);
    work->unit_count = work->pivot_count;
    ok = ok && (!work->has_remainder || work->stopped_early || run_round(work, DIVISORS, error));
    while (ok && work->has_remainder && setting->numbers->kind == RING_RESIDUES) {
        ok = run_round(work, ANY_ENTRY, error);
    }
    return ok;
}

void elimination_clear(elimination *work) {
    work_matrix_clear(&work->table);
    line_queue_clear(&work->rows);
    line_queue_clear(&work->columns);
    free(work->pivots);
    *work = (elimination){0};
}

const number *elimination_pivot_value(const elimination *work, size_t index) {
    return work_matrix_get(&work->table, work->pivots[index].row, work->pivots[index].column);
}

void elimination_pivot_ideal(const elimination *work, size_t index, number *ideal) {
    integer_gcd(ideal, elimination_pivot_value(work, index), modulus_of(work));
}

/* The product of the pivots, with the scaling of their rows undone. */
bool elimination_minor(const elimination *work, number *minor, shf_error *error) {
    const work_matrix *table = &work->table;
    number *diagonal = allocate(table->row_count, sizeof *diagonal, error);
    if (diagonal == NULL) {
        return false;
    }
    for (size_t i = 0; i < work->pivot_count; i++) {
        number_set(&diagonal[work->pivots[i].row], elimination_pivot_value(work, i));
    }
    for (size_t i = table->log_length; i-- > 0;) {
        const line_operation *step = &table->log[i];
        if (step->kind == SCALE_ROW) {
            number_divide(&diagonal[step->target], &diagonal[step->target], &step->factor);
        }
    }
    number_set_int64(minor, 1);
    bool ok = true;
    for (size_t i = 0; ok && i < work->pivot_count; i++) {
        number_multiply(minor, minor, &diagonal[work->pivots[i].row]);
        ok = algebra_check_size(minor, error);
    }
    number_abs(minor, minor);
    number_normalise(minor);
    numbers_free(diagonal, table->row_count);
    return ok;
}
