#include "core/algebra/modular/rank.h"

#include "core/algebra/modular/echelon.h"
#include "core/algebra/modular/volume.h"
#include "core/base/cancel.h"
#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

enum {
    LEAST_SIDE = 24,
    SPARSEST = 16, /* one entry in so many */
    /* Each halves the chance that the minors share a factor that the matrix does not have. */
    SPARE_ROWS = 4,
    /* The matrix, its echelon form, and the three copies that bound_minors takes. */
    BYTES_FOR_AN_ENTRY = 36,
    /* About this many dense entries are updated in the time of one sparse entry. */
    DENSE_SPEED = 16
};

typedef struct rank_search {
    const algebra *setting;
    submatrix whole; /* it has no more columns than rows */
    modular_echelon form;
    size_t rank;
    uint64_t steps;
    mpz_t divisor; /* of all the minors so far */
} rank_search;

/* For each spare column, the minors in which it replaces each of the others; last, the leading. */
typedef struct cramer_minors {
    mpz_t *values;
    size_t count;
} cramer_minors;

static void cramer_minors_clear(cramer_minors *minors) {
    for (size_t i = 0; i < minors->count; i++) {
        mpz_clear(minors->values[i]);
    }
    free(minors->values);
}

static bool charge_elimination(rank_search *state, const submatrix *part, shf_error *error) {
    uint64_t entries = part->rows.count * part->columns.count;
    state->steps += entries * smaller(part->rows.count, part->columns.count) / 3 / DENSE_SPEED;
    return cancel_check(error) && algebra_check_steps(state->setting, state->steps, error);
}

/* One step of Chinese remaindering. Each value stays the nearest to 0 of its class. */
static void add_residues(cramer_minors *minors, const modular_echelon *form, uint32_t leading,
                         mpz_t modulus) {
    uint64_t prime = form->prime;
    uint64_t inverse = integer_word_inverse((uint32_t)mpz_fdiv_ui(modulus, prime), form->prime);
    for (size_t i = 0; i < minors->count; i++) {
        uint64_t residue = leading;
        if (i + 1 < minors->count) {
            residue *= form->basis[i % form->rank * form->stride + form->rank + i / form->rank];
        }
        uint64_t lack = (residue + prime - mpz_fdiv_ui(minors->values[i], prime)) % prime;
        uint64_t digit = lack * inverse % prime;
        if (digit > prime / 2) {
            mpz_submul_ui(minors->values[i], modulus, prime - digit);
        } else {
            mpz_addmul_ui(minors->values[i], modulus, digit);
        }
    }
    mpz_mul_ui(modulus, modulus, prime);
}

static bool cramer_minors_init(cramer_minors *minors, const rank_search *state,
                               const submatrix *part, size_t bits, shf_error *error) {
    size_t count = state->rank * (part->columns.count - state->rank) + 1;
    if (!algebra_check_fill(state->setting, count * (BIG_NUMBER_OVERHEAD + bits / 8), error)) {
        return false;
    }
    minors->values = allocate(count, sizeof *minors->values, error);
    for (; minors->values != NULL && minors->count < count; minors->count++) {
        mpz_init(minors->values[minors->count]);
    }
    return minors->values != NULL;
}

/*
 * Of the first `rank` rows. A guess takes one prime and makes the leading minor 1: the others are
 * then in the right ratios if those are small integers, as most relations in a complex are.
 */
static bool find_minors(cramer_minors *minors, rank_search *state, submatrix part, bool guesses,
                        shf_error *error) {
    part.rows.count = state->rank;
    size_t bits = 0;
    bool ok = (guesses || bound_minors(&bits, &part, error)) &&
              cramer_minors_init(minors, state, &part, bits, error);
    mpz_t modulus;
    mpz_init_set_ui(modulus, 1);
    while (ok && mpz_sizeinbase(modulus, 2) <= bits + 1) {
        modular_echelon_solve(&state->form, &part);
        add_residues(minors, &state->form, guesses ? 1 : state->form.determinant, modulus);
        ok = charge_elimination(state, &part, error);
    }
    mpz_clear(modulus);
    for (size_t i = 0; ok && !guesses && i < minors->count; i++) {
        mpz_gcd(state->divisor, state->divisor, minors->values[i]);
    }
    return ok;
}

static void add_product(mpz_t sum, const mpz_t minor, int64_t entry) {
    if (entry > 0) {
        mpz_addmul_ui(sum, minor, (uint64_t)entry);
    } else if (entry < 0) {
        mpz_submul_ui(sum, minor, -(uint64_t)entry);
    }
}

/* Whether each spare column is, in every row, the sum of the others that the minors give. */
static bool spare_columns_depend(const rank_search *state, const cramer_minors *minors) {
    const submatrix *whole = &state->whole;
    size_t rank = state->rank;
    mpz_t sum;
    mpz_init(sum);
    bool depend = mpz_sgn(minors->values[minors->count - 1]) != 0;
    for (size_t spare = 0; depend && rank + spare < whole->columns.count; spare++) {
        for (size_t row = 0; depend && row < whole->rows.count; row++) {
            add_product(sum, minors->values[minors->count - 1],
                        submatrix_at(whole, row, rank + spare));
            mpz_neg(sum, sum);
            for (size_t i = 0; i < rank; i++) {
                add_product(sum, minors->values[spare * rank + i], submatrix_at(whole, row, i));
            }
            depend = mpz_sgn(sum) == 0;
        }
    }
    mpz_clear(sum);
    return depend;
}

