#include "tests/unit/algebra/dense.h"

#include "tests/unit/support/support.h"

const char *const RING_NAMES[RING_COUNT] = {
    "Q",
    "Z",
    "Z/2",
    "Z/3",
    "Z/4",
    "Z/6",
    "Z/360",
    "Z/30030",
    "Z/4294967311",
    "Z/9223372036854775783",
    "Z/9223372036854775807",
    "Z/9223372036854775808",
    "Z/170141183460469231731687303715884105727",
    "Z/1000000000000000000000000000000",
};

ring ring_named(const char *name) {
    ring numbers;
    shf_error error;
    ck_assert(ring_parse(&numbers, text_of(name), &error));
    return numbers;
}

void number_to_fmpz(fmpz_t out, const number *value) {
    ck_assert(number_is_integer(value));
    mpq_t exact;
    mpq_init(exact);
    number_get_mpq(exact, value);
    fmpz_set_mpz(out, mpq_numref(exact));
    mpq_clear(exact);
}

void number_from_fmpz(number *out, const fmpz_t value) {
    mpz_t exact;
    mpz_init(exact);
    fmpz_get_mpz(exact, value);
    number_set_mpz(out, exact);
    mpz_clear(exact);
}

void random_entry(fmpz_t out, uint64_t *seed, uint64_t style) {
    static const slong SMOOTH[] = {2, 3, 4, 5, 6, 9, 10, 12, 15, 30};
    static const int EDGES[] = {31, 32, 62, 63, 64, 100};
    uint64_t draw = random_below(seed, 8);
    if (draw < style % 6) {
        fmpz_zero(out);
    } else if (style / 6 % 4 == 0) {
        fmpz_set_ui(out, 1 + random_below(seed, 3));
    } else if (style / 6 % 4 < 3 || draw < 6) {
        fmpz_set_si(out, SMOOTH[random_below(seed, 10)]);
    } else {
        fmpz_one(out);
        fmpz_mul_2exp(out, out, EDGES[random_below(seed, 6)]);
        fmpz_sub_ui(out, out, random_below(seed, 2));
    }
    if (random_below(seed, 2) == 0) {
        fmpz_neg(out, out);
    }
}

static void fill(fmpz_mat_t out, slong rows, slong columns, uint64_t *seed) {
    uint64_t style = random_below(seed, 24);
    fmpz_mat_init(out, rows, columns);
    for (slong row = 0; row < rows; row++) {
        for (slong column = 0; column < columns; column++) {
            random_entry(fmpz_mat_entry(out, row, column), seed, style);
        }
    }
}

void random_dense(fmpz_mat_t out, uint64_t *seed, uint64_t most) {
    slong rows = 1 + (slong)random_below(seed, most);
    slong columns = 1 + (slong)random_below(seed, most);
    fill(out, rows, columns, seed);
    if (random_below(seed, 3) == 0) {
        slong inner = 1 + (slong)random_below(seed, most);
        fmpz_mat_t left;
        fmpz_mat_t right;
        fill(left, rows, inner, seed);
        fill(right, inner, columns, seed);
        fmpz_mat_mul(out, left, right);
        fmpz_mat_clear(left);
        fmpz_mat_clear(right);
    }
}

matrix sparse_of(const fmpz_mat_t dense, const algebra *setting) {
    matrix sparse = {.column_count = (size_t)dense->c};
    number value = {0};
    shf_error error;
    bool ok = true;
    for (slong row = 0; row < dense->r; row++) {
        for (slong column = dense->c; column-- > 0;) {
            number_from_fmpz(&value, fmpz_mat_entry(dense, row, column));
            ok = ok && matrix_add(&sparse, (size_t)column, &value, &error);
        }
        ok = ok && matrix_end_row(&sparse, setting, &error);
    }
    ck_assert(ok);
    number_clear(&value);
    return sparse;
}

void smith_modulo(fmpz_mat_t out, const fmpz_mat_t dense, const number *modulus) {
    fmpz_mat_t scalar;
    fmpz_mat_t both;
    fmpz_mat_t lattice;
    fmpz_mat_init(scalar, dense->r, dense->r);
    fmpz_mat_init(both, dense->r, dense->c + dense->r);
    fmpz_mat_init(lattice, dense->c + dense->r, dense->r);
    fmpz_mat_init(out, dense->c + dense->r, dense->r);
    for (slong row = 0; row < dense->r; row++) {
        number_to_fmpz(fmpz_mat_entry(scalar, row, row), modulus);
    }
    fmpz_mat_concat_horizontal(both, dense, scalar);
    /* FLINT's Smith form is far quicker from a Hermite form. */
    fmpz_mat_transpose(out, both);
    fmpz_mat_hnf(lattice, out);
    fmpz_mat_snf(out, lattice);
    fmpz_mat_clear(scalar);
    fmpz_mat_clear(both);
    fmpz_mat_clear(lattice);
}

const fmpz *diagonal_entry(const fmpz_mat_t dense, slong index) {
    static const fmpz ZERO = 0;
    return index < dense->r && index < dense->c ? fmpz_mat_entry(dense, index, index) : &ZERO;
}
