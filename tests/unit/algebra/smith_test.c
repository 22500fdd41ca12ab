#include "core/algebra/smith.h"

#include "tests/unit/algebra/dense.h"
#include "tests/unit/support/support.h"

#include <flint/fmpz_vec.h>

static bool try_smith(smith_form *form, const matrix *sparse, const algebra *setting,
                      shf_error *error) {
    elimination work;
    elimination_goal goal = setting->numbers->kind == RING_RESIDUES ? FOR_ROWS : FOR_RANK;
    bool ok =
        eliminate(&work, sparse, NULL, setting, goal, error) && smith_form_of(form, &work, error);
    elimination_clear(&work);
    return ok;
}

/* `diagonal` is the Smith form over Z of the lattice that the matrix and the modulus span. */
static void assert_smith(const fmpz_mat_t dense, const ring *numbers, const fmpz_mat_t diagonal) {
    const algebra setting = {numbers, AMPLE_BUDGET};
    matrix sparse = sparse_of(dense, &setting);
    smith_form form = {0};
    shf_error error;
    ck_assert_msg(try_smith(&form, &sparse, &setting, &error), "%s", error.message);

    fmpz_t value;
    fmpz_init(value);
    number_to_fmpz(value, &numbers->modulus);
    slong rank = 0;
    while (rank < dense->r && !fmpz_equal(diagonal_entry(diagonal, rank), value)) {
        rank++;
    }
    ck_assert_uint_eq(form.rank, rank);
    for (slong i = 0; numbers->kind != RING_RATIONALS && i < rank; i++) {
        number_to_fmpz(value, (size_t)i < form.factor_count ? &form.factors[i] : &INTEGER_ONE);
        ck_assert(fmpz_equal(value, diagonal_entry(diagonal, rank - 1 - i)));
        ck_assert(fmpz_is_one(value) == ((size_t)i >= form.factor_count));
    }
    fmpz_clear(value);
    smith_form_clear(&form);
    matrix_clear(&sparse);
}

START_TEST(agrees_with_flint) {
    ring numbers = ring_named(RING_NAMES[_i]);
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < (numbers.kind == RING_INTEGERS ? 2000 : 200); round++) {
        fmpz_mat_t dense;
        fmpz_mat_t diagonal;
        random_dense(dense, &seed, round % 10 == 0 ? 14 : 6);
        smith_modulo(diagonal, dense, &numbers.modulus);
        assert_smith(dense, &numbers, diagonal);
        fmpz_mat_clear(dense);
        fmpz_mat_clear(diagonal);
    }
    ring_clear(&numbers);
}
END_TEST

/* Adds random multiples of rows to rows, and then does the same to the columns. */
static void scramble(fmpz_mat_t square, uint64_t *seed, slong steps) {
    uint64_t size = (uint64_t)square->r;
    for (slong step = 0; step < 2 * steps; step++) {
        slong target = (slong)random_below(seed, size);
        slong source = (target + 1 + (slong)random_below(seed, size - 1)) % square->r;
        _fmpz_vec_scalar_addmul_si(fmpz_mat_entry(square, target, 0),
                                   fmpz_mat_entry(square, source, 0), square->c,
                                   (slong)random_below(seed, 7) - 3);
        if (step == steps) {
            fmpz_mat_transpose(square, square);
        }
    }
}

START_TEST(finds_planted_rank_and_torsion) {
    uint64_t seed = (uint64_t)_i;
    const slong size = 30 + 20 * _i;
    const slong rank = size - 7;
    fmpz_mat_t diagonal;
    fmpz_mat_init(diagonal, size, size);
    for (slong i = 0; i < rank; i++) {
        fmpz_set_si(fmpz_mat_entry(diagonal, i, i), 1);
        if (i > rank - 12) {
            fmpz_mul_ui(fmpz_mat_entry(diagonal, i, i), diagonal_entry(diagonal, i - 1),
                        1 + random_below(&seed, i % 3 == 0 ? 1000000000 : 3));
        }
    }
    fmpz_mat_t dense;
    fmpz_mat_init_set(dense, diagonal);
    scramble(dense, &seed, 3 * size);
    assert_smith(dense, &(ring){.kind = RING_INTEGERS}, diagonal);
    assert_smith(dense, &(ring){.kind = RING_RATIONALS}, diagonal);
    fmpz_mat_clear(dense);
    fmpz_mat_clear(diagonal);
}
END_TEST

