#include "core/value/ring.h"

#include "core/value/rational.h"
#include "core/value/scan.h"

bool ring_parse(ring *out, text name, shf_error *error) {
    *out = (ring){0};
    if (text_is(name, "Q")) {
        return true;
    }
    if (text_is(name, "Z")) {
        out->kind = RING_INTEGERS;
        return true;
    }
    text rest = text_starts_with(name, "Z/") ? text_after(name, 2) : (text){"", 0};
    text digits = take_digits(&rest);
    if (digits.length == 0 || rest.length > 0) {
        return fail_input(error, NOWHERE,
                          "unknown ring \"%.*s\"; write Q, Z, or Z/n with a number, such as Z/7",
                          TEXT_ARG(name));
    }
    const number two = number_decimal(2, 0);
    if (!number_set_digits(&out->modulus, digits, rest, 0)) {
        ring_clear(out);
        return fail_input(error, NOWHERE, "the modulus is past the limit of 2^20 bits");
    }
    if (number_compare(&out->modulus, &two) < 0) {
        ring_clear(out);
        return fail_input(error, NOWHERE, "the modulus of the ring %.*s must be at least 2",
                          TEXT_ARG(name));
    }
    number_normalise(&out->modulus);
    out->kind = RING_RESIDUES;
    return true;
}

bool ring_admit(const ring *numbers, number *value, shf_error *error) {
    if (numbers->kind == RING_RATIONALS) {
        return true;
    }
    if (!number_is_integer(value)) {
        buffer shown = {0};
        number_write(&shown, value);
        if (buffer_check(&shown, error)) {
            error_set_input(error, NOWHERE,
                            "%.*s is not an integer, as every number over %s must be; for "
                            "fractions, use the ring Q",
                            TEXT_ARG(buffer_text(&shown)),
                            numbers->kind == RING_INTEGERS ? "Z" : "Z/n");
        }
        buffer_clear(&shown);
        return false;
    }
    number_normalise(value);
    ring_reduce(numbers, value);
    return true;
}

void ring_reduce(const ring *numbers, number *value) {
    if (numbers->kind == RING_RESIDUES &&
        (number_sign(value) < 0 || number_compare(value, &numbers->modulus) >= 0)) {
        number_modulo(value, value, &numbers->modulus);
    }
}

static bool divide_residues(const ring *numbers, number *out, const number *a, const number *b) {
    rational_view storage;
    rational_view modulus_storage;
    mpz_srcptr modulus = mpq_numref(rational_of(&numbers->modulus, &modulus_storage));
    mpz_t quotient;
    mpz_init(quotient);
    bool is_unit = mpz_invert(quotient, mpq_numref(rational_of(b, &storage)), modulus) != 0;
    if (is_unit) {
        mpz_mul(quotient, quotient, mpq_numref(rational_of(a, &storage)));
        mpz_mod(quotient, quotient, modulus);
        number_set_mpz(out, quotient);
    }
    mpz_clear(quotient);
    return is_unit;
}

bool ring_divide(const ring *numbers, number *out, const number *a, const number *b) {
    if (number_sign(b) == 0) {
        return false;
    }
    if (numbers->kind == RING_RESIDUES) {
        return divide_residues(numbers, out, a, b);
    }
    number quotient = {0};
    number_divide(&quotient, a, b);
    if (numbers->kind == RING_INTEGERS && !number_is_integer(&quotient)) {
        number_clear(&quotient);
        return false;
    }
    number_clear(out);
    *out = quotient;
    return true;
}

void ring_write(buffer *out, const ring *numbers) {
    buffer_add_char(out, numbers->kind == RING_RATIONALS ? 'Q' : 'Z');
    if (numbers->kind == RING_RESIDUES) {
        buffer_add_char(out, '/');
        number_write(out, &numbers->modulus);
    }
}

void ring_clear(ring *numbers) {
    number_clear(&numbers->modulus);
    numbers->kind = RING_RATIONALS;
}
