#include "core/algebra/solve.h"

#include "core/algebra/smith.h"
#include "core/algebra/substitution.h"
#include "core/base/memory.h"

/* A system after elimination. */
typedef struct reduced_system {
    elimination work;
    number *right;
    size_t row_count;
} reduced_system;

static bool find_answer(solution *answer, const matrix *left, const number *right,
                        const algebra *setting, shf_error *error);

static bool reduce_system(reduced_system *system, const matrix *left, const number *right,
                          const algebra *setting, shf_error *error) {
    system->row_count = left->row_count;
    system->right = allocate(left->row_count, sizeof *system->right, error);
    if (system->right == NULL) {
        return false;
    }
    for (size_t row = 0; row < left->row_count; row++) {
        number_set(&system->right[row], &right[row]);
        integer_centre(&system->right[row], &setting->numbers->modulus);
    }
    return eliminate(&system->work, left, NULL, setting, FOR_LOG, error) &&
           reduce_right_side(&system->work, system->right, error);
}

static void reduced_system_clear(reduced_system *system) {
    numbers_free(system->right, system->row_count);
    elimination_clear(&system->work);
}

static bool start_answer(solution *answer, bool exists, size_t count, shf_error *error) {
    answer->exists = exists;
    answer->count = count;
    answer->values = allocate(count, sizeof *answer->values, error);
    return answer->values != NULL;
}

/* Finds a reduced equation whose coefficients are multiples of `ideal` and whose right side is not.
 */
static bool find_contradiction(const reduced_system *system, size_t *row, number *ideal) {
    const elimination *work = &system->work;
    number_set(ideal, &work->table.setting.numbers->modulus);
    for (*row = 0; *row < system->row_count; (*row)++) {
        if (work->table.rows[*row].live == 0 && number_sign(&system->right[*row]) != 0) {
            return true;
        }
    }
    for (size_t i = work->unit_count; i < work->pivot_count; i++) {
        *row = work->pivots[i].row;
        elimination_pivot_ideal(work, i, ideal);
        if (!integer_divides(ideal, &system->right[*row])) {
            return true;
        }
    }
    return false;
}

/* Gives `answer` a certificate if one reduced equation has no solution, and else leaves it empty.
 */
static bool refute(solution *answer, const reduced_system *system, shf_error *error) {
    const ring *numbers = system->work.table.setting.numbers;
    size_t row = 0;
    if (!find_contradiction(system, &row, &answer->modulus)) {
        number_clear(&answer->modulus);
        return true;
    }
    if (!start_answer(answer, false, system->row_count, error)) {
        return false;
    }
    number_set_int64(&answer->values[row], 1);
    if (numbers->kind == RING_RESIDUES) {
        integer_divide(&answer->values[row], &numbers->modulus, &answer->modulus);
        number_set(&answer->modulus, &numbers->modulus);
    }
    return restore_weights(&system->work, answer->values, error);
}

/* Scales a certificate's weights to integers. */
static bool clear_denominators(solution *answer, shf_error *error) {
    number multiple = INTEGER_ONE;
    bool ok = true;
    for (size_t i = 0; ok && i < answer->count; i++) {
        integer_include_denominator(&multiple, &answer->values[i]);
        ok = algebra_check_size(&multiple, error);
    }
    for (size_t i = 0; ok && i < answer->count; i++) {
        number_multiply(&answer->values[i], &answer->values[i], &multiple);
        number_normalise(&answer->values[i]);
    }
    number_clear(&multiple);
    return ok;
}

static bool holds_integers(const solution *answer) {
    bool integers = true;
    for (size_t i = 0; i < answer->count; i++) {
        integers = integers && number_is_integer(&answer->values[i]);
    }
    return integers;
}

/*
 * Equations with a rational solution have an integer one just if they have one modulo a maximal
 * minor D. Given its free unknowns, the others are integers by Cramer's rule.
 */
static bool solve_in_integers(solution *answer, const matrix *left, const number *right,
                              const reduced_system *rational, shf_error *error) {
    const elimination *work = &rational->work;
    ring residues = {.kind = RING_RESIDUES};
    const algebra setting = {&residues, work->table.setting.budget};
    bool ok = start_answer(answer, true, left->column_count, error) &&
              substitute_back(work, rational->right, answer->values, error);
    if (ok && !holds_integers(answer)) {
        solution_clear(answer);
        ok = elimination_minor(work, &residues.modulus, error) &&
             find_answer(answer, left, right, &setting, error) &&
             (!answer->exists || substitute_back(work, rational->right, answer->values, error));
    }
    answer->freedom = left->column_count - work->pivot_count;
    ring_clear(&residues);
    return ok;
}

