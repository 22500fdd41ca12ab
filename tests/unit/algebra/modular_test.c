#include "core/algebra/modular/rank.h"

#include "core/algebra/modular/echelon.h"
#include "core/algebra/modular/volume.h"
#include "tests/unit/algebra/dense.h"
#include "tests/unit/support/support.h"

static const ring INTEGERS = {.kind = RING_INTEGERS};

static void fill(fmpz_mat_t out, uint64_t *seed, uint64_t largest) {
    for (slong i = 0; i < out->r * out->c; i++) {
        fmpz_set_si(out->entries + i, (slong)random_below(seed, 2 * largest + 1) - (slong)largest);
    }
}

static void assert_rank_and_minors(const fmpz_mat_t dense) {
    const algebra setting = {&INTEGERS, AMPLE_BUDGET};
    matrix sparse = sparse_of(dense, &setting);
    size_t rank = 0;
    number minors = {0};
    bool is_done = false;
    shf_error error;
    ck_assert(modular_rank(&rank, &minors, &is_done, &sparse, &setting, &error) && is_done);
    ck_assert_uint_eq(rank, fmpz_mat_rank(dense));

    fmpz_mat_t diagonal;
    fmpz_t rest;
    smith_modulo(diagonal, dense, &INTEGER_ZERO);
    fmpz_init(rest);
    number_to_fmpz(rest, &minors);
    ck_assert(!fmpz_is_zero(rest));
    for (slong i = 0; i < (slong)rank; i++) {
        ck_assert(fmpz_divisible(rest, diagonal_entry(diagonal, i)));
        fmpz_divexact(rest, rest, diagonal_entry(diagonal, i));
    }
    fmpz_clear(rest);
    fmpz_mat_clear(diagonal);
    number_clear(&minors);
    matrix_clear(&sparse);
}

START_TEST(products_of_every_shape_agree_with_flint) {
    uint64_t seed = (uint64_t)_i;
    fmpz_mat_t left;
    fmpz_mat_t right;
    fmpz_mat_t product;
    fmpz_mat_init(left, 24 + (slong)random_below(&seed, 6), 18 + (slong)random_below(&seed, 14));
    fmpz_mat_init(right, left->c, 24 + (slong)random_below(&seed, 6));
    fmpz_mat_init(product, left->r, right->c);
    fill(left, &seed, 2);
    fill(right, &seed, _i % 4 == 0 ? UINT64_C(1) << 55 : 2);
    fmpz_mat_mul(product, left, right);
    assert_rank_and_minors(product);
    fmpz_mat_clear(left);
    fmpz_mat_clear(right);
    fmpz_mat_clear(product);
}
END_TEST

/* The rows right after a basis repeat one of it; only the last ones show that nothing divides. */
START_TEST(every_spare_row_lowers_the_divisor) {
    const algebra setting = {&INTEGERS, AMPLE_BUDGET};
    uint64_t seed = 1;
    fmpz_mat_t dense;
    fmpz_mat_init(dense, 60, 24);
    fill(dense, &seed, 9);
    for (slong i = 24L * 24; i < 52L * 24; i++) {
        fmpz_set(dense->entries + i, dense->entries + i % 24);
    }
    matrix sparse = sparse_of(dense, &setting);
    size_t rank = 0;
    number minors = {0};
    bool is_done = false;
    shf_error error;
    ck_assert(modular_rank(&rank, &minors, &is_done, &sparse, &setting, &error) && is_done);
    ck_assert(!minors.is_big && minors.digits < 1000);
    fmpz_mat_clear(dense);
    matrix_clear(&sparse);
}
END_TEST

/* Some rows, or all, are multiples of one of the first primes that will be tried. */
START_TEST(an_unlucky_prime_is_passed_over) {
    enum {
        SIDE = 24
    };
    modular_echelon form;
    shf_error error;
    ck_assert(modular_echelon_init(&form, SIDE, SIDE, &error));
    for (int i = 0; i <= _i / 2; i++) {
        modular_echelon_find_basis(&form, &(submatrix){0});
    }
    uint64_t seed = (uint64_t)_i;
    fmpz_mat_t dense;
    fmpz_mat_init(dense, SIDE, SIDE);
    fill(dense, &seed, 3);
    for (slong i = 0; i < (_i % 2 == 0 ? 2L : SIDE) * SIDE; i++) {
        fmpz_mul_ui(dense->entries + i, dense->entries + i, form.prime);
    }
    assert_rank_and_minors(dense);
    fmpz_mat_clear(dense);
    modular_echelon_clear(&form);
}
END_TEST

/* A common term makes the rows nearly parallel, and at last more so than doubles can tell. */
START_TEST(the_volume_bounds_the_determinant) {
    enum {
        SIDE = 30
    };
    uint64_t seed = (uint64_t)_i;
    int64_t entries[SIDE * SIDE];
    size_t rows[SIDE];
    size_t columns[SIDE];
    fmpz_mat_t dense;
    fmpz_mat_init(dense, SIDE, SIDE);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        entries[i] = (int64_t)((UINT64_C(1) << _i) + random_below(&seed, 200));
        fmpz_set_si(dense->entries + i, entries[i]);
        rows[i / SIDE] = i / SIDE * SIDE;
        columns[i % SIDE] = i % SIDE;
    }
    size_t bits = 0;
    shf_error error;
    ck_assert(bound_minors(&bits, &(submatrix){entries, {rows, SIDE}, {columns, SIDE}}, &error));
    fmpz_t determinant;
    fmpz_init(determinant);
    fmpz_mat_det(determinant, dense);
    ck_assert_uint_ge(bits, fmpz_bits(determinant));
    ck_assert(_i > 20 || bits <= fmpz_bits(determinant) + 2);
    fmpz_clear(determinant);
    fmpz_mat_clear(dense);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, products_of_every_shape_agree_with_flint, 0, 24);
    tcase_add_test(tests, every_spare_row_lowers_the_divisor);
    tcase_add_loop_test(tests, an_unlucky_prime_is_passed_over, 0, 6);
    tcase_add_loop_test(tests, the_volume_bounds_the_determinant, 0, 63);
}
