/*
 * What elimination leaves over Z is not reduced by Euclid's steps, under which coefficients
 * explode. A maximal minor D is a multiple of every invariant factor, and so is the greatest common
 * divisor of several. Elimination over Q, or modulo primes where the matrix is dense, finds the
 * rank and such a D. Elimination over Z/D then finds the factors with coefficients below D.
 */
#include "core/algebra/smith.h"

#include "core/algebra/modular/rank.h"
#include "core/base/memory.h"

/* Primes below this are taken out of a minor, and each is treated in machine words. */
#define SMALL_PRIME_BOUND 256

/* What elimination over Z or Q has left. */
typedef struct remainder_matrix {
    matrix entries;
    size_t rank;
    uint64_t budget;
} remainder_matrix;

/* The first factor from `start` on that is no multiple of the value. */
static size_t first_non_multiple(const smith_form *form, size_t start, const number *value) {
    size_t end = form->factor_count;
    while (start < end) {
        size_t middle = start + (end - start) / 2;
        if (integer_divides(value, &form->factors[middle])) {
            start = middle + 1;
        } else {
            end = middle;
        }
    }
    return start;
}

/* Adds an entry to the diagonal, by the rule that diag(a, b) is equivalent to diag(lcm, gcd). */
static bool add_diagonal_entry(smith_form *form, const number *entry, shf_error *error) {
    if (!reserve(&form->factors, &form->factor_capacity, form->factor_count + 1,
                 sizeof *form->factors, error)) {
        return false;
    }
    number rest = {0};
    number common = {0};
    number_set(&rest, entry);
    bool ok = true;
    for (size_t i = first_non_multiple(form, 0, &rest); ok && i < form->factor_count;
         i = first_non_multiple(form, i + 1, &rest)) {
        integer_gcd(&common, &form->factors[i], &rest);
        integer_lcm(&form->factors[i], &form->factors[i], &rest);
        number_set(&rest, &common);
        ok = algebra_check_size(&form->factors[i], error);
    }
    if (!integer_is_one(&rest)) {
        form->factors[form->factor_count++] = rest;
    }
    number_clear(&common);
    return ok;
}

static bool add_pivots(smith_form *form, const elimination *work, shf_error *error) {
    form->rank = work->pivot_count;
    number ideal = {0};
    bool ok = true;
    for (size_t i = work->unit_count; ok && i < work->pivot_count; i++) {
        elimination_pivot_ideal(work, i, &ideal);
        ok = add_diagonal_entry(form, &ideal, error);
    }
    number_clear(&ideal);
    return ok;
}

/* Over Z/n, a factor of n is a 0. */
static void drop_zeros(smith_form *form, const number *modulus) {
    size_t zeros = 0;
    while (zeros < form->factor_count && number_equal(&form->factors[zeros], modulus)) {
        number_clear(&form->factors[zeros++]);
    }
    if (zeros > 0) {
        form->rank -= zeros;
        form->factor_count -= zeros;
        memmove(form->factors, form->factors + zeros, form->factor_count * sizeof *form->factors);
    }
}

static bool reduce_modulo(smith_form *reduced, const remainder_matrix *rest, const number *modulus,
                          shf_error *error) {
    const ring residues = {RING_RESIDUES, *modulus};
    const algebra setting = {&residues, rest->budget};
    elimination work;
    smith_form_clear(reduced);
    bool ok = eliminate(&work, &rest->entries, NULL, &setting, FOR_ROWS, error) &&
              add_pivots(reduced, &work, error);
    drop_zeros(reduced, modulus);
    elimination_clear(&work);
    return ok;
}

/*
 * Adds the factors' share of `part`, a divisor of the minor that is prime to the rest of it. The
 * first modulus divides `part` and has all its primes, and is squared while it hides a factor.
 */