/* Over Z: solves the reduced equations that have no pivot. */
static bool solve_remainder(solution *answer, const reduced_system *system, shf_error *error) {
    const work_matrix *table = &system->work.table;
    const ring rationals = {.kind = RING_RATIONALS};
    const algebra setting = {&rationals, table->setting.budget};
    number *right = allocate(system->row_count, sizeof *right, error);
    for (size_t row = 0; right != NULL && row < system->row_count; row++) {
        if (!table->rows[row].retired) {
            number_set(&right[row], &system->right[row]);
        }
    }
    matrix left = {0};
    reduced_system rational = {0};
    bool ok = right != NULL && work_matrix_remainder(table, &left, error) &&
              reduce_system(&rational, &left, right, &setting, error) &&
              refute(answer, &rational, error);
    if (ok && answer->values != NULL) {
        ok = clear_denominators(answer, error);
    } else if (ok) {
        ok = solve_in_integers(answer, &left, right, &rational, error);
    }
    reduced_system_clear(&rational);
    matrix_clear(&left);
    numbers_free(right, system->row_count);
    return ok;
}

/* Solves a system in which no single reduced equation is a contradiction. */
static bool solve_reduced(solution *answer, const reduced_system *system, shf_error *error) {
    const elimination *work = &system->work;
    size_t columns = work->table.column_count;
    bool ok = true;
    if (work->has_remainder) {
        ok = solve_remainder(answer, system, error);
        answer->freedom = answer->exists ? answer->freedom - work->pivot_count : 0;
    } else {
        smith_form form = {0};
        ok = smith_form_of(&form, work, error) && start_answer(answer, true, columns, error);
        /* Over Z/n, each factor that is not a unit also leaves a choice. */
        bool residues = work->table.setting.numbers->kind == RING_RESIDUES;
        answer->freedom = columns - form.rank + (residues ? form.factor_count : 0);
        smith_form_clear(&form);
    }
    return ok && (answer->exists ? substitute_back(work, system->right, answer->values, error)
                                 : restore_weights(work, answer->values, error));
}

static bool find_answer(solution *answer, const matrix *left, const number *right,
                        const algebra *setting, shf_error *error) {
    reduced_system system = {0};
    bool ok = reduce_system(&system, left, right, setting, error) && refute(answer, &system, error);
    ok = ok && (answer->values != NULL || solve_reduced(answer, &system, error));
    reduced_system_clear(&system);
    return ok;
}

/* Over Q and Z: takes out what the weights and the modulus have in common. */
static void shorten_certificate(solution *answer) {
    number common = {0};
    number_set(&common, &answer->modulus);
    for (size_t i = 0; i < answer->count; i++) {
        integer_centre(&answer->values[i], &answer->modulus);
        integer_gcd(&common, &common, &answer->values[i]);
    }
    for (size_t i = 0; i < answer->count; i++) {
        integer_divide(&answer->values[i], &answer->values[i], &common);
    }
    integer_divide(&answer->modulus, &answer->modulus, &common);
    number_clear(&common);
}

bool solution_scale_weights(solution *answer, shf_error *error) {
    if (!clear_denominators(answer, error)) {
        return false;
    }
    shorten_certificate(answer);
    return true;
}

bool solve(solution *answer, const matrix *left, const number *right, const algebra *setting,
           shf_error *error) {
    if (!find_answer(answer, left, right, setting, error)) {
        return false;
    }
    if (!answer->exists && setting->numbers->kind != RING_RESIDUES &&
        !solution_scale_weights(answer, error)) {
        return false;
    }
    for (size_t i = 0; i < answer->count; i++) {
        ring_reduce(setting->numbers, &answer->values[i]);
    }
    return solution_check(answer, left, right, setting, error);
}

void solution_clear(solution *answer) {
    numbers_free(answer->values, answer->count);
    number_clear(&answer->modulus);
    *answer = (solution){0};
}
