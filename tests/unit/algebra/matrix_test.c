#include "core/algebra/substitution.h"

#include "tests/unit/algebra/dense.h"
#include "tests/unit/support/support.h"

START_TEST(products_and_transposes_agree_with_flint) {
    ring numbers = ring_named(RING_NAMES[_i]);
    const algebra setting = {&numbers, AMPLE_BUDGET};
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < 50; round++) {
        fmpz_mat_t dense;
        fmpz_mat_t flipped;
        fmpz_mat_t gram;
        random_dense(dense, &seed, 10);
        fmpz_mat_init(flipped, dense->c, dense->r);
        fmpz_mat_init(gram, dense->r, dense->r);
        fmpz_mat_transpose(flipped, dense);
        fmpz_mat_mul(gram, dense, flipped);

        matrix sparse = sparse_of(dense, &setting);
        matrix expected = sparse_of(gram, &setting);
        matrix transposed = {0};
        matrix product = {0};
        shf_error error;
        ck_assert(matrix_transpose(&transposed, &sparse, &error));
        ck_assert(matrix_multiply(&product, &sparse, &transposed, &setting, &error));
        ck_assert(matrix_rows_equal(&product, &expected));
        ck_assert_uint_eq(matrix_bytes(&product), matrix_bytes(&expected));

        matrix_clear(&sparse);
        matrix_clear(&expected);
        matrix_clear(&transposed);
        matrix_clear(&product);
        fmpz_mat_clear(dense);
        fmpz_mat_clear(flipped);
        fmpz_mat_clear(gram);
    }
    ring_clear(&numbers);
}
END_TEST

static size_t rank_of(const matrix *source, const algebra *setting) {
    elimination work;
    shf_error error;
    ck_assert(eliminate(&work, source, NULL, setting, FOR_ROWS, &error));
    size_t rank = work.pivot_count;
    elimination_clear(&work);
    return rank;
}

static const char *const FIELDS[] = {"Q", "Z/2", "Z/7", "Z/618970019642690137449562111"};

START_TEST(a_kernel_basis_is_independent_and_maps_to_zero) {
    ring numbers = ring_named(FIELDS[_i]);
    const algebra setting = {&numbers, AMPLE_BUDGET};
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < 100; round++) {
        fmpz_mat_t dense;
        random_dense(dense, &seed, 10);
        matrix sparse = sparse_of(dense, &setting);
        elimination work;
        matrix basis = {0};
        matrix columns = {0};
        matrix images = {0};
        shf_error error;
        ck_assert(eliminate(&work, &sparse, NULL, &setting, FOR_ROWS, &error) &&
                  kernel_basis(&basis, &work, NULL, &error) &&
                  matrix_transpose(&columns, &basis, &error) &&
                  matrix_multiply(&images, &sparse, &columns, &setting, &error));
        ck_assert_uint_eq(images.entry_count, 0);
        ck_assert_uint_eq(basis.row_count, sparse.column_count - work.pivot_count);
        ck_assert_uint_eq(rank_of(&basis, &setting), basis.row_count);

        elimination_clear(&work);
        matrix_clear(&sparse);
        matrix_clear(&basis);
        matrix_clear(&columns);
        matrix_clear(&images);
        fmpz_mat_clear(dense);
    }
    ring_clear(&numbers);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, products_and_transposes_agree_with_flint, 0, RING_COUNT);
    tcase_add_loop_test(tests, a_kernel_basis_is_independent_and_maps_to_zero, 0, COUNT(FIELDS));
}
