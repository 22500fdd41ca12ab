/* Checks an answer in plain rational arithmetic, sharing no code with the elimination. */
#include "core/algebra/solve.h"

#include "core/base/memory.h"

static bool add_term(number *sum, const number *a, const number *b, const number *modulus,
                     shf_error *error) {
    number product = {0};
    number_multiply(&product, a, b);
    number_add(sum, sum, &product);
    number_clear(&product);
    if (number_sign(modulus) != 0) {
        number_modulo(sum, sum, modulus);
    }
    return algebra_check_size(sum, error);
}

static bool satisfies(const solution *answer, const matrix *left, const number *right,
                      const ring *numbers, bool *holds, shf_error *error) {
    const number minus_one = number_decimal(-1, 0);
    number sum = {0};
    bool ok = true;
    for (size_t row = 0; ok && *holds && row < left->row_count; row++) {
        matrix_row terms = matrix_row_at(left, row);
        for (size_t i = 0; ok && i < terms.count; i++) {
            ok = add_term(&sum, &terms.entries[i].value, &answer->values[terms.entries[i].column],
                          &numbers->modulus, error);
        }
        ok = ok && add_term(&sum, &minus_one, &right[row], &numbers->modulus, error);
        *holds = number_sign(&sum) == 0;
    }
    number_clear(&sum);
    return ok;
}

static bool refutes(const solution *answer, const matrix *left, const number *right, bool *holds,
                    shf_error *error) {
    /* The right side is summed as one more column. */
    size_t last = left->column_count;
    number *sums = allocate(last + 1, sizeof *sums, error);
    bool ok = sums != NULL;
    for (size_t row = 0; ok && row < left->row_count; row++) {
        const number *weight = &answer->values[row];
        matrix_row terms = matrix_row_at(left, row);
        for (size_t i = 0; ok && i < terms.count; i++) {
            ok = add_term(&sums[terms.entries[i].column], weight, &terms.entries[i].value,
                          &answer->modulus, error);
        }
        ok = ok && add_term(&sums[last], weight, &right[row], &answer->modulus, error);
    }
    for (size_t column = 0; ok && column <= last; column++) {
        *holds = *holds && (number_sign(&sums[column]) != 0) == (column == last);
    }
    numbers_free(sums, last + 1);
    return ok;
}

bool solution_check(const solution *answer, const matrix *left, const number *right,
                    const algebra *setting, shf_error *error) {
    const ring *numbers = setting->numbers;
    bool holds = answer->exists || numbers->kind == RING_INTEGERS ||
                 number_equal(&answer->modulus, &numbers->modulus);
    bool integral = !answer->exists || numbers->kind != RING_RATIONALS;
    for (size_t i = 0; integral && i < answer->count; i++) {
        holds = holds && number_is_integer(&answer->values[i]);
    }
    bool ok = answer->exists ? satisfies(answer, left, right, numbers, &holds, error)
                             : refutes(answer, left, right, &holds, error);
    return ok && (holds || fail_run(error, "the %s that was found fails its check; this is a bug",
                                    answer->exists ? "solution" : "certificate"));
}