/* Row i is a at column i and b at the next, round a cycle. */
static matrix cycle_of(size_t size, const number *a, const number *b, const algebra *setting) {
    matrix cycle = {.column_count = size};
    shf_error error;
    for (size_t row = 0; row < size; row++) {
        ck_assert(matrix_add(&cycle, row, a, &error) &&
                  matrix_add(&cycle, (row + 1) % size, b, &error) &&
                  matrix_end_row(&cycle, setting, &error));
    }
    return cycle;
}

START_TEST(a_long_cycle_without_units_stays_sparse) {
    const algebra setting = {&(ring){.kind = RING_INTEGERS}, 1 << 21};
    matrix cycle = cycle_of(2000, &(number){.digits = 3}, &(number){.digits = -2}, &setting);
    smith_form form = {0};
    shf_error error;
    ck_assert_msg(try_smith(&form, &cycle, &setting, &error), "%s", error.message);
    mpz_t expected;
    mpz_t part;
    mpz_inits(expected, part, NULL);
    mpz_ui_pow_ui(expected, 3, 2000);
    mpz_ui_pow_ui(part, 2, 2000);
    mpz_sub(expected, expected, part);
    ck_assert_uint_eq(form.rank, 2000);
    ck_assert_uint_eq(form.factor_count, 1);
    ck_assert_int_eq(mpq_cmp_z(form.factors[0].big, expected), 0);
    mpz_clears(expected, part, NULL);
    smith_form_clear(&form);
    matrix_clear(&cycle);
}
END_TEST

START_TEST(coefficients_have_a_limit) {
    const algebra setting = {&(ring){.kind = RING_INTEGERS}, AMPLE_BUDGET};
    number wide = {0};
    shf_error error;
    ck_assert(number_parse(&wide, text_of("1e999"), &error));
    matrix cycle = cycle_of(400, &INTEGER_ONE, &wide, &setting);
    smith_form form = {0};
    ck_assert(!try_smith(&form, &cycle, &setting, &error));
    assert_error(&error, SHF_BAD_INPUT, "limit of 2^20 bits");
    smith_form_clear(&form);
    matrix_clear(&cycle);
    number_clear(&wide);
}
END_TEST

START_TEST(fill_in_has_a_budget) {
    ring numbers = ring_named("Z/101");
    algebra setting = {&numbers, 300000};
    matrix sparse = {.column_count = 600};
    shf_error error;
    uint64_t seed = 1;
    for (size_t row = 0; row < 600; row++) {
        for (int i = 0; i < 6; i++) {
            ck_assert(matrix_add(&sparse, random_below(&seed, 600), &INTEGER_ONE, &error));
        }
        ck_assert(matrix_end_row(&sparse, &setting, &error));
    }
    smith_form form = {0};
    ck_assert(!try_smith(&form, &sparse, &setting, &error));
    assert_error(&error, SHF_FAILED, "budget of fill-in, 300000 bytes");
    setting.budget = AMPLE_BUDGET;
    ck_assert(try_smith(&form, &sparse, &setting, &error));
    smith_form_clear(&form);
    matrix_clear(&sparse);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, agrees_with_flint, 0, RING_COUNT);
    tcase_add_loop_test(tests, finds_planted_rank_and_torsion, 0, 4);
    tcase_add_test(tests, a_long_cycle_without_units_stays_sparse);
    tcase_add_test(tests, coefficients_have_a_limit);
    tcase_add_test(tests, fill_in_has_a_budget);
}