static bool add_share(smith_form *form, const remainder_matrix *rest, const number *part,
                      const number *first_modulus, shf_error *error) {
    number modulus = {0};
    smith_form reduced = {0};
    number_set(&modulus, first_modulus);
    bool ok = reduce_modulo(&reduced, rest, &modulus, error);
    while (ok && reduced.rank < rest->rank && !number_equal(&modulus, part)) {
        integer_multiply(&modulus, &modulus);
        integer_gcd(&modulus, &modulus, part);
        ok = reduce_modulo(&reduced, rest, &modulus, error);
    }
    /* The rank falls by one for each factor that is the modulus itself. */
    for (size_t i = reduced.rank; ok && i < rest->rank; i++) {
        ok = add_diagonal_entry(form, &modulus, error);
    }
    for (size_t i = 0; ok && i < reduced.factor_count; i++) {
        ok = add_diagonal_entry(form, &reduced.factors[i], error);
    }
    smith_form_clear(&reduced);
    number_clear(&modulus);
    return ok;
}

/* Whether a prime divides no invariant factor, which is far quicker to learn than their share. */
static bool keeps_rank(bool *keeps, const remainder_matrix *rest, int64_t prime, shf_error *error) {
    const ring residues = {RING_RESIDUES, number_decimal(prime, 0)};
    const algebra setting = {&residues, rest->budget};
    elimination work;
    bool ok = eliminate(&work, &rest->entries, NULL, &setting, FOR_RANK, error);
    *keeps = work.pivot_count == rest->rank;
    elimination_clear(&work);
    return ok;
}

/* A minor of small entries holds far higher powers of small primes than any factor does. */
static bool add_small_primes(smith_form *form, const remainder_matrix *rest, number *minor,
                             shf_error *error) {
    number part = {0};
    number modulus = {0};
    bool ok = true;
    for (int64_t prime = 2; ok && prime < SMALL_PRIME_BOUND && !integer_is_one(minor); prime++) {
        int64_t power = prime;
        while (power * prime <= INT32_MAX) {
            power *= prime;
        }
        number_set_int64(&modulus, power);
        number_set(&part, minor);
        integer_coprime_part(minor, minor, &modulus);
        integer_divide(&part, &part, minor);
        integer_gcd(&modulus, &modulus, &part);
        bool has_no_share = integer_is_one(&part);
        ok = (has_no_share || keeps_rank(&has_no_share, rest, prime, error)) &&
             (has_no_share || add_share(form, rest, &part, &modulus, error));
    }
    number_clear(&part);
    return ok;
}

/* Sets the rank, and unless `minor` is NULL a multiple of every invariant factor. */
static bool measure_remainder(remainder_matrix *rest, number *minor, shf_error *error) {
    const ring rationals = {.kind = RING_RATIONALS};
    const algebra setting = {&rationals, rest->budget};
    bool is_done = false;
    bool ok = modular_rank(&rest->rank, minor, &is_done, &rest->entries, &setting, error);
    if (!ok || is_done) {
        return ok;
    }
    elimination work;
    ok = eliminate(&work, &rest->entries, NULL, &setting, minor == NULL ? FOR_ROWS : FOR_LOG,
                   error) &&
         (minor == NULL || elimination_minor(&work, minor, error));
    rest->rank = work.pivot_count;
    elimination_clear(&work);
    return ok;
}

static bool add_remainder(smith_form *form, const work_matrix *table, shf_error *error) {
    bool has_factors = table->setting.numbers->kind == RING_INTEGERS;
    remainder_matrix rest = {.budget = table->setting.budget};
    number minor = INTEGER_ONE;
    bool ok = work_matrix_remainder(table, &rest.entries, error) &&
              measure_remainder(&rest, has_factors ? &minor : NULL, error) &&
              add_small_primes(form, &rest, &minor, error) &&
              (integer_is_one(&minor) || add_share(form, &rest, &minor, &minor, error));
    form->rank += rest.rank;
    number_clear(&minor);
    matrix_clear(&rest.entries);
    return ok;
}

bool smith_form_of(smith_form *form, const elimination *work, shf_error *error) {
    if (!add_pivots(form, work, error)) {
        return false;
    }
    drop_zeros(form, &work->table.setting.numbers->modulus);
    return !work->has_remainder || add_remainder(form, &work->table, error);
}

void smith_form_clear(smith_form *form) {
    numbers_free(form->factors, form->factor_count);
    *form = (smith_form){0};
}
