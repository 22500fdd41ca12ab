#include "core/algebra/pivoting.h"

#define NONE UINT32_MAX

/* The best unit so far in one row or column. */
typedef struct pivot_candidate {
    uint32_t line; /* the column or row that crosses it there */
    uint64_t cost;
    const number *value;
} pivot_candidate;

static const pivot_candidate NO_CANDIDATE = {NONE, UINT64_MAX, NULL};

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

/* The unit whose crossing line has the fewest entries causes the least fill-in. */
static void consider(const elimination *work, pivot_candidate *best, uint32_t line,
                     uint64_t entries, const number *value) {
    /* Over Q, any other pivot than 1 or -1 also makes coefficients grow. */
    uint64_t cost = over_rationals(work) && !integer_is_sign(value) ? 2 * entries : entries;
    bool better = best->value == NULL || cost < best->cost ||
                  (cost == best->cost && integer_compare_sizes(value, best->value) < 0);
    if (better && is_unit(work, value)) {
        *best = (pivot_candidate){line, cost, value};
    }
}

static uint32_t choose_unit_in_column(const elimination *work, uint32_t index) {
    const work_matrix *table = &work->table;
    const work_matrix_column *column = &table->columns[index];
    pivot_candidate best = NO_CANDIDATE;
    for (size_t i = 0; i < column->length; i++) {
        uint32_t row = column->rows[i];
        uint32_t entries = table->rows[row].live;
        const number *value = entries <= best.cost ? open_entry(table, row, index) : NULL;
        if (value != NULL) {
            consider(work, &best, row, entries, value);
        }
    }
    return best.line;
}

static uint32_t choose_unit_in_row(const elimination *work, uint32_t index) {
    const work_matrix_row *row = &work->table.rows[index];
    pivot_candidate best = NO_CANDIDATE;
    for (size_t i = 0; i < row->length; i++) {
        const matrix_entry *held = &row->entries[i];
        if (!integer_is_zero(&held->value)) {
            consider(work, &best, held->column, work->table.columns[held->column].live,
                     &held->value);
        }
    }
    return best.line;
}

/* The row whose entry in this column has the most multiples; of several, the shortest. */
static uint32_t choose_divisor(const elimination *work, uint32_t column) {
    const work_matrix *table = &work->table;
    const work_matrix_column *candidates = &table->columns[column];
    uint32_t best = NONE;
    number least = {0};
    number ideal = {0};
    for (size_t i = 0; i < candidates->length; i++) {
        uint32_t row = candidates->rows[i];
        const number *value = open_entry(table, row, column);
        if (value == NULL) {
            continue;
        }
        integer_gcd(&ideal, value, modulus_of(work));
        int order = best == NONE ? -1 : number_compare(&ideal, &least);
        if (order < 0 || (order == 0 && table->rows[row].live < table->rows[best].live)) {
            best = row;
            number_set(&least, &ideal);
        }
    }
    number_clear(&least);
    number_clear(&ideal);
    return best;
}

bool find_non_multiple(const elimination *work, pivot at, pivot *other) {
    const work_matrix *table = &work->table;
    const work_matrix_column *column = &table->columns[at.column];
    const work_matrix_row *row = &table->rows[at.row];
    number ideal = {0};
    integer_gcd(&ideal, work_matrix_get(table, at.row, at.column), modulus_of(work));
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

static bool take_shortest_row(elimination *work, pivot *at) {
    while (line_queue_take(&work->rows, &at->row)) {
        at->column = choose_unit_in_row(work, at->row);
        if (at->column != NONE) {
            return true;
        }
    }
    return false;
}

static bool take_shortest_column(elimination *work, pivot_rule rule, pivot *at) {
    pivot other;
    while (line_queue_take(&work->columns, &at->column)) {
        at->row = rule == UNITS ? choose_unit_in_column(work, at->column)
                                : choose_divisor(work, at->column);
        if (at->row != NONE && (rule != DIVISORS || !find_non_multiple(work, *at, &other))) {
            return true;
        }
    }
    return false;
}

uint64_t fill_of(const work_matrix *table, pivot at) {
    return (uint64_t)(table->rows[at.row].live - 1) * (table->columns[at.column].live - 1);
}

bool find_pivot(elimination *work, pivot_rule rule, pivot *at) {
    const work_matrix *table = &work->table;
    if (!take_shortest_row(work, at)) {
        return take_shortest_column(work, rule, at);
    }
    /* A row of two entries only moves one column into another, and makes no row longer. */
    pivot rival;
    if (table->rows[at->row].live <= 2 || !take_shortest_column(work, rule, &rival)) {
        return true;
    }
    if (fill_of(table, rival) < fill_of(table, *at)) {
        line_queue_place(&work->rows, at->row, table->rows[at->row].live);
        *at = rival;
    } else {
        line_queue_place(&work->columns, rival.column, table->columns[rival.column].live);
    }
    return true;
}
