#include "core/algebra/elimination.h"

#include "core/base/memory.h"

#include <stdlib.h>

#define NO_ROW UINT32_MAX

/* What a round of elimination accepts as a pivot. */
typedef enum pivot_rule {
    UNITS,
    DIVISORS, /* an entry that divides the rest of its row and column */
    ANY_ENTRY /* over Z/n, where adding rows and columns makes any entry such a divisor */
} pivot_rule;

static const number *modulus_of(const elimination *work) {
    return &work->table.setting.numbers->modulus;
}

static bool over_rationals(const elimination *work) {
    return work->table.setting.numbers->kind == RING_RATIONALS;
}

static bool is_unit(const elimination *work, const number *value) {
    if (integer_is_sign(value) || over_rationals(work)) {
        return true;
    }
    number ideal = {0};
    integer_gcd(&ideal, value, modulus_of(work));
    bool unit = integer_is_one(&ideal);
    number_clear(&ideal);
    return unit;
}

/* The entry of a row that is still being reduced; NULL if there is none. */
static const number *open_entry(const tableau *table, uint32_t row, uint32_t column) {
    const tableau_row *held = &table->rows[row];
    return held->retired || held->live == 0 ? NULL : tableau_get(table, row, column);
}

/* The shortest row with a unit in this column, since it causes the least fill-in. */
static uint32_t choose_unit(const elimination *work, uint32_t column) {
    const tableau *table = &work->table;
    const tableau_column *candidates = &table->columns[column];
    uint32_t best = NO_ROW;
    const number *best_value = NULL;
    uint64_t least_cost = UINT64_MAX;
    for (size_t i = 0; i < candidates->length; i++) {
        uint32_t row = candidates->rows[i];
        uint64_t cost = table->rows[row].live;
        const number *value = cost <= least_cost ? open_entry(table, row, column) : NULL;
        if (value == NULL) {
            continue;
        }
        /* Over Q, any other pivot than 1 or -1 also makes coefficients grow. */
        cost *= over_rationals(work) && !integer_is_sign(value) ? 2 : 1;
        bool better = best_value == NULL || cost < least_cost ||
                      (cost == least_cost && integer_compare_sizes(value, best_value) < 0);
        if (better && is_unit(work, value)) {
            best = row;
            best_value = value;
            least_cost = cost;
        }
    }
    return best;
}

/* The row whose entry in this column has the most multiples; of several, the shortest. */
static uint32_t choose_divisor(const elimination *work, uint32_t column) {
    const tableau *table = &work->table;
    const tableau_column *candidates = &table->columns[column];
    uint32_t best = NO_ROW;
    number least = {0};
    number ideal = {0};
    for (size_t i = 0; i < candidates->length; i++) {
        uint32_t row = candidates->rows[i];
        const number *value = open_entry(table, row, column);
        if (value == NULL) {
            continue;
        }
        integer_gcd(&ideal, value, modulus_of(work));
        int order = best == NO_ROW ? -1 : number_compare(&ideal, &least);
        if (order < 0 || (order == 0 && table->rows[row].live < table->rows[best].live)) {
            best = row;
            number_set(&least, &ideal);
        }
    }
    number_clear(&least);
    number_clear(&ideal);
    return best;
}

/* Finds an entry in the column or row of `at` that is no multiple of the entry there. */
static bool find_non_multiple(const elimination *work, pivot at, pivot *other) {
    const tableau *table = &work->table;
    const tableau_column *column = &table->columns[at.column];
    const tableau_row *row = &table->rows[at.row];
    number ideal = {0};
    integer_gcd(&ideal, tableau_get(table, at.row, at.column), modulus_of(work));
    bool found = false;
    for (size_t i = 0; !found && i < column->length; i++) {
        const number *value = open_entry(table, column->rows[i], at.column);
        found = value != NULL && !integer_divides(&ideal, value);
        *other = (pivot){column->rows[i], at.column};
    }
    for (size_t i = 0; !found && i < row->length; i++) {
        found = !integer_divides(&ideal, &row->entries[i].value);
        *other = (pivot){at.row, row->entries[i].column};
    }
    number_clear(&ideal);
    return found;
}

/* Each step takes a factor of n out of the entry, so there are few. */
static bool make_divisor(elimination *work, pivot at, shf_error *error) {
    tableau *table = &work->table;
    number factor = {0};
    bool ok = true;
    pivot other;
    while (ok && find_non_multiple(work, at, &other)) {
        integer_stabiliser(&factor, tableau_get(table, at.row, at.column),
                           tableau_get(table, other.row, other.column), modulus_of(work));
        ok = other.row != at.row
                 ? tableau_add_row(table, at.row, &factor, other.row, error)
                 : tableau_add_column(table, at.column, &factor, other.column, error);
    }
    number_clear(&factor);
    return ok;
}

static bool note_if_lone(elimination *work, uint32_t row, shf_error *error) {
    if (work->table.rows[row].live != 1) {
        return true;
    }
    if (!reserve(&work->lone_rows, &work->lone_capacity, work->lone_count + 1,
                 sizeof *work->lone_rows, error)) {
        return false;
    }
    work->lone_rows[work->lone_count++] = row;
    return true;
}

