/* Exact arithmetic in a ring. No operand passes the size limit, so GMP's work is bounded. */
#include "core/expr/run/apply.h"

#include "core/base/order.h"
#include "core/value/rational.h"

/* A modular power costs one product of residues for each bit of the exponent. */
#define MAX_MODULAR_POWER_WORK (1UL << 28)

static bool fail_undefined(calculator *work, const char *cause, shf_error *error) {
    work->undefined = true;
    return fail_input(error, NOWHERE, "%s", cause);
}

static bool divide(calculator *work, number *out, const number *a, const number *b,
                   shf_error *error) {
    if (number_sign(b) == 0) {
        return fail_undefined(work, "division by zero; guard it with if(divisor = 0, ..., ...)",
                              error);
    }
    return ring_divide(work->numbers, out, a, b) ||
           fail_undefined(work,
                          work->numbers->kind == RING_INTEGERS
                              ? "the quotient is not an integer"
                              : "the divisor has no inverse in the ring",
                          error);
}

static bool raise_residue(const ring *numbers, number *out, mpz_srcptr base, mpz_srcptr exponent,
                          shf_error *error) {
    rational_view storage;
    mpz_srcptr modulus = mpq_numref(rational_of(&numbers->modulus, &storage));
    size_t exponent_bits = mpz_sizeinbase(exponent, 2);
    size_t modulus_bits = mpz_sizeinbase(modulus, 2);
    if (exponent_bits * modulus_bits > MAX_MODULAR_POWER_WORK) {
        return fail_input(error, NOWHERE,
                          "the exponent's %zu bits times the modulus's %zu are past the limit of "
                          "2^28 on a modular power",
                          exponent_bits, modulus_bits);
    }
    mpz_t result;
    mpz_init(result);
    mpz_powm(result, base, exponent, modulus);
    number_set_mpz(out, result);
    mpz_clear(result);
    return true;
}

/* The exponent is not negative. False if the result would certainly pass the limit. */
static bool raise_rational(number *out, mpq_srcptr base, mpz_srcptr exponent) {
    size_t numerator_bits = mpz_sizeinbase(mpq_numref(base), 2);
    size_t denominator_bits = mpz_sizeinbase(mpq_denref(base), 2);
    size_t growth = larger(numerator_bits, denominator_bits) - 1;
    unsigned long times = mpz_get_ui(exponent);
    if (growth == 0 && mpz_sgn(exponent) > 0) {
        /* The powers of -1, 0 and 1 depend only on the exponent's parity. */
        times = mpz_odd_p(exponent) ? 1 : 2;
    } else if (growth > 0 && mpz_cmp_ui(exponent, NUMBER_MAX_BITS / growth) > 0) {
        return false;
    }
    mpq_t result;
    mpq_init(result);
    mpz_pow_ui(mpq_numref(result), mpq_numref(base), times);
    mpz_pow_ui(mpq_denref(result), mpq_denref(base), times);
    number_take_mpq(out, result);
    return true;
}

static bool power(calculator *work, number *out, const number *base, const number *exponent,
                  shf_error *error) {
    if (!number_is_integer(exponent)) {
        return fail_input(error, NOWHERE, "an exponent must be an integer, for results are exact");
    }
    const number one = number_decimal(1, 0);
    if (number_sign(exponent) < 0) {
        if (!divide(work, out, &one, base, error)) {
            return false;
        }
        base = out;
    }
    rational_view base_storage;
    rational_view exponent_storage;
    mpq_srcptr exact_base = rational_of(base, &base_storage);
    mpz_srcptr signed_times = mpq_numref(rational_of(exponent, &exponent_storage));
    mpz_t times;
    mpz_roinit_n(times, mpz_limbs_read(signed_times), (mp_size_t)mpz_size(signed_times));
    if (work->numbers->kind == RING_RESIDUES) {
        return raise_residue(work->numbers, out, mpq_numref(exact_base), times, error);
    }
    return raise_rational(out, exact_base, times) || fail_number_limit(error);
}

/* To a multiple of 10^-places, with halves away from zero. */
static void round_to_places(number *out, const number *value, int64_t places) {
    const number half = number_decimal(5, 1);
    number unit = {0};
    if (places >= 0 && places <= NUMBER_MAX_SCALE) {
        unit = number_decimal(1, (int32_t)places);
    } else {
        mpq_t exact;
        mpq_init(exact);
        mpq_set_ui(exact, 1, 1);
        mpz_ui_pow_ui(places < 0 ? mpq_numref(exact) : mpq_denref(exact), 10, magnitude_of(places));
        number_take_mpq(&unit, exact);
    }
    number_abs(out, value);
    number_divide(out, out, &unit);
    number_add(out, out, &half);
    number_floor(out, out);
    number_multiply(out, out, &unit);
    if (number_sign(value) < 0) {
        number_negate(out, out);
    }
    number_normalise(out);
    number_clear(&unit);
}

static bool round_number(number *out, const number *value, const number *places, shf_error *error) {
    if (!number_is_integer(places)) {
        return fail_input(error, NOWHERE, "the number of places to round to must be an integer");
    }
    /*
     * More places than this change nothing: a value within the limit rounds to 0 on one side, and
     * on the other to itself or to a value past the limit.
     */
    const int64_t most = NUMBER_MAX_BITS;
    int64_t count = 0;
    if (!number_get_int64(places, &count) || count > most || count < -most) {
        count = number_sign(places) * most;
    }
    if (!value->is_big && count >= value->scale) {
        number_set(out, value);
    } else {
        round_to_places(out, value, count);
    }
    return true;
}

static bool operate(calculator *work, operation op, number *out, const number *a, const number *b,
                    shf_error *error) {
    switch (op) {
    case OP_NEGATE:
        number_negate(out, a);
        return true;
    case OP_ADD:
        number_add(out, a, b);
        return true;
    case OP_SUBTRACT:
        number_subtract(out, a, b);
        return true;
    case OP_MULTIPLY:
        number_multiply(out, a, b);
        return true;
    case OP_DIVIDE:
        return divide(work, out, a, b, error);
    case OP_MODULO:
        if (number_sign(b) == 0) {
            return divide(work, out, a, b, error);
        }
        number_modulo(out, a, b);
        return true;
    case OP_POWER:
        return power(work, out, a, b, error);
    case OP_ABS:
        number_abs(out, a);
        return true;
    case OP_MIN:
    case OP_MAX:
        number_set(out, (number_compare(a, b) < 0) == (op == OP_MIN) ? a : b);
        return true;
    case OP_FLOOR:
        number_floor(out, a);
        return true;
    case OP_ROUND:
        return round_number(out, a, b, error);
    default:
        number_set(out, a);
        return true;
    }
}

/* Gives the operand itself if it is a number, which saves a copy; else reads it into `space`. */
static const number *number_operand(calculator *work, const expr_value *value, number *space,
                                    shf_error *error) {
    if (value->type == EXPR_NUMBER) {
        return &value->number;
    }
    return read_number(work, value, space, error) ? space : NULL;
}

bool calculate_number(calculator *work, operation op, const expr_value *const *operands,
                      number *out, shf_error *error) {
    number read[2] = {0};
    const number *a = number_operand(work, operands[0], &read[0], error);
    const number *b = a;
    if (a != NULL && OPERATIONS[op].arity == 2) {
        b = number_operand(work, operands[1], &read[1], error);
    }
    bool ok = b != NULL && operate(work, op, out, a, b, error);
    number_clear(&read[0]);
    number_clear(&read[1]);
    ring_reduce(work->numbers, out);
    return ok && (number_within_limit(out) || fail_number_limit(error));
}
