#include "core/algebra/solve.h"

#include "tests/unit/algebra/dense.h"
#include "tests/unit/support/support.h"

#include <stdlib.h>

/* A column that is the image of a random vector, with a few entries changed half of the time. */
static void random_right_side(fmpz_mat_t right, const fmpz_mat_t left, uint64_t *seed) {
    fmpz_mat_t planted;
    fmpz_mat_init(planted, left->c, 1);
    fmpz_mat_init(right, left->r, 1);
    uint64_t style = random_below(seed, 24);
    for (slong i = 0; i < left->c; i++) {
        random_entry(fmpz_mat_entry(planted, i, 0), seed, style);
    }
    fmpz_mat_mul(right, left, planted);
    while (random_below(seed, 2) == 0) {
        slong row = (slong)random_below(seed, (uint64_t)left->r);
        random_entry(fmpz_mat_entry(right, row, 0), seed, style);
    }
    fmpz_mat_clear(planted);
}

/* The right side is in the span just if adding it as a column changes no invariant. */
static bool has_solution(const fmpz_mat_t left, const fmpz_mat_t right, const ring *numbers) {
    fmpz_mat_t both;
    fmpz_mat_t before;
    fmpz_mat_t after;
    fmpz_mat_init(both, left->r, left->c + 1);
    fmpz_mat_concat_horizontal(both, left, right);
    smith_modulo(before, left, &numbers->modulus);
    smith_modulo(after, both, &numbers->modulus);
    bool same = fmpz_mat_rank(before) == fmpz_mat_rank(after);
    for (slong i = 0; numbers->kind != RING_RATIONALS && i < left->r; i++) {
        same = same && fmpz_equal(diagonal_entry(before, i), diagonal_entry(after, i));
    }
    fmpz_mat_clear(both);
    fmpz_mat_clear(before);
    fmpz_mat_clear(after);
    return same;
}

static slong freedom_of(const fmpz_mat_t left, const ring *numbers) {
    if (numbers->kind != RING_RESIDUES) {
        return left->c - fmpz_mat_rank(left);
    }
    fmpz_mat_t diagonal;
    smith_modulo(diagonal, left, &numbers->modulus);
    slong units = 0;
    while (fmpz_is_one(diagonal_entry(diagonal, units))) {
        units++;
    }
    fmpz_mat_clear(diagonal);
    return left->c - units;
}

static bool solve_at_random(const ring *numbers, uint64_t *seed, uint64_t most) {
    const algebra setting = {numbers, AMPLE_BUDGET};
    fmpz_mat_t left;
    fmpz_mat_t right;
    random_dense(left, seed, most);
    random_right_side(right, left, seed);
    matrix sparse = sparse_of(left, &setting);
    number *values = calloc((size_t)left->r, sizeof *values);
    for (slong row = 0; row < left->r; row++) {
        number_from_fmpz(&values[row], fmpz_mat_entry(right, row, 0));
    }
    solution answer = {0};
    shf_error error;
    ck_assert_msg(solve(&answer, &sparse, values, &setting, &error), "%s", error.message);
    bool exists = answer.exists;
    ck_assert(exists == has_solution(left, right, numbers));
    if (exists) {
        ck_assert_uint_eq(answer.freedom, freedom_of(left, numbers));
    }
    solution_clear(&answer);
    numbers_free(values, (size_t)left->r);
    matrix_clear(&sparse);
    fmpz_mat_clear(left);
    fmpz_mat_clear(right);
    return exists;
}

START_TEST(agrees_with_flint) {
    ring numbers = ring_named(RING_NAMES[_i]);
    uint64_t seed = 100 + (uint64_t)_i;
    int rounds = numbers.kind == RING_INTEGERS ? 1500 : 200;
    int solved = 0;
    for (int round = 0; round < rounds; round++) {
        solved += solve_at_random(&numbers, &seed, round % 10 == 0 ? 12 : 5);
    }
    ck_assert(solved > rounds / 10 && solved < rounds - rounds / 20);
    ring_clear(&numbers);
}
END_TEST

/* 2x = 1, or a claim about it. */
typedef struct claim {
    const char *ring_name;
    int64_t tenths; /* of x, or of the weight */
    int64_t modulus;
    bool exists;
    bool is_right;
} claim;

static const claim CLAIMS[] = {
    {"Q", 5, 0, true, true},      {"Q", 10, 0, true, false},  {"Z", 5, 0, true, false},
    {"Z", 10, 2, false, true},    {"Z", 20, 2, false, false}, {"Z", 10, 3, false, false},
    {"Z", 5, 1, false, false},    {"Q", 10, 2, false, false}, {"Z/4", 20, 4, false, true},
    {"Z/3", 10, 2, false, false}, {"Z/3", 20, 0, true, true}, {"Z/3", 10, 0, true, false},
};

START_TEST(the_check_tells_right_from_wrong) {
    const claim *given = &CLAIMS[_i];
    ring numbers = ring_named(given->ring_name);
    const algebra setting = {&numbers, AMPLE_BUDGET};
    matrix left = {.column_count = 1};
    shf_error error;
    ck_assert(matrix_add(&left, 0, &(number){.digits = 2}, &error));
    ck_assert(matrix_end_row(&left, &setting, &error));
    number value = number_decimal(given->tenths, 1);
    const solution answer = {given->exists, &value, 1, number_decimal(given->modulus, 0), 0};
    ck_assert(solution_check(&answer, &left, &INTEGER_ONE, &setting, &error) == given->is_right);
    matrix_clear(&left);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, agrees_with_flint, 0, RING_COUNT);
    tcase_add_loop_test(tests, the_check_tells_right_from_wrong, 0, COUNT(CLAIMS));
}
