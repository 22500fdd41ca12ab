/* The normal equations, bordered by the constraints, and solved by elimination. */
#include "core/algebra/fit/least_squares.h"

#include "core/base/memory.h"

#include <stdlib.h>

enum {
    /* A grid of 200 unknowns can already have an optimum of 100 digits. */
    SMALL_GROUP = 500,
    FEW_SPARE_ROWS = 50
};

static const number MINUS_TWO = {.digits = -2};

void least_squares_multiplier(number *out, const fit_row *row, const number *residual) {
    number_multiply(out, residual, row->weight);
    number_multiply(out, out, &MINUS_TWO);
}

static uint32_t leader_of(uint32_t *leaders, uint32_t unknown) {
    while (leaders[unknown] != unknown) {
        unknown = leaders[unknown] = leaders[leaders[unknown]];
    }
    return unknown;
}

bool least_squares_looks_short(const fit_problem *problem, bool *is_short, shf_error *error) {
    size_t count = problem->left->column_count;
    uint32_t *leaders = allocate(2 * count, sizeof *leaders, error);
    if (leaders == NULL) {
        return false;
    }
    uint32_t *sizes = leaders + count;
    for (uint32_t i = 0; i < count; i++) {
        leaders[i] = i;
    }
    size_t links = 0;
    for (size_t row = 0; row < problem->left->row_count; row++) {
        matrix_row terms = matrix_row_at(problem->left, row);
        links += problem->roles[row] == ROW_OBSERVED;
        for (size_t i = 1; i < terms.count; i++) {
            uint32_t leader = leader_of(leaders, terms.entries[0].column);
            leaders[leader_of(leaders, terms.entries[i].column)] = leader;
        }
    }
    *is_short = true;
    for (uint32_t i = 0; links > count + FEW_SPARE_ROWS && i < count; i++) {
        *is_short &= ++sizes[leader_of(leaders, i)] <= SMALL_GROUP;
    }
    free(leaders);
    return true;
}

/* The derivative by one unknown. After the unknowns comes -y / 2 for each equation. */
static bool add_derivative(matrix *system, number *right, const fit_problem *problem,
                           matrix_row column, shf_error *error) {
    const algebra *setting = &problem->setting;
    number factor = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < column.count; i++) {
        size_t row = column.entries[i].column;
        if (problem->roles[row] == ROW_EQUAL) {
            ok = matrix_add(system, problem->left->column_count + row, &column.entries[i].value,
                            error);
        } else if (problem->roles[row] == ROW_OBSERVED) {
            number_multiply(&factor, &column.entries[i].value, problem->rows[row].weight);
            algebra_add_product(setting, right, &factor, &problem->rows[row].right);
            ok = matrix_add_row(system, &factor, problem->left, row, 0, setting, error);
        }
    }
    number_clear(&factor);
    return ok && matrix_end_row(system, setting, error);
}

static bool build_system(matrix *system, number *right, const fit_problem *problem,
                         shf_error *error) {
    const matrix *left = problem->left;
    matrix columns = {0};
    bool ok = matrix_transpose(&columns, left, error);
    for (size_t i = 0; ok && i < left->column_count; i++) {
        ok = add_derivative(system, &right[i], problem, matrix_row_at(&columns, i), error);
    }
    matrix_clear(&columns);
    for (size_t row = 0; ok && row < left->row_count; row++) {
        if (problem->roles[row] == ROW_EQUAL) {
            number_set(&right[system->row_count], &problem->rows[row].right);
            ok = matrix_add_row(system, &INTEGER_ONE, left, row, 0, &problem->setting, error) &&
                 matrix_end_row(system, &problem->setting, error);
        }
    }
    return ok;
}

bool least_squares_exactly(fit_answer *answer, const fit_problem *problem, bool *exists,
                           shf_error *error) {
    size_t size = answer->unknown_count + answer->row_count;
    matrix system = {.column_count = size};
    number *right = allocate(size, sizeof *right, error);
    solution solved = {0};
    bool ok = right != NULL && build_system(&system, right, problem, error) &&
              solve(&solved, &system, right, &problem->setting, error);
    *exists = ok && solved.exists;
    if (*exists) {
        fit_copy(answer->point, solved.values, answer->unknown_count);
    }
    for (size_t row = 0; *exists && row < answer->row_count; row++) {
        number *multiplier = &answer->multipliers[row];
        if (problem->roles[row] == ROW_OBSERVED) {
            fit_residual(multiplier, problem, row, answer->point);
            least_squares_multiplier(multiplier, &problem->rows[row], multiplier);
        } else {
            number_multiply(multiplier, &solved.values[answer->unknown_count + row], &MINUS_TWO);
        }
    }
    solution_clear(&solved);
    numbers_free(right, size);
    matrix_clear(&system);
    return ok;
}
