/*
 * What elimination leaves over Z is not reduced by Euclid's steps, under which coefficients
 * explode. A maximal minor D is a multiple of every invariant factor, so elimination over Q finds
 * the rank and D, and elimination over Z/D finds the factors with coefficients below D.
 */
#include "core/algebra/smith.h"

#include "core/base/memory.h"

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
    form->rank++;
    return ok;
}

static bool add_pivots(smith_form *form, const elimination *work, shf_error *error) {
    form->rank += work->unit_count;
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

/* Adds the factors of an integer matrix, given its rank and the ring of one of its minors. */
static bool add_modulo_minor(smith_form *form, const matrix *source, size_t rank,
                             const algebra *residues, shf_error *error) {
    elimination work;
    smith_form reduced = {0};
    bool ok = eliminate(&work, source, NULL, residues, false, error) &&
              smith_form_of(&reduced, &work, error);
    form->rank += reduced.rank - reduced.factor_count;
    /* The rank falls by one for each factor that is the minor itself. */
    for (size_t i = reduced.rank; ok && i < rank; i++) {
        ok = add_diagonal_entry(form, &residues->numbers->modulus, error);
    }
    for (size_t i = 0; ok && i < reduced.factor_count; i++) {
        ok = add_diagonal_entry(form, &reduced.factors[i], error);
    }
    smith_form_clear(&reduced);
    elimination_clear(&work);
    return ok;
}

static bool add_remainder(smith_form *form, const tableau *table, shf_error *error) {
    const ring rationals = {.kind = RING_RATIONALS};
    ring residues = {.kind = RING_RESIDUES};
    const algebra over_rationals = {&rationals, table->setting.budget};
    const algebra over_residues = {&residues, table->setting.budget};
    matrix rest = {0};
    elimination work = {0};
    bool ok = tableau_remainder(table, &rest, error) &&
              eliminate(&work, &rest, NULL, &over_rationals, true, error) &&
              elimination_minor(&work, &residues.modulus, error);
    size_t rank = work.pivot_count;
    elimination_clear(&work);
    if (integer_is_one(&residues.modulus)) {
        form->rank += rank;
    } else {
        ok = ok && add_modulo_minor(form, &rest, rank, &over_residues, error);
    }
    ring_clear(&residues);
    matrix_clear(&rest);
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