static bool find_rank(rank_search *state, shf_error *error) {
    bool ok = true;
    bool is_certain = false;
    while (ok && !is_certain) {
        mpz_set_ui(state->divisor, 0);
        if (!charge_elimination(state, &state->whole, error)) {
            return false;
        }
        modular_echelon_find_basis(&state->form, &state->whole);
        state->rank = state->form.rank;
        if (state->rank == state->whole.columns.count) {
            break;
        }
        for (int attempt = 0; ok && !is_certain && attempt < 2; attempt++) {
            cramer_minors minors = {0};
            ok = find_minors(&minors, state, state->whole, attempt == 0, error);
            is_certain = ok && spare_columns_depend(state, &minors);
            cramer_minors_clear(&minors);
        }
    }
    return ok;
}

/* Leaves the target as it was if a sum would overflow. */
static void add_row(const submatrix *whole, size_t target, size_t source) {
    int64_t sum = 0;
    for (size_t i = 0; i < whole->columns.count; i++) {
        if (__builtin_add_overflow(submatrix_at(whole, target, i), submatrix_at(whole, source, i),
                                   &sum)) {
            return;
        }
    }
    for (size_t i = 0; i < whole->columns.count; i++) {
        whole->entries[whole->rows.offsets[target] + whole->columns.offsets[i]] +=
            submatrix_at(whole, source, i);
    }
}

static bool find_divisor(rank_search *state, number *divisor, shf_error *error) {
    /* Many spare rows are plain sums of the others and tell nothing, so all are mixed in. */
    for (size_t row = state->rank + SPARE_ROWS; row < state->whole.rows.count; row++) {
        add_row(&state->whole, state->rank + row % SPARE_ROWS, row);
    }
    submatrix part = submatrix_transposed(&state->whole);
    part.columns.count = smaller(part.columns.count, state->rank + SPARE_ROWS);
    cramer_minors minors = {0};
    bool ok = mpz_cmp_ui(state->divisor, 1) == 0 || find_minors(&minors, state, part, false, error);
    cramer_minors_clear(&minors);
    number_set_mpz(divisor, state->divisor);
    return ok && algebra_check_size(divisor, error);
}

static bool search(size_t *rank, number *minors, const submatrix *dense, const algebra *setting,
                   shf_error *error) {
    bool is_tall = dense->rows.count >= dense->columns.count;
    rank_search state = {.setting = setting,
                         .whole = is_tall ? *dense : submatrix_transposed(dense)};
    size_t side = state.whole.columns.count;
    mpz_init(state.divisor);
    bool ok = modular_echelon_init(&state.form, side, side + SPARE_ROWS, error) &&
              find_rank(&state, error) && (minors == NULL || find_divisor(&state, minors, error));
    *rank = state.rank;
    modular_echelon_clear(&state.form);
    mpz_clear(state.divisor);
    return ok;
}

/* Numbers the columns that have an entry, from 1, and counts such rows too. False at a long one. */
static bool count_lines(submatrix *dense, size_t *place_of, const matrix *source) {
    for (size_t row = 0; row < source->row_count; row++) {
        matrix_row terms = matrix_row_at(source, row);
        dense->rows.count += terms.count > 0;
        for (const matrix_entry *term = terms.entries; terms.count-- > 0; term++) {
            if (term->value.is_big) {
                return false;
            }
            if (place_of[term->column] == 0) {
                place_of[term->column] = ++dense->columns.count;
            }
        }
    }
    return true;
}

static void copy_entries(const submatrix *dense, const size_t *place_of, const matrix *source) {
    size_t copied = 0;
    for (size_t row = 0; row < source->row_count; row++) {
        matrix_row terms = matrix_row_at(source, row);
        size_t offset = copied * dense->columns.count;
        for (size_t i = 0; i < terms.count; i++) {
            const matrix_entry *term = &terms.entries[i];
            dense->entries[offset + place_of[term->column] - 1] = term->value.digits;
        }
        if (terms.count > 0) {
            dense->rows.offsets[copied++] = offset;
        }
    }
    for (size_t i = 0; i < dense->columns.count; i++) {
        dense->columns.offsets[i] = i;
    }
}

bool modular_rank(size_t *rank, number *minors, bool *is_done, const matrix *source,
                  const algebra *setting, shf_error *error) {
    size_t *place_of = allocate(source->column_count, sizeof *place_of, error);
    submatrix dense = {0};
    bool ok = place_of != NULL;
    *is_done = ok && count_lines(&dense, place_of, source) &&
               smaller(dense.rows.count, dense.columns.count) >= LEAST_SIDE;
    uint64_t size = dense.rows.count * dense.columns.count;
    *is_done = *is_done && size / SPARSEST <= source->entry_count &&
               size <= setting->budget / BYTES_FOR_AN_ENTRY;
    if (*is_done) {
        int64_t *entries = allocate(size, sizeof *entries, error);
        size_t *offsets = allocate(dense.rows.count + dense.columns.count, sizeof *offsets, error);
        ok = entries != NULL && offsets != NULL;
        if (ok) {
            dense.entries = entries;
            dense.rows.offsets = offsets;
            dense.columns.offsets = offsets + dense.rows.count;
            copy_entries(&dense, place_of, source);
            ok = search(rank, minors, &dense, setting, error);
        }
        free(entries);
        free(offsets);
    }
    free(place_of);
    return ok;
}