/* Over Q, where the pivot does not divide the entry: both rows are scaled to keep to integers. */
static bool cross_multiply(tableau *table, uint32_t row, const number *value, pivot at,
                           shf_error *error) {
    const number *pivot_value = tableau_get(table, at.row, at.column);
    number scale = {0};
    number factor = {0};
    integer_gcd(&scale, value, pivot_value);
    integer_divide(&factor, value, &scale);
    integer_divide(&scale, pivot_value, &scale);
    number_negate(&factor, &factor);
    bool ok = tableau_multiply_row(table, row, &scale, error) &&
              tableau_add_row(table, row, &factor, at.row, error) &&
              tableau_make_primitive(table, row, error);
    number_clear(&scale);
    number_clear(&factor);
    return ok;
}

static bool clear_column(elimination *work, pivot at, shf_error *error) {
    tableau *table = &work->table;
    const tableau_column *column = &table->columns[at.column];
    const number *pivot_value = tableau_get(table, at.row, at.column);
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
            ok = tableau_add_row(table, row, &factor, at.row, error);
        } else {
            ok = cross_multiply(table, row, value, at, error);
        }
        ok = ok && note_if_lone(work, row, error);
    }
    number_clear(&ideal);
    number_clear(&cofactor);
    number_clear(&quotient);
    number_clear(&factor);
    return ok;
}

static bool take_pivot(elimination *work, pivot at, shf_error *error) {
    tableau *table = &work->table;
    work->pivots[work->pivot_count++] = at;
    tableau_retire_row(table, at.row);
    table->columns[at.column].retired = true;
    if (!clear_column(work, at, error)) {
        return false;
    }
    /* No other column has changed. */
    const tableau_row *row = &table->rows[at.row];
    for (size_t i = 0; i < row->length; i++) {
        uint32_t column = row->entries[i].column;
        column_queue_place(&work->queue, column, table->columns[column].live);
    }
    return true;
}

static bool find_lone_unit(elimination *work, pivot *at) {
    while (work->lone_count > 0) {
        at->row = work->lone_rows[--work->lone_count];
        const tableau_row *row = &work->table.rows[at->row];
        if (row->retired || row->live != 1) {
            continue;
        }
        const matrix_entry *held = row->entries;
        while (integer_is_zero(&held->value)) {
            held++;
        }
        if (is_unit(work, &held->value)) {
            at->column = held->column;
            return true;
        }
    }
    return false;
}

/* A column that has no pivot now is looked at again when it changes. */
static bool find_pivot(elimination *work, pivot_rule rule, pivot *at) {
    if (find_lone_unit(work, at)) {
        return true;
    }
    pivot other;
    while (column_queue_take(&work->queue, &at->column)) {
        at->row = rule == UNITS ? choose_unit(work, at->column) : choose_divisor(work, at->column);
        if (at->row != NO_ROW && (rule != DIVISORS || !find_non_multiple(work, *at, &other))) {
            return true;
        }
    }
    return false;
}

static bool run_round(elimination *work, pivot_rule rule, shf_error *error) {
    const tableau *table = &work->table;
    for (size_t column = table->column_count; column-- > 0;) {
        column_queue_place(&work->queue, (uint32_t)column, table->columns[column].live);
    }
    bool ok = true;
    pivot at;
    while (ok && find_pivot(work, rule, &at)) {
        ok = (rule != ANY_ENTRY || make_divisor(work, at, error)) && take_pivot(work, at, error);
    }
    work->has_remainder = false;
    for (size_t column = 0; column < table->column_count; column++) {
        work->has_remainder = work->has_remainder || table->columns[column].live > 0;
    }
    return ok;
}

bool eliminate(elimination *work, const matrix *source, const bool *left_out,
               const algebra *setting, bool logs, shf_error *error) {
    *work = (elimination){0};
    size_t rows = source->row_count;
    size_t columns = source->column_count;
    if (!tableau_init(&work->table, source, left_out, setting, logs, error) ||
        !column_queue_init(&work->queue, columns, rows, error)) {
        return false;
    }
    work->pivots = allocate(rows < columns ? rows : columns, sizeof *work->pivots, error);
    bool ok = work->pivots != NULL;
    for (uint32_t row = 0; ok && row < rows; row++) {
        ok = note_if_lone(work, row, error);
    }
    ok = ok && run_round(work, UNITS, error);
    work->unit_count = work->pivot_count;
    ok = ok && (!work->has_remainder || run_round(work, DIVISORS, error));
    while (ok && work->has_remainder && setting->numbers->kind == RING_RESIDUES) {
        ok = run_round(work, ANY_ENTRY, error);
    }
    return ok;
}

void elimination_clear(elimination *work) {
    tableau_clear(&work->table);
    column_queue_clear(&work->queue);
    free(work->pivots);
    free(work->lone_rows);
    *work = (elimination){0};
}

const number *elimination_pivot_value(const elimination *work, size_t index) {
    return tableau_get(&work->table, work->pivots[index].row, work->pivots[index].column);
}

void elimination_pivot_ideal(const elimination *work, size_t index, number *ideal) {
    integer_gcd(ideal, elimination_pivot_value(work, index), modulus_of(work));
}

/* The product of the pivots, with the scaling of their rows undone. */
bool elimination_minor(const elimination *work, number *minor, shf_error *error) {
    const tableau *table = &work->table;
    number *diagonal = allocate(table->row_count, sizeof *diagonal, error);
    if (diagonal == NULL) {
        return false;
    }
    for (size_t i = 0; i < work->pivot_count; i++) {
        number_set(&diagonal[work->pivots[i].row], elimination_pivot_value(work, i));
    }
    for (size_t i = table->log_length; i-- > 0;) {
        const operation *step = &table->log[i];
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
